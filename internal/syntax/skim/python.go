package skim

import "strings"

func python() *dialect {
	return &dialect{
		ending: atDedent,
		keywords: wordsOf(`and as assert await del elif else except for from if import in is lambda not or raise return
			while with yield`),
		modifiers:  wordsOf("async"),
		attributes: "@",
		definers:   map[string]Kind{"def": kindFunction, "class": kindClass, "type": kindType},
		bodyMark:   ":", binders: wordsOf("for as"), bracesAreValues: true,
		isTest: func(_ *reader, s statement, name string) bool {
			return strings.HasPrefix(name, "test") && !s.local
		},
		statement: pythonStatement,
	}
}

func pythonStatement(r *reader, s statement) bool {
	for i := range r.each(span{s.from, s.head}) {
		if r.is(i, "@") {
			r.markName(r.dotted(i+1, s.head).to-1, RoleCall)
		}
	}
	switch {
	case r.is(s.at, "import"):
		for item := range r.items(s.rest(s.at + 1)) {
			module := r.dotted(item.from, item.to)
			path, alias := r.pathOf(module), r.aliasAt(module.to, item.to)
			if alias == "" {
				alias = path
			}
			r.addImport(s.span, Import{Path: path, Kind: importPackage, Names: []Binding{{Name: "*", Alias: alias}}})
		}
	case r.is(s.at, "from"):
		keyword := r.find(s.span, "import")
		names := s.rest(keyword + 1)
		if names.from < names.to && r.is(names.from, "(") {
			names = r.inside(names.from)
		}
		r.addImport(s.span, Import{Path: r.pathOf(span{s.at + 1, keyword}), Kind: importPackage, Names: r.bindings(names)})
	case r.isString(s.at) && s.to == s.at+1:
		r.mark(s.rest(s.at), RoleDocString)
	default:
		return assignment(r, s)
	}
	return true
}

// aliasAt returns the b of "as b" at a token, or "".
func (r *reader) aliasAt(i, to int) string {
	if i+1 < to && r.is(i, "as", ":") {
		return r.text(i + 1)
	}
	return ""
}

// bindings reads a list such as "a, b as c".
func (r *reader) bindings(list span) []Binding {
	var names []Binding
	for item := range r.items(list) {
		if r.is(item.from, "type") && item.to > item.from+1 && !r.is(item.from+1, "as") {
			item.from++
		}
		names = append(names, Binding{Name: r.text(item.from), Alias: r.aliasAt(item.from+1, item.to)})
	}
	return names
}

// assignment reads "a, b = c" or "a: T", in a language where that declares, and reports whether it did.
func assignment(r *reader, s statement) bool {
	last := s.at
	for last+2 < s.to && r.isName(last) && r.is(last+1, ",") {
		last += 2
	}
	isTyped := r.bodyMark == ":" && r.is(last+1, ":") && !r.is(last, "try", "finally", "case") && !r.startsLine(last+2)
	if last+1 >= s.to || !r.isName(last) || !r.is(last+1, "=") && !isTyped {
		return false
	}
	for name := s.at; name <= last; name += 2 {
		if r.isShouted(name) && !s.kind.hasMembers() {
			r.value(s, name, kindConstant)
		} else {
			r.value(s, name, kindVariable)
		}
	}
	r.expression(s.rest(last + 1))
	return true
}
