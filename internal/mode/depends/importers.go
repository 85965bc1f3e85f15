package depends

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// manyImporters is where it helps to say first which directories they are in.
const manyImporters = 60

// addImporters lists the files that import something, under one heading for
// code and another for tests, and counts them.
func addImporters(b *report.Builder, edges []relate.Edge, byCode, byTests message.Message) int {
	merged := mergeImporters(edges)
	if len(merged) > manyImporters {
		addDirectories(b, merged)
	}
	var code, tests, uncertain []report.Row
	for _, edge := range merged {
		row := report.Row{Type: report.File, Path: edge.From, Line: edge.Line, Note: manner(edge)}
		row = report.Clip(row, boundNames(&edge), b.RowBytes()/4)
		switch {
		case edge.Status != imports.Resolved:
			uncertain = append(uncertain, row)
		case lang.IsTest(edge.From):
			tests = append(tests, row)
		default:
			code = append(code, row)
		}
	}
	addSection(b, byCode, code)
	addSection(b, byTests, tests)
	addSection(b, message.PerhapsImportedBy.With(), uncertain)
	b.TotalMatches, b.TotalFiles = len(edges), len(merged)
	return len(merged)
}

// mergeImporters joins the imports of each file.
func mergeImporters(edges []relate.Edge) (merged []relate.Edge) {
	for _, edge := range edges {
		if len(merged) == 0 || merged[len(merged)-1].From != edge.From {
			merged = append(merged, edge)
			continue
		}
		last := &merged[len(merged)-1]
		last.Names = append(slices.Clip(last.Names), edge.Names...)
		last.Reexport = last.Reexport || edge.Reexport
	}
	return merged
}

// manner says what is unusual about an import.
func manner(edge relate.Edge) message.Message {
	switch {
	case edge.Reexport:
		return message.Reexports.With()
	case edge.Kind == syntax.ImportMod || edge.Kind == syntax.ImportModPath:
		return message.DeclaresModule.With()
	case edge.Kind == syntax.ImportDynamic:
		return message.Dynamic.With()
	}
	return message.Message{}
}

func addSection(b *report.Builder, title message.Message, rows []report.Row) {
	for _, row := range rows {
		row.Section = message.Counted.With(title, len(rows))
		b.Add(row)
	}
}

// addDirectories counts the importers in each top directory, if there are several.
func addDirectories(b *report.Builder, importers []relate.Edge) {
	counts := map[string]int{}
	for _, edge := range importers {
		top, _, _ := strings.Cut(path.Dir(edge.From), "/")
		counts[top+"/"]++
	}
	if len(counts) < 2 {
		return
	}
	dirs := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(dirs, func(a, b string) int { return counts[b] - counts[a] })
	var items []report.Item
	for _, dir := range dirs {
		items = append(items, report.Item{Path: dir, Note: message.Of(counts[dir])})
	}
	b.Add(report.Clip(report.Row{Type: report.Names, Name: message.ImportersByDirectory.With()}, items, b.RowBytes()))
}
