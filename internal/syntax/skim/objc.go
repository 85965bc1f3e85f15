package skim

import "strings"

func objectiveC() *dialect {
	d := plainC()
	for word := range wordsOf("@selector @protocol @encode @synchronized @catch @available typeof __typeof __typeof__ in") {
		d.keywords[word] = true
	}
	d.modifiers = wordsOf("static extern inline const volatile typedef")
	d.end = objectiveCEnd
	d.typeArguments = "<"
	d.isTest = func(_ *reader, s statement, name string) bool {
		return s.kind.hasMembers() && strings.HasPrefix(name, "test") && strings.Contains(s.name, "Test")
	}
	d.statement, d.term = objectiveCStatement, objectiveCTerm
	return d
}

// objectiveCEnd makes a statement of a word that heads a section of members.
func objectiveCEnd(r *reader, s statement) int {
	if r.is(s.at, "@optional", "@required", "@public", "@private", "@protected", "@package") {
		return s.at + 1
	}
	return cEnd(r, s)
}

func objectiveCStatement(r *reader, s statement) bool {
	switch r.text(s.at) {
	case "@interface", "@implementation", "@protocol":
		if r.isOpen(s.at) {
			objectiveCClass(r, s)
		}
	case "-", "+":
		return !s.local && objectiveCMethod(r, s)
	case "@property":
		objectiveCProperty(r, s)
	case "@import":
		r.addImport(s.span, Import{Path: r.pathOf(r.dotted(s.at+1, s.to)), Kind: importPackage, Names: everything()})
	case "@class", "@synthesize", "@dynamic":
	case "NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "NS_ERROR_ENUM", "CF_ENUM", "CF_OPTIONS":
		body := r.after(s.at + 1)
		if body >= s.to || !r.is(body, "{") {
			return false
		}
		r.define(s, one(body-2), kindEnum, body)
		r.members(r.inside(body), place{kind: kindEnum})
	default:
		return cStatement(r, s)
	}
	return true
}

// objectiveCClass reads all from @interface, @implementation or @protocol to @end.
func objectiveCClass(r *reader, s statement) {
	all := r.inside(s.at)
	name, body := all.from, all.from+1
	if name >= all.to || !r.isWord(name) {
		return
	}
	kind := kindClass
	if r.is(s.at, "@protocol") {
		kind = kindInterface
	} else if r.is(r.afterAngles(body, all.to), "(") { // a category or an extension
		kind = kindImpl
	}
	for body < all.to && r.is(body, "<", "(", ":") {
		if r.is(body, ":") {
			body = min(body+2, all.to)
		} else {
			body = max(r.after(body), r.afterAngles(body, all.to))
		}
	}
	r.define(s, one(name), kind, body).Prototype = r.is(s.at, "@interface") && kind == kindClass
	p := place{kind: kind, name: r.text(name)}
	if body < all.to && r.is(body, "{") {
		r.statements(r.inside(body), p)
		body = r.after(body)
	}
	r.statements(span{body, all.to}, p)
}

// objectiveCMethod reads "- (void)put:(id)a at:(int)b". The first part of the selector names it.
func objectiveCMethod(r *reader, s statement) bool {
	name := s.at + 1
	if r.is(name, "(") {
		name = r.after(name)
	}
	if name >= s.to || !r.isWord(name) {
		return false
	}
	for i := range r.each(span{name, r.find(s.rest(name), "{")}) {
		if r.is(i, "(") && r.is(i-1, ":") && r.after(i) < s.to {
			r.markName(r.after(i), RoleLocal)
		}
	}
	r.function(s, one(name))
	return true
}

// objectiveCProperty reads "@property (copy) NSString *name API_AVAILABLE(ios(9));".
func objectiveCProperty(r *reader, s statement) {
	name := -1
	for i := range r.each(s.rest(s.at + 1)) {
		switch {
		case r.is(i, "(") && r.is(i+1, "^", "*"):
			r.define(s, one(r.after(i)-2), kindProperty, s.to)
			return
		case r.isWord(i) && !r.is(i+1, "(") && (!r.isShouted(i) || !strings.Contains(r.text(i), "_")):
			name = i
		}
	}
	if name >= 0 {
		r.define(s, one(name), kindProperty, s.to)
	}
}

func objectiveCTerm(r *reader, w *walk, i int) int {
	switch r.text(i) {
	case "[":
		markSelector(r, r.inside(i))
	case "@selector":
		return min(r.after(i+1), w.to)
	case "^": // a block, which may have a result type and parameters
		const longestHead = 8
		body := r.find(span{i, min(i+longestHead, w.to)}, "(", "{")
		head := body
		if body < w.to && r.is(body, "(") {
			body = r.after(body)
		}
		if body < w.to && r.is(body, "{") {
			r.functionHead(span{head, body})
			r.addFunction(span{i, r.after(body)})
			return body
		}
	}
	return 0
}

// markSelector marks as called the first part of the selector in [receiver selector:a].
func markSelector(r *reader, message span) {
	for i := range r.each(message) {
		followsCast := r.is(i-1, ")") && r.is(i-2, "*")
		followsOperand := i > message.from && !r.isPunct(i-1) && !followsCast
		if followsOperand && r.isWord(i) && (i+1 == message.to || r.is(i+1, ":")) {
			r.markName(i, RoleCall)
			return
		}
	}
}
