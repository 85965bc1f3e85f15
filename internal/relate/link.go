package relate

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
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
	// unchecked says that the last link rests on no more than that.
	unchecked bool
	// override says that the last link was to a subtype's or a supertype's method.
	override bool
}

func (e *Explorer) newLinker(t *Target, files []*File) *linker {
	l := &linker{Explorer: e, target: t, reached: map[*File]Link{}}
	if t.File.family() == lang.C {
		l.headers = e.declaring(t, files)
	} else if t.Member() {
		l.owner = e.lookup(t.File, t.Symbol.Container, t.Symbol)
	}
	return l
}

// link judges the word name at an offset of f.
func (l *linker) link(f *File, at int, name string, role syntax.Role) Link {
	t := l.target
	l.unchecked, l.override = false, false
	switch {
	case imports.EmbedsScript(f.Path) && lang.IsSource(f.Path) && t.File.family() == lang.JavaScript:
		return l.inComponent(f, name)
	case f.family() != t.File.family() || role.Has(prose):
		return NameOnly
	case f.Method != syntax.MethodTreeSitter:
		if f.Path == t.File.Path {
			return ByFile
		}
		return NameOnly
	case f.family() == lang.PHP && bytes.HasSuffix(f.Text[:at], []byte("$")) && t.Symbol.Kind != syntax.KindField && t.Symbol.Kind != syntax.KindVariable:
		return Elsewhere
	case t.Symbol.Kind == syntax.KindMacro && f.family() == lang.C && role.Has(syntax.RoleDeclaration) && !definesMacro(f, name):
		return l.reach(f) // what reads as a declaration of the name is the macro's use
	case role.Has(syntax.RoleDeclaration):
		if s := symbolAt(f, at); s == nil || s.Kind != syntax.KindImpl && (t.Member() || !isEmbedded(f, s)) {
			return l.declaration(f, at, s)
		}
	case role.Has(syntax.RoleImport):
		if link := l.importOf(f, name); link != NameOnly {
			return link
		}
	}
	ref := referenceAt(f, at, name)
	neverLocal := f.family() == lang.Java && role.Has(syntax.RoleCall) || t.Member() && isKey(f, ref)
	if ref.bare() && !neverLocal && l.shadowed(f, name, at) {
		return Elsewhere
	}
	switch {
	case f.family() == lang.C || f.family() == lang.Ruby:
		return l.global(f, ref)
	case t.Member():
		return l.ofMember(f, ref)
	case ref.bare() && isLabel(f, ref, t.Symbol.Kind):
		return Elsewhere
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
	case lang.Go:
		return beside && f.Package == t.Package
	case lang.Java, lang.PHP:
		return f.Package == t.Package && (beside || f.Package != "")
	}
	return false
}

// declaration judges a declaration that is not the target's definition.
func (l *linker) declaration(f *File, at int, s *syntax.Symbol) Link {
	if s == nil {
		if in := f.Enclosing(at); in != nil && in.Kind == syntax.KindMacro && f.family() == lang.Rust {
			return NameOnly // the macro may implement the target
		}
		return Elsewhere
	}
	if t := l.target; declares(s, t) && slices.Contains(l.headers, f.Path) || f == t.File && s.Container == t.Symbol.Name && !t.Member() {
		return l.nearness(f)
	}
	return l.sibling(f, s)
}

func definesMacro(f *File, name string) bool {
	return slices.ContainsFunc(f.Symbols, func(s syntax.Symbol) bool { return s.Kind == syntax.KindMacro && s.Name == name })
}

// importOf judges a name in an import statement.
func (l *linker) importOf(f *File, name string) Link {
	var found []meaning
	for _, imp := range f.Imports {
		for _, b := range imp.Names {
			if b.Name == name || b.Alias == name {
				found = append(found, l.follow(f, imp, b)...)
			}
		}
	}
	return l.judge(f, found)
}

// inComponent judges a name in a file that has imports but no grammar.
func (l *linker) inComponent(f *File, name string) Link {
	scanned, _ := imports.Scan(f.Path, f.Text)
	for _, imp := range scanned {
		if l.judge(f, l.members(l.named(l.resolve(f, imp)), name)).Linked() {
			return ByImport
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
	if f.family() == lang.C && !t.Member() && !ref.bare() && !ref.static {
		return Elsewhere
	}
	if f != t.File && ref.bare() && slices.ContainsFunc(f.Find(ref.name), func(s *syntax.Symbol) bool {
		return !s.Prototype && s.Container == t.Symbol.Container && f.family() == lang.C
	}) {
		return Elsewhere
	}
	if t.Symbol.Kind == syntax.KindField && f.Language == lang.C && ref.bare() {
		return Elsewhere
	}
	link := l.reach(f)
	if !l.unchecked {
		return link
	}
	if f.family() == lang.Ruby {
		l.unchecked = !l.isOwnRubyCall(f, ref)
		return link
	}
	// Headers bring a type under its own name, so comparing names will do.
	switch class := l.classOf(f, ref); {
	case t.Symbol.Kind == syntax.KindMember && ref.bare(), class != "" && strings.HasSuffix("."+t.Symbol.Container, "."+class):
		l.unchecked = false
	case class != "":
		l.unchecked, link = false, NameOnly
	}
	return link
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
	l.unchecked = link.Linked() && l.target.Member()
	return link
}

func (l *linker) imports(f *File) bool {
	t := l.target
	if f.family() == lang.C {
		return l.includesAny(f.Path, l.headers)
	}
	if l.requires(f, t.File) {
		return true
	}
	for at := range occurrences(f.Text, t.Symbol.Container) {
		if ref := referenceAt(f, at, t.Symbol.Container); !ref.opaque && slices.ContainsFunc(l.lookupPath(f, ref.path(), f.Enclosing(at)), l.owns) {
			return true
		}
	}
	return false
}

// requires reports whether one file imports another directly.
func (e *Explorer) requires(f, other *File) bool {
	return slices.ContainsFunc(f.Imports, func(imp syntax.Import) bool { return leadsTo(e.resolve(f, imp), other.Path) })
}

func leadsTo(res imports.Resolution, file string) bool {
	return res.Status == imports.Resolved && slices.Contains(res.Files, file)
}
