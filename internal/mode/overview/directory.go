package overview

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// mapOf lists the directories that hold the product's code, then the files that
// the others refer to most, and then the rest.
func mapOf(env *mode.Env, dir string, survey relate.Survey) *mode.Answer {
	b := report.New(env)
	b.TotalFiles = survey.Total
	// The fewer the rows, the more each can say.
	share := env.Budget * 3 / 4 / max(len(survey.Dirs)+len(survey.Sources), 1)
	room := min(max(share-len(dir)-30, 70), b.RowBytes())

	addDirectories(b, survey, false, message.MainDirectories.With(), min(room, 120))
	for _, source := range survey.Sources {
		size := message.FileNotParsed.With()
		if source.File != nil {
			size = message.Lines.With(search.CountLines(source.File.Text))
		}
		var names []report.Item
		for _, sym := range source.Symbols {
			names = append(names, report.Item{Name: b.NameIn(source.File, sym)})
		}
		row := report.Row{Type: report.File, Section: message.MainFiles.With(), Path: source.Path}
		row.Note = message.Join(message.Commas, size, env.Files.Status(source.Path))
		b.Add(report.Clip(row, names, room))
	}
	addDirectories(b, survey, true, message.OtherDirectories.With(), 60)
	moreTests := addFiles(b, message.TestFiles.With(), survey.Tests)
	moreOthers := addFiles(b, message.OtherFiles.With(), survey.Others)

	more := moreTests || moreOthers
	if more {
		b.Suggest(message.EveryFile.With(), env.Again(func(a *request.Args) { a.Mode = "files" }))
	}
	example := slices.IndexFunc(b.Rows, func(r report.Row) bool { return r.Path != "" && !strings.Contains(r.Path, "README") })
	if example >= 0 {
		b.Suggest(message.OutlineAny.With(), env.About("outline", strings.TrimSuffix(b.Rows[example].Path, "/"), "", 0))
	} else if !more {
		b.Advise(message.ReadAFile.With())
	}
	return b.Done(message.MapOf.With(display.Path(dir+"/"), survey.Total))
}

func addDirectories(b *report.Builder, survey relate.Survey, aside bool, section message.Message, room int) {
	for _, d := range survey.Dirs {
		if d.Aside == aside {
			note := message.Join(message.Commas, message.Files.With(d.Files), message.Of(d.Kind).If(d.Kind != ""))
			row := report.Row{Type: report.File, Section: section, Path: d.Path + "/", Note: note}
			b.Add(report.Clip(row, report.Words(d.Largest), room))
		}
	}
}

// addFiles gives some paths one row, and reports whether it left any out.
func addFiles(b *report.Builder, label message.Message, paths []string) (more bool) {
	if len(paths) == 0 {
		return false
	}
	row := report.Clip(report.Row{Type: report.Names, Name: label}, report.Paths(paths), b.RowBytes())
	b.Add(row)
	return row.More > 0
}
