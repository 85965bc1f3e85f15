package relate

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Test is a file that may test something. That it does is never known.
type Test struct {
	File *File
	// Uses names what it uses, tied by Link.
	Uses []string
	Link Link
	// Imports says that it imports the file in question.
	Imports bool
	// Mentions names what its code spells, where the name may be another thing's.
	Mentions []string
	// NamedAfter says that its name follows that of the file in question.
	NamedAfter bool
	// Changed says that the diff in question touches it.
	Changed bool
	// Cases come before helpers, and the linked before the others.
	Cases []Case
}

// A Case is a test in a file, or a helper there that has a use.
type Case struct {
	Symbol *syntax.Symbol
	// Link is Elsewhere for one that is only named after the symbol.
	Link Link
}

// mayTest reports whether a file may hold tests. Rust keeps them beside the code.
func mayTest(file string, text []byte) bool {
	return lang.IsTest(file) || path.Ext(file) == ".rs" && bytes.Contains(text, []byte("test]"))
}

// testSet collects the evidence for each file.
type testSet map[string]*Test

func (s testSet) of(f *File) *Test {
	if s[f.Path] == nil {
		s[f.Path] = &Test{File: f}
	}
	return s[f.Path]
}

// caseOf returns the innermost test around a use, and whether it is test code at all.
func caseOf(u Use) (*syntax.Symbol, bool) {
	isTest := lang.IsTest(u.File.Path)
	for s := u.In; s != nil; s = parent(u.File, s) {
		if s.Test && (s.Kind != syntax.KindModule || s == u.In) {
			return s, true
		}
		isTest = isTest || s.Kind == syntax.KindModule && (s.Test || s.Name == "tests" || s.Name == "test")
	}
	return u.In, isTest
}

func (s testSet) add(t *Target, u Use) {
	in, isTest := caseOf(u)
	if !isTest || u.IsProse() || u.Link == Elsewhere || u.Foreign {
		return
	}
	test := s.of(u.File)
	test.Link = max(test.Link, u.Link)
	names, name := &test.Uses, t.Symbol.Qualified()
	if u.Unchecked || !u.Link.Linked() {
		names, name = &test.Mentions, t.Symbol.Name
	}
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
	if in != nil && in.Kind != syntax.KindModule && !u.Role.Has(syntax.RoleImport) {
		test.addCase(in, u.Link)
	}
}

func (t *Test) addCase(s *syntax.Symbol, link Link) {
	if i := slices.IndexFunc(t.Cases, func(c Case) bool { return c.Symbol == s }); i >= 0 {
		t.Cases[i].Link = max(t.Cases[i].Link, link)
	} else {
		t.Cases = append(t.Cases, Case{s, link})
	}
}

// sorted returns the files with the strongest evidence first.
func (s testSet) sorted(near string) []*Test {
	strength := func(t *Test) (n int) {
		for _, has := range []bool{t.Changed, t.Link.Linked(), t.NamedAfter || t.File.Path == near, len(t.Uses) > 0, len(t.Cases) > 0 && t.Cases[0].Symbol.Test, t.Imports, len(t.Mentions) > 0} {
			if n *= 2; has {
				n++
			}
		}
		return n
	}
	for file, t := range s {
		// What merely lies in a directory of tests is a fixture.
		if _, marked := lang.SubjectOfTest(file); !marked && len(t.Cases) == 0 && !slices.ContainsFunc(t.File.Symbols, func(s syntax.Symbol) bool { return s.Test }) {
			delete(s, file)
		}
		slices.SortFunc(t.Cases, func(a, b Case) int {
			return cmp.Or(compareBool(!a.Symbol.Test, !b.Symbol.Test), compareBool(!a.Link.Linked(), !b.Link.Linked()), a.Symbol.Start-b.Symbol.Start)
		})
	}
	return slices.SortedFunc(maps.Values(s), func(a, b *Test) int {
		return cmp.Or(strength(b)-strength(a), int(b.Link-a.Link), imports.Closeness(near, b.File.Path)-imports.Closeness(near, a.File.Path),
			len(b.Cases)-len(a.Cases), strings.Compare(a.File.Path, b.File.Path))
	})
}

// namesakes returns the test files in scope that are named after a file, and nearest to it.
func (e *Explorer) namesakes(file string) []*File {
	e.resolver()
	filter, err := e.opts.Scope.Compile()
	if e.fail(err); err != nil {
		return nil
	}
	var nearest []string
	stem, closeness := lang.KnownAs(file), 0
	for _, test := range e.paths {
		if !strings.Contains(path.Base(test), stem) || test == file || lang.FamilyOf(test) != lang.FamilyOf(file) || !lang.IsTest(test) {
			continue
		}
		if subject, _ := lang.SubjectOfTest(test); subject != stem || !filter.Contains(test) || path.Ext(file) == ".go" && path.Dir(test) != path.Dir(file) {
			continue
		}
		n := imports.Closeness(file, test)
		// A nearer file of the same name is the one that it is named after.
		if slices.ContainsFunc(e.resolver().Named(path.Base(file)), func(other string) bool {
			return lang.KnownAs(other) == stem && !lang.IsTest(other) && imports.Closeness(other, test) > n
		}) {
			continue
		}
		if n > closeness {
			nearest, closeness = []string{test}, n
		} else if n == closeness {
			nearest = append(nearest, test)
		}
	}
	return e.load(nearest)
}

// TestsAmong returns the candidate tests of a target, given its uses.
func (e *Explorer) TestsAmong(t *Target, uses []Use) []*Test {
	set := testSet{}
	for _, u := range uses {
		set.add(t, u)
	}
	for _, f := range e.namesakes(t.File.Path) {
		set.of(f).NamedAfter = true
	}
	for _, test := range set {
		f := test.File
		test.Imports = slices.ContainsFunc(e.edges(f), func(edge Edge) bool { return f != t.File && leadsTo(edge.Resolution, t.File.Path) })
		for i := range f.Symbols {
			if s := &f.Symbols[i]; s.Test && s.Kind.IsFunction() && (test.NamedAfter || test.Link.Linked()) && namedAfter(s.Name, t.name()) {
				test.addCase(s, Elsewhere)
			}
		}
	}
	return set.sorted(t.File.Path)
}

// namedAfter reports whether a test's name holds a symbol's, in any style of spelling.
func namedAfter(test, name string) bool {
	plain := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	return len(name) > 3 && strings.Contains(plain(test), plain(name))
}

// TestsOf returns the candidate tests of a symbol.
func (e *Explorer) TestsOf(t *Target) []*Test {
	return e.TestsAmong(t, e.uses([]*Target{t}, mayTest)[0])
}

// TestsOfFiles returns the candidate tests of a file or package.
func (e *Explorer) TestsOfFiles(paths []string) []*Test {
	if len(paths) == 0 {
		return nil
	}
	set := testSet{}
	var defs []Definition
	for _, f := range e.loadTagged(paths) {
		e.noteErrors(f, 1, len(f.Text))
		for i := range f.Symbols {
			s := &f.Symbols[i]
			if _, isTest := caseOf(Use{Place: Place{File: f}, In: s}); s.Test && s.Kind.IsFunction() {
				test := set.of(f)
				test.Link = ByFile
				test.addCase(s, ByFile)
			} else if !isTest && isOffered(f, s) {
				defs = append(defs, Definition{f, s})
			}
		}
		for _, test := range e.namesakes(f.Path) {
			set.of(test).NamedAfter = true
		}
	}
	// A Go import names a package, and so says little about one of its files.
	if lang.FamilyOf(paths[0]) != lang.Go || len(paths) > 1 {
		for _, edge := range e.Importers(paths, func(file string, _ []byte) bool { return lang.IsTest(file) }) {
			if f := e.file(edge.From); f != nil && edge.Status == imports.Resolved {
				set.of(f).Imports = true
			}
		}
	}
	// Methods have common names, so they count only where there is other evidence.
	var members, others []*Target
	for _, t := range group(defs) {
		if t.Member() {
			members = append(members, t)
		} else {
			others = append(others, t)
		}
	}
	collect := func(targets []*Target, keep func(file string, text []byte) bool) {
		for i, uses := range e.uses(targets, keep) {
			for _, u := range uses {
				test := set[u.File.Path]
				knowsType := test != nil && (test.NamedAfter || slices.Contains(test.Uses, targets[i].Symbol.Container))
				if u.Link.Linked() && (!u.Unchecked || knowsType || u.Link == ByPackage && len(others) == 0) {
					set.add(targets[i], u)
				}
			}
		}
	}
	mayLink := e.mayLink(others)
	collect(others, func(file string, text []byte) bool { return mayTest(file, text) && mayLink(file, text) })
	collect(members, func(file string, _ []byte) bool {
		return set[file] != nil || lang.IsTest(file) && path.Dir(file) == path.Dir(paths[0]) && len(others) == 0
	})
	return set.sorted(paths[0])
}

// isOffered reports whether other code is likely to use a symbol by its name.
func isOffered(f *File, s *syntax.Symbol) bool {
	p := parent(f, s)
	return isNamed(s) && s.Kind != syntax.KindField && s.Kind != syntax.KindMember && s.Kind != syntax.KindModule &&
		(p == nil || !p.Kind.IsFunction()) && s.Name != "init" && s.Name != "main" && s.Name != s.Container &&
		(&Target{Definition: Definition{f, s}}).Constructs() == nil
}
