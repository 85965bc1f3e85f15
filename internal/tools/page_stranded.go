package tools

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
)

// addStranded lists the imports that renames and deletions leave behind, under each cause.
func (c *signalCall) addStranded(p *report, stranded []relate.Stranded) {
	slices.SortStableFunc(stranded, func(a, b relate.Stranded) int { return strings.Compare(causeOf(a), causeOf(b)) })
	for _, s := range stranded {
		e := reply.Entry{Type: reply.EntryStep, Section: causeOf(s), Index: p.number(s.File, s.Line), Line: reply.Line{Number: s.Line}}
		if len(s.Guess) > 0 {
			e.Note = "the build may still find " + display.Path(s.Guess[0]).String()
		}
		text := s.File.Text
		for range s.Line - 1 {
			_, text, _ = bytes.Cut(text, []byte("\n"))
		}
		start := len(s.File.Text) - len(bytes.TrimLeft(text, " \t"))
		p.rows = append(p.rows, c.reportLine(p, e, s.File, match.Span{Start: start, End: start}))
	}
}

func causeOf(s relate.Stranded) string {
	place := func(file string) display.Path {
		if path.Ext(file) == ".go" { // an import names its directory
			file = path.Dir(file) + "/"
		}
		return display.Path(file)
	}
	switch s.Move.To {
	case "":
		return fmt.Sprintf("still importing %s, which is deleted", place(s.Move.From))
	case s.File.Path:
		return fmt.Sprintf("unresolved since it moved from %s", display.Path(s.Move.From))
	}
	return fmt.Sprintf("still importing %s, which is now %s", place(s.Move.From), place(s.Move.To))
}
