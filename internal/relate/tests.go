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

// Tests are the candidate tests of something, the likeliest first.
type Tests struct {
	Files []*Test
	// Further says that some callers were not followed, so more tests may reach it from afar.
	Further bool
}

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
	// Through is the shortest way by which it reaches the code through other
	// files, from what it calls or imports to that code. A step with no Symbol is a file.
	Through []Definition
	// Changed says that the diff in question touches it.
	Changed bool
	// Cases come before helpers, and the linked before the others.
	Cases []Case
}

// A Case is a test in a file, or a helper there that has a use.
type Case struct {
	Symbol *syntax.Symbol
	// Class is that of its use. It is Text for one that is only named after the symbol.
	Class Class
	// Through is as in a Test, for a case with no use of its own.
	Through []Definition
}

// mayTest passes the files that may hold tests.
func mayTest() sieve {
	return sieve{
		path: func(file string) bool { return inlineTestMark(file) != "" || lang.IsTest(file) },
		text: func(file string, text []byte) bool {
			return lang.IsTest(file) || bytes.Contains(text, []byte(inlineTestMark(file)))
		},
	}
}

// inlineTestMark returns what marks the tests among a file's other code, or "" if they have files of their own.
func inlineTestMark(file string) string {
	language := lang.Of(file)
	if language != nil {
		return language.InlineTestMark
	}
	return ""
}

// importsDirectory reports whether an import of a file names its whole directory.
func importsDirectory(file string) bool {
	language := lang.Of(file)
	return language != nil && language.ImportsDirectory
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
	// Where tests have files of their own, a test_connection elsewhere is the product's.
	holdsTests := isTest || inlineTestMark(u.File.Path) != ""
	for s := u.In; s != nil; s = parent(u.File, s) {
		if s.Test && (holdsTests || s.Kind == syntax.KindTest) && (s.Kind != syntax.KindModule || s == u.In) {
			return s, true
		}
		isTest = isTest || s.Kind == syntax.KindModule && (s.Test || s.Name == "tests" || s.Name == "test")
	}
	return u.In, isTest
}

func (s testSet) add(t *Target, u Use) {
	in, isTest := caseOf(u)
	if !isTest || u.Class < Possible || u.Foreign {
		return
	}
	test := s.of(u.File)
	test.Link = max(test.Link, u.Link)
	names, name := &test.Uses, t.Symbol.Qualified()
	if u.Class == Possible || u.Override {
		names, name = &test.Mentions, t.Symbol.Name
	}
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
	if in != nil && in.Kind != syntax.KindModule && !u.Role.Has(syntax.RoleImport) {
		test.addCase(Case{Symbol: in, Class: u.Class})
	}
}

// addCase adds a case, or makes it surer, and reports whether it did either.
func (t *Test) addCase(c Case) bool {
	i := slices.IndexFunc(t.Cases, func(known Case) bool { return known.Symbol == c.Symbol })
	switch {
	case i < 0:
		t.Cases = append(t.Cases, c)
	case t.Cases[i].Class < Dispatch && c.Class > t.Cases[i].Class:
		t.Cases[i] = c
	default:
		return false
	}
	return true
}

// strength ranks the evidence for a file. Each kind outweighs all that follow it.
func (t *Test) strength(near string) (n int) {
	hasCase := len(t.Cases) > 0 && t.Cases[0].Symbol.Test
	isLinked := slices.ContainsFunc(t.Cases, func(c Case) bool { return c.Class == Linked && c.Through == nil })
	for _, has := range []bool{
		t.Changed,
		hasCase && t.Link.Linked(),
		t.NamedAfter || t.File.Path == near,
		hasCase && (t.Link.Linked() || t.Through != nil),
		isLinked,
		len(t.Uses) > 0 || t.Through != nil,
		hasCase,
		t.Imports,
	} {
		n *= 2
		if has {
			n++
		}
	}
	return n
}

// sorted returns the files with the strongest evidence first.
func (s testSet) sorted(near string) []*Test {
	strengths := map[*Test]int{}
	for file, t := range s {
		// What merely lies in a directory of tests is a fixture.
		_, marked := lang.SubjectOfTest(file)
		hasTests := slices.ContainsFunc(t.File.Symbols, func(s syntax.Symbol) bool { return s.Test })
		if !marked && !hasTests && len(t.Cases) == 0 {
			delete(s, file)
		}
		slices.SortFunc(t.Cases, func(a, b Case) int {
			return cmp.Or(
				compareBool(!a.Symbol.Test, !b.Symbol.Test),
				compareBool(a.Class < Dispatch, b.Class < Dispatch),
				len(a.Through)-len(b.Through),
				a.Symbol.Start-b.Symbol.Start)
		})
		strengths[t] = t.strength(near)
	}
	return slices.SortedFunc(maps.Values(s), func(a, b *Test) int {
		return cmp.Or(
			strengths[b]-strengths[a],
			int(b.Link-a.Link),
			len(a.Through)-len(b.Through),
			compareBool(a.Mentions == nil, b.Mentions == nil),
			imports.Closeness(near, b.File.Path)-imports.Closeness(near, a.File.Path),
			len(b.Cases)-len(a.Cases),
			strings.Compare(a.File.Path, b.File.Path))
	})
}

// namesakes returns the test files in scope that are named after a file, and nearest to it.
func (e *Explorer) namesakes(file string) []*File {
	e.resolver()
	filter, err := e.opts.Scope.Compile()
	if err != nil {
		e.fail(err)
		return nil
	}
	var nearest []string
	stem, closeness := lang.KnownAs(file), 0
	for _, test := range e.paths {
		mayBeNamed := strings.Contains(path.Base(test), stem) && test != file
		if !mayBeNamed || lang.FamilyOf(test) != lang.FamilyOf(file) || !lang.IsTest(test) {
			continue
		}
		subject, _ := lang.SubjectOfTest(test)
		if subject != stem || !filter.Contains(test) || importsDirectory(file) && path.Dir(test) != path.Dir(file) {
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

// TestsAmong returns the candidate tests of a target that are among its uses, or are named after it.
func (e *Explorer) TestsAmong(t *Target, uses []Use) []*Test {
	return e.directTests(t, uses).sorted(t.File.Path)
}

func (e *Explorer) directTests(t *Target, uses []Use) testSet {
	set := testSet{}
	for _, u := range uses {
		set.add(t, u)
	}
	for _, f := range e.namesakes(t.File.Path) {
		set.of(f).NamedAfter = true
	}
	for _, test := range set {
		f := test.File
		leadsThere := func(edge Edge) bool { return leadsTo(edge.Resolution, t.File.Path) }
		test.Imports = f != t.File && slices.ContainsFunc(e.edges(f), leadsThere)
		for i := range f.Symbols {
			s := &f.Symbols[i]
			if s.Test && s.Kind.IsFunction() && (test.NamedAfter || test.Link.Linked()) && namedAfter(s.Name, t.name()) {
				test.addCase(Case{Symbol: s, Class: Text})
			}
		}
	}
	return set
}

// namedAfter reports whether a test's name holds a symbol's, in any style of spelling.
func namedAfter(test, name string) bool {
	plain := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	return len(name) > 3 && strings.Contains(plain(test), plain(name))
}

// TestsOf returns the candidate tests of a symbol.
func (e *Explorer) TestsOf(t *Target) Tests {
	set := e.directTests(t, e.uses([]*Target{t}, mayTest().and(kinOf(t.File)))[0])
	further := e.addIndirect(set, []*Target{t})
	return Tests{set.sorted(t.File.Path), further}
}

// TestsOfFiles returns the candidate tests of a file or package.
func (e *Explorer) TestsOfFiles(paths []string) Tests {
	if len(paths) == 0 {
		return Tests{}
	}
	set := testSet{}
	var defs []Definition
	for _, f := range e.loadTagged(paths) {
		e.noteErrors(f, 1, len(f.Text))
		for i := range f.Symbols {
			s := &f.Symbols[i]
			_, isTest := caseOf(Use{Place: Place{File: f}, In: s})
			if s.Test && s.Kind.IsFunction() {
				test := set.of(f)
				test.Link = ByFile
				test.addCase(Case{Symbol: s, Class: Linked})
			} else if !isTest && isOffered(f, s) {
				defs = append(defs, Definition{f, s})
			}
		}
		for _, test := range e.namesakes(f.Path) {
			set.of(test).NamedAfter = true
		}
	}
	// An import of a whole package says little about one of its files.
	importsTell := !importsDirectory(paths[0]) || len(paths) > 1
	if importsTell {
		for _, edge := range e.Importers(paths, lang.IsTest) {
			f := e.file(edge.From)
			if f != nil && edge.Status == imports.Resolved {
				set.of(f).Imports = true
			}
		}
	}
	var members, others []*Target
	for _, t := range group(defs) {
		t.isOneOfMany = true
		if t.Member() {
			members = append(members, t)
		} else {
			others = append(others, t)
		}
	}
	e.seekTargets(members) // so that no file is parsed twice
	e.addUsers(set, others, mayTest().and(e.mayLink(others)))
	// Methods have common names, so they count only where there is other evidence.
	hasEvidence := func(member *Target, file string) bool {
		isBeside := path.Dir(file) == path.Dir(paths[0])
		if set[file] == nil {
			return isBeside && len(others) == 0 && lang.IsTest(file)
		}
		return isBeside || len(set) <= manyFiles || set[file].knowsTypeOf(member)
	}
	e.addUsers(set, members, sieve{pair: hasEvidence, path: func(file string) bool {
		mayHave := set[file] != nil || len(others) == 0
		return mayHave && slices.ContainsFunc(members, func(t *Target) bool { return hasEvidence(t, file) })
	}})
	further := e.addIndirect(set, slices.Concat(others, members))
	if importsTell && !set.hasSureCase() {
		own := map[string][]Definition{}
		for _, f := range e.loadTagged(paths) {
			own[f.Path] = []Definition{{File: f}}
		}
		e.addImporting(set, own)
	}
	return Tests{set.sorted(paths[0]), further}
}

// addUsers adds the tests that are sure to use any of some targets, from the files that pass a sieve.
func (e *Explorer) addUsers(set testSet, targets []*Target, keep sieve) {
	for i, uses := range e.uses(targets, keep) {
		for _, u := range uses {
			if u.Class == Linked || u.Class == Dispatch && set[u.File.Path].knowsTypeOf(targets[i]) {
				set.add(targets[i], u)
			}
		}
	}
}

// knowsTypeOf reports whether a test, which may be nil, is known to be about the type that has a member.
func (t *Test) knowsTypeOf(member *Target) bool {
	return t != nil && (t.NamedAfter || slices.Contains(t.Uses, member.Symbol.Container))
}

// isOffered reports whether other code is likely to use a symbol by its name.
func isOffered(f *File, s *syntax.Symbol) bool {
	p := parent(f, s)
	return isNamed(s) && s.Kind != syntax.KindField && s.Kind != syntax.KindMember && s.Kind != syntax.KindModule &&
		(p == nil || !p.Kind.IsFunction()) && s.Name != "init" && s.Name != "main" && s.Name != s.Container &&
		(&Target{Definition: Definition{f, s}}).Constructs() == nil
}
