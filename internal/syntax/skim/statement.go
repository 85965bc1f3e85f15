package skim

import (
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// maxDepth bounds the nesting that is read.
const maxDepth = 128

// A place is where a statement stands. The zero place is the top of the file.
type place struct {
	// kind and name are those of the definition whose body it is.
	kind Kind
	name string
	// local says that it is in a function or an expression, where a value is no definition.
	local bool
}

var inFunction = place{local: true}

// A statement is a span with its parts:
//
//	@Test public void f() {}
//	from  head   at
type statement struct {
	span
	head int // after the attributes that it starts with
	at   int // after all its attributes and modifiers
	place
}

// rest returns the statement from a token on.
func (s statement) rest(from int) span { return span{min(from, s.to), s.to} }

// descend reports whether a span is not nested too deeply to read. If so, the caller defers ascend.
func (r *reader) descend(s span) bool {
	if s.from >= s.to {
		return false
	}
	if r.depth >= maxDepth {
		r.Flaws = append(r.Flaws, r.bytes(s))
		return false
	}
	r.depth++
	return true
}

func (r *reader) ascend() { r.depth-- }

// statements reads the statements in a span.
func (r *reader) statements(all span, p place) {
	if !r.descend(all) {
		return
	}
	defer r.ascend()
	for all.from < all.to {
		s := r.prefixed(all, p)
		s.to = r.endOf(s)
		r.read(s)
		all.from = s.to
	}
}

func (r *reader) read(s statement) {
	r.attributeArguments(s)
	switch {
	case s.at >= s.to:
	case r.statement != nil && r.statement(r, s):
	case r.titledTest(s):
	case r.keywordDefinition(s):
	case r.typed && r.typedDefinition(s):
	default:
		r.walk(&walk{span: s.rest(s.head), place: s.place, isStatement: true})
	}
}

// prefixed returns a span as a statement, having found its attributes and modifiers.
func (r *reader) prefixed(all span, p place) statement {
	s := statement{span: all, head: all.from, at: all.from, place: p}
	for s.at < s.to {
		afterAttribute := r.afterAttribute(s.at, s.to)
		if afterAttribute > s.at {
			if s.head == s.at {
				s.head = afterAttribute
			}
			s.at = afterAttribute
			continue
		}
		afterModifier := r.afterModifier(s.at, s.to)
		if afterModifier == s.at {
			break
		}
		s.at = afterModifier
	}
	return s
}

// afterAttribute returns the token after the attribute at i, or i if there is none.
func (r *reader) afterAttribute(i, to int) int {
	if r.attributes == "" || !r.is(i, r.attributes) {
		return i
	}
	next := i + 1
	switch r.attributes {
	case "[":
		if r.is(r.after(i), "=", ".", ";") { // an index, or a list
			return i
		}
		return r.after(i)
	case "#":
		if r.is(next, "!") {
			next++
		}
		if next < to && r.is(next, "[") {
			return r.after(next)
		}
		return i
	}
	if r.is(next+1, ":") && r.touches(next+2) { // Kotlin's @file:Name
		next += 2
	}
	name := r.dotted(next, to)
	if name.from == name.to || r.is(next, "interface") {
		return i
	}
	next = r.afterTypeArguments(name.to, to)
	for next < to && r.is(next, "(") && r.touches(next) {
		next = r.after(next)
	}
	return next
}

// attributeArguments reads the arguments of a statement's attributes, which may hold calls.
func (r *reader) attributeArguments(s statement) {
	if r.attributes == "#" {
		return
	}
	for i := s.from; i < min(s.at, s.to); i++ {
		if r.is(i, "(") && r.touches(i) && r.isWord(i-1) && !r.modifiers[r.text(i-1)] {
			r.expression(r.inside(i))
			i = r.after(i) - 1
		}
	}
}

// afterModifier returns the token after the modifier at i, or i if there is
// none. Most modifiers can be names too, so what follows decides.
func (r *reader) afterModifier(i, to int) int {
	word, next := r.text(i), i+1
	if r.definers[word] != "" { // the first word of "class func f" or "record struct A"
		isFollowed := r.definers[r.text(next)] != "" || r.modifiers[r.text(next)]
		hasMore := next+1 < to && r.isName(next+1) && !r.startsLine(next+1) || r.definers[r.text(next+1)] != ""
		if isFollowed && hasMore {
			return min(next, to)
		}
		return i
	}
	if !r.modifiers[word] {
		return i
	}
	switch {
	case r.isOpen(next) && r.touches(next) && r.isWord(r.after(next)): // private(set), private[pkg]
		next = r.after(next)
	case r.isString(next): // extern "C"
		next++
	case word == "template":
		next = r.afterAngles(next, to)
	}
	startsType := r.typed && (r.is(next, "~", "<") || r.is(next, "(") && !r.touches(next))
	if next < to && (r.isWord(next) || r.is(next, "@") || startsType) {
		return next
	}
	return i
}

// hasModifier reports whether one of some words is among a statement's modifiers.
func (r *reader) hasModifier(s statement, modifiers ...string) bool {
	return r.has(span{s.head, s.at}, modifiers...)
}

// endOf returns where a statement ends, given that it may run to s.to. It is after s.from.
func (r *reader) endOf(s statement) int {
	if s.at >= s.to {
		return s.to
	}
	if r.end != nil {
		end := r.end(r, s)
		if end > 0 {
			return min(end, s.to)
		}
	}
	isLabel := r.labels[r.text(s.at)]
	assigns := false
	for i := s.at; i < s.to; {
		text, next := r.text(i), r.after(i)
		switch {
		case text == "<" && r.touches(i) && r.ending != atBlockEnd: // type arguments may have lines of their own
			next = max(next, r.afterAngles(i, s.to))
			i = r.before(next)
		case text == ":" && isLabel, text == "?>":
			return next
		case text == ";" && (r.ending != atDedent || r.token(i).Indent <= r.token(s.at).Indent):
			return next
		case text == "=" || text == "=>":
			assigns = true
		}
		if next < s.to && r.endsBefore(s, i, next, assigns) {
			return next
		}
		i = next
	}
	return s.to
}

// endsBefore reports whether a statement ends between two tokens, of which the
// last may be a group. assigns says that an expression has begun.
func (r *reader) endsBefore(s statement, last, next int, assigns bool) bool {
	if r.ending != atBlockEnd {
		isDeeper := r.ending == atDedent && r.token(next).Indent > r.token(s.head).Indent
		isNewBlock := r.ending == atDedent && assigns && r.is(next, "{") && !r.isPunct(last)
		return r.startsLine(next) && !isDeeper && (isNewBlock || !r.continues(last, next, s.to))
	}
	if !r.is(last, "{") {
		// A member that is half typed has no semicolon yet.
		isMember := r.is(next, "public", "private", "protected", "internal", "pub") && r.modifiers[r.text(next)]
		return isMember && r.startsLine(next)
	}
	if r.startsLine(next) {
		return !r.is(next, ";", ",", ".", "?.", "=", "?", "??", ":", "&&", "||", "{")
	}
	return r.isWord(next) && !assigns && !r.continuers[r.text(s.at)]
}

// continues reports whether the line that starts with next carries on a statement that has come to last.
func (r *reader) continues(last, next, to int) bool {
	if r.continuers[r.text(next)] && !r.is(next+1, ":", "=") {
		return true
	}
	if r.bodyMark == ":" {
		return false // only brackets carry a line on
	}
	if r.is(last, "if", "guard", "while") && !r.isMember(last) {
		return true
	}
	if r.startsDefinition(next, to) && !r.is(last, "=", "=>", ",") {
		return false
	}
	if r.isPunct(last) && (r.is(last, ",", ".", "=", ":", "->", "=>", "<") || !r.touches(last) && !r.is(last, ">", "...")) {
		return true
	}
	isOperator := r.isPunct(next) && !r.touches(next+1) && !r.is(next, ";")
	return isOperator || r.is(next, ".", "?.") || r.is(next, "{") && !r.bracesAreValues && !r.is(last, "{")
}

// startsDefinition reports whether a token starts a definition, by its look.
func (r *reader) startsDefinition(i, to int) bool {
	word := r.text(i)
	return i+1 < to && r.isWord(i+1) && (r.definers[word] != "" || r.modifiers[word] && r.definers[r.text(i+1)] != "")
}

// titledTest reads a statement such as it("works", () => {}), and reports whether it was one.
func (r *reader) titledTest(s statement) bool {
	if !r.testCalls[r.text(s.at)] {
		return false
	}
	callee := r.dotted(s.at, s.to)
	title, arguments := callee.to, s.rest(callee.to)
	if title < s.to && r.is(title, "(") {
		title, arguments = title+1, r.inside(title)
	}
	if title >= arguments.to || !r.isString(title) {
		return false
	}
	name := span{title, r.afterString(title, arguments.to)}
	hasBody := r.before(s.to) >= name.to && r.isOpen(r.before(s.to)) || name.to < arguments.to && r.is(name.to, ",")
	if !hasBody {
		return false
	}
	r.defineTest(s, name)
	r.markName(callee.to-1, RoleCall)
	r.expression(s.rest(callee.to))
	return true
}

// defineTest records a test whose title is a span.
func (r *reader) defineTest(s statement, title span) {
	d := r.add(s, title, kindTest, r.lineEnd(title.to, s.to))
	if d != nil {
		d.Test = true
	}
	r.addFunction(s.rest(s.head))
}

// addImport records an import that is all of a span.
func (r *reader) addImport(s span, imp Import) {
	if imp.Path == "" {
		return
	}
	imp.Offset = r.bytes(s).Start
	r.Imports = append(r.Imports, imp)
	if r.roles[s.from] != RoleImport {
		r.mark(s, RoleImport)
	}
}

// everything is the names of an import that brings in all of them.
func everything() []Binding { return []Binding{{Name: "*"}} }

// pathOf returns a span's words and separators with no space between. It cuts
// a path that is too long to be one, since an import may repeat it for each name.
func (r *reader) pathOf(s span) string {
	const longest = 512
	var path strings.Builder
	for i := s.from; i < s.to && path.Len() < longest; i++ {
		part := r.text(i)
		path.WriteString(part[:min(len(part), longest)])
	}
	return path.String()
}

// setPackage records the name of the file's package, unless it has one.
func (r *reader) setPackage(name span) {
	if r.Package == "" {
		r.Package = r.pathOf(name)
	}
	r.mark(name, RoleLocal)
}

// addMark gives a role to text that has no tokens.
func (r *reader) addMark(start, end int, role Role) {
	r.Marks = append(r.Marks, Mark{lexer.Span{Start: start, End: end}, role})
}
