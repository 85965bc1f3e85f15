package skim

import (
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// add records that a statement defines a name, with a head that ends at a
// token. It returns the definition, to be changed before another is added, or
// nil if there is no name.
func (r *reader) add(s statement, name span, kind Kind, headEnd int) *Definition {
	if name.from < s.from || name.from >= name.to || name.to > s.to {
		return nil
	}
	text, offset := unquoted(r.spelling(name))
	if text == "" || text == "_" && !r.isMember(name.from) {
		return nil
	}
	if kind == kindFunction && s.kind.hasMembers() {
		kind = kindMethod
	}
	r.Definitions = append(r.Definitions, Definition{
		Name: text, Kind: kind, NameOffset: r.bytes(name).Start + offset,
		Span: lexer.Span{Start: r.withComment(s.from), End: r.bytes(s.span).End},
		Head: r.bytes(span{min(s.head, name.from), max(min(headEnd, s.to), name.to)}),
	})
	return &r.Definitions[len(r.Definitions)-1]
}

// define is add for a name that is declared where it stands. It never returns nil.
func (r *reader) define(s statement, name span, kind Kind, headEnd int) *Definition {
	d := r.add(s, name, kind, headEnd)
	if d == nil {
		return &Definition{}
	}
	if kind != kindImpl {
		r.mark(name, RoleSymbol)
	}
	return d
}

// unquoted returns a name without its quotes, and how many bytes went from its start.
func unquoted(name string) (string, int) {
	quoted := strings.TrimPrefix(name, "@")
	if len(quoted) < 2 || !strings.ContainsAny(quoted[:1], "\"'`[") || !strings.ContainsAny(name[len(name)-1:], "\"'`]") {
		return name, 0
	}
	return quoted[1 : len(quoted)-1], len(name) - len(quoted) + 1
}

// withComment returns where a token starts with the comments that lead up to
// it: those on lines of their own, with no empty line between.
func (r *reader) withComment(i int) int {
	start := int(r.token(i).Start)
	if r.documented == i && r.docStart > 0 {
		return r.docStart
	}
	n := sort.Search(len(r.Comments), func(n int) bool { return r.Comments[n].Start >= start })
	for n--; n >= 0 && r.Comments[n].Start >= int(r.token(i-1).End); n-- {
		comment := r.Comments[n]
		gap := r.source[comment.End:start]
		before := strings.TrimRight(r.source[:comment.Start], " \t")
		isOwnLine := before == "" || before[len(before)-1] == '\n'
		isAdjacent := strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") <= 1
		if !isOwnLine || !isAdjacent || strings.HasPrefix(r.source[comment.Start:], "#!") {
			break
		}
		start = comment.Start
	}
	r.documented, r.docStart = i, start
	return start
}

// lineEnd returns the first token from i on that starts a line, looking no
// further than a signature is long.
func (r *reader) lineEnd(i, to int) int {
	const longest = 48
	for last := min(to, i+longest); i < last && !r.startsLine(i); {
		i++
	}
	return i
}

// keywordDefinition reads a statement that starts with one of the definers, and reports whether it did.
func (r *reader) keywordDefinition(s statement) bool {
	word, next := r.text(s.at), s.at+1
	kind := r.definers[word]
	if r.selfNamed[word] && s.kind.hasMembers() && r.is(next, "(", "{", "?", "!", "<") {
		r.function(s, one(s.at))
		return true
	}
	if kind == "" || next >= s.to {
		return false
	}
	if r.hasModifier(s, "enum") {
		kind = kindEnum
	}
	switch kind {
	case kindFunction, kindMacro:
		return r.keywordFunction(s)
	case kindVariable, kindConstant:
		return r.values(s, next, kind)
	case kindType:
		if r.isName(next) {
			r.define(s, one(next), kind, r.lineEnd(next+1, s.to))
		}
		return r.isName(next)
	}
	name := r.dotted(next, s.to)
	if name.from == name.to || r.keywords[r.text(next)] || r.is(name.to, "=", ".") {
		return false
	}
	r.container(s, name, kind)
	return true
}

// keywordFunction reads a function whose name, which may be an operator, follows a definer.
func (r *reader) keywordFunction(s statement) bool {
	name := r.afterAngles(s.at+1, s.to) // Kotlin's fun <T> f
	if r.is(name, "*", "&") && r.isWord(name+1) {
		name++
	}
	end := name
	for end < s.to && r.isPunct(end) && (end == name || r.touches(end) && r.afterAngles(end, s.to) == end) {
		end++
	}
	if end == name && r.isWord(name) {
		end++
		if r.is(end, "=") && r.touches(end) && r.is(end+1, "(") { // Scala's setter, a_=
			end++
		}
		// Kotlin's fun List<T>.f
		for next := r.afterAngles(end, s.to); next+1 < s.to && r.is(next, ".", "?.") && r.isWord(next+1); {
			name, end = next+1, next+2
			next = r.afterAngles(end, s.to)
		}
	}
	if end == name || end > s.to {
		return false
	}
	r.function(s, span{name, end})
	return true
}

// function reads a function whose parameters and body follow its name. It
// returns the index of the definition, or -1.
func (r *reader) function(s statement, name span) int {
	body := r.bodyOf(s, name.to)
	index, kind := len(r.Definitions), kindFunction
	if r.definers[r.text(s.at)] == kindMacro {
		kind = kindMacro
	}
	d := r.define(s, name, kind, body)
	d.Prototype = body == s.to && kind != kindMacro
	d.Test = r.hasTestAttribute(s) || r.isTest != nil && r.isTest(r, s, d.Name)
	if index == len(r.Definitions) {
		index = -1
	}
	if body < s.to {
		r.addFunction(s.rest(s.head))
	}
	r.functionHead(span{name.to, body})
	r.functionBody(s.rest(body))
	return index
}

func (r *reader) hasTestAttribute(s statement) bool {
	for i := s.from; i < s.at; i++ {
		if r.testAttributes[strings.TrimSuffix(r.text(i), "Attribute")] && r.is(i-1, "@", "[", ",", ".", "::") {
			return true
		}
		if r.is(i, "(") {
			i = r.after(i) - 1
		}
	}
	return false
}

// bodyOf returns where the body of a function starts, or the statement's end if it has none.
func (r *reader) bodyOf(s statement, from int) int {
	body := s.to
	for i := range r.each(s.rest(from)) {
		text := r.text(i)
		switch {
		case text == r.bodyMark && text != "":
			return i
		case text == "{" && !r.bracesAreValues && !r.is(i-1, ":", "|", "&", "<", "=>"):
			body = i // the last, since a result's type may have braces too
		}
	}
	return body
}

// functionHead reads what lies between a function's name and its body.
func (r *reader) functionHead(head span) {
	i := r.afterTypeArguments(head.from, head.to)
	if r.is(i, "?", "!") {
		i = r.afterTypeArguments(i+1, head.to)
	}
	for ; i < head.to && r.is(i, "("); i = r.after(i) {
		r.parameters(r.inside(i))
	}
	hasInitializers := r.typed && r.is(i, ":") && r.is(i-1, ")")
	if hasInitializers || r.typesAreValues {
		r.expression(span{i, head.to})
	}
}

func (r *reader) functionBody(body span) {
	switch {
	case body.from >= body.to:
	case r.is(body.from, "{"):
		r.statements(r.inside(body.from), inFunction)
		r.expression(span{r.after(body.from), body.to})
	case r.ending == atDedent:
		r.statements(span{body.from + 1, body.to}, inFunction)
	default:
		r.expression(span{body.from + 1, body.to})
	}
}

// container reads a type or a module whose name is known.
func (r *reader) container(s statement, name span, kind Kind) {
	open := r.containerBody(s, name.to)
	if kind == kindModule && r.Package == "" && r.is(s.at, "namespace") && r.ending == atBlockEnd {
		r.setPackage(name)
	}
	if kind == kindModule && open == s.to && r.is(s.at, "namespace") {
		return // it names the file's namespace, and holds nothing
	}
	written := name
	if kind != kindModule {
		name.from = name.to - 1
	}
	d := r.define(s, name, kind, open)
	if written.from < name.from {
		d.Container = r.text(name.from - 2)
	}
	p := place{kind: kind, name: d.Name}
	r.containerHead(s, span{name.to, open}, p)
	switch {
	case open == s.to:
	case r.is(open, "{"):
		r.members(r.inside(open), p)
	default:
		r.members(s.rest(open+1), p)
	}
}

// containerBody returns the token that opens a type's body, or the statement's end.
func (r *reader) containerBody(s statement, from int) int {
	for i := from; i < s.to; i = max(r.after(i), r.afterAngles(i, s.to)) {
		if r.is(i, "{") || r.ending == atDedent && r.is(i, ":") && (r.bodyMark == ":" || r.startsLine(i+1)) {
			return i
		}
	}
	return s.to
}

// containerHead reads a primary constructor, whose parameters may be fields, and the arguments for a base type.
func (r *reader) containerHead(s statement, head span, p place) {
	i := r.afterTypeArguments(head.from, head.to)
	for i < head.to && (r.modifiers[r.text(i)] || r.selfNamed[r.text(i)]) {
		i++
	}
	allFields := r.is(s.at, "record") || r.hasModifier(s, "record", "case")
	for ; i < head.to && r.is(i, "(") && r.bodyMark != ":"; i = r.after(i) {
		for item := range r.items(r.inside(i)) {
			parameter := r.prefixed(item, p)
			name := r.parameter(parameter)
			if name >= 0 && (allFields || r.is(parameter.at, "val", "var")) {
				r.define(parameter, one(name), kindField, parameter.to)
			}
		}
	}
	r.expression(span{i, r.find(span{i, head.to}, "where")})
}

// members reads the body of a type or a module.
func (r *reader) members(body span, p place) {
	if p.kind != kindEnum || !r.listsMembers {
		r.statements(body, p)
		return
	}
	end := r.find(body, ";")
	for item := range r.items(span{body.from, end}) {
		member := r.prefixed(item, p)
		if r.isWord(member.at) {
			r.define(member, one(member.at), kindMember, r.lineEnd(member.at+1, member.to))
			r.expression(member.rest(member.at + 1))
		}
	}
	r.statements(span{end, body.to}, p)
}

// values reads "a = 1, b: T = 2" or "(a, b) = c" at a token, and reports whether it found a name.
func (r *reader) values(s statement, from int, kind Kind) bool {
	if !r.isWord(from) && !r.isOpen(from) {
		return false
	}
	for item := range r.items(s.rest(from)) {
		isName := r.isWord(item.from) && (item.from == from || item.to == item.from+1 || r.is(item.from+1, "=", ":", ";"))
		switch {
		case isName:
			r.value(s, item.from, kind)
			item.from++
		case item.from == from:
			for _, name := range r.namesInPattern(r.inside(from)) {
				r.value(s, name, kind)
			}
			item.from = r.after(from)
		}
		r.walk(&walk{span: span{r.afterType(item), item.to}, place: inFunction, isStatement: true})
	}
	return true
}

// afterType returns the end of the written type that a span starts with, or else its start.
func (r *reader) afterType(s span) int {
	if !r.is(s.from, ":") || r.typesAreValues {
		return s.from
	}
	return r.find(s, "=", "by", "get")
}

// value declares one name of a statement, which is a definition unless it is local.
func (r *reader) value(s statement, name int, kind Kind) {
	if s.local {
		r.markName(name, RoleLocal)
		return
	}
	isShared := r.hasModifier(s, "static")
	switch {
	case r.hasModifier(s, "const") && (!r.typed || s.kind.hasMembers()), isShared && r.hasModifier(s, "final"):
		kind = kindConstant
	case kind == kindConstant && (isShared || r.is(s.at, "const")):
	case s.kind.hasMembers():
		kind = kindField
	}
	r.define(s, one(name), kind, r.lineEnd(name+1, s.to))
}

// property reads a member whose value is computed by the body at a token.
func (r *reader) property(s statement, name, body int) {
	r.define(s, one(name), kindProperty, body)
	r.addFunction(s.rest(s.head))
	if !r.is(body, "{") {
		r.expression(s.rest(body + 1))
		return
	}
	r.statements(r.inside(body), place{kind: kindProperty, local: true})
	r.expression(s.rest(r.after(body)))
}

// accessor reads "get { }" or "set => x" in a property's body, and reports whether the statement was one.
func (r *reader) accessor(s statement, names ...string) bool {
	if s.kind != kindProperty || !r.is(s.at, names...) {
		return false
	}
	for i := range r.each(s.rest(s.at)) {
		switch {
		case r.is(i, "("):
			r.parameters(r.inside(i))
		case r.is(i, "{"):
			r.statements(r.inside(i), inFunction)
		case r.is(i, "=>"):
			r.expression(s.rest(i + 1))
			return true
		}
	}
	return true
}
