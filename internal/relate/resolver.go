package relate

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// names is what has been worked out about imports and names.
type names struct {
	*resolve.Resolver
	resolved map[importOf]imports.Resolution
}

type importOf struct {
	file   string
	offset int
	path   string
}

// forget drops what was worked out, as when imports begin to lead elsewhere.
func (e *Explorer) forget() {
	e.names = &names{resolve.New(&resolverTree{Explorer: e, found: map[holdingKey][]string{}}), map[importOf]imports.Resolution{}}
}

// resolve finds the files that one of f's imports names.
func (e *Explorer) resolve(f *File, imp syntax.Import) imports.Resolution {
	key := importOf{f.Path, imp.Offset, imp.Path}
	res, ok := e.names.resolved[key]
	if !ok {
		res = e.resolver().Resolve(f.Path, imp, imports.Inside(f.Path, f.Facts, imp)...)
		e.names.resolved[key] = res
	}
	return res
}

// resolverTree gives the resolver the explorer's files, within the explorer's limits.
type resolverTree struct {
	*Explorer
	found map[holdingKey][]string
	// scanned counts the files that the resolver's own searches have read.
	scanned int
}

type holdingKey struct {
	family    lang.ID
	dir, word string
}

func (t *resolverTree) Imports() *imports.Resolver { return t.resolver() }

func (t *resolverTree) IsOver() bool {
	err := t.ctx.Err()
	if err != nil {
		t.fail(err)
	}
	return err != nil
}

func (t *resolverTree) Text(path string) []byte { return t.text(path) }

func (t *resolverTree) Facts(path string) ([]byte, *syntax.Facts) {
	_, done := t.files[path]
	if !done {
		t.loadWith(t.ctx, []string{path}, 0, t.parseToResolve)
	}
	f := t.files[path]
	switch {
	case f == nil:
		return nil, nil
	case f.Scopes != nil || f.Method != syntax.MethodTreeSitter:
		return f.Text, f.Facts
	}
	if f.scoped == nil {
		facts, err := t.parseWithScopes(f)
		if err != nil {
			t.miss(path, err)
			return f.Text, nil
		}
		t.spend(facts.Bytes())
		f.scoped = facts
	}
	return f.Text, f.scoped
}

// parseWithScopes parses as much of a file again as its facts hold.
func (t *resolverTree) parseWithScopes(f *File) (*syntax.Facts, error) {
	if len(f.Folds) == 0 {
		return t.parser.ParseScopes(t.ctx, f.Path, f.Text)
	}
	return t.parseHeads(t.ctx, f.Path, f.Text, t.neededIn(f), true)
}

func (t *resolverTree) Prelude(name string, text []byte) *syntax.Facts {
	facts, err := t.parser.ParseScopes(context.WithoutCancel(t.ctx), name, text)
	t.fail(err)
	return facts
}

const (
	// maxFilesInMemory is the most files whose texts are kept to be searched again and again.
	maxFilesInMemory = 400
	// maxScannedFiles bounds the resolver's searches in a large tree.
	maxScannedFiles = 600_000
)

func (t *resolverTree) Holding(family lang.ID, dir, word string) []string {
	if word == "" {
		return nil
	}
	key := holdingKey{family, dir, word}
	paths, known := t.found[key]
	if !known {
		paths = t.search(key, nil)
		t.found[key] = paths
	}
	return paths
}

func (t *resolverTree) Passing(family lang.ID, word string, test func(path string, text []byte) bool) []string {
	if word == "" {
		return nil
	}
	return t.search(holdingKey{family, ".", word}, test)
}

// search returns the files of a key whose texts pass a test, unless that is nil.
func (t *resolverTree) search(key holdingKey, test func(path string, text []byte) bool) []string {
	keep := sieve{path: func(path string) bool { return lang.FamilyOf(path) == key.family }, text: test}
	all := t.filesOf(key.family, key.dir)
	if len(all) <= maxFilesInMemory {
		var large []string
		found := slices.DeleteFunc(slices.Clone(all), func(path string) bool {
			if slices.Contains(t.large, path) {
				large = append(large, path)
				return true
			}
			return !holds(t.text(path), key.word) || !keep.passes(path, t.text(path))
		})
		if large != nil {
			t.holding(search.Scope{Ignored: t.opts.Scope.Ignored, Only: large}, keep, key.word) // which discloses any that has it
		}
		return found
	}
	if t.scanned >= maxScannedFiles {
		t.stopped = true
		return nil
	}
	t.scanned += len(all)
	scope := search.Scope{Ignored: t.opts.Scope.Ignored}
	if key.dir != "." {
		scope.Targets = []guard.Target{{Path: key.dir, IsDir: true}}
	}
	return t.holding(scope, keep, key.word)
}

// filesOf returns the files of a family below a directory. If they are few it
// has them all read in one pass, which spares a remote tree a call for each.
func (t *resolverTree) filesOf(family lang.ID, dir string) []string {
	key := holdingKey{family: family, dir: dir}
	all, known := t.found[key]
	if known {
		return all
	}
	t.resolver()
	for _, path := range t.paths {
		if lang.FamilyOf(path) == key.family && (dir == "." || guard.Within(dir, path)) {
			all = append(all, path)
		}
	}
	if len(all) > 0 && len(all) <= maxFilesInMemory {
		t.grep(search.Scope{Ignored: t.opts.Scope.Ignored, Only: all}, sieve{}, []string{anyText}, match.Options{}, t.hold)
	}
	t.found[key] = all
	return all
}

// Prepare parses some files at once, which is quicker than one by one.
func (t *resolverTree) Prepare(paths []string) { t.loadFor(paths, t.parseToResolve) }

// defOf returns the resolver's declaration of a definition, or the zero Def.
func (e *Explorer) defOf(d Definition) resolve.Def {
	if e.files[d.File.Path] != d.File {
		return resolve.Def{} // it is from the other side of a diff
	}
	return e.names.DefAt(d.File.Path, d.Symbol.NameOffset)
}

// definitionOf returns a declaration's symbol. One that has none, such as a
// class without a name, is given one, so that there is a place to show.
func (e *Explorer) definitionOf(d resolve.Def) Definition {
	f, decl := e.files[d.File.Path], d.Decl()
	at := int(decl.At)
	s := symbolAt(f, at)
	if s != nil {
		return Definition{f, s}
	}
	lines := search.LineCounter{Text: f.Text}
	s = &syntax.Symbol{Name: decl.Name, Kind: syntax.KindVariable, NameOffset: at, Start: at, End: at, Parent: -1}
	s.Line = lines.Number(at)
	s.StartLine, s.EndLine = s.Line, s.Line
	if decl.Inner != 0 {
		s.End = int(d.File.Scopes[decl.Inner].End)
		s.EndLine = lines.Number(s.End - 1)
		s.Kind = syntax.KindClass
	}
	if decl.Kind == scopes.Function {
		s.Kind = syntax.KindFunction
	}
	around := f.Enclosing(at)
	if around != nil {
		isWhole := decl.Kind == scopes.Extension && around.Kind == syntax.KindImpl
		if isWhole || around.Line == s.Line && (decl.Name == "" || decl.Name == around.Name) && !around.Kind.IsFunction() {
			return Definition{f, around}
		}
		s.Container = around.Qualified()
	}
	if s.Name == "" {
		s.Name = "(anonymous)"
	}
	s.Signature = s.Name
	f.byNameOffset[at] = s
	return Definition{f, s}
}

func (e *Explorer) definitionsOf(defs []resolve.Def) (found []Definition) {
	for _, d := range defs {
		if d.InTree() && !slices.Contains(found, e.definitionOf(d)) {
			found = append(found, e.definitionOf(d))
		}
	}
	return found
}

// symbolAt returns the symbol whose name is written at an offset, or nil.
func symbolAt(f *File, at int) *syntax.Symbol {
	if f.byNameOffset == nil {
		f.byNameOffset = map[int]*syntax.Symbol{}
		for i := range slices.Backward(f.Symbols) {
			f.byNameOffset[f.Symbols[i].NameOffset] = &f.Symbols[i]
		}
	}
	return f.byNameOffset[at]
}
