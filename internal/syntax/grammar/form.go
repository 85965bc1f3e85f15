package grammar

import (
	"bytes"
	"iter"
	"regexp"
	"sync"
)

// A form is a piece of syntax within one line that a grammar does not know.
type form struct {
	// hint is text that every such line holds. It spares running the pattern on the others.
	hint string
	// pattern finds the form. Its first group is the part to replace.
	pattern func() *regexp.Regexp
	// with replaces that part, followed by as many spaces as it takes.
	with string
	// onlyAtErrors says that sound code may fit the pattern too, so that the
	// form is sought only in lines that did not parse.
	onlyAtErrors bool
}

// longestLine is that in which forms are sought. A longer one is minified, and too slow to match.
const longestLine = 2 << 10

// replacing returns a form. Its pattern is compiled when a line first has the hint.
func replacing(hint, pattern, with string) form {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return form{hint: hint, pattern: compile, with: with}
}

func blanking(hint, pattern string) form { return replacing(hint, pattern, "") }

// renaming returns a form whose group is the first letter of a word that the
// grammar mistakes for a keyword.
func renaming(hint, pattern string) form { return replacing(hint, pattern, "x") }

func (f form) atErrors() form {
	f.onlyAtErrors = true
	return f
}

// replace rewrites every occurrence of some forms.
func (d *draft) replace(forms ...form) {
	for _, f := range forms {
		for s := range d.find(f) {
			d.write(s, f.with)
		}
	}
}

// hide is replace for one form, with an account of what the replaced text is.
func (d *draft) hide(f form, is Meaning) {
	for s := range d.find(f) {
		d.write(s, f.with)
		d.overlay(s, is)
	}
}

// find yields the part to replace in each occurrence of a form.
func (d *draft) find(f form) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from := 0; from < len(d.text); {
			i := bytes.Index(d.text[from:], []byte(f.hint))
			if i < 0 {
				return
			}
			line := Span{Start: d.lineStart(from + i), End: d.lineEnd(from + i)}
			from = line.End + 1
			if line.End-line.Start > longestLine || f.onlyAtErrors && !d.isFaulty(line) {
				continue
			}
			text := bytes.TrimSuffix(d.at(line), []byte("\r"))
			for _, m := range f.pattern().FindAllSubmatchIndex(text, -1) {
				if !yield(Span{Start: line.Start + m[2], End: line.Start + m[3]}) {
					return
				}
			}
		}
	}
}
