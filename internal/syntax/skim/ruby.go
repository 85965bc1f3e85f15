package skim

import "strings"

func ruby() *dialect {
	return &dialect{
		ending: atLineEnd,
		keywords: wordsOf(`and else elsif ensure if in not or rescue return then unless until when while yield
			defined? self nil`),
		testCalls: wordsOf("describe context it specify test scenario feature"),
		end: func(r *reader, s statement) int {
			if r.is(s.at, "|") { // a block's parameters
				return r.find(span{s.at + 1, r.lineEnd(s.at+1, s.to)}, "|") + 1
			}
			return 0
		},
		statement: rubyStatement,
		term:      rubyTerm,
	}
}

func rubyStatement(r *reader, s statement) bool {
	if r.is(s.at, "private", "protected", "public", "module_function") && s.at+1 < s.to && r.is(s.at+1, "def") {
		s.at++
	}
	switch r.text(s.at) {
	case "def":
		rubyMethod(r, s)
	case "class", "module":
		return r.isOpen(s.at) && rubyClass(r, s)
	case "require", "require_relative":
		return rubyRequire(r, s)
	case "attr_reader", "attr_writer", "attr_accessor":
		r.markName(s.at, RoleCall)
		for i := range r.each(s.rest(s.at + 1)) {
			if len(r.text(i)) > 1 && strings.HasPrefix(r.text(i), ":") {
				d := r.define(s, one(i), kindField, s.to)
				d.Name, d.NameOffset = r.text(i)[1:], d.NameOffset+1
			}
		}
	case "|":
		r.lambdaParameters(s.span)
	case "RSpec":
		s.at += 2
		return s.at < s.to && r.titledTest(s)
	default:
		s.local = s.local || !r.isCapital(s.at)
		s.kind = "" // a constant is no field
		return assignment(r, s)
	}
	return true
}

func rubyClass(r *reader, s statement) bool {
	all := r.inside(s.at)
	body := r.boundaryAt(all, r.find(span{all.from, r.lineEnd(all.from, all.to)}, ";"))
	name := r.dotted(all.from, body)
	p := s.place
	if name.from < name.to { // and not "class << self"
		p = place{kind: kindClass, name: r.text(name.to - 1)}
		if r.is(s.at, "module") {
			p.kind = kindModule
		}
		d := r.define(s, one(name.to-1), p.kind, body)
		if name.to-name.from > 2 {
			d.Container = r.text(name.to - 3)
		}
	}
	r.expression(span{name.to, body})
	r.statements(span{body, all.to}, p)
	return true
}

func rubyMethod(r *reader, s statement) {
	all := s.rest(s.at + 1)
	if r.isOpen(s.at) {
		all = r.inside(s.at)
	}
	name := all.from
	if r.is(name+1, ".") {
		name += 2
	}
	if name >= all.to {
		return
	}
	end := r.after(name)
	for end < all.to && r.touches(end) && r.isPunct(end) && !r.is(end, ";") {
		end++
	}
	body := r.boundaryAt(all, r.find(span{end, r.lineEnd(end, all.to)}, ";", "="))
	parameters := span{end, body}
	if end < all.to && r.is(end, "(") && !r.startsLine(end) {
		parameters, body = r.inside(end), r.after(end)
	}
	d := r.define(s, span{name, end}, kindFunction, body)
	d.Test = strings.HasPrefix(d.Name, "test_")
	r.addFunction(s.rest(s.at))
	r.parameters(parameters)
	r.statements(span{body, all.to}, inFunction)
}

func rubyRequire(r *reader, s statement) bool {
	argument := s.at + 1
	if r.is(argument, "(") {
		argument++
	}
	path, ok := r.literal(argument)
	if !ok || argument >= s.to {
		return false
	}
	imp := Import{Path: path, Kind: importRequire}
	if r.is(s.at, "require_relative") {
		imp.Kind = importRelative
	}
	r.addImport(s.span, imp)
	return true
}

func rubyTerm(r *reader, w *walk, i int) int {
	if r.isOpen(i) && (r.is(i, "do") || r.is(i, "{") && !r.isPunct(i-1) && i > w.from) {
		r.addFunction(span{i, r.after(i)})
	}
	if !r.isName(i) || r.isCapital(i) || r.is(i+1, ":") && r.touches(i+1) {
		return 0
	}
	next := i + 1
	hasArguments := next < w.to && !r.startsLine(next) && !r.touches(next) && !r.isPunct(next) && !r.keywords[r.text(next)]
	if hasArguments || r.isMember(i) && !r.is(next, "=") {
		r.markName(i, RoleCall)
	}
	return 0
}
