package relate

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// occurrences yields the offsets at which name is a whole word of text.
func occurrences(text []byte, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; name != ""; at += len(name) {
			i := bytes.Index(text[at:], []byte(name))
			if i < 0 {
				return
			}
			at += i
			before, _ := utf8.DecodeLastRune(text[:at])
			after, _ := utf8.DecodeRune(text[at+len(name):])
			if !isWordRune(before) && !isWordRune(after) && !yield(at) {
				return
			}
		}
	}
}

func holds(text []byte, name string) bool {
	for range occurrences(text, name) {
		return true
	}
	return false
}

// isFragment reports whether a word is only part of a name in f's language, as
// in Ruby's valid? or JavaScript's $store.
func isFragment(f *File, at int, word string) bool {
	before, after := f.Text[:at], f.Text[at+len(word):]
	switch f.family() {
	case lang.Ruby:
		return len(after) > 0 && (after[0] == '?' || after[0] == '!') && !bytes.HasPrefix(after[1:], []byte("=")) && !bytes.HasPrefix(after, []byte("!~"))
	case lang.JavaScript:
		return bytes.HasSuffix(before, []byte("$")) || bytes.HasPrefix(after, []byte("$")) && !bytes.HasPrefix(after, []byte("${"))
	}
	return false
}

// A reference is a name with what is written before it, as in a.b.name.
type reference struct {
	qualifiers []string
	name       string
	at         int
	// opaque says that it begins with an expression, as in f().name.
	opaque bool
	// static says that the name follows ::, and so not a value.
	static bool
}

func (r reference) bare() bool { return len(r.qualifiers) == 0 && !r.opaque }

func (r reference) path() []string { return append(slices.Clone(r.qualifiers), r.name) }

// referenceAt reads backwards from a name.
func referenceAt(f *File, at int, name string) reference {
	ref := reference{name: name, at: at}
	separators := []string{"?.", "!.", "."}
	switch f.family() {
	case lang.Rust, lang.Java, lang.Ruby:
		separators = []string{"::", "."}
	case lang.C:
		separators = []string{"::", "->", "."}
	case lang.PHP:
		separators = []string{"::", "?->", "->", `\`}
	}
	for before := f.Text[:at]; ; {
		before = bytes.TrimRight(before, " \t\r\n")
		i := slices.IndexFunc(separators, func(s string) bool { return bytes.HasSuffix(before, []byte(s)) })
		if role, _ := f.RoleAt(len(before) - 1); i < 0 || bytes.HasSuffix(before, []byte("..")) || role.Has(syntax.RoleComment) {
			return ref
		}
		if separators[i] == "->" && f.Language == lang.CPP && bytes.HasPrefix(f.Text[max(len(before)-3, 0):], []byte(" -> ")) {
			return ref // a trailing return type
		}
		if len(ref.qualifiers) == 0 {
			ref.static = separators[i] == "::"
		}
		end := len(before) - len(separators[i])
		if separators[i] != `\` {
			end = len(bytes.TrimRight(before[:end], " \t\r\n"))
		}
		if separators[i] == "::" {
			end = beforeTypeArguments(before[:end])
		}
		start := len(bytes.TrimRightFunc(before[:end], func(r rune) bool { return isWordRune(r) || r == '$' && f.family() == lang.JavaScript }))
		if start == end {
			if ref.opaque = separators[i] != `\`; !ref.opaque {
				ref.qualifiers = slices.Insert(ref.qualifiers, 0, "") // PHP's global namespace
			}
			return ref
		}
		ref.qualifiers = slices.Insert(ref.qualifiers, 0, string(before[start:end]))
		before = before[:start]
	}
}

// isLabel reports whether a bare name only labels something: a field in a
// literal, a keyword argument, or a statement. A Go map's key may be a value.
func isLabel(f *File, ref reference, kind syntax.Kind) bool {
	before, after := bytes.TrimRight(f.Text[:ref.at], " \t\r\n"), f.Text[ref.at+len(ref.name):]
	follows := func(chars string) bool {
		return len(before) > 0 && strings.IndexByte(chars, before[len(before)-1]) >= 0
	}
	precedes := func(mark string) bool {
		rest, ok := bytes.CutPrefix(after, []byte(mark))
		return ok && !bytes.HasPrefix(rest, []byte(mark))
	}
	role, _ := f.RoleAt(len(before) - 1)
	isItem := follows("{,") || role.Has(syntax.RoleComment)
	line := f.Text[max(ref.at-200, 0):ref.at]
	line = bytes.TrimSpace(line[bytes.LastIndexByte(line, '\n')+1:])
	switch f.family() {
	case lang.Python:
		return (follows("(") || isItem) && precedes("=")
	case lang.Go:
		inCase := bytes.HasPrefix(line, []byte("case")) || bytes.HasPrefix(after, []byte(":\n")) || bytes.HasPrefix(after, []byte(":\r"))
		return string(line) == "goto" || isItem && precedes(":") && !inCase && (kind.IsType() || kind.IsFunction())
	case lang.JavaScript, lang.Rust:
		return isItem && precedes(":")
	}
	return false
}

// isEmbedded reports whether a symbol is a Go field that is named by its type.
func isEmbedded(f *File, s *syntax.Symbol) bool {
	declared, _, _ := strings.Cut(s.Signature, "`")
	return f.family() == lang.Go && s.Kind == syntax.KindField && len(strings.Fields(declared)) == 1
}

// beforeTypeArguments returns the length of text without a final <T> or ::<T>.
func beforeTypeArguments(text []byte) int {
	depth := 0
	for i := len(text) - 1; i >= max(len(text)-200, 0) && (depth > 0 || text[i] == '>'); i-- {
		switch text[i] {
		case '>':
			depth++
		case '<':
			if depth--; depth == 0 {
				return len(bytes.TrimSuffix(text[:i], []byte("::")))
			}
		}
	}
	return len(text)
}

// mayDefine reports whether a text holds name anywhere but where it is plainly
// being used. It spares parsing the thousands of callers of a common function
// when only its definition is wanted.
func mayDefine(path string, text []byte, name string) bool {
	language := lang.IDOf(path)
	for at := range occurrences(text, name) {
		window := text[max(at-200, 0):at]
		line := window[bytes.LastIndexByte(window, '\n')+1:]
		before := bytes.TrimRight(line, " \t")
		ends := func(s string) bool { return bytes.HasSuffix(before, []byte(s)) }
		called := bytes.HasPrefix(text[at+len(name):], []byte("("))
		switch {
		case !syntax.HasGrammar(path): // it is quick to read
			return true
		case called && (ends("=") || ends("\treturn") || ends(" return") || ends(" new")):
		case called && ends(".") && language != lang.Ruby && language != lang.Kotlin:
		case called && strings.HasSuffix(path, ".c") && bytes.HasPrefix(line, []byte("\t")) && !bytes.ContainsFunc(before, isWordRune):
		default:
			return true
		}
	}
	return false
}
