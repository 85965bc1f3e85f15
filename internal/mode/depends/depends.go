// Package depends answers the mode imports: what some files import and who
// imports them, or where a name in a file comes from.
//
// An import is listed as resolved only if it is certain where it leads.
package depends

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Mode is the mode imports.
var Mode = mode.New("imports", run)

func run(ctx context.Context, env *mode.Env, req subject.Request) (*mode.Answer, error) {
	s, err := subject.New(ctx, env, "imports", req)
	switch {
	case err != nil:
		return nil, err
	case s.Line > 0:
		return importersOfName(s)
	case s.Name != "":
		return followName(s)
	case req.Path == "" && s.Changes == nil:
		return nil, message.ImportsNeedsSubject.Err()
	}
	files, err := filesOf(ctx, s)
	if err != nil {
		return nil, err
	}
	// A file that was not parsed would seem to import nothing.
	if !s.At.IsDir {
		if _, err := subject.ParseNamed(env, s.Explorer, s.At.Path); err != nil {
			return nil, err
		}
	}
	dependents := s.DependentsOf(files)
	imported := addImports(s.Report, s.Imports(files), files)

	language := &lang.Language{}
	if len(files) == 1 {
		language = cmp.Or(lang.Of(files[0]), language)
	}
	s.Report.Note(message.PackageNeedsNoImport.With().If(language.PackageNeedsNoImport))
	explainFew(s.Report, dependents)
	importers := dependents.Edges
	s.Report.Advise(message.AddSymbol.With())
	if language.ImportsDirectory && !s.At.IsDir {
		n := addImporters(s.Report, importers, message.PackageImportedBy.With(), message.PackageImportedByTests.With())
		return s.Report.Done(message.ImportsAndPackageImporters.With(s.Named(), imported, n)), nil
	}
	n := addImporters(s.Report, importers, message.ImportedBy.With(), message.ImportedByTests.With())
	return s.Report.Done(message.ImportsAndImporters.With(s.Named(), imported, n)), nil
}

// filesOf returns the files that are taken as one unit.
func filesOf(ctx context.Context, s *subject.Subject) ([]string, error) {
	if s.Changes == nil || !s.At.IsDir {
		return s.Files()
	}
	files, err := s.ChangedPaths(ctx, s.Changes)
	return slices.DeleteFunc(files, func(f string) bool { return !lang.IsSource(f) }), err
}

// destination is where an import leads: a file, or a directory with a slash.
func destination(res imports.Resolution) string {
	switch {
	case res.Dir != "":
		return res.Dir + "/"
	case len(res.Files) == 1:
		return res.Files[0]
	}
	return ""
}

// addImports lists what some files import, once for each place, and counts it.
func addImports(b *report.Builder, edges []relate.Edge, files []string) message.Message {
	byStatus, total := mergeImports(edges, files)
	addRows := func(status imports.Status, section message.Message) {
		for _, edge := range byStatus[status] {
			row := importRow(b, edge, len(files) == 1)
			row.Section = section
			b.Add(row)
		}
	}
	addNames := func(status imports.Status, label message.Message) {
		var names []string
		for _, edge := range byStatus[status] {
			names = append(names, edge.Path)
		}
		if names != nil {
			b.Add(report.Wrap(report.Row{Type: report.Names, Name: label}, report.Words(names), b.RowBytes())...)
		}
	}
	addRows(imports.Unresolved, message.Unresolved.With())
	addRows(imports.Resolved, message.Imports.With())
	addRows(imports.Candidate, message.NotCertain.With())
	addNames(imports.External, message.External.With())
	addNames(imports.Standard, message.Standard.With())
	unresolved := len(byStatus[imports.Unresolved])
	if unresolved > 0 {
		return message.ImportCountUnresolved.With(total, unresolved)
	}
	return message.ImportCount.With(total)
}

// mergeImports joins the imports that lead to one place, and drops those among the files themselves.
func mergeImports(edges []relate.Edge, files []string) (byStatus map[imports.Status][]*relate.Edge, total int) {
	type key struct {
		status imports.Status
		to     string
	}
	merged := map[key]*relate.Edge{}
	byStatus = map[imports.Status][]*relate.Edge{}
	for _, edge := range edges {
		if len(edge.Files) == 0 && edge.Status != imports.Unresolved {
			edge.Path = imports.Brief(edge.From, edge.Path)
		}
		k := key{edge.Status, cmp.Or(destination(edge.Resolution), edge.Path)}
		_, inside := slices.BinarySearch(files, k.to)
		first := merged[k]
		switch {
		case inside && edge.Status == imports.Resolved:
		case first != nil:
			first.Names = append(slices.Clip(first.Names), edge.Names...)
		default:
			merged[k] = &edge
			byStatus[k.status] = append(byStatus[k.status], &edge)
		}
	}
	return byStatus, len(merged)
}

func importRow(b *report.Builder, edge *relate.Edge, oneFile bool) report.Row {
	row := report.Row{Type: report.Import, Name: report.Word(edge.Path), Path: destination(edge.Resolution)}
	row.Note = message.Of(edge.Why).If(edge.Why != "")
	if row.Note.IsZero() && imports.IsLoad(edge.Kind) {
		row.Note = manner(*edge)
	}
	switch {
	case oneFile:
		row.Line = edge.Line
	case edge.Status != imports.Resolved:
		row.Note = message.ImportedIn.With(row.Note, display.Path(edge.From), edge.Line)
	}
	if row.Path == "" && len(edge.Files) > 0 {
		row.Note = message.Labelled.With(row.Note, message.Paths(edge.Files).First(2))
	}
	if edge.Status != imports.Resolved {
		return row
	}
	// What is written adds nothing where the path spells it out, or it is one of several.
	spelled := strings.HasPrefix(edge.Path, ".") || strings.Contains(row.Path, edge.Path)
	if spelled || len(edge.Rest) > 0 || edge.Kind == syntax.ImportUse || !oneFile {
		row.Name = message.Message{}
	}
	return report.Clip(row, boundNames(edge), b.RowBytes()/4)
}

// boundNames lists what an import takes, unless its path says as much.
func boundNames(edge *relate.Edge) []report.Item {
	var names []string
	for _, b := range edge.Names {
		name := b.Name
		if b.Alias != "" && b.Alias != edge.Path {
			name += " as " + b.Alias
		}
		isFile := b.Alias == "" && len(edge.Files) == 1 && lang.Stem(edge.Files[0]) == b.Name && edge.Kind != syntax.ImportESM
		if b.Alias != edge.Path && !isFile && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return report.Words(names)
}
