package relate

import (
	"bytes"
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Link is what ties a use of a name to a target.
type Link int

// The links, weakest first.
const (
	Elsewhere Link = iota // the name is seen to mean something else
	NameOnly
	ByImport
	ByPackage
	ByFile
)

// Linked reports whether more than the name ties a use to its target.
func (l Link) Linked() bool { return l >= ByImport }

func (l Link) String() string {
	return [...]string{"something else", "name only", "import", "same package", "same file"}[l]
}

// prose is the roles of text that is not code.
const prose = syntax.RoleComment | syntax.RoleString | syntax.RoleJSXText

// A linker judges the uses of one target.
type linker struct {
	*Explorer
	target  *Target
	headers []string       // for C: the files that declare the target
	owner   []meaning      // for a member: its type
	reached map[*File]Link // how each file knows the target's file
}

func (e *Explorer) newLinker(t *Target, files []*File) *linker {
	l := &linker{Explorer: e, target: t, reached: map[*File]Link{}}
	if t.File.family() == syntax.C {
		l.headers = e.declaring(t, files)
	} else if t.Member() {
		l.owner = e.lookup(t.File, t.Symbol.Container, t.Symbol)
	}
	return l
}

// link judges the word name at an offset of f.
func (l *linker) link(f *File, at int, name string, role syntax.Role) Link {
	t := l.target
	switch {
	case f.family() != t.File.family() || role.Has(prose):
		return NameOnly
	case f.Method != syntax.MethodTreeSitter:
		if f.Path == t.File.Path {
			return ByFile
		}
		return NameOnly
	case role.Has(syntax.RoleDeclaration):
		if s := symbolAt(f, at); s == nil || s.Kind != syntax.KindImpl {
			return l.declaration(f, s)
		}
	case role.Has(syntax.RoleImport):
		if link := l.importOf(f, name); link.Linked() {
			return link
		}
	}
	ref := referenceAt(f, at, name)
	if ref.bare() && l.shadowed(f, name, at) && (f.family() != syntax.Java || !role.Has(syntax.RoleCall)) && !(t.Member() && isKey(f, ref)) {
		return Elsewhere
	}
	switch {
	case f.family() == syntax.C || f.family() == syntax.Ruby:
		return l.global(f, ref)
	case t.Member():
		return l.member(f, ref)
	case ref.opaque:
		return l.judge(f, l.required(f, ref))
	case !ref.bare() && l.shadowed(f, ref.qualifiers[0], at):
		return Elsewhere
	}
	found := l.lookupPath(f, ref.path(), f.Enclosing(at))
	if len(found) == 0 && ref.bare() && l.samePackage(f) && t.Symbol.Container == "" {
		return l.nearness(f)
	}
	return l.judge(f, found)
}

// judge says whether the target is among what a name was found to mean.
func (l *linker) judge(f *File, found []meaning) Link {
	link := NameOnly
	for _, m := range found {
		switch {
		case l.target.is(Definition{m.file, m.symbol}):
			return l.nearness(f)
		case m.symbol != nil || m.module.Status == imports.Standard || m.module.Status == imports.External:
			link = Elsewhere
		}
	}
	return link
}

func (l *linker) nearness(f *File) Link {
	switch {
	case f.Path == l.target.File.Path:
		return ByFile
	case l.samePackage(f):
		return ByPackage
	}
	return ByImport
}

func (l *linker) samePackage(f *File) bool {
	t := l.target.File
	beside := path.Dir(f.Path) == path.Dir(t.Path)
	switch f.family() {
	case syntax.Go:
		return beside && f.Package == t.Package
	case syntax.Java, syntax.PHP:
		return f.Package == t.Package && (beside || f.Package != "")
	}
	return false
}

// declaration judges a declaration that is not the target's definition.
func (l *linker) declaration(f *File, s *syntax.Symbol) Link {
	if t := l.target; s != nil && (declares(s, t) && slices.Contains(l.headers, f.Path) || f == t.File && s.Container == t.Symbol.Name) {
		return l.nearness(f)
	}
	return Elsewhere
}

// importOf judges a name in an import statement.
func (l *linker) importOf(f *File, name string) Link {
	for _, imp := range f.Imports {
		for _, b := range imp.Names {
			if b.Name == name || b.Alias == name {
				if link := l.judge(f, l.follow(f, imp, b)); link.Linked() {
					return link
				}
			}
		}
	}
	return NameOnly
}

// required returns the meaning of name in require("module").name.
func (l *linker) required(f *File, ref reference) []meaning {
	for _, imp := range f.Imports {
		if imp.Names == nil && imp.Offset < ref.at && !bytes.ContainsAny(f.Text[imp.Offset:ref.at], "\n;") {
			return l.members(l.imported(f, imp), ref.path()...)
		}
	}
	return nil
}

// global judges a use in a language where loading a file brings all its names.
func (l *linker) global(f *File, ref reference) Link {
	t := l.target
	if f.family() == syntax.C && !t.Member() && !ref.bare() && !ref.static {
		return Elsewhere
	}
	if f != t.File && ref.bare() && slices.ContainsFunc(f.Find(ref.name), func(s *syntax.Symbol) bool {
		return !s.Prototype && s.Container == t.Symbol.Container && f.family() == syntax.C
	}) {
		return Elsewhere
	}
	if t.Symbol.Kind == syntax.KindField && f.Language == syntax.C && ref.bare() {
		return Elsewhere
	}
	return l.reach(f)
}

// member judges a use of a method or field. The type of the value before the
// dot is seldom known, so it is enough that the file knows the target's type.
func (l *linker) member(f *File, ref reference) Link {
	t, scope := l.target, f.Enclosing(ref.at)
	implicit := f.family() == syntax.Java && ref.bare()
	if implicit || len(ref.qualifiers) == 1 && !ref.opaque && slices.Contains([]string{"this", "self", "Self", "cls", "static"}, ref.qualifiers[0]) {
		for s := scope; s != nil; s = parent(f, s) {
			if own := f.Find(s.Name + "." + ref.name); len(own) > 0 && !s.Kind.IsFunction() {
				return l.judge(f, []meaning{{file: f, symbol: own[0]}})
			}
		}
		if !implicit {
			return l.reach(f)
		}
	}
	switch {
	case ref.bare():
		if link := l.judge(f, l.declared(f, ref.name, scope)); link.Linked() || !implicit && !isKey(f, ref) {
			return max(link, l.judge(f, l.throughWildcards(f, ref.name, scope, false)))
		}
	case !ref.opaque && !l.shadowed(f, ref.qualifiers[0], ref.at):
		// A qualifier that is a module or a type settles the matter.
		var found []meaning
		if f.family() == syntax.Go && len(ref.qualifiers) == 1 {
			found = l.declared(f, ref.qualifiers[0], scope)
		} else if f.family() != syntax.Go && (f.family() != syntax.Rust || ref.static) {
			found = l.lookupPath(f, ref.qualifiers, scope)
		}
		for _, m := range found {
			switch {
			case l.owns(m):
				return l.nearness(f)
			case m.symbol == nil:
				return Elsewhere
			case m.symbol.Kind.IsType():
				return min(l.judge(f, l.Explorer.member(m, ref.name)), NameOnly)
			}
		}
		if ref.static && f.family() == syntax.Rust && ref.qualifiers[len(ref.qualifiers)-1] != t.Symbol.Container {
			return NameOnly
		}
	}
	return l.reach(f)
}

// isKey reports whether a bare name may be a field in a literal, as in T{name: 1}.
func isKey(f *File, ref reference) bool {
	return bytes.HasPrefix(f.Text[ref.at+len(ref.name):], []byte(":"))
}

func (l *linker) owns(m meaning) bool {
	return m.symbol != nil && slices.ContainsFunc(l.owner, m.same)
}

// reach says how a file knows the target's file or type, if it does.
func (l *linker) reach(f *File) Link {
	link, ok := l.reached[f]
	if !ok {
		if link = l.nearness(f); link == ByImport && !l.imports(f) {
			link = NameOnly
		}
		l.reached[f] = link
	}
	return link
}

func (l *linker) imports(f *File) bool {
	t := l.target
	if f.family() == syntax.C {
		return l.includesAny(f.Path, l.headers)
	}
	if slices.ContainsFunc(f.Imports, func(imp syntax.Import) bool { return leadsTo(l.resolve(f, imp), t.File.Path) }) {
		return true
	}
	for at := range occurrences(f.Text, t.Symbol.Container) {
		if ref := referenceAt(f, at, t.Symbol.Container); !ref.opaque && slices.ContainsFunc(l.lookupPath(f, ref.path(), f.Enclosing(at)), l.owns) {
			return true
		}
	}
	return false
}

func leadsTo(res imports.Resolution, file string) bool {
	return res.Status == imports.Resolved && slices.Contains(res.Files, file)
}
