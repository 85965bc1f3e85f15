package skim

import "strings"

func php() *dialect {
	return &dialect{
		labels: wordsOf("case default"),
		keywords: wordsOf(`and array as case catch clone declare echo else elseif empty fn for foreach function if instanceof
			isset list match new or print return switch throw unset use while yield`),
		modifiers:  wordsOf("public private protected static final abstract readonly var"),
		attributes: "#",
		definers: map[string]Kind{
			"namespace": kindModule, "class": kindClass, "interface": kindInterface, "trait": kindInterface,
			"enum": kindEnum, "function": kindFunction,
		},
		testAttributes: wordsOf("Test"),
		testCalls:      wordsOf("test it describe"),
		isTest: func(_ *reader, s statement, name string) bool {
			return s.kind == kindClass && strings.HasPrefix(name, "test")
		},
		statement: phpStatement,
		term:      phpTerm,
	}
}

func phpStatement(r *reader, s statement) bool {
	text := r.text(s.at)
	switch {
	case text == "use":
		if !s.kind.hasMembers() {
			phpUse(r, s)
		}
	case text == "case" && s.kind == kindEnum:
		enumCases(r, s)
	case text == "const":
		for item := range r.items(s.rest(s.at + 1)) {
			value := r.find(item, "=")
			r.value(s, value-1, kindConstant)
			r.expression(span{value, item.to})
		}
	case s.kind.hasMembers() && !s.local && r.definers[text] == "":
		value := r.find(s.rest(s.at), "=", "{")
		for i := range r.each(span{s.at, value}) {
			if len(r.text(i)) > 1 && strings.HasPrefix(r.text(i), "$") {
				d := r.define(s, one(i), kindField, r.lineEnd(i+1, s.to))
				d.Name, d.NameOffset = r.text(i)[1:], d.NameOffset+1
			}
		}
		r.expression(s.rest(value))
	default:
		return false
	}
	return true
}

// phpUse reads "use A\B as C, D;" or "use A\{B, C};".
func phpUse(r *reader, s statement) {
	list, prefix := s.rest(s.at+1), ""
	if r.is(list.from, "function", "const") {
		list.from++
	}
	if list.from+1 < list.to && r.is(list.from+1, "{") {
		list, prefix = r.inside(list.from+1), r.pathOf(one(list.from))
	}
	for _, binding := range r.bindings(list) {
		path := strings.TrimPrefix(prefix+binding.Name, `\`)
		binding.Name = path[strings.LastIndexByte(path, '\\')+1:]
		r.addImport(s.span, Import{Path: path, Kind: importUse, Names: []Binding{binding}})
	}
}

func phpTerm(r *reader, w *walk, i int) int {
	if r.isMember(i) {
		return 0
	}
	switch r.text(i) {
	case "function":
		return functionLiteral(r, w, i)
	case "new":
		return anonymousClass(r, w, i)
	case "require", "require_once", "include", "include_once":
		argument, kind := i+1, importRequire
		if r.is(argument, "(") {
			argument++
		}
		if r.is(argument, "__DIR__") {
			argument, kind = argument+2, importRelative
		}
		if path, ok := r.literal(argument); ok && argument < w.to && !r.is(argument+1, ".") {
			r.addImport(span{i, argument + 1}, Import{Path: path, Kind: kind})
		}
	}
	if strings.HasPrefix(r.text(i), "$") && r.is(i+1, "=") {
		r.markName(i, RoleLocal)
	}
	return 0
}
