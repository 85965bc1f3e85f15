package relate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Definition is a symbol in its file.
type Definition struct {
	File   *File
	Symbol *syntax.Symbol
}

// unit is the place in which a qualified name is one thing: a Go package, or a file.
func (d Definition) unit() string {
	if d.File.family() == lang.Go {
		return path.Dir(d.File.Path) + "\x00" + d.File.Package
	}
	return d.File.Path
}

// A Target is one symbol. Overloads and build variants give it several definitions.
type Target struct {
	Definition // the first
	Others     []Definition
}

// All returns every definition.
func (t *Target) All() []Definition { return append([]Definition{t.Definition}, t.Others...) }

func (t *Target) is(d Definition) bool {
	return d.Symbol != nil && d.Symbol.Name == t.Symbol.Name && d.Symbol.Container == t.Symbol.Container && d.unit() == t.unit()
}

// Member reports whether the target is reached through a value, whose type is not checked.
func (t *Target) Member() bool { return isMember(t.File, t.Symbol) && !t.Symbol.Kind.IsType() }

// Constructs returns the class of a constructor, whose uses are its own, or nil.
func (t *Target) Constructs() *syntax.Symbol {
	class := parent(t.File, t.Symbol)
	if class == nil || !class.Kind.IsType() || !t.Symbol.Kind.IsFunction() {
		return nil
	}
	constructors := map[lang.ID]string{
		lang.Java: class.Name, lang.C: class.Name,
		lang.Python: "__init__", lang.JavaScript: "constructor", lang.PHP: "__construct", lang.Ruby: "initialize",
	}
	if t.Symbol.Name == constructors[t.File.family()] || t.File.family() == "" && t.Symbol.Name == class.Name {
		return class
	}
	return nil
}

// name is the word that a use spells.
func (t *Target) name() string {
	name := t.Symbol.Name
	if parts := syntax.SplitName(name); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return name
}

// group gathers definitions into targets, the likeliest first.
func group(defs []Definition) (targets []*Target) {
	index := map[[2]string]*Target{}
	for _, d := range defs {
		key := [2]string{d.unit(), d.Symbol.Qualified()}
		if t := index[key]; t == nil {
			index[key] = &Target{Definition: d}
			targets = append(targets, index[key])
		} else if !slices.Contains(t.All(), d) {
			t.Others = append(t.Others, d)
		}
	}
	return targets
}

// without drops the definitions that are lesser, unless all are.
func without(defs []Definition, lesser func(Definition) bool) []Definition {
	if rest := slices.DeleteFunc(slices.Clone(defs), lesser); len(rest) > 0 {
		return rest
	}
	return defs
}

func definitionsOf(f *File, name string) (defs []Definition) {
	for _, s := range f.Find(name) {
		if isNamed(s) {
			defs = append(defs, Definition{f, s})
		}
	}
	return defs
}

// Find returns the symbols that a name may mean, defined in a file or
// directory, or anywhere in scope if in is the root. A file that only imports
// the name leads to its definition.
func (e *Explorer) Find(name string, in guard.Target) []*Target {
	parts := syntax.SplitName(name)
	if len(parts) == 0 {
		return nil
	}
	var defs []Definition
	if in.IsDir {
		if defs = e.findBelow(name, parts, in); len(defs) == 0 && len(parts) > 1 {
			defs = e.findByModule(name, parts[len(parts)-1], in)
		}
	} else if f, err := e.Open(in.Path); err != nil {
		e.fail(err)
	} else if defs = definitionsOf(f, name); len(defs) == 0 {
		e.noteErrors(f, 1, len(f.Text))
		defs = definitions(e.binding(f, parts))
	}
	if in.Path != "." {
		defs = e.implemented(defs)
	}
	defs = without(defs, func(d Definition) bool {
		s := d.Symbol
		isConstructor := s.Name == s.Container
		isPlaceholder := s.Prototype && d.File.family() == lang.C || s.Kind == syntax.KindModule && s.StartLine == s.EndLine
		return isConstructor || isPlaceholder || s.Test || s.Kind == syntax.KindField || s.Kind == syntax.KindMember
	})
	// pkg.Name means a method of a type pkg only if no package is so called.
	defs = without(defs, func(d Definition) bool {
		return len(parts) > 1 && d.File.family() == lang.Go && d.Symbol.Container != ""
	})
	targets := group(defs)
	slices.SortStableFunc(targets, func(a, b *Target) int { return obscurity(a) - obscurity(b) })
	return targets
}

// obscurity ranks the candidates for a name.
func obscurity(t *Target) int {
	n := min(strings.Count(t.File.Path, "/"), 9)
	if t.Member() || isStatic(t.Definition) {
		n += 10
	}
	if lang.PurposeOf(t.File.Path) != 0 {
		n += 20
	}
	return n
}

func (e *Explorer) findBelow(name string, parts []string, dir guard.Target) (defs []Definition) {
	word := parts[len(parts)-1]
	paths, _ := e.sift(e.holdingBelow(dir, word), func(path string, text []byte) bool {
		return mayDefine(path, text, word) && (len(parts) == 1 || holds(text, parts[len(parts)-2]))
	})
	var parsed, tagged []string
	for _, path := range paths {
		if syntax.HasGrammar(path) {
			parsed = append(parsed, path)
		} else if lang.IsSource(path) {
			tagged = append(tagged, path)
		}
	}
	for _, f := range e.load(parsed) {
		own := definitionsOf(f, name)
		if defs = append(defs, own...); len(own) == 0 {
			e.noteUnread(f, word, ^prose)
		}
	}
	// ctags costs a process for each file, so it is the last resort.
	if len(defs) == 0 {
		for _, f := range e.loadTagged(tagged) {
			defs = append(defs, definitionsOf(f, name)...)
		}
	}
	// A directory is a Go package first, and the packages below it second.
	return without(defs, func(d Definition) bool {
		return dir.Path != "." && d.File.family() == lang.Go && path.Dir(d.File.Path) != dir.Path
	})
}

// findByModule reads a name's first parts as the path of its file.
func (e *Explorer) findByModule(name, word string, dir guard.Target) (defs []Definition) {
	paths, _ := e.sift(e.holdingBelow(dir, word), func(path string, text []byte) bool {
		return syntax.HasGrammar(path) && syntax.MayBeModule(path, name) && mayDefine(path, text, word)
	})
	for _, f := range e.load(paths) {
		for _, s := range f.FindByModule(f.Path, name) {
			if isNamed(s) {
				defs = append(defs, Definition{f, s})
			}
		}
	}
	return defs
}

func (e *Explorer) holdingBelow(dir guard.Target, word string) []string {
	if dir.Path == "." {
		return e.holdingInScope(word)
	}
	return e.holding(search.Scope{Targets: []guard.Target{dir}, Ignored: e.opts.Scope.Ignored}, word)
}

// FindAt returns the symbol that is defined at a line. Given a name, it returns
// what that name means there.
func (e *Explorer) FindAt(f *File, line int, name string) []*Target {
	var s *syntax.Symbol
	named, parts := f.Find(name), syntax.SplitName(name)
	for i := range f.Symbols {
		if c := &f.Symbols[i]; s == nil && c.Line == line && isNamed(c) && (len(parts) == 0 || c.Name == parts[len(parts)-1]) {
			s = c
		}
	}
	if s == nil && name != "" {
		named = slices.DeleteFunc(named, func(c *syntax.Symbol) bool { return line < c.StartLine || c.EndLine < line })
		if len(named) == 0 {
			return e.Find(name, guard.Target{Path: f.Path})
		}
		s = named[0]
	}
	for s = cmp.Or(s, f.EnclosingLine(line)); s != nil && !isNamed(s); {
		s = parent(f, s)
	}
	if s == nil {
		return nil
	}
	return group(e.implemented([]Definition{{f, s}}))
}

// binding returns what a name means in f, or to those who import f.
func (e *Explorer) binding(f *File, parts []string) []meaning {
	found := e.lookupPath(f, parts, nil)
	if len(found) == 0 && f.family() == lang.JavaScript {
		found = e.members(e.exported(f, parts[0]), parts[1:]...)
	}
	// It may be imported in a function, under an alias, or used as module.name.
	for _, imp := range f.Imports {
		for _, b := range imp.Names {
			if len(found) == 0 && (b.Name == parts[0] || b.Alias == parts[0]) {
				found = e.members(e.follow(f, imp, b), parts[1:]...)
			}
		}
	}
	for at := range occurrences(f.Text, parts[0]) {
		if role, _ := f.RoleAt(at); len(found) == 0 && !role.Has(prose) {
			if ref := referenceAt(f, at, parts[0]); !ref.opaque {
				found = e.members(e.lookupPath(f, ref.path(), f.Enclosing(at)), parts[1:]...)
			}
		}
	}
	if len(found) == 0 && f.family() == lang.C {
		return e.throughIncludes(f, parts[len(parts)-1])
	}
	return found
}

func definitions(found []meaning) (defs []Definition) {
	for _, m := range found {
		if m.symbol != nil {
			defs = append(defs, Definition{m.file, m.symbol})
		}
	}
	return defs
}
