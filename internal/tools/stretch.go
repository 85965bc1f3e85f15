package tools

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// windowLines are shown on each side of a line that is in no known definition.
const windowLines = 15

// A stretch is the part of one text that inspect shows. It is stored when it
// takes more than a page; a mark's offset is then a byte offset in the text.
type stretch struct {
	reply.Excerpt // with no lines
	digest        quote.Digest
	symbol        *reply.Symbol
}

// An openStretch is a stretch with its text, and the place to show it from.
type openStretch struct {
	stretch
	text  []byte
	from  int
	notes []string
}

// stretchesAt opens a place: the definitions of its symbol, the definition around
// its line or else a window, or the whole file.
func (c *signalCall) stretchesAt(p place) ([]*openStretch, error) {
	if p.unresolved != nil {
		return nil, p.unresolved
	}
	text, err := c.readBound(p.path, p.digest)
	if err != nil {
		return nil, err
	}
	lines := search.AllLines(text)
	if p.line > len(lines) {
		return nil, fmt.Errorf("line %d is past the end of %s, which has %s", p.line, display.Path(p.path), display.Plural(len(lines), "line"))
	}
	open := func(first, last int, what string) *openStretch {
		s := &openStretch{text: text, stretch: stretch{digest: quote.DigestOf(text)}}
		s.Excerpt = reply.Excerpt{Path: display.Path(p.path), Line: max(first, 1), EndLine: min(last, len(lines)), What: what}
		if len(lines) > 0 {
			s.from = lines[s.Line-1].Start
		}
		if p.line > 0 {
			s.Focus = []int{p.line}
		}
		if p.index > 0 {
			s.Indices = []int{p.index}
		}
		return s
	}
	if p.line == 0 && p.symbol == "" {
		if len(lines) == 0 {
			return []*openStretch{open(1, 0, "empty file")}, nil
		}
		return []*openStretch{open(1, len(lines), "whole file")}, nil
	}
	if p.symbol == "" && lines[p.line-1].End-lines[p.line-1].Start > c.style.Budget/2 {
		s := open(p.line, p.line, "one long line")
		s.skipToColumn(p.column - reply.MaxLineChars)
		return []*openStretch{s}, nil
	}

	facts := c.factsOf(p.path, text)
	symbols, err := c.symbolsAt(p, facts)
	if err != nil {
		return nil, err
	}
	var found []*openStretch
	for _, sym := range symbols {
		s := open(sym.StartLine, sym.EndLine, string(sym.Kind)+" "+c.symbolName(p.path, sym))
		if s.symbol = new(c.symbolOf(p.path, sym)); facts.Method == syntax.MethodCtags {
			s.What += " (by ctags)"
		}
		found = append(found, s)
	}
	if found == nil {
		why := "no enclosing definition"
		if facts.Method == syntax.MethodNone {
			why = "no parser for this file"
		}
		found = append(found, open(p.line-windowLines, p.line+windowLines, "line window ("+why+")"))
	}
	for _, s := range found {
		s.noteErrors(facts.Errors)
	}
	return found, nil
}

// readBound reads a file, which must still be the text that a digest was taken of.
func (c *signalCall) readBound(path string, digest quote.Digest) ([]byte, error) {
	text, err := c.readText(path)
	if digest != 0 && c.ctx.Err() == nil && (err != nil || quote.DigestOf(text) != digest) {
		return nil, fmt.Errorf("%s has changed since this result was made, so its positions no longer hold; search again: %s", display.Path(path), c.searchAgain())
	}
	return text, err
}

func (c *signalCall) symbolsAt(p place, facts *syntax.Facts) ([]*syntax.Symbol, error) {
	if p.symbol == "" {
		if sym := facts.EnclosingLine(p.line); isDefinition(sym) {
			return []*syntax.Symbol{sym}, nil
		}
		return nil, nil
	}
	symbols := slices.DeleteFunc(facts.Find(p.symbol), func(s *syntax.Symbol) bool { return p.line > 0 && (p.line < s.StartLine || s.EndLine < p.line) })
	if len(symbols) > 0 {
		return symbols, nil
	}
	uses := args.Encode(SignalArgs{Pattern: p.symbol, Literal: true, Path: display.Path(p.path).Input(), Changes: c.args.Changes, Redact: c.args.Redact})
	if facts.Method == syntax.MethodNone {
		return nil, fmt.Errorf("there is no parser for %s, so its symbols are unknown; search it as text: %s", display.Path(p.path), uses)
	}
	var names []string
	for i := range facts.Symbols {
		names = append(names, facts.Symbols[i].Name, facts.Symbols[i].Qualified())
	}
	err := &quotingError{summary: fmt.Sprintf("%s defines no %s", display.Path(p.path), p.symbol)}
	if p.line > 0 {
		err.summary += fmt.Sprintf(" at line %d", p.line)
	}
	if near, ok := fuzzy.Nearest(p.symbol, names); ok && near != p.symbol {
		err.detail = fmt.Sprintf("; did you mean %s?", c.style.Phrase(p.path, near))
	} else {
		err.detail = fmt.Sprintf("; to look in every file, call %s", args.Encode(SignalArgs{Mode: "inspect", Symbol: p.symbol, Changes: c.args.Changes, Redact: c.args.Redact}))
	}
	return nil, err
}

// skipToColumn starts a long line near its match, which may be pages away.
func (s *openStretch) skipToColumn(column int) {
	if column > 1 {
		s.What += fmt.Sprintf(", from column %d", column)
	}
	for ; column > 1; column-- {
		_, n := utf8.DecodeRune(s.text[s.from:])
		s.from += n
	}
}

func (s *openStretch) noteErrors(errs []syntax.LineRange) {
	for _, e := range errs {
		if e.Start <= s.EndLine && s.Line <= e.End {
			s.notes = append(s.notes, fmt.Sprintf("%s has a syntax error in lines %d-%d, so the bounds shown may be off", s.Path, e.Start, e.End))
			return
		}
	}
}

func (s *openStretch) sameAs(other *openStretch) bool {
	return s.Path == other.Path && s.from == other.from && s.EndLine == other.EndLine
}

func (s *openStretch) merge(other *openStretch) {
	s.Focus = slices.Compact(slices.Sorted(slices.Values(append(s.Focus, other.Focus...))))
	s.Indices = slices.Compact(slices.Sorted(slices.Values(append(s.Indices, other.Indices...))))
}
