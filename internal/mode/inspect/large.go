package inspect

import (
	"cmp"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// excerptInParts is excerptsAt for a file that is too large to hold. It reads the
// part that starts at the place, and gives a range that runs past it a call for the rest.
func excerptInParts(env *mode.Env, answer *mode.Answer, p place) ([]mode.Excerpt, error) {
	line := max(cmp.Or(p.Line, p.First), 1)
	file, text, err := env.ReadPartAt(p.File, line, p.Column)
	if err != nil {
		return nil, err
	}
	part := file.Part
	counter := part.Counter(text)
	lastOwn := counter.Number(part.Own.End - 1)
	e := mode.Excerpt{File: file, Line: line, EndLine: line, From: part.Own.Start}
	if p.Index > 0 {
		e.Indices = []int{p.Index}
	}
	if p.Line > 0 || p.Last == line {
		e.Focus = []int{line}
	}
	own := search.LineAt(text, part.Own.Start)
	switch {
	case p.Line == 0:
		e.What = message.ExactLines.With()
		e.EndLine = min(cmp.Or(p.Last, lastOwn), lastOwn)
		isLast := part.EndsFile && counter.Number(len(text)-1) == lastOwn
		if e.EndLine != p.Last && !isLast {
			e.What = message.PartOfLargeFile.With()
			e.Rest = restOf(env, file.Path, lastOwn+1, p.Last)
		}
	case own.End-own.Start > env.Budget/2:
		e.What = message.OneLongLine.With()
		column := max(p.Column-quote.MaxRowChars, 1)
		if column > 1 {
			e.What = message.FromColumn.With(column)
		}
		e.From = own.Start + bytesOf(text[own.Start:own.End], column-1-part.CharsBefore)
	default:
		e.What = message.WindowInLargeFile.With()
		e.EndLine = min(line+windowLines, counter.Number(len(text)-1))
		e.Line = max(line-windowLines, counter.Number(0))
		for range line - e.Line {
			own, _ = search.PreviousLine(text, own)
		}
		e.From = own.Start
	}
	if part.EndsMidLine && e.Focus != nil {
		answer.Partial(message.LineTooLongToPage.With(line))
	}
	return []mode.Excerpt{e}, nil
}

// ToTheEnd is a line past the end of any file.
const ToTheEnd = 999_999_999

func restOf(env *mode.Env, path string, first, last int) message.Call {
	rest := request.Args{Mode: "inspect", Path: display.Path(path).Input(), Line: first, EndLine: cmp.Or(last, ToTheEnd)}
	return env.Fresh(rest)
}

// bytesOf returns the bytes that the first characters of a text take.
func bytesOf(text []byte, chars int) (n int) {
	for range chars {
		_, size := utf8.DecodeRune(text[n:])
		n += size
	}
	return n
}
