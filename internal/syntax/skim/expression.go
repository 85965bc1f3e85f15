package skim

import "github.com/sigrep/sigrep/internal/syntax/lexer"

// A walk is a pass over an expression, or over a statement that defines nothing.
type walk struct {
	span
	place
	isStatement bool

	// inCondition says that the next braces are a block, and no closure: if a { }.
	inCondition bool
	// inPattern says that a name with arguments is matched, and not called.
	inPattern bool
	// binds says that the pattern's bare names are new.
	binds bool
	// inArms says that an arrow is that of a switch, and not of a lambda.
	inArms bool
	// operand is the token after the last word that was an operator, as b is in Scala's "a b c".
	operand int
}

// expression finds the calls, the new names and the blocks in a span.
func (r *reader) expression(s span) { r.walk(&walk{span: s, place: inFunction}) }

func (r *reader) walk(w *walk) {
	if !r.descend(w.span) {
		return
	}
	defer r.ascend()
	for i := w.from; i < w.to; {
		i = r.step(w, i)
	}
}

// step reads the token or group at i, and returns the token to go on from.
func (r *reader) step(w *walk, i int) int {
	if r.ending == atDedent && w.isStatement && i > w.from && r.startsIndentedBlock(i) {
		r.statements(span{i, w.to}, w.place)
		return w.to
	}
	if r.term != nil {
		next := r.term(r, w, i)
		if next > i {
			return next
		}
	}
	if r.arrow != "" && !w.inArms && r.after(i) < w.to && r.is(r.after(i), r.arrow) && (r.isName(i) || r.is(i, "(")) {
		return r.lambda(i, r.after(i)+1, w.to)
	}
	switch r.token(i).Kind {
	case lexer.Open:
		r.group(w, i)
	case lexer.Word:
		r.word(w, i)
	}
	return r.after(i)
}

// startsIndentedBlock reports whether a token starts a line of statements under another.
func (r *reader) startsIndentedBlock(i int) bool {
	return r.startsLine(i) && (r.is(i, "@") || !r.isPunct(i) && !r.is(i, "{"))
}

func (r *reader) group(w *walk, open int) {
	text := r.text(open)
	switch {
	case text == "{" && r.closures && !w.inPattern:
		r.blockOrClosure(w, open)
	case text == "{" && !r.bracesAreValues && !w.inPattern, len(text) > 1:
		r.statements(r.inside(open), inFunction)
	default:
		r.walk(&walk{span: r.inside(open), place: inFunction, inPattern: w.inPattern, binds: w.binds})
	}
}

func (r *reader) word(w *walk, i int) {
	switch {
	case r.binders[r.text(i)] && !r.isMember(i):
		w.binds = true
		r.bind(w, i+1)
	case !r.isName(i) || r.is(i-1, "@") && r.touches(i):
	case w.inPattern:
		if w.binds && !r.isCapital(i) && !r.isMember(i) && !r.is(i+1, "(", ".") && !r.isLabel(i) {
			r.markName(i, RoleLocal)
		}
	case r.isCalled(w, i):
		r.markName(i, RoleCall)
	case r.typed && i > w.from && r.followsType(i):
		r.markName(i, RoleLocal)
	}
}

// isLabel reports whether a name in a pattern is the label of the value after it, and not a name before its type.
func (r *reader) isLabel(i int) bool {
	return r.is(i+1, ":") && !r.isCapital(i+2) && !r.startsLine(i+2)
}

// bind declares the name or the names at i, which follow a word such as let.
func (r *reader) bind(w *walk, i int) {
	switch {
	case i >= w.to || w.inPattern:
	case r.is(i, "(", "[", "{"):
		for _, name := range r.namesInPattern(r.inside(i)) {
			r.markName(name, RoleLocal)
		}
	default:
		for ; i < w.to && r.isName(i) && !r.is(i+1, "(", "."); i += 2 {
			r.markName(i, RoleLocal)
			if !r.is(i+1, ",") || !r.is(i+3, ",", "in", "=") {
				return
			}
		}
	}
}

// namesInPattern returns the names that a pattern such as (a, b) or {a, b: c} declares.
func (r *reader) namesInPattern(s span) []int {
	const most = 64
	var names []int
	for i := s.from; i < min(s.to, s.from+most); i++ {
		if r.isName(i) && !r.isMember(i) && !r.is(i-1, "=") && !r.is(i+1, ":", "(", ".", "::", "{") {
			names = append(names, i)
		}
	}
	return names
}

// isCalled reports whether the name at i is followed by arguments.
func (r *reader) isCalled(w *walk, i int) bool {
	next := i + 1
	if r.touches(next) {
		next = r.afterTypeArguments(next, w.to)
	}
	if r.is(next, "?", "!", "?.") && r.touches(next) && r.touches(next+1) { // f?(), f!(), f?.()
		next++
	}
	switch {
	case next >= w.to:
		return false
	case r.is(next, "("):
		return r.touches(next) || !r.closures && !r.startsLine(next) || r.ending == atBlockEnd
	case r.is(next, "{") && r.closures:
		return !r.startsLine(next) && r.isClosure(w, next)
	}
	return false
}

// followsType reports whether the name at i is being declared, as in "catch (Error e)".
func (r *reader) followsType(i int) bool {
	isType := r.isName(i-1) || r.is(i-1, ">", "]", "?", "*") && r.touches(i-1) && !r.touches(i)
	return isType && r.is(i+1, "=", ",", ")", ";", ":", "in", "&&", "||", "when", "?", "=>")
}

// isClosure reports whether braces are a function, and not the block of an if or the like.
func (r *reader) isClosure(w *walk, open int) bool {
	if w.inCondition {
		next := r.after(open)
		return next < w.to && r.is(next, "{", ",", ".", "?.", "==", "&&", "||")
	}
	if r.is(open-1, ")") { // if (a) { }
		head := r.before(open) - 1
		return !r.isWord(head) || r.isName(head)
	}
	return r.isMember(open-1) || !r.is(open-1, "else", "do", "repeat", "defer", "finally", "catch", "when", "init", "match")
}

func (r *reader) blockOrClosure(w *walk, open int) {
	body := r.inside(open)
	if r.isClosure(w, open) {
		r.addFunction(span{open, r.after(open)})
		body.from = r.closureParameters(body)
	} else {
		w.inCondition = false
	}
	r.statements(body, inFunction)
}

// closureParameters declares the parameters that a closure starts with, as in
// "{ a, b in" and "{ a ->", and returns the token after them.
func (r *reader) closureParameters(body span) int {
	const longest = 32
	mark, n := r.closureMark, 0
	for i := range r.each(body) {
		if r.is(i, mark) {
			r.lambdaParameters(span{body.from, r.find(span{body.from, i}, "->", "throws", "async")})
			return i + 1
		}
		n++
		isPart := r.isName(i) || r.is(i, ",", "(", "[", "->", ":", "@", ".", "?", "<", ">", "throws", "async")
		if !isPart || n > longest {
			break
		}
	}
	return body.from
}

func (r *reader) lambdaParameters(s span) {
	for i := range r.each(s) {
		switch {
		case r.is(i, "("):
			r.parameters(r.inside(i))
		case r.is(i, "["): // captures
			r.expression(r.inside(i))
		case r.isName(i) && !r.is(i-1, "@", ":", "<", "."):
			r.markName(i, RoleLocal)
		}
	}
}

// lambda reads a function that has its parameters at i and its body at body,
// and returns the token after it.
func (r *reader) lambda(i, body, to int) int {
	end := min(r.after(body), to)
	if !r.is(body, "{") {
		end = body
		for end < to && !r.is(end, ",", ";") {
			end = max(r.after(end), r.afterAngles(end, to))
		}
	}
	r.lambdaParameters(span{i, r.after(i)})
	r.addFunction(span{i, end})
	r.expression(span{min(body, end), end})
	return end
}

func (r *reader) addFunction(s span) {
	b := r.bytes(s)
	if b.Start < b.End {
		r.Functions = append(r.Functions, b)
	}
}

// parameters declares the parameters in a list, and reads their default values.
func (r *reader) parameters(list span) {
	if !r.descend(list) {
		return
	}
	defer r.ascend()
	for item := range r.items(list) {
		if r.typed && r.is(item.from, "{", "[") && r.after(item.from) == item.to { // Dart's optional parameters
			r.parameters(r.inside(item.from))
			continue
		}
		r.parameter(r.prefixed(item, inFunction))
	}
}

// parameter reads one parameter, and returns its name, or -1.
func (r *reader) parameter(s statement) int {
	r.attributeArguments(s)
	value := r.find(s.rest(s.at), "=", `\`)
	if r.typesAreValues {
		value = r.find(s.rest(s.at), ":")
	}
	r.expression(s.rest(value))
	head := span{s.at, value}
	if !r.typed && r.isOpen(s.at) && s.at < value {
		r.bind(&walk{span: head}, s.at)
		return -1
	}
	name := r.parameterName(head)
	r.markName(name, RoleLocal)
	return name
}

func (r *reader) parameterName(head span) int {
	colon := r.find(head, ":")
	name := -1
	for i := range r.each(span{head.from, colon}) {
		if !r.isWord(i) {
			continue
		}
		name = i
		if !r.typed && colon == head.to && r.ending != atBlockEnd {
			if r.isCapital(i) {
				return -1 // a type alone
			}
			break // the type, if there is one, comes after
		}
	}
	if name >= 0 && r.is(name, "void", "self") {
		return -1
	}
	return name
}
