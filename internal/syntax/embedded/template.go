package embedded

import (
	"bytes"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
)

// expression makes a statement of a span, with brackets in place of the bytes
// on either side of it.
func (c *component) expression(s Span) {
	code := bytes.TrimSpace(c.host[s.Start:s.End])
	if len(code) == 0 || s.Start <= c.done || s.End == len(c.host) || !ascii.IsSpace(c.Text[s.Start-1]) {
		return
	}
	c.claim(s)
	copy(c.Text[s.Start:], c.host[s.Start:s.End])
	c.expressions = append(c.expressions, Span{Start: s.Start - 1, End: s.End + 1})

	// A block may hold statements, as a handler does, but not a bare object or function.
	brackets := "{}"
	for _, start := range []string{"{", "...", "function", "async function"} {
		if bytes.HasPrefix(code, []byte(start)) {
			brackets = "[]"
		}
	}
	c.Text[s.Start-1], c.Text[s.End] = brackets[0], brackets[1]
	if brackets == "[]" && s.End+1 < len(c.Text) {
		c.Text[s.End+1] = ';'
	}
}

// vueDirective reads the value of an attribute that is code.
func (c *component) vueDirective(name, value Span) {
	directive := c.text(name)
	switch {
	case strings.HasPrefix(directive, "v-slot"):
		// It only declares names.
	case directive == "v-for":
		c.expression(c.after(value, " in ", " of "))
	case directive == "ref" && value != Span{}:
		c.expression(value)
	case strings.HasPrefix(directive, ":") && value == Span{} && !strings.ContainsAny(directive, "-.["):
		c.expression(Span{Start: name.Start + len(":"), End: name.End}) // :title is :title="title"
	case strings.HasPrefix(directive, "v-"), strings.HasPrefix(directive, ":"), strings.HasPrefix(directive, "@"):
		c.expression(value)
	}
}

// svelteDirective reads the name in an attribute such as use:tooltip or bind:value.
func (c *component) svelteDirective(name Span, hasValue bool) {
	kind, target, _ := strings.Cut(c.text(name), ":")
	target, _, _ = strings.Cut(target, "|")
	start := name.Start + len(kind) + len(":")
	switch kind {
	case "bind", "class", "style":
		if hasValue {
			return
		}
	case "use", "transition", "in", "out", "animate":
	default:
		return
	}
	if target != "" && !strings.Contains(target, "-") {
		c.expression(Span{Start: start, End: start + len(target)})
	}
}

// braces reads an expression or a Svelte block tag, from its opening brace.
func (c *component) braces() {
	end := closingBrace(c.host, c.at, c.framework == lang.Astro)
	if end < 0 {
		c.giveUp()
		return
	}
	s := Span{Start: c.at + 1, End: end}
	c.at = end + 1
	inside := c.text(s)
	if c.framework != lang.Svelte || inside == "" || strings.IndexByte("#:@/", inside[0]) < 0 || strings.HasPrefix(inside, "/*") {
		c.expression(s)
		return
	}

	keyword := strings.Fields(inside)[0]
	rest := Span{Start: min(s.Start+len(keyword)+1, s.End), End: s.End}
	switch keyword {
	case "#if", "#key", "@html", "@render", "@attach", "@debug":
		c.expression(rest)
	case ":else":
		c.expression(c.after(rest, "if "))
	case "#each":
		c.expression(c.before(rest, " as "))
	case "#await":
		c.expression(c.before(c.before(rest, " then"), " catch"))
	case "@const":
		c.expression(c.after(rest, "="))
	}
}

// after returns what follows the first of some separators in a span, or nothing.
func (c *component) after(s Span, separators ...string) Span {
	for _, separator := range separators {
		i := strings.Index(c.text(s), separator)
		if i >= 0 {
			return Span{Start: s.Start + i + len(separator), End: s.End}
		}
	}
	return Span{}
}

// before returns a span up to the last occurrence of a separator, or all of it.
func (c *component) before(s Span, separator string) Span {
	i := strings.LastIndex(c.text(s), separator)
	if i >= 0 {
		s.End = s.Start + i
	}
	return s
}

// closingBrace returns the offset of the brace that closes another, or -1.
// Where markup may stand among the code, a quote after a letter is an apostrophe.
func closingBrace(text []byte, open int, holdsMarkup bool) int {
	depth := 0
	for at := open; at < len(text); at++ {
		b, rest := text[at], text[at:]
		switch {
		case b == '\\':
			at++
		case b == '{':
			depth++
		case b == '}':
			depth--
			if depth == 0 {
				return at
			}
		case bytes.HasPrefix(rest, []byte("/*")):
			at += lengthUpTo(rest, "*/")
		case bytes.HasPrefix(rest, []byte("//")) && ascii.IsSpace(text[at-1]):
			at += lengthUpTo(rest, "\n")
		case b == '"', b == '`', b == '\'' && (!holdsMarkup || !ascii.IsLetter(text[at-1])):
			at = closingQuote(text, at)
		}
	}
	return -1
}

// lengthUpTo returns how much of a text comes before a mark, which is all of it if there is none.
func lengthUpTo(text []byte, mark string) int {
	before, _, _ := bytes.Cut(text, []byte(mark))
	return len(before)
}

// longestString bounds the search for the end of a string in a template.
const longestString = 16 << 10

// closingQuote returns the offset of the quote that ends a string, or that of
// its opening quote if nothing does.
func closingQuote(text []byte, open int) int {
	for at := open + 1; at < min(len(text), open+longestString); at++ {
		switch {
		case text[at] == '\\':
			at++
		case text[at] == text[open]:
			return at
		case text[at] == '\n' && text[open] != '`':
			return open
		}
	}
	return open
}
