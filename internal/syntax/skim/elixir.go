package skim

import "strings"

func elixir() *dialect {
	return &dialect{
		ending:     atLineEnd,
		continuers: wordsOf("when and or do"),
		keywords: wordsOf(`after and case catch cond else for if in not or quote receive rescue try unless when with
			true false nil`),
		bracesAreValues: true,
		testCalls:       wordsOf("test describe property"),
		end:             elixirEnd,
		statement:       elixirStatement,
		term:            elixirTerm,
	}
}

// elixirEnd ends the head of a clause at its arrow.
func elixirEnd(r *reader, s statement) int {
	if !s.local {
		return 0
	}
	line := span{s.at, r.lineEnd(s.at+1, s.to)}
	arrow := r.find(line, "->")
	if arrow < line.to {
		return arrow + 1
	}
	return 0
}

func elixirStatement(r *reader, s statement) bool {
	next := s.at + 1
	if next >= s.to || r.is(next, ":", "=", ".") {
		return false
	}
	switch r.text(s.at) {
	case "defmodule":
		elixirModule(r, s, kindModule)
	case "defprotocol":
		elixirModule(r, s, kindInterface)
	case "defimpl":
		elixirModule(r, s, kindImpl)
	case "def", "defp", "defdelegate", "defn", "defnp":
		return elixirFunction(r, s, kindFunction)
	case "defmacro", "defmacrop", "defguard", "defguardp":
		return elixirFunction(r, s, kindMacro)
	case "alias", "import", "require", "use":
		return elixirImport(r, s)
	case "@":
		elixirAttribute(r, s)
	default:
		return false
	}
	return true
}

func elixirModule(r *reader, s statement, kind Kind) {
	name, body := r.dotted(s.at+1, s.to), r.find(s.span, "do")
	if r.Package == "" && kind == kindModule {
		r.Package = r.pathOf(name)
	}
	d := r.define(s, name, kind, body)
	if body < s.to && r.isOpen(body) {
		r.statements(r.inside(body), place{kind: kind, name: d.Name})
	}
}

func elixirFunction(r *reader, s statement, kind Kind) bool {
	name, body := s.at+1, r.find(s.span, "do")
	if !r.isWord(name) || r.is(name, "unquote") {
		return false
	}
	s.from = elixirDocumentation(r, s.from)
	r.define(s, one(name), kind, body).Prototype = body == s.to && r.is(s.at, "def", "defp", "defmacro")
	r.addFunction(s.rest(s.at))
	guard := name + 1
	if guard < body && r.is(guard, "(") {
		r.walk(&walk{span: r.inside(guard), place: inFunction, inPattern: true, binds: true})
		guard = r.after(guard)
	}
	r.expression(s.rest(guard))
	return true
}

// elixirDocumentation returns the first token of the @doc, @spec and @impl that lead up to a token.
func elixirDocumentation(r *reader, from int) int {
	const farthest = 64
	for i, n := r.before(from), 0; i >= 0 && n < farthest && r.after(i) <= from; i, n = r.before(i), n+1 {
		if !r.startsLine(i) || r.token(i).Indent > r.token(from).Indent {
			continue
		}
		if !r.is(i, "@") || !r.is(i+1, "doc", "spec", "impl", "deprecated") {
			break
		}
		from = i
	}
	return from
}

// elixirImport reads "alias A.B, as: C", "alias A.{B, C}" or "use A".
func elixirImport(r *reader, s statement) bool {
	path := r.dotted(s.at+1, s.to)
	if !r.isCapital(path.from) {
		return false
	}
	add := func(module, alias string) {
		imp := Import{Path: module, Kind: importPackage, Names: everything()}
		if r.is(s.at, "alias", "require") {
			imp.Names = []Binding{{Name: module[strings.LastIndexByte(module, '.')+1:], Alias: alias}}
		}
		r.addImport(s.span, imp)
	}
	as := r.find(s.span, "as")
	switch {
	case path.to+1 < s.to && r.is(path.to+1, "{"):
		for item := range r.items(r.inside(path.to + 1)) {
			add(r.pathOf(path)+"."+r.pathOf(item), "")
		}
	case as+2 < s.to:
		add(r.pathOf(path), r.text(as+2))
	default:
		add(r.pathOf(path), "")
	}
	return true
}

// elixirAttribute reads "@name value".
func elixirAttribute(r *reader, s statement) {
	name := s.at + 1
	switch r.text(name) {
	case "doc", "moduledoc", "typedoc":
		for i := range r.each(s.rest(name)) {
			if r.isString(i) {
				r.mark(one(i), RoleDocString)
			}
		}
	case "type", "typep", "opaque":
		r.define(s, one(name+1), kindType, r.lineEnd(name+1, s.to))
	case "callback", "macrocallback":
		r.define(s, one(name+1), kindFunction, s.to).Prototype = true
	case "spec", "impl", "behaviour", "tag", "moduletag", "describetag", "derive", "compile", "deprecated", "dialyzer":
	default:
		if name+1 < s.to && !s.local && !r.isPunct(name+1) {
			r.define(s, one(name), kindConstant, r.lineEnd(name+1, s.to))
		}
		r.expression(s.rest(name + 1))
	}
}

func elixirTerm(r *reader, w *walk, i int) int {
	if r.is(i, "fn") && r.isOpen(i) {
		r.addFunction(span{i, r.after(i)})
	}
	if !r.isName(i) || r.isCapital(i) || w.inPattern || r.is(i-1, "@") || r.is(i+1, ":") && r.touches(i+1) {
		return 0
	}
	next := i + 1
	isPrefix := r.is(next, "%", "@", "&", "^") && r.touches(next+1)
	startsOperand := isPrefix || !r.isPunct(next) && !r.is(next, "and", "or", "in", "when", "else")
	hasArguments := next < w.to && !r.startsLine(next) && !r.touches(next) && startsOperand && !r.is(next, "do")
	isRemote := r.isMember(i) && (r.isCapital(i-2) || strings.HasPrefix(r.text(i-2), ":")) && !r.is(next, "/")
	switch {
	case hasArguments || isRemote || r.is(i-1, "|>") && !r.is(next, "."), r.is(next, ".") && r.is(next+1, "("):
		r.markName(i, RoleCall)
	case r.is(next, "=", "<-") && !r.isMember(i):
		r.markName(i, RoleLocal)
	}
	return 0
}
