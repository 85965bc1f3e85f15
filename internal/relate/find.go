package relate

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Find returns the symbols that a name may mean, the likeliest first. They are
// defined in a file or directory, or anywhere in scope if in is the root. A file
// that only imports the name leads to its definition, and so does a type that
// only inherits it.
func (e *Explorer) Find(name string, in guard.Target) []*Target {
	parts := syntax.SplitName(name)
	if len(parts) == 0 {
		return nil
	}
	defs := e.findWritten(name, parts, in)
	if len(defs) == 0 && len(parts) > 1 {
		defs = e.findInherited(parts, in)
	}
	if in.Path != "." {
		defs = e.implemented(defs)
	}
	defs = without(defs, func(d Definition) bool {
		s := d.Symbol
		isConstructor := s.Name == s.Container
		return isConstructor || isPlaceholder(d) || s.Test || s.Kind == syntax.KindField || s.Kind == syntax.KindMember
	})
	// pkg.Name means a method of a type pkg only if no package is so called.
	defs = without(defs, func(d Definition) bool { return len(parts) > 1 && d.rules().PackageNames && d.Symbol.Container != "" })
	targets := group(defs)
	likeliestFirst(targets)
	return targets
}

func (e *Explorer) findWritten(name string, parts []string, in guard.Target) []Definition {
	if in.IsDir {
		defs := e.findBelow(name, parts, in)
		if len(defs) == 0 && len(parts) > 1 {
			return e.findByModule(name, parts[len(parts)-1], in)
		}
		return defs
	}
	f, err := e.Open(in.Path)
	if err != nil {
		e.fail(err)
		return nil
	}
	defs := definitionsOf(f, name)
	if len(defs) > 0 {
		return defs
	}
	e.noteErrors(f, 1, len(f.Text))
	return e.definitionsMeant(f, parts, 0)
}

// definitionsMeant returns the definitions that a name leads to from a file.
func (e *Explorer) definitionsMeant(f *File, parts []string, line int) []Definition {
	var defs []resolve.Def
	for _, m := range e.meanings(f, parts, line) {
		defs = append(defs, m.Def)
	}
	return e.definitionsOf(defs)
}

func (e *Explorer) meanings(f *File, parts []string, line int) []resolve.Meaning {
	resolved := e.names.File(f.Path)
	if resolved == nil {
		return nil
	}
	found := e.names.Lookup(resolved, parts, line)
	isKnown := func(m resolve.Meaning) bool {
		return m.Def.InTree() || m.Module().Status == imports.Resolved || m.Module().Status == imports.Standard
	}
	if !slices.ContainsFunc(found, isKnown) && holds(f.Text, parts[len(parts)-1]) && e.seeInstalled() {
		return e.meanings(f, parts, line)
	}
	return found
}

// findInherited finds Type.member where the type has the member from another.
func (e *Explorer) findInherited(parts []string, in guard.Target) (defs []Definition) {
	last := len(parts) - 1
	for _, class := range e.findWritten(strings.Join(parts[:last], "."), parts[:last], in) {
		def := e.defOf(class)
		if def.ID != 0 && class.Symbol.Kind.IsType() {
			defs = append(defs, e.definitionsOf(e.names.Members(def, parts[last]))...)
		}
	}
	return defs
}

// isPlaceholder reports whether a symbol only stands for a definition in another place.
func isPlaceholder(d Definition) bool {
	s := d.Symbol
	return s.Prototype && d.rules().Reach == lang.Included || s.Kind == syntax.KindModule && s.StartLine == s.EndLine
}

// implemented replaces prototypes by their definitions, if there are any.
func (e *Explorer) implemented(defs []Definition) []Definition {
	if slices.ContainsFunc(defs, func(d Definition) bool { return !d.Symbol.Prototype || !isPlaceholder(d) }) {
		return defs
	}
	var found []Definition
	for _, d := range defs {
		def := e.defOf(d)
		if def.ID != 0 {
			found = append(found, e.definitionsOf(e.names.Definitions(def))...)
		}
	}
	if len(found) == 0 {
		return defs
	}
	return found
}

// without drops the definitions that are lesser, unless all are.
func without(defs []Definition, lesser func(Definition) bool) []Definition {
	rest := slices.DeleteFunc(slices.Clone(defs), lesser)
	if len(rest) > 0 {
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

// isFileLocal reports whether a definition is kept from the files that could otherwise link to it.
func isFileLocal(d Definition) bool {
	isSource := strings.HasPrefix(strings.ToLower(path.Ext(d.File.Path)), ".c") // and so no header
	if d.rules().Reach != lang.Included || !isSource || isMember(d.File, d.Symbol) {
		return false
	}
	return strings.HasPrefix(d.Symbol.Signature, "static ") || d.Symbol.Kind == syntax.KindMacro
}

// likeliestFirst orders the candidates for a name.
func likeliestFirst(targets []*Target) {
	ranks, fileRanks := map[*Target]int{}, map[*File]int{}
	for _, t := range targets {
		if _, ok := fileRanks[t.File]; !ok {
			fileRanks[t.File] = obscurity(t.File)
		}
		ranks[t] = fileRanks[t.File]
		if t.Member() || isFileLocal(t.Definition) {
			ranks[t] += 10
		}
	}
	slices.SortStableFunc(targets, func(a, b *Target) int { return ranks[a] - ranks[b] })
}

// obscurity says how unlikely a file is to hold the definition that is meant.
func obscurity(f *File) int {
	n := min(strings.Count(f.Path, "/"), 9)
	purpose := lang.PurposeOf(f.Path)
	if purpose != 0 {
		n += 20
	}
	if purpose.Has(lang.Generated) || lang.LooksGenerated(f.Text) {
		n += 40
	}
	return n
}

// maxTagged is how many files ctags is run on although another file has the name.
const maxTagged = 20

func (e *Explorer) findBelow(name string, parts []string, dir guard.Target) (defs []Definition) {
	word := parts[len(parts)-1]
	paths, _ := e.sift(e.holdingBelow(dir, word), sieve{text: func(path string, text []byte) bool {
		return mayDefine(path, text, word) && (len(parts) == 1 || holds(text, parts[len(parts)-2]))
	}})
	var parsed, tagged []string
	for _, path := range paths {
		switch {
		case syntax.HasRoles(path) || !lang.IsSource(path) && lang.MayBeSource(path):
			parsed = append(parsed, path)
		case lang.IsSource(path):
			tagged = append(tagged, path)
		}
	}
	for _, f := range e.load(parsed) {
		own := definitionsOf(f, name)
		if len(own) == 0 {
			e.noteUnread(f, word, ^syntax.Prose)
		}
		defs = append(defs, own...)
	}
	// ctags costs a process for each file.
	if len(defs) == 0 || len(tagged) <= maxTagged {
		for _, f := range e.loadTagged(tagged) {
			defs = append(defs, definitionsOf(f, name)...)
		}
	} else {
		for _, path := range tagged {
			e.unsupported[path] = true
		}
	}
	// A directory is a package first, and the packages below it second.
	return without(defs, func(d Definition) bool {
		return dir.Path != "." && d.rules().PackageNames && path.Dir(d.File.Path) != dir.Path
	})
}

// findByModule reads a name's first parts as the path of its file.
func (e *Explorer) findByModule(name, word string, dir guard.Target) (defs []Definition) {
	paths, _ := e.sift(e.holdingBelow(dir, word), sieve{text: func(path string, text []byte) bool {
		return syntax.HasRoles(path) && syntax.MayBeModule(path, name) && mayDefine(path, text, word)
	}})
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
		return e.holdingInScope(sieve{}, word)
	}
	return e.holding(e.scopeBelow(dir), sieve{}, word)
}

func (e *Explorer) scopeBelow(dir guard.Target) search.Scope {
	if dir.Path == "." {
		return e.opts.Scope
	}
	return search.Scope{Targets: []guard.Target{dir}, Ignored: e.opts.Scope.Ignored}
}

// FindAt returns the symbol that is defined at a line, without its overloads.
// Given a name, it returns what that name means there.
func (e *Explorer) FindAt(f *File, line int, name string) []*Target {
	parts := syntax.SplitName(name)
	s := symbolOnLine(f, line, parts)
	if s == nil && len(parts) == 0 {
		targets := e.findForward(f, line)
		if len(targets) > 0 {
			return targets
		}
	}
	if s == nil && len(parts) > 0 {
		defs := e.definitionsMeantOn(f, parts, line)
		if len(defs) > 0 {
			return group(e.implemented(defs))
		}
		around := slices.DeleteFunc(f.Find(name), func(c *syntax.Symbol) bool { return line < c.StartLine || c.EndLine < line })
		if len(around) == 0 {
			return e.Find(name, guard.Target{Path: f.Path})
		}
		s = around[0]
	}
	s = cmp.Or(s, f.EnclosingLine(line))
	for s != nil && !isNamed(s) {
		s = parent(f, s)
	}
	if s == nil {
		return nil
	}
	return group(e.implemented([]Definition{{f, s}}))
}

var forwardDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:class|struct|union)\s+(\w+)\s*;`)
})

// findForward returns the type that a line declares ahead of its definition, if it does.
func (e *Explorer) findForward(f *File, line int) []*Target {
	if (Definition{File: f}).rules().Reach != lang.Included {
		return nil
	}
	number := 0
	for text := range bytes.Lines(f.Text) {
		number++
		if number != line {
			continue
		}
		m := forwardDeclaration().FindSubmatch(text)
		if m != nil {
			targets := e.Find(string(m[1]), guard.Target{Path: ".", IsDir: true})
			return slices.DeleteFunc(targets, func(t *Target) bool {
				return !t.Symbol.Kind.IsType() || t.File.Family() != f.Family()
			})
		}
	}
	return nil
}

// symbolOnLine returns the first symbol whose name is on a line, and ends a qualified name if there is one.
func symbolOnLine(f *File, line int, parts []string) *syntax.Symbol {
	for i := range f.Symbols {
		s := &f.Symbols[i]
		if s.Line == line && isNamed(s) && (len(parts) == 0 || s.Name == parts[len(parts)-1]) {
			return s
		}
	}
	return nil
}

// definitionsMeantOn is definitionsMeant for a name that is written on the line.
func (e *Explorer) definitionsMeantOn(f *File, parts []string, line int) []Definition {
	lines := search.LineCounter{Text: f.Text}
	for at := range occurrences(f.Text, parts[len(parts)-1]) {
		if lines.Number(at) == line {
			return e.definitionsMeant(f, parts, line)
		}
	}
	return nil
}

// Component returns the first file that is a component with a name, or "".
func (e *Explorer) Component(name string) string {
	for _, language := range lang.All() {
		if !language.IsComponent {
			continue
		}
		files := e.resolver().Named(name + language.Files[0])
		if len(files) > 0 {
			return files[0]
		}
	}
	return ""
}

// maxNearNames is how many near names are tried, and maxSpellings how many words they are chosen from.
const (
	maxNearNames = 3
	maxSpellings = 50_000
)

// Near returns a name that is defined in a file or directory, and that a name
// which Find does not find may be a typo of. It returns "" if there is none.
func (e *Explorer) Near(name string, in guard.Target) string {
	parts := syntax.SplitName(name)
	if len(parts) == 0 {
		return ""
	}
	for i, word := range slices.Backward(parts) {
		spellings := e.spellingsLike(word, in)
		for range maxNearNames {
			near, ok := fuzzy.Nearest(word, spellings)
			if !ok {
				break
			}
			mended := strings.Join(slices.Concat(parts[:i], []string{near}, parts[i+1:]), ".")
			if len(e.Find(mended, in)) > 0 {
				return mended
			}
			spellings = slices.DeleteFunc(spellings, func(s string) bool { return s == near })
		}
	}
	return ""
}

// spellingsLike returns the words of code that start or end as a word does. A typo leaves one end whole.
func (e *Explorer) spellingsLike(word string, in guard.Target) []string {
	letters := []rune(word)
	if len(letters) < 3 {
		return nil
	}
	half := (len(letters) - 1) / 2
	start, end := strings.ToLower(string(letters[:half])), strings.ToLower(string(letters[len(letters)-half:]))
	var mu sync.Mutex
	found := map[string]bool{}
	pattern := `(?i)\b` + regexp.QuoteMeta(start) + `|` + regexp.QuoteMeta(end) + `\b`
	e.grep(e.scopeBelow(in), sieve{}, []string{pattern}, match.Options{}, func(hit *search.Hit) {
		if !lang.MayBeSource(hit.Path) {
			return
		}
		var own []string
		for _, other := range words(hit.Text, 0) {
			gap := len(other) - len(word)
			if gap < -3 || gap > 3 || other == word {
				continue
			}
			lower := strings.ToLower(other)
			if strings.HasPrefix(lower, start) || strings.HasSuffix(lower, end) {
				own = append(own, other)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for _, other := range own {
			found[other] = true
		}
	})
	spellings := slices.Sorted(maps.Keys(found))
	return spellings[:min(len(spellings), maxSpellings)]
}
