package depends

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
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
func addImporters(b *report.Builder, edges []relate.Edge, byCode, byTests message.Message) message.Message {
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
			row.Note = message.Join(message.Commas, row.Note, message.Of(edge.Why).If(edge.Why != ""))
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
	sure := len(merged) - len(uncertain)
	switch {
	case len(uncertain) == 0:
		return message.ImporterCount.With(sure)
	case sure == 0:
		return message.PossibleImporterCount.With(len(uncertain))
	default:
		return message.ImporterCountAndPossible.With(sure, len(uncertain))
	}
}

// explainFew says what else may bring in a file that nothing is sure to import.
func explainFew(b *report.Builder, d relate.Dependents) {
	if slices.ContainsFunc(d.Edges, func(edge relate.Edge) bool { return edge.Status == imports.Resolved }) {
		return
	}
	if d.LoadedBy != "" {
		b.Note(message.LoadedByFramework.With(d.LoadedBy))
		return
	}
	const most = 3
	places := message.List{Total: len(d.Computed)}
	for _, edge := range d.Computed[:min(len(d.Computed), most)] {
		places.Items = append(places.Items, message.AtLine.With(display.Path(edge.From), edge.Line))
	}
	b.Note(message.ComputedImports.With(places).If(len(d.Edges) == 0 && places.Total > 0))
}

// mergeImporters joins the imports of each file.
func mergeImporters(edges []relate.Edge) (merged []relate.Edge) {
	for _, edge := range edges {
		if len(merged) == 0 || merged[len(merged)-1].From != edge.From {
			merged = append(merged, edge)
			continue
		}
		last := &merged[len(merged)-1]
		// One import that is certain makes the file an importer.
		if last.Status != imports.Resolved && edge.Status == imports.Resolved {
			*last = edge
			continue
		}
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
	case edge.Kind == imports.Autoload:
		return message.Autoloaded.With()
	case edge.Kind == imports.FullName:
		return message.ByFullName.With()
	case edge.Kind == imports.Computed:
		return message.ComputedPath.With()
	case edge.Kind == imports.Mention:
		return message.NamedInString.With()
	case edge.Kind == imports.Embed:
		return message.Embedded.With()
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
