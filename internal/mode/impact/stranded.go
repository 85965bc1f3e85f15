package impact

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
)

// addStranded lists the imports that renames and deletions leave behind, under each cause.
func addStranded(b *report.Builder, stranded []relate.Stranded) {
	slices.SortStableFunc(stranded, func(x, y relate.Stranded) int { return strings.Compare(orderOf(x), orderOf(y)) })
	for _, s := range stranded {
		row := report.Row{Type: report.Step, Section: causeOf(s), Index: b.Number(s.File, s.Line)}
		if len(s.Guess) > 0 {
			row.Note = message.BuildMayFind.With(display.Path(s.Guess[0]))
		}
		rest := search.SkipLines(s.File.Text, s.Line-1)
		start := len(s.File.Text) - len(bytes.TrimLeft(rest, " \t"))
		b.Add(b.Quote(row, s.File, s.Line, match.Span{Start: start, End: start}))
	}
}

// orderOf keeps each cause together, with the moved files' own imports last.
func orderOf(s relate.Stranded) string {
	if s.Move.To == s.File.Path {
		return "2" + s.Move.From
	}
	return "1" + string(importedAs(s.Move.From)) + "\x00" + string(importedAs(s.Move.To))
}

func causeOf(s relate.Stranded) message.Message {
	switch s.Move.To {
	case "":
		return message.StillImportingDeleted.With(importedAs(s.Move.From))
	case s.File.Path:
		return message.UnresolvedSinceMove.With(display.Path(s.Move.From))
	}
	return message.StillImportingMoved.With(importedAs(s.Move.From), importedAs(s.Move.To))
}

// importedAs returns what an import of a file names.
func importedAs(file string) display.Path {
	language := lang.Of(file)
	if language != nil && language.ImportsDirectory {
		return display.Path(path.Dir(file) + "/")
	}
	return display.Path(file)
}
