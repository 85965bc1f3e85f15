package inspect

import (
	"bytes"
	"context"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

const (
	// maxHeadLines is the most that is shown of a long definition's signature.
	maxHeadLines = 8
	// maxReach is the most that a window shows on each side of its line.
	maxReach = 30
	// rowOverhead is about what a row adds to its line: a number and two marks.
	rowOverhead = 7
	// labelBytes is the largest file that is parsed only to say where some lines are.
	labelBytes = 256 << 10
)

// exactly returns just the lines that were asked for, and says what they are part of.
func (s *source) exactly(ctx context.Context, env *mode.Env) mode.Excerpt {
	e := s.excerpt(s.First, s.Last, message.ExactLines.With())
	if e.Line == e.EndLine {
		e.Focus = []int{e.Line} // so that a long line comes whole
	}
	if len(s.text) > labelBytes {
		return e
	}
	facts, err := env.Parser.ParseInProcess(ctx, s.File.Path, s.text)
	if err != nil {
		return e // the label is a courtesy
	}
	sym := facts.EnclosingLine(e.Line)
	for sym != nil && sym.EndLine < e.EndLine && sym.Parent >= 0 {
		sym = &facts.Symbols[sym.Parent]
	}
	if mode.IsDefinition(sym) && e.EndLine <= sym.EndLine {
		e.Symbol = mode.Parsed{File: s.File, Text: s.text, Facts: facts}.Symbol(sym)
		e.What = message.LinesIn.With(e.Symbol.Kind, e.Symbol.Name, sym.StartLine, sym.EndLine)
		if e.Line <= sym.Line && e.EndLine == sym.EndLine {
			e.What = message.Definition.With(e.Symbol.Kind, e.Symbol.Name)
		}
	}
	return e
}

// rangeFits reports whether the lines of a numbered place fit its share of the reply.
func (s *source) rangeFits(env *mode.Env) bool {
	last := min(s.Last, len(s.lines))
	return last-s.First < mode.MaxRows/s.sharing && s.bytesIn(syntax.LineRange{Start: s.First, End: last}) < env.Budget/s.sharing
}

// narrow cuts the excerpt of a definition that is too long down to its signature
// and a window on the line that was asked for. A definition that was asked for
// itself, by its name or its first lines, is left to be paged from the top.
func (s *source) narrow(e *mode.Excerpt, env *mode.Env, facts *syntax.Facts, sym *syntax.Symbol) {
	// The status line, the heading and the hints take the rest.
	room := (env.Budget - min(env.Budget/3, 600)) / s.sharing
	rows := (mode.MaxRows - 10) / s.sharing
	fits := func(r syntax.LineRange) bool { return r.End-r.Start < rows && s.bytesIn(r) <= room }

	counter := search.LineCounter{Text: s.text}
	lastOfHead := max(len(bytes.TrimRight(s.text[:sym.HeadEnd], " \t\r\n"))-1, sym.NameOffset)
	head := syntax.LineRange{Start: sym.Line, End: min(counter.Number(lastOfHead), sym.Line+maxHeadLines-1)}
	if s.Line <= head.End || fits(syntax.LineRange{Start: e.Line, End: e.EndLine}) {
		return
	}
	room -= s.bytesIn(head)
	rows -= head.End - head.Start + 2
	e.Head = head

	// A closure around the line is the innermost definition, though it has no symbol.
	line := s.lines[s.Line-1]
	inner, ok := facts.FunctionAt(line.End - len(bytes.TrimLeft(s.text[line.Start:line.End], " \t")))
	whole := syntax.LineRange{Start: inner.StartLine, End: inner.EndLine}
	if ok && whole.Start > head.End && whole.End > whole.Start+1 && fits(whole) {
		e.Window = whole
	} else {
		e.Window = syntax.LineRange{Start: s.Line, End: s.Line}
		for reach := 1; reach <= maxReach; reach++ {
			wider := syntax.LineRange{Start: max(s.Line-reach, head.End+1), End: min(s.Line+reach, e.EndLine)}
			if !fits(wider) {
				break
			}
			e.Window = wider
		}
	}
	e.From = s.lines[e.Window.Start-1].Start
}

// bytesIn estimates what some lines take in a reply.
func (s *source) bytesIn(r syntax.LineRange) (n int) {
	for _, line := range s.lines[r.Start-1 : r.End] {
		n += min(line.End-line.Start, quote.MaxRowChars) + rowOverhead
	}
	return n
}
