package tools

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/syntax"
)

// imports answers mode imports: what some files import and who imports them,
// or where a name in a file comes from.
func (c *signalCall) imports() (*reply.Result, error) {
	s, err := c.newSubject(reply.ViewImports)
	switch {
	case err != nil:
		return nil, err
	case s.name != "":
		return c.followSymbol(s)
	case c.args.Path == "" && s.diff == nil:
		return nil, errors.New(`imports needs a path, a symbol or changes, as in {"mode":"imports","path":"src/cart.ts"}`)
	}
	files, err := c.unit(s)
	if s.diff != nil && s.at.IsDir {
		files, err = c.changedPaths(s, s.diff)
		files = slices.DeleteFunc(files, func(f string) bool { return !lang.IsSource(f) })
	}
	if err != nil {
		return nil, err
	}
	importers := s.Importers(files, nil)
	s.found = s.named() + " has " + c.addImports(s, s.Imports(files), files)
	who, many := " and ", "imported by"
	if len(files) == 1 && lang.FamilyOf(files[0]) == lang.Go && !s.at.IsDir {
		who, many = "; its package has ", "its package is imported by"
	}
	s.found += who + display.Plural(c.addImporters(s.report, many, importers), "importer")
	if len(files) == 1 && slices.Contains([]lang.ID{lang.Go, lang.Java, lang.PHP}, lang.FamilyOf(files[0])) {
		s.head.Note("files in the same package need no import; impact finds their uses")
	}
	s.head.Hint(nil, `add "symbol" to follow one name to its definition`)
	return c.finish(s.report, s.Explorer)
}

// unit returns the files that the subject's path stands for.
func (c *signalCall) unit(s *subject) ([]string, error) {
	if !s.at.IsDir {
		_, err := c.readText(s.at.Path)
		return []string{s.at.Path}, err
	}
	files := s.Unit(s.at)
	if _, err := s.Gaps(); err != nil || len(files) > 0 {
		return files, err
	}
	return nil, fmt.Errorf("%s holds no code, outside tests, whose imports are understood; to see what it holds, call %s",
		display.Path(s.at.Path), c.about("outline", s.at.Path, "", 0))
}

// destination is where an import leads: a file, or a directory with a slash.
func destination(res imports.Resolution) string {
	if res.Dir != "" {
		return res.Dir + "/"
	} else if len(res.Files) == 1 {
		return res.Files[0]
	}
	return ""
}

// addImports lists what some files import, once for each place, and counts it.
func (c *signalCall) addImports(s *subject, edges []relate.Edge, files []string) string {
	type key struct {
		status imports.Status
		to     string
	}
	merged, byStatus := map[key]*relate.Edge{}, map[imports.Status][]*relate.Edge{}
	for _, edge := range edges {
		k := key{edge.Status, cmp.Or(destination(edge.Resolution), edge.Path)}
		if lang.FamilyOf(edge.From) == lang.Rust && len(edge.Files) == 0 && edge.Status != imports.Unresolved {
			parts := strings.Split(edge.Path, "::")
			if edge.Path = parts[0]; len(parts) > 1 && parts[1] == strings.ToLower(parts[1]) {
				edge.Path += "::" + parts[1]
			}
			k.to = edge.Path
		}
		if _, inside := slices.BinarySearch(files, k.to); inside && edge.Status == imports.Resolved {
			continue
		}
		if first := merged[k]; first != nil {
			first.Names = append(slices.Clip(first.Names), edge.Names...)
		} else {
			merged[k], byStatus[k.status] = &edge, append(byStatus[k.status], &edge)
		}
	}
	titles := map[imports.Status]string{imports.Unresolved: "unresolved", imports.Resolved: "imports", imports.Candidate: "not certain"}
	for _, status := range []imports.Status{imports.Unresolved, imports.Resolved, imports.Candidate} {
		for _, edge := range byStatus[status] {
			e := c.importEntry(edge, len(files) == 1)
			e.Section = titles[status]
			s.add(e)
		}
	}
	for _, status := range []imports.Status{imports.External, imports.Standard} {
		var names []string
		for _, edge := range byStatus[status] {
			names = append(names, edge.Path)
		}
		if names != nil {
			s.rows = append(s.rows, c.wrapped(reply.Entry{Type: reply.EntryNames, Name: string(status)}, nameItems(names))...)
		}
	}
	count := display.Plural(len(merged), "import")
	if n := len(byStatus[imports.Unresolved]); n > 0 {
		count += fmt.Sprintf(" (%d unresolved)", n)
	}
	return count
}

func (c *signalCall) importEntry(edge *relate.Edge, oneFile bool) reply.Entry {
	e := reply.Entry{Type: reply.EntryImport, Name: shortName(edge.Path), Path: display.Path(destination(edge.Resolution)), Note: edge.Why}
	switch {
	case oneFile:
		e.Number = edge.Line
	case edge.Status != imports.Resolved:
		e.Note += fmt.Sprintf(", in %s:%d", display.Path(edge.From), edge.Line)
	}
	if e.Path == "" && len(edge.Files) > 0 {
		e.Note += ": " + c.pathList(edge.Files[:min(len(edge.Files), 2)])
		if len(edge.Files) > 2 {
			e.Note += fmt.Sprintf(" and %d more", len(edge.Files)-2)
		}
	}
	// What is written adds nothing where the path spells it out, or it is one of several.
	spelled := strings.HasPrefix(edge.Path, ".") || strings.Contains(string(e.Path), edge.Path) || len(edge.Rest) > 0 || edge.Kind == syntax.ImportUse
	if edge.Status == imports.Resolved && (spelled || !oneFile) {
		e.Name = ""
	}
	if edge.Status != imports.Resolved {
		return e
	}
	return clipped(e, boundNames(edge), c.rowBytes()/4)
}

// boundNames lists what an import takes, unless its path says as much.
func boundNames(edge *relate.Edge) []reply.Item {
	var names []string
	for _, b := range edge.Names {
		name := b.Name
		if b.Alias != "" && b.Alias != edge.Path {
			name += " as " + b.Alias
		}
		isModule := b.Alias == edge.Path || b.Alias == "" && len(edge.Files) == 1 && lang.Stem(edge.Files[0]) == b.Name && edge.Kind != syntax.ImportESM
		if !isModule && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return nameItems(names)
}

// manyImporters is where it helps to say first which directories they are in.
const manyImporters = 60

// addImporters lists the files that import something, tests last, and counts them.
func (c *signalCall) addImporters(p *report, title string, edges []relate.Edge) int {
	var merged []relate.Edge
	for _, edge := range edges {
		if last := len(merged) - 1; last >= 0 && merged[last].From == edge.From {
			merged[last].Names = append(slices.Clip(merged[last].Names), edge.Names...)
			merged[last].Reexport = merged[last].Reexport || edge.Reexport
		} else {
			merged = append(merged, edge)
		}
	}
	sections, dirs := [3][]reply.Entry{}, map[string]int{}
	for _, edge := range merged {
		e := reply.Entry{Type: reply.EntryFile, Path: display.Path(edge.From), Line: reply.Line{Number: edge.Line}}
		switch {
		case edge.Reexport:
			e.Note = "re-exports"
		case edge.Kind == syntax.ImportMod || edge.Kind == syntax.ImportModPath:
			e.Note = "declares the module"
		case edge.Kind == syntax.ImportDynamic:
			e.Note = "dynamic"
		}
		i := 0
		if edge.Status != imports.Resolved {
			i = 2
		} else if lang.IsTest(edge.From) {
			i = 1
		}
		sections[i] = append(sections[i], clipped(e, boundNames(&edge), c.rowBytes()/4))
		top, _, _ := strings.Cut(path.Dir(edge.From), "/")
		dirs[top+"/"]++
	}
	if len(merged) > manyImporters && len(dirs) > 1 {
		var items []reply.Item
		for _, dir := range slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(dirs))), func(a, b string) int { return dirs[b] - dirs[a] }) {
			items = append(items, reply.Item{Path: display.Path(dir), Note: fmt.Sprint(dirs[dir])})
		}
		p.add(clipped(reply.Entry{Type: reply.EntryNames, Name: "importers by directory"}, items, c.rowBytes()))
	}
	for i, title := range []string{title, title + " tests", "perhaps imported by, as the build decides"} {
		for _, e := range sections[i] {
			e.Section = fmt.Sprintf("%s (%d)", title, len(sections[i]))
			p.add(e)
		}
	}
	p.head.TotalMatches, p.head.TotalFiles = len(edges), len(merged)
	return len(merged)
}

// followSymbol shows the way from a name in a file to its definition. If the
// file defines it, or there is no file, the question is who imports it.
func (c *signalCall) followSymbol(s *subject) (*reply.Result, error) {
	if s.at.IsDir {
		return c.symbolImporters(s)
	}
	f, err := c.parseNamed(s.Explorer, s.at.Path)
	if err != nil {
		return nil, err
	}
	trails := s.Follow(f, s.name)
	if !slices.ContainsFunc(trails, func(t relate.Trail) bool { return t.File != f }) {
		return c.symbolImporters(s)
	}
	var ends []string
	shown := map[relate.Step]bool{}
	for _, trail := range trails {
		for _, step := range trail.Steps {
			if !shown[step] {
				shown[step] = true
				s.add(reply.Entry{Type: reply.EntryStep, Path: display.Path(step.File.Path), Line: reply.Line{Number: step.Line, Text: describeStep(step)}})
			}
		}
		switch to := destination(trail.Module); {
		case trail.Symbol != nil:
			s.define("", trail.Definition)
			ends = append(ends, fmt.Sprintf("%s %s in %s", trail.Symbol.Kind, shortName(trail.Symbol.Qualified()), display.Path(trail.File.Path)))
		case trail.Module.Status == imports.Resolved:
			ends = append(ends, "the module "+display.Path(to).String())
			s.head.Hint(c.about("outline", to, "", 0), "what it holds")
		case trail.Module.Status == imports.External:
			ends = append(ends, "from an external package")
		case trail.Module.Status == imports.Standard:
			ends = append(ends, "from the standard library")
		default:
			ends = append(ends, "unresolved: "+strings.TrimSpace(trail.Module.Why+" "+c.pathList(trail.Module.Files)))
		}
	}
	if ends = unique(ends); len(ends) > 2 {
		ends = []string{"one of " + display.Plural(len(ends), "definition")}
	}
	s.found = fmt.Sprintf("%s in %s is %s", s.name, s.named(), strings.Join(ends, ", or "))
	if len(s.places) == 0 && len(s.head.Hints) == 0 {
		s.head.Hint(c.about("imports", s.at.Path, "", 0), "all of its imports")
	}
	return c.finish(s.report, s.Explorer)
}

// describeStep says what a statement does with one name, as it may span many lines.
func describeStep(s relate.Step) string {
	verb, what := "imports ", s.Name+" from "+s.From
	switch {
	case s.From == "" && s.Alias == "":
		verb, what = "declares ", s.Name
	case s.From == "":
		verb, what = "exports ", s.Name
	case s.Name == "" || s.Name == syntax.Wildcard && s.Alias != "" || strings.HasSuffix(s.From, "::"+s.Name):
		what = s.From
	}
	if s.Reexport {
		verb = "re-exports "
	}
	if s.Alias != "" && s.Alias != s.Name && s.Alias != s.From {
		what += " as " + s.Alias
	}
	return verb + shortName(what)
}

func (c *signalCall) symbolImporters(s *subject) (*reply.Result, error) {
	t, err := c.target(s)
	if err != nil {
		return nil, err
	} else if t == nil {
		return c.finish(s.report, s.Explorer)
	}
	// The first use in each file is its import, or what needs one.
	uses := slices.DeleteFunc(s.Uses(t), func(u relate.Use) bool { return u.Link != relate.ByImport })
	uses = slices.CompactFunc(uses, func(a, b relate.Use) bool { return a.File == b.File })
	s.defineAll(t)
	for _, u := range uses {
		e := reply.Entry{Type: reply.EntryStep, Section: "reached by import from", Line: reply.Line{Number: u.Line}}
		s.rows = append(s.rows, c.reportLine(s.report, e, u.File, match.Span{Start: u.Offset, End: u.Offset + len(u.Name)}))
	}
	s.head.TotalMatches, s.head.TotalFiles = len(uses), len(uses)
	s.found = fmt.Sprintf("%s is defined in %s and has %s", describeTarget(t), display.Path(t.File.Path), display.Plural(len(uses), "importer"))
	s.head.Hint(c.about("impact", t.File.Path, "", t.Symbol.Line), "every use")
	return c.finish(s.report, s.Explorer)
}
