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

// An Edge is an import and where it leads.
type Edge struct {
	From string
	syntax.Import
	imports.Resolution
	// submodule says that the one name imported is itself the module.
	submodule bool
}

// Unit returns the files that a path stands for: a file, the Go package in a
// directory, or else all the source below the directory.
func (e *Explorer) Unit(at guard.Target) []string {
	if !at.IsDir {
		return []string{at.Path}
	}
	paths, seen := e.list(search.Scope{Targets: []guard.Target{at}, Ignored: e.opts.Scope.Ignored})
	e.cover(seen)
	paths = slices.DeleteFunc(paths, func(p string) bool { return lang.FamilyOf(p) == "" || lang.IsTest(strings.TrimPrefix(p, at.Path+"/")) })
	if pkg := slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return path.Ext(p) != ".go" || path.Dir(p) != at.Path }); len(pkg) > 0 {
		return pkg
	}
	return paths
}

// probing returns a resolver that also finds the files that a walk leaves out.
func (e *Explorer) probing() *imports.Resolver {
	return e.resolver().Probing(func(file string) bool {
		target, err := e.tree.Resolve(e.ctx, file)
		return err == nil && !target.IsDir && e.text(target.Path) != nil
	})
}

// Imports resolves what some files import, in order.
func (e *Explorer) Imports(paths []string) (edges []Edge) {
	probing := e.probing()
	isC := func(file string) bool { return lang.FamilyOf(file) == lang.C }
	files := e.load(slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return isC(file) || imports.EmbedsScript(file) || !lang.IsSource(file) }))
	for _, f := range files {
		e.noteHiddenImports(f)
	}
	// Macros often defeat the grammar, and never hide an #include from the scanner.
	for _, file := range paths {
		if isC(file) || imports.EmbedsScript(file) {
			scanned, _ := imports.Scan(file, e.text(file))
			files = append(files, &File{Path: file, Facts: &syntax.Facts{Imports: scanned}})
		}
	}
	for _, f := range files {
		for _, edge := range e.edges(f) {
			if edge.Status == imports.Unresolved {
				if res := probing.Resolve(f.Path, edge.Import, inlineModules(f, edge.Import)...); res.Status == imports.Resolved {
					edge.Resolution, edge.Why = res, "ignored, or behind a symlink"
				}
			}
			edges = append(edges, edge)
		}
	}
	return edges
}

// edges resolves f's imports. One that takes modules from a Python package gives an edge for each.
func (e *Explorer) edges(f *File) (edges []Edge) {
	for _, imp := range f.Imports {
		whole := Edge{From: f.Path, Import: imp, Resolution: e.resolve(f, imp)}
		if f.family() == lang.Rust && imp.Kind == syntax.ImportUse && whole.Status == imports.Unresolved {
			if found := e.imported(f, imp); len(found) > 0 && found[0].symbol != nil {
				whole.Resolution = imports.Resolution{Status: imports.Resolved, Files: []string{found[0].file.Path}}
			} else if len(found) > 0 {
				whole.Resolution = found[0].module
			}
		}
		whole.Names = nil
		for _, b := range imp.Names {
			if res, ok := e.resolver().Submodule(whole.Resolution, b.Name); ok && f.family() == lang.Python {
				part := Edge{From: f.Path, Import: imp, Resolution: res, submodule: true}
				part.Names = []syntax.Binding{b}
				edges = append(edges, part)
			} else {
				whole.Names = append(whole.Names, b)
			}
		}
		if whole.Names != nil || imp.Names == nil {
			edges = append(edges, whole)
		}
	}
	return edges
}

// maxClues is where one search for every clue costs more than it spares.
const maxClues = 400

// grepClues reports, from several goroutines, the files that may import any of the targets.
func (e *Explorer) grepClues(targets []string, found func(*search.Hit)) {
	byDir, families, count := map[string][]string{}, map[lang.ID]bool{}, 0
	for _, target := range targets {
		if family := lang.FamilyOf(target); family != "" {
			families[family] = true
		} else {
			families[lang.JavaScript], families[lang.C] = true, true
		}
		for _, clue := range e.resolver().Clues(target) {
			if len(targets) > 1 {
				clue.Under = ""
			}
			if count <= maxClues && !slices.Contains(byDir[clue.Under], clue.Pattern) {
				byDir[clue.Under] = append(byDir[clue.Under], clue.Pattern)
				count++
			}
		}
	}
	if count > maxClues {
		byDir = map[string][]string{"": {""}}
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		scope := e.opts.Scope
		if dir != "" && dir != "." {
			if scope.Only = e.below(dir); scope.Only == nil {
				continue
			}
		}
		e.grep(scope, byDir[dir], match.Options{}, func(hit *search.Hit) {
			if families[lang.FamilyOf(hit.Path)] || families[lang.JavaScript] && imports.EmbedsScript(hit.Path) {
				found(hit)
			}
		})
	}
}

// below returns the files under a directory.
func (e *Explorer) below(dir string) (files []string) {
	start, _ := slices.BinarySearch(e.paths, dir+"/")
	for _, file := range e.paths[start:] {
		if !imports.Within(dir, file) {
			break
		}
		files = append(files, file)
	}
	return files
}

func (e *Explorer) matchingClues(targets []string) (paths []string) {
	var mu sync.Mutex
	e.grepClues(targets, func(hit *search.Hit) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, hit.Path)
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Importers returns the imports that lead to any of the files, which are
// sorted, from the other files in scope that keep passes.
func (e *Explorer) Importers(targets []string, keep func(path string, text []byte) bool) (edges []Edge) {
	if len(targets) == 0 {
		return nil
	}
	isTarget := func(file string) bool { _, ok := slices.BinarySearch(targets, file); return ok }
	ends := map[string]bool{}
	for _, target := range targets {
		ends[path.Base(target)], ends[e.resolver().GoPathEnd(path.Dir(target))] = true, true
	}
	var mu sync.Mutex
	var toParse []string
	scanned := map[string][]syntax.Import{}
	e.grepClues(targets, func(hit *search.Hit) {
		if isTarget(hit.Path) || keep != nil && !keep(hit.Path, hit.Text) {
			return
		}
		found, ok := imports.Scan(hit.Path, hit.Text)
		if !imports.EmbedsScript(hit.Path) {
			found = slices.DeleteFunc(found, func(imp syntax.Import) bool { return !ends[path.Base(imp.Path)] })
		}
		mu.Lock()
		defer mu.Unlock()
		if ok {
			scanned[hit.Path] = found
		} else {
			e.hold(hit)
			toParse = append(toParse, hit.Path)
		}
	})
	for from, found := range scanned {
		for _, imp := range found {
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
	edges = slices.DeleteFunc(edges, func(edge Edge) bool { return !slices.ContainsFunc(edge.Files, isTarget) })
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Or(strings.Compare(a.From, b.From), a.Line-b.Line) })
	return edges
}

// noteHiddenImports records a syntax error on a line that may be an import.
func (e *Explorer) noteHiddenImports(f *File) {
	if f.Method != syntax.MethodTreeSitter {
		e.unsupported[f.Path] = true
		return
	}
	for _, word := range []string{"import", "from", "require", "require_relative", "require_once", "use", "mod"} {
		e.noteUnread(f, word, syntax.RoleUnknown)
	}
}
