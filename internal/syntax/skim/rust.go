package skim

import "strings"

func rust() *dialect {
	return &dialect{
		keywords: wordsOf(`as break continue dyn else fn for if impl in let loop match move mut pub ref return
			unsafe where while`),
		modifiers:  wordsOf("pub async unsafe extern default mut"),
		attributes: "#",
		definers: map[string]Kind{
			"fn": kindFunction, "struct": kindStruct, "union": kindStruct, "enum": kindEnum, "trait": kindInterface,
			"mod": kindModule, "type": kindType, "const": kindConstant, "static": kindVariable,
		},
		listsMembers: true, binders: wordsOf("let for mut"), typeArguments: "<",
		testAttributes: wordsOf("test rstest bench"),
		end: func(r *reader, s statement) int {
			if s.kind != kindStruct {
				return 0
			}
			for field := range r.items(s.rest(s.at)) {
				return field.to + 1
			}
			return s.to
		},
		statement: rustStatement,
		term:      rustTerm,
	}
}

func rustStatement(r *reader, s statement) bool {
	next := s.at + 1
	text := r.text(s.at)
	switch {
	case s.kind == kindStruct:
		if r.isWord(s.at) {
			r.value(s, s.at, kindField)
		}
	case text == "use":
		rustUse(r, s, "", s.rest(next))
	case text == "mod" && r.is(next+1, ";"):
		r.addImport(s.span, Import{Path: r.text(next), Kind: importMod})
		r.define(s, one(next), kindModule, s.to)
	case text == "macro_rules" && r.isWord(next+1):
		r.define(s, one(next+1), kindMacro, next+2)
	case text == "impl":
		return rustImpl(r, s)
	case !s.local && r.is(next, "!") && r.is(next+1, "{") && next+1 < s.to: // a macro around items
		r.markName(s.at, RoleCall)
		r.statements(r.inside(next+1), s.place)
	default:
		return false
	}
	return true
}

// rustImpl reads "impl<T> Trait for a::Type<T> { }".
func rustImpl(r *reader, s statement) bool {
	name := -1
	for i := r.afterAngles(s.at+1, s.to); i < s.to && !r.is(i, "{", "where"); i = max(r.after(i), r.afterAngles(i, s.to)) {
		if r.isName(i) {
			name = i
		}
	}
	if name >= 0 {
		r.container(s, one(name), kindImpl)
	}
	return name >= 0
}

// rustUse reads a tree such as a::{b, c as d, e::*}, below a path.
func rustUse(r *reader, s statement, prefix string, tree span) {
	const longestPath = 400
	if len(prefix) > longestPath || !r.descend(tree) {
		return
	}
	defer r.ascend()
	if r.is(tree.from, "::") {
		tree.from++
	}
	own := r.dotted(tree.from, tree.to)
	path := strings.TrimSuffix(strings.Trim(prefix+"::"+r.pathOf(own), ":"), "::self")
	next := own.to
	if r.is(next, "::") {
		next++
	}
	imp := Import{Path: path, Kind: importUse, Reexport: r.hasModifier(s, "pub")}
	switch {
	case next < tree.to && r.is(next, "{"):
		for item := range r.items(r.inside(next)) {
			rustUse(r, s, path, item)
		}
		return
	case r.is(next, "*"):
		imp.Names = everything()
	default:
		imp.Names = []Binding{{Name: path[strings.LastIndexByte(path, ':')+1:]}}
		if r.is(next, "as") {
			imp.Names[0].Alias = r.text(next + 1)
		}
	}
	r.addImport(s.span, imp)
}

func rustTerm(r *reader, w *walk, i int) int {
	isMacro := r.is(i+1, "!") && r.isOpen(i+2) && r.touches(i+1)
	hasTypes := r.is(i+1, "::") && r.is(i+2, "<") && r.is(r.afterAngles(i+2, w.to), "(") // f::<T>()
	if r.isName(i) && (isMacro || hasTypes) {
		r.markName(i, RoleCall)
	}
	next := r.after(i + 1)
	if r.isCapital(i) && r.is(i+1, "(") && next < w.to && r.is(next, "=>", "|", "=", "if") {
		r.walk(&walk{span: r.inside(i + 1), place: inFunction, inPattern: true, binds: true})
		return next
	}
	return 0
}
