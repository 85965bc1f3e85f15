package relate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// An Edge is an import or a load, and where it leads.
type Edge struct {
	From string
	syntax.Import
	imports.Resolution
	// submodule says that the one name imported is itself the module.
	submodule bool
}

func compareEdges(a, b Edge) int { return cmp.Or(strings.Compare(a.From, b.From), a.Line-b.Line) }

// Unit returns the files that a path stands for: a file, the package in a
// directory where imports name directories, or else all the source below it.
func (e *Explorer) Unit(at guard.Target) []string {
	if !at.IsDir {
		return []string{at.Path}
	}
	listed, seen := e.list(search.Scope{Targets: []guard.Target{at}, Ignored: e.opts.Scope.Ignored})
	e.cover(seen)
	var pkg, all []string
	for _, file := range listed {
		isCode := lang.FamilyOf(file) != "" || lang.IsSource(file) && imports.Understands(file)
		if !isCode || lang.IsTest(strings.TrimPrefix(file, at.Path+"/")) {
			continue
		}
		all = append(all, file)
		if lang.Of(file).ImportsDirectory && path.Dir(file) == at.Path {
			pkg = append(pkg, file)
		}
	}
	if len(pkg) > 0 {
		return pkg
	}
	return all
}

// probing returns a resolver that also finds the files that a walk leaves out.
func (e *Explorer) probing() *imports.Resolver {
	return e.resolver().Probing(func(file string) bool {
		target, err := e.tree.Resolve(e.ctx, file)
		return err == nil && !target.IsDir && e.text(target.Path) != nil
	})
}

// Imports resolves what some files import and load, in order.
func (e *Explorer) Imports(paths []string) (edges []Edge) {
	var scanned []*File
	var toParse []string
	for _, file := range paths {
		switch {
		case imports.NeedsNoParse(file):
			text := e.text(file)
			found, _ := imports.Scan(file, text)
			scanned = append(scanned, &File{Path: file, Text: text, Facts: &syntax.Facts{Imports: found}})
		case lang.MayBeSource(file):
			toParse = append(toParse, file)
		}
	}
	parsed := e.load(toParse)
	for _, f := range parsed {
		e.noteHiddenImports(f)
	}
	e.considerDeclarers(parsed)
	probing := e.probing()
	for _, f := range append(parsed, scanned...) {
		own := e.edges(f)
		for i, edge := range own {
			if edge.Status != imports.Unresolved {
				continue
			}
			res := probing.Resolve(f.Path, edge.Import, imports.Inside(f.Path, f.Facts, edge.Import)...)
			if res.Status == imports.Resolved {
				own[i].Resolution, own[i].Why = res, "ignored, or behind a symlink"
			}
		}
		own = append(own, e.newLoads(f, own)...)
		slices.SortStableFunc(own, compareEdges)
		edges = append(edges, own...)
	}
	return edges
}

// considerDeclarers shows the resolver the files that declare the types which
// some files name, in the languages where no import says which those are.
func (e *Explorer) considerDeclarers(files []*File) {
	const namesInClue = 150
	var names, clues []string
	extensions := map[string]bool{}
	for _, f := range files {
		names = append(names, imports.TypesNamed(f.Path, f.Text)...)
		extensions[path.Ext(f.Path)] = true
	}
	slices.Sort(names)
	for some := range slices.Chunk(slices.Compact(names), namesInClue) {
		clues = append(clues, imports.DeclarerClue(some))
	}
	var mu sync.Mutex
	var declarers []string
	alike := sieve{path: func(file string) bool { return extensions[path.Ext(file)] }}
	e.grep(e.opts.Scope, alike, clues, match.Options{}, func(hit *search.Hit) {
		e.hold(hit)
		mu.Lock()
		defer mu.Unlock()
		declarers = append(declarers, hit.Path)
	})
	e.resolver().Consider(declarers...)
}

// loads returns a file's loads. facts may be nil.
func (e *Explorer) loads(file string, text []byte, facts *syntax.Facts) (edges []Edge) {
	for _, load := range e.resolver().Loads(file, text, facts) {
		edges = append(edges, Edge{From: file, Import: load.Import, Resolution: load.Resolution})
	}
	return edges
}

// newLoads returns those of f's loads that lead further than its imports do.
func (e *Explorer) newLoads(f *File, known []Edge) (edges []Edge) {
	reached := map[string]bool{}
	isNew := func(file string) bool { return !reached[file] }
	reach := func(edge Edge) {
		for _, file := range edge.Files {
			reached[file] = true
		}
	}
	for _, edge := range known {
		reach(edge)
	}
	for _, edge := range e.loads(f.Path, f.Text, f.Facts) {
		if edge.Status == imports.Unresolved || slices.ContainsFunc(edge.Files, isNew) {
			reach(edge)
			edges = append(edges, edge)
		}
	}
	return edges
}

// edges resolves f's imports. One that takes modules from a package gives an edge for each.
func (e *Explorer) edges(f *File) (edges []Edge) {
	for _, imp := range f.Imports {
		whole := Edge{From: f.Path, Import: imp, Resolution: e.resolve(f, imp)}
		if imp.Kind == syntax.ImportUse && whole.Status == imports.Unresolved {
			whole.Resolution = e.resolveInScope(f, imp, whole.Resolution)
		}
		pkg := whole.Resolution
		whole.Names = nil
		for _, b := range imp.Names {
			res, ok := e.resolver().Submodule(pkg, b.Name)
			if !ok {
				whole.Names = append(whole.Names, b)
				continue
			}
			part := Edge{From: f.Path, Import: imp, Resolution: res, submodule: true}
			part.Names = []syntax.Binding{b}
			edges = append(edges, part)
		}
		if whole.Names != nil || imp.Names == nil {
			edges = append(edges, whole)
		}
	}
	return edges
}

// resolveInScope resolves a path that starts at a name in scope, such as an
// enum, and not at a module. If that fails too, it returns failed.
func (e *Explorer) resolveInScope(f *File, imp syntax.Import, failed imports.Resolution) imports.Resolution {
	found := e.names.Imported(f.Path, imp)
	switch {
	case len(found) == 0:
		return failed
	case found[0].Def.InTree():
		return imports.Resolution{Status: imports.Resolved, Files: []string{found[0].Def.File.Path}}
	}
	res := found[0].Module()
	if res.Status != imports.Unresolved {
		return res
	}
	return failed
}

// maxClues is where one search for every clue costs more than it spares.
const maxClues = 400

// grepClues reports, from several goroutines, the files that pass a sieve and match a clue of any of the targets.
func (e *Explorer) grepClues(targets []string, cluesOf func(string) []imports.Clue, keep sieve, found func(*search.Hit)) {
	byDir := map[string][]string{}
	count := 0
	for _, target := range targets {
		if count > maxClues {
			break
		}
		for _, clue := range cluesOf(target) {
			if len(targets) > 1 {
				clue.Under = ""
			}
			if !slices.Contains(byDir[clue.Under], clue.Pattern) {
				byDir[clue.Under] = append(byDir[clue.Under], clue.Pattern)
				count++
			}
		}
	}
	if count > maxClues {
		byDir = map[string][]string{"": {""}}
	}
	keep = keep.and(sieve{text: imports.MayImport(targets)})
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		scope := e.opts.Scope
		if dir != "" && dir != "." {
			scope.Only = e.resolver().Below(dir)
			if len(scope.Only) == 0 {
				continue
			}
		}
		e.grep(scope, keep, byDir[dir], match.Options{}, found)
	}
}

// matchingClues returns the files that pass a sieve and may import any of the targets.
func (e *Explorer) matchingClues(targets []string, keep sieve) (paths []string) {
	var mu sync.Mutex
	e.grepClues(targets, e.resolver().Clues, keep, func(hit *search.Hit) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, hit.Path)
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Importers returns the imports and loads that lead to any of the files, which
// are sorted, from the other files in scope whose paths keep passes, or all if
// it is nil. An edge that may lead there, and may not, is a candidate.
func (e *Explorer) Importers(targets []string, keep func(path string) bool) []Edge {
	edges, _ := e.importers(targets, sieve{path: keep})
	return edges
}

// Dependents is what brings in some files.
type Dependents struct {
	Edges []Edge
	// Computed are the imports that could lead anywhere, as their paths are made
	// at run time. The nearest come first.
	Computed []Edge
	// LoadedBy names the framework that loads the first file because of where it is.
	LoadedBy string
}

// DependentsOf is Importers, with the reasons why a file that has none may still be in use.
func (e *Explorer) DependentsOf(targets []string) (d Dependents) {
	d.Edges, d.Computed = e.importers(targets, sieve{})
	if len(targets) == 1 {
		d.LoadedBy = e.resolver().LoadedBy(targets[0])
	}
	return d
}

func (e *Explorer) importers(targets []string, keep sieve) (edges, computed []Edge) {
	if len(targets) == 0 {
		return nil, nil
	}
	isTarget := func(file string) bool {
		_, ok := slices.BinarySearch(targets, file)
		return ok
	}
	wanted := keep.and(sieve{path: func(file string) bool { return !isTarget(file) }})
	edges = toward(e.importsNear(targets, wanted), isTarget)

	certain, known := map[string]bool{}, map[string]bool{}
	for _, edge := range edges {
		known[edge.From] = true
		certain[edge.From] = certain[edge.From] || edge.Status == imports.Resolved
	}
	loads := e.loadsNear(targets, isTarget, wanted.and(sieve{path: func(file string) bool { return !certain[file] }}))
	for _, load := range loads {
		if load.Kind == imports.Computed && load.Status == imports.Unresolved {
			computed = append(computed, load)
		}
	}
	for _, load := range toward(loads, isTarget) {
		if !known[load.From] || load.Status == imports.Resolved {
			edges = append(edges, load)
		}
	}
	slices.SortStableFunc(edges, compareEdges)
	slices.SortStableFunc(computed, func(a, b Edge) int {
		return cmp.Or(imports.Closeness(targets[0], b.From)-imports.Closeness(targets[0], a.From), compareEdges(a, b))
	})
	return edges, computed
}

// toward returns the edges that lead to a target, or may.
func toward(edges []Edge, isTarget func(string) bool) (kept []Edge) {
	for _, edge := range edges {
		if res, ok := edge.Toward(isTarget); ok {
			edge.Resolution = res
			kept = append(kept, edge)
		}
	}
	return kept
}

// importsNear returns the imports of the wanted files that match a clue of any of the targets.
func (e *Explorer) importsNear(targets []string, wanted sieve) (edges []Edge) {
	var mu sync.Mutex
	var toParse []string
	scanned := map[string][]syntax.Import{}
	canLead := e.resolver().CanLead(targets)
	e.grepClues(targets, e.resolver().Clues, wanted, func(hit *search.Hit) {
		found, ok := imports.Scan(hit.Path, hit.Text)
		found = slices.DeleteFunc(found, func(imp syntax.Import) bool { return !canLead(hit.Path, imp.Path) })
		mu.Lock()
		defer mu.Unlock()
		if ok {
			scanned[hit.Path] = found
		} else {
			e.hold(hit)
			toParse = append(toParse, hit.Path)
		}
	})
	for _, from := range slices.Sorted(maps.Keys(scanned)) {
		for _, imp := range scanned[from] {
			edges = append(edges, Edge{From: from, Import: imp, Resolution: e.resolver().Resolve(from, imp)})
		}
	}
	slices.Sort(toParse)
	toParse = slices.Compact(toParse)
	nearestFirst(toParse, targets[0])
	for _, f := range e.load(toParse) {
		edges = append(edges, e.edges(f)...)
		e.noteHiddenImports(f)
	}
	return edges
}

// loadsNear is importsNear for loads. A file is parsed only if its bare text has one that matters.
func (e *Explorer) loadsNear(targets []string, isTarget func(string) bool, wanted sieve) (edges []Edge) {
	var mu sync.Mutex
	var paths []string
	e.grepClues(targets, e.resolver().LoadClues, wanted.and(sieve{text: imports.HasLoads}), func(hit *search.Hit) {
		e.hold(hit)
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, hit.Path)
	})
	slices.Sort(paths)
	matters := func(edge Edge) bool {
		_, leads := edge.Toward(isTarget)
		return leads || edge.Kind == imports.Computed && edge.Status == imports.Unresolved
	}
	var toParse []string
	for _, file := range slices.Compact(paths) {
		f := e.files[file]
		if f != nil {
			edges = append(edges, e.loads(file, f.Text, f.Facts)...)
			continue
		}
		if e.ctx.Err() != nil {
			e.miss(file, e.ctx.Err())
			continue
		}
		rough := e.loads(file, e.text(file), nil)
		switch {
		case !syntax.HasRoles(file):
			edges = append(edges, rough...)
		case slices.ContainsFunc(rough, matters):
			toParse = append(toParse, file)
		}
	}
	nearestFirst(toParse, targets[0])
	for _, f := range e.load(toParse) {
		edges = append(edges, e.loads(f.Path, f.Text, f.Facts)...)
	}
	return edges
}

// noteHiddenImports records a syntax error on a line that may be an import.
func (e *Explorer) noteHiddenImports(f *File) {
	if !f.HasRoles() || f.Family() == "" && !imports.Understands(f.Path) {
		e.unsupported[f.Path] = true
		return
	}
	for _, word := range imports.Keywords(f.Path, f.Text) {
		e.noteUnread(f, word, syntax.RoleUnknown)
	}
}
