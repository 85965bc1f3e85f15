// Package outline sketches a file from the look of its lines: which are
// comments, which begin a definition, and, by indentation, where that ends.
//
// It knows no grammar, so it can be wrong. In return it reads any language, at
// about a hundred times a parser's speed, which lets a ranking read every file.
package outline

import (
	"bytes"
	"iter"

	"github.com/sigrep/sigrep/internal/lang"
)

// A Kind is what a line holds.
type Kind uint8

// The kinds of line. Those from Value on begin a definition.
const (
	Blank Kind = iota
	Code
	Comment
	Import
	Value
	Function
	Type
)

// Defines reports whether a line of this kind begins a definition.
func (k Kind) Defines() bool { return k >= Value }

// A Line is one line of a file. Its slices share the file's memory.
type Line struct {
	Text   []byte // without the space around it
	Indent int
	Kind   Kind
	Name   []byte // what the line defines
	Owner  []byte // the type that the line says Name belongs to, as a Go receiver does
}

// Lines yields each line of the text of the named file. It reuses the Line.
func Lines(name string, text []byte) iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		r := reader{layout: lang.LayoutOf(name)}
		var line Line
		for len(text) > 0 {
			var raw []byte
			raw, text, _ = bytes.Cut(text, []byte{'\n'})
			r.read(&line, raw)
			if !yield(&line) {
				return
			}
		}
	}
}

type reader struct {
	layout lang.Layout
	impl   Line   // the impl block that is open, if it has an Owner
	closer string // ends the comment or code fence that is open
}

func (r *reader) read(line *Line, raw []byte) {
	*line = Line{}
	for ; len(raw) > 0 && raw[0] <= ' '; raw = raw[1:] {
		line.Indent++
		if raw[0] == '\t' {
			line.Indent += 3
		}
	}
	for len(raw) > 0 && raw[len(raw)-1] <= ' ' {
		raw = raw[:len(raw)-1]
	}
	line.Text = raw
	switch {
	case len(raw) == 0:
	case r.layout.Prose:
		r.readProse(line)
	case r.layout.Data:
		line.Kind = Code
	case r.inComment(raw):
		line.Kind = Comment
	default:
		line.Kind = Code
		r.readCode(line)
		r.followImpl(line)
	}
}

func (r *reader) readProse(line *Line) {
	line.Kind = Comment
	if starts(line.Text, "```") {
		if r.closer == "" {
			r.closer = "```"
		} else {
			r.closer = ""
		}
	}
	title := bytes.TrimLeft(line.Text, "#")
	if r.closer == "" && len(title) < len(line.Text) && starts(title, " ") {
		line.Kind, line.Name = Function, bytes.TrimSpace(title)
	}
}

// inComment reports whether a line is all comment, and tracks long comments.
func (r *reader) inComment(text []byte) bool {
	if r.closer != "" {
		if bytes.Contains(text, []byte(r.closer)) {
			r.closer = ""
		}
		return true
	}
	switch text[0] {
	case '/':
		return starts(text, "//") || r.opens(text, "/*", "*/") && (r.closer != "" || ends(text, "*/"))
	case '#':
		return !r.layout.Directives && !starts(text, "#[")
	case '-':
		return r.opens(text, "--[[", "]]") || starts(text, "--")
	case '{':
		return r.opens(text, "{-", "-}")
	case ';':
		return true
	case '"', '\'':
		if r.opens(text, `"""`, `"""`) || r.opens(text, "'''", "'''") {
			return true
		}
	}
	// A long string that opens here must not be taken to open where it closes.
	opensString := bytes.IndexByte(text, '"') >= 0 && bytes.Count(text, []byte(`"""`))%2 == 1
	if opensString && !bytes.Contains(text, []byte(`'"""`)) && !r.layout.Unannounced {
		r.closer = `"""`
	}
	return false
}

func (r *reader) opens(text []byte, opener, closer string) bool {
	if !starts(text, opener) {
		return false
	}
	if !bytes.Contains(text[len(opener):], []byte(closer)) {
		r.closer = closer
	}
	return true
}

func starts(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func ends(text []byte, suffix string) bool {
	return len(text) >= len(suffix) && string(text[len(text)-len(suffix):]) == suffix
}
