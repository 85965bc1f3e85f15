package embedded

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A component's code keeps its place. Scripts stay as they are, the markup is
// blanked, and each expression and component tag in it becomes a statement:
//
//	<Card :title="name" @click="flip" />
//	{Card}       {name}        {flip}

// A component is a file of markup and scripts that is being read from start to end.
type component struct {
	*Code
	framework lang.ID
	at        int
	// done is where the text starts that is neither code nor overlaid yet.
	done int
}

func componentCode(framework lang.ID, text []byte) *Code {
	c := &component{Code: &Code{Language: lang.JavaScript, Text: blanked(text), host: text}, framework: framework}
	if framework == lang.Astro {
		c.Language = lang.TSX // Its expressions hold markup.
		c.frontMatter()
	}
	for c.at < len(text) {
		switch {
		case c.sees("<!--"):
			start := c.at
			c.skipPast("-->")
			c.mark(Span{Start: start, End: c.at}, grammar.Comment)
		case c.sees("<") && c.at+1 < len(text) && ascii.IsLetter(text[c.at+1]):
			c.element()
		case c.sees("{{") && framework == lang.Vue:
			c.at += len("{{")
			start := c.at
			if c.skipPast("}}") {
				c.expression(Span{Start: start, End: c.at - len("}}")})
			}
		case c.sees("{") && framework != lang.Vue:
			c.braces()
		default:
			c.at++
		}
	}
	c.claim(Span{Start: len(text), End: len(text)})
	return c.Code
}

func (c *component) sees(text string) bool { return bytes.HasPrefix(c.host[c.at:], []byte(text)) }

// skipPast moves past the next occurrence of some text. If there is none, what
// is left is a fault, and it moves to the end.
func (c *component) skipPast(text string) bool {
	i := bytes.Index(c.host[c.at:], []byte(text))
	if i < 0 {
		c.giveUp()
		return false
	}
	c.at += i + len(text)
	return true
}

func (c *component) giveUp() {
	c.faults = append(c.faults, Span{Start: c.at, End: c.at})
	c.mark(Span{Start: c.at, End: len(c.host)}, grammar.Unread)
	c.at = len(c.host)
}

// skipWhile moves past the bytes that pass a test, and returns them.
func (c *component) skipWhile(test func(byte) bool) Span {
	start := c.at
	for c.at < len(c.host) && test(c.host[c.at]) {
		c.at++
	}
	return Span{Start: start, End: c.at}
}

func (c *component) text(s Span) string { return string(c.host[s.Start:s.End]) }

// claim says that a span is not plain markup, and so that what comes before it is.
func (c *component) claim(s Span) {
	if c.done < s.Start {
		c.overlays = append(c.overlays, grammar.Overlay{Span: Span{Start: c.done, End: s.Start}, Is: grammar.Markup})
	}
	c.done = max(c.done, s.End)
}

func (c *component) mark(s Span, is grammar.Meaning) {
	s.Start = max(s.Start, c.done)
	if s.Start < s.End {
		c.claim(s)
		c.overlays = append(c.overlays, grammar.Overlay{Span: s, Is: is})
	}
}

// script makes a span code as it stands, apart from the code around it.
func (c *component) script(s Span) {
	c.claim(s)
	copy(c.Text[s.Start:], c.host[s.Start:s.End])
	c.Text[s.Start-1] = ';'
	copy(c.Text[s.End:], "\n{};") // a bare semicolon would join the last statement, and move its end
}

// frontMatter reads the script between two "---" lines that opens an Astro file.
func (c *component) frontMatter() {
	c.skipWhile(ascii.IsSpace)
	if !c.sees("---") {
		return
	}
	c.at += len("---")
	s := Span{Start: c.at, End: len(c.host)}
	c.at = s.End
	i := bytes.Index(c.host[s.Start:], []byte("\n---"))
	if i >= 0 {
		s.End = s.Start + i
		c.at = s.End + len("\n---")
	}
	c.script(s)
}

// element reads an opening tag, and the content of an element that holds no markup.
func (c *component) element() {
	c.at += len("<")
	name := c.skipWhile(func(b byte) bool { return !ascii.IsSpace(b) && b != '>' && b != '/' && b != '<' })
	tag := c.text(name)
	if c.isComponent(tag) {
		c.componentTag(name)
	}
	attributes := c.attributes(name)
	if c.at == len(c.host) || c.host[c.at-1] != '>' || c.host[c.at-2] == '/' {
		return
	}

	_, isVerbatim := attributes["v-pre"]
	_, isRaw := attributes["is:raw"]
	language := attributes["lang"]
	isKnown := slices.Contains([]string{"", "js", "jsx", "ts", "tsx", "typescript"}, language)
	switch {
	case tag == "script" && holdsScript(attributes["type"]) && isKnown:
		c.chooseLanguage(language)
		c.script(c.content(tag))
	case (tag == "script" || tag == "template") && language != "" && language != "html":
		c.mark(c.content(tag), grammar.Unread) // such as Pug or CoffeeScript
	case tag == "script", tag == "style", isVerbatim, isRaw:
		c.content(tag)
	}
}

// content moves to an element's closing tag, or to the end, and returns what it passed.
func (c *component) content(tag string) Span {
	s := Span{Start: c.at, End: len(c.host)}
	i := bytes.Index(c.host[c.at:], []byte("</"+tag))
	if i >= 0 {
		s.End = c.at + i
	}
	c.at = s.End
	return s
}

func holdsScript(mediaType string) bool {
	return mediaType == "" || mediaType == "module" || strings.HasSuffix(mediaType, "script")
}

// chooseLanguage takes the language of a script for that of all the code, if it reads more.
func (c *component) chooseLanguage(name string) {
	switch {
	case name == "tsx":
		c.Language = lang.TSX
	case c.Language == lang.JavaScript && (name == "ts" || name == "typescript"):
		c.Language = lang.TypeScript
	}
}

func (c *component) isComponent(tag string) bool {
	isCapital := ascii.IsUpper(tag[0])
	return isCapital || strings.Contains(tag, ".") || c.framework == lang.Vue && strings.Contains(tag, "-")
}

// componentTag makes a call of a tag's last name, as a JSX tag is one.
func (c *component) componentTag(name Span) {
	tag := c.text(name)
	if !strings.ContainsAny(tag, "-:") {
		c.expression(name)
	}
	called := Span{Start: name.Start + strings.LastIndexByte(tag, '.') + 1, End: name.End}
	c.claim(called)
	c.overlays = append(c.overlays, grammar.Overlay{Span: called, Is: grammar.Call})
}

// attributes reads on to the end of a tag, and returns the values of its attributes.
func (c *component) attributes(tag Span) map[string]string {
	values := map[string]string{}
	for {
		c.skipWhile(func(b byte) bool { return ascii.IsSpace(b) || b == '/' })
		switch {
		case c.at == len(c.host), c.sees("<"):
			return values
		case c.sees(">"):
			c.at++
			return values
		case c.sees("{") && c.framework != lang.Vue:
			c.braces()
			continue
		}
		name := c.skipWhile(func(b byte) bool { return !ascii.IsSpace(b) && strings.IndexByte("=></", b) < 0 })
		c.skipWhile(ascii.IsSpace)
		hasValue := c.sees("=")
		if c.framework == lang.Svelte {
			c.svelteDirective(name, hasValue)
		}
		value := Span{}
		if hasValue {
			c.at++
			value = c.value()
		}
		if c.text(tag) == "script" && c.text(name) == "src" {
			c.scriptSource(tag, value)
		}
		if c.framework == lang.Vue {
			c.vueDirective(name, value)
		}
		values[c.text(name)] = c.text(value)
	}
}

// scriptSource turns <script src="./a.js"> into import "./a.js", if the path is one in the project.
func (c *component) scriptSource(tag, value Span) {
	quoted := Span{Start: value.Start - 1, End: value.End + 1}
	isLocal := value.Start < value.End && !strings.Contains(c.text(value), "//") && !strings.ContainsAny(c.text(value), "\n\\{")
	if !isLocal || c.done > tag.Start || quoted.End >= len(c.host) || !strings.ContainsRune(`"'`, rune(c.host[quoted.Start])) {
		return
	}
	c.claim(Span{Start: tag.Start, End: quoted.End})
	copy(c.Text[tag.Start-1:], ";import")
	copy(c.Text[quoted.Start:], c.text(quoted)+";")
}

// value reads that of an attribute, and returns it without its quotes.
func (c *component) value() Span {
	c.skipWhile(ascii.IsSpace)
	ends := " \t\r\n>"
	quoted := c.sees(`"`) || c.sees("'") || c.sees("`")
	if quoted {
		ends = string(c.host[c.at])
		c.at++
	}
	s := Span{Start: c.at}
	for c.at < len(c.host) && strings.IndexByte(ends, c.host[c.at]) < 0 {
		interpolates := c.framework == lang.Svelte || c.framework == lang.Astro && (!quoted || ends == "`")
		if c.sees("{") && interpolates {
			c.braces()
		} else {
			c.at++
		}
	}
	s.End = c.at
	if quoted && c.at == len(c.host) {
		c.at = s.Start
		c.giveUp()
		return Span{}
	}
	if quoted {
		c.at++
	}
	return s
}
