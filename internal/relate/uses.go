package relate

import (
	"bytes"
	"cmp"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Use is a line that holds a target's name, or an alias of it.
type Use struct {
	Place
	Offset    int
	Name      string
	Role      syntax.Role
	Candidate bool // syntax cannot tell this call from a conversion
	Link      Link
	// Unchecked marks a linked use of a member through a value, whose type may be another.
	Unchecked bool
	// Override marks the declaration of a method that overrides the target, or that it overrides.
	Override bool
	// Foreign marks an unlinked use in another language.
	Foreign bool
	In      *syntax.Symbol // the definition around it, or nil
}

// IsProse reports whether the use is in a comment, a string or a document.
func (u Use) IsProse() bool {
	return u.Role.Has(prose) || u.Role == syntax.RoleUnknown && !lang.IsSource(u.File.Path)
}

// InTest reports whether the use is in test code.
func (u Use) InTest() bool {
	_, isTest := caseOf(u)
	return isTest
}

// Uses returns every line in scope that names the target, by file and line. It
// adds to the target any further definitions that it meets.
func (e *Explorer) Uses(t *Target) []Use {
	return e.uses([]*Target{t}, nil)[0]
}

// uses finds the uses of each target, in the files that keep passes, or all if it is nil.
func (e *Explorer) uses(targets []*Target, keep func(path string, text []byte) bool) [][]Use {
	all := make([][]Use, len(targets))
	if len(targets) == 0 {
		return all
	}
	e.resolver() // while there is time
	targets = slices.Clone(targets)
	for i, t := range targets {
		if class := t.Constructs(); class != nil {
			targets[i] = &Target{Definition: Definition{t.File, class}}
		}
	}
	words := map[string]bool{}
	for _, t := range targets {
		words[t.name()] = true
	}
	files := map[string]*File{}
	gather := func(paths []string) {
		if keep != nil {
			paths, _ = e.sift(paths, func(file string, text []byte) bool {
				return keep(file, text) || mayPassOn(targets, file, text)
			})
		}
		nearestFirst(paths, targets[0].File.Path)
		if len(paths) > e.opts.MaxFiles-len(e.files) {
			likely, rest := e.sift(paths, e.mayLink(targets))
			paths = slices.Concat(likely, rest)
		}
		for _, f := range e.load(paths) {
			files[f.Path] = f
		}
	}
	gather(e.holdingInScope(slices.Sorted(maps.Keys(words))...))
	for _, t := range targets {
		if t.File.Method == syntax.MethodCtags {
			kin := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(p string) bool { return path.Ext(p) != path.Ext(t.File.Path) })
			for _, f := range e.loadTagged(kin) {
				files[f.Path] = f
			}
		}
	}
	// An export under another name has users that never spell the first.
	for searched := map[string]bool{}; ; {
		var more []string
		for _, f := range sortedFiles(files) {
			for _, name := range e.renamedExports(f, targets) {
				if name == syntax.Default && !searched["\x00"+f.Path] {
					searched["\x00"+f.Path] = true
					more = append(more, e.matchingClues([]string{f.Path})...)
				} else if name != syntax.Default && !words[name] {
					words[name] = true
					more = append(more, e.holdingInScope(name)...)
				}
			}
		}
		if more == nil {
			break
		}
		slices.Sort(more)
		gather(slices.Compact(more))
	}
	sorted := sortedFiles(files)
	for i, t := range targets {
		if e.fail(e.ctx.Err()); e.ctx.Err() != nil {
			break
		}
		l := e.newLinker(t, sorted)
		aliases := l.aliases(sorted)
		for _, f := range sorted {
			all[i] = append(all[i], l.usesIn(f, aliases)...)
		}
	}
	return all
}

var renamingExport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`export(?:\s*\{[^}]*\b(?:as|default)\b|\s+default\b|s(?:\.\w+)?\s*=)|pub[^;\n]* use [^;]* as `)
})

// mayPassOn reports whether other files may owe their link with a target to this
// one: a C header with a prototype, or a module that exports it under another name.
func mayPassOn(targets []*Target, file string, text []byte) bool {
	family := lang.FamilyOf(file)
	if family == lang.C {
		return isHeader(file) && slices.ContainsFunc(targets, func(t *Target) bool {
			return t.File.family() == lang.C && !isStatic(t.Definition) && mayDefine(file, text, t.name())
		})
	}
	return slices.ContainsFunc(targets, func(t *Target) bool { return t.File.family() == family && !t.Member() }) &&
		(family == lang.Python && lang.Stem(file) == "__init__" || (family == lang.JavaScript || family == lang.Rust) && renamingExport().Match(text))
}

func sortedFiles(files map[string]*File) []*File {
	return slices.SortedFunc(maps.Values(files), func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
}

// mayLink returns a quick test that every file with a linked use passes.
func (e *Explorer) mayLink(targets []*Target) func(file string, text []byte) bool {
	importEnds := make([][]byte, len(targets))
	for i, t := range targets {
		if t.File.family() == lang.Go && token.IsExported(t.Symbol.Name) {
			importEnds[i] = []byte(e.resolver().GoPathEnd(path.Dir(t.File.Path)) + `"`)
		}
	}
	return func(file string, text []byte) bool {
		family := lang.FamilyOf(file)
		for i, t := range targets {
			switch {
			case t.File.family() == lang.JavaScript && imports.EmbedsScript(file):
				return true
			case family != t.File.family() || !lang.IsSource(file):
			case family == lang.Go:
				if (path.Dir(file) == path.Dir(t.File.Path) || importEnds[i] != nil && bytes.Contains(text, importEnds[i])) && holds(text, t.name()) {
					return true
				}
			case family == lang.C:
				if (file == t.File.Path || !isStatic(t.Definition) || bytes.Contains(text, []byte(path.Base(t.File.Path)))) && holds(text, t.name()) {
					return true
				}
			default:
				return true
			}
		}
		return false
	}
}

// renamedExports returns the other names under which f offers any of the targets.
func (e *Explorer) renamedExports(f *File, targets []*Target) (names []string) {
	isTarget := func(found []meaning) bool {
		return slices.ContainsFunc(definitions(found), func(d Definition) bool {
			return slices.ContainsFunc(targets, func(t *Target) bool { return t.is(d) })
		})
	}
	for _, x := range f.Exports {
		if (x.Name != x.Local || x.Name == syntax.Default) && f.family() == lang.JavaScript && isTarget(e.exported(f, x.Name)) {
			names = append(names, x.Name)
		}
	}
	for _, imp := range f.Imports {
		for _, b := range imp.Names {
			passedOn := imp.Reexport || lang.Stem(f.Path) == "__init__"
			if passedOn && (b.Alias != "" || b.Name == syntax.Default) && isTarget(e.follow(f, imp, b)) {
				names = append(names, b.Local())
			} else if imp.Reexport && imp.Kind == syntax.ImportRequire && b.Local() == syntax.Wildcard && isTarget(e.exported(f, syntax.Default)) {
				names = append(names, syntax.Default) // module.exports = require("./a")
			}
		}
	}
	return names
}

// aliases returns the other names by which any of the files knows the target.
func (l *linker) aliases(files []*File) (names []string) {
	if l.target.Member() && l.target.File.family() != lang.Rust {
		return nil
	}
	known := []string{l.target.name(), syntax.Default, syntax.Wildcard}
	for _, f := range files {
		known = append(known, l.renamedExports(f, []*Target{l.target})...)
	}
	names = slices.Clone(known[3:])
	for _, f := range files {
		for _, imp := range f.Imports {
			for _, b := range imp.Names {
				isModule := b.Name == syntax.Wildcard && imp.Kind != syntax.ImportRequire
				if b.Alias != "" && !isModule && slices.Contains(known, b.Name) && l.judge(f, l.follow(f, imp, b)).Linked() {
					names = append(names, b.Alias)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(known[:3], name) })
}

// usesIn returns one use for each line of f that has any, the most telling.
func (l *linker) usesIn(f *File, aliases []string) (uses []Use) {
	t := l.target
	for i, name := range append([]string{t.name()}, aliases...) {
		lines := search.LineCounter{Text: f.Text}
		for at := range occurrences(f.Text, name) {
			if l.fail(l.ctx.Err()); l.ctx.Err() != nil {
				break
			}
			if isFragment(f, at, name) {
				continue
			}
			u := Use{Place: Place{f, lines.Number(at)}, Offset: at, Name: name, In: f.Enclosing(at)}
			u.Role, u.Candidate = f.RoleOf(at, at+len(name))
			if u.Role.Has(syntax.RoleImport) && inQuotes(f.Text, at) {
				u.Role = syntax.RoleString
			}
			if u.Role.Has(syntax.RoleDeclaration | syntax.RoleUnknown) {
				if d := (Definition{f, symbolAt(f, at)}); t.is(d) && isNamed(d.Symbol) {
					if !slices.ContainsFunc(t.All(), func(o Definition) bool { return o.File.Path == f.Path && o.Symbol.NameOffset == at }) {
						t.Others = append(t.Others, d)
					}
					continue
				}
			}
			if u.Link = l.link(f, at, name, u.Role); i > 0 && !u.Link.Linked() {
				continue
			}
			// The definition may repeat its name: exports.f = function f.
			if u.Link == Elsewhere && u.Role.Has(syntax.RoleDeclaration) && f == t.File && u.Line == t.Symbol.Line {
				continue
			}
			u.Unchecked, u.Override = l.unchecked, l.override
			// The definition settles what syntax could not.
			if u.Candidate && u.Link.Linked() && t.Symbol.Kind.IsType() && f.family() == lang.Go {
				u.Role, u.Candidate = syntax.RoleCode, false
			} else if u.Link.Linked() && t.Symbol.Kind.IsFunction() && f.family() == lang.Go {
				u.Candidate = false
			}
			u.Foreign = f.family() != t.File.family() && !u.Link.Linked()
			if u.Role == syntax.RoleUnknown {
				l.noteErrors(f, u.Line, u.Line)
			}
			uses = append(uses, u)
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Or(a.Line-b.Line, b.weight()-a.weight(), int(a.Role.Primary())-int(b.Role.Primary()))
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.Line == b.Line })
}

func (u Use) weight() int {
	if u.IsProse() {
		return -1
	}
	return int(u.Link)
}

// inQuotes reports whether an offset in an import statement is in its quoted path.
func inQuotes(text []byte, at int) bool {
	quotes := 0
	for i := at - 1; i >= 0 && text[i] != '\n' && at-i < 1000; i-- {
		if text[i] == '"' || text[i] == '\'' {
			quotes++
		}
	}
	return quotes%2 == 1
}
