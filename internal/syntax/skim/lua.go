package skim

func lua() *dialect {
	return &dialect{
		ending:          atLineEnd,
		continuers:      wordsOf("and or"),
		keywords:        wordsOf("and break else elseif for goto in local not or return then while"),
		binders:         wordsOf("local for"),
		bracesAreValues: true,
		testCalls:       wordsOf("describe it context test"),
		statement:       luaStatement,
		term:            luaTerm,
	}
}

// luaStatement reads "local a, b = ..." at the top of a file.
func luaStatement(r *reader, s statement) bool {
	if s.local || !r.is(s.at, "local") || !r.isWord(s.at+1) {
		return false
	}
	value := r.find(s.span, "=")
	if r.is(value+1, "function", "require") {
		return false
	}
	for name := range r.items(span{s.at + 1, value}) {
		r.value(s, name.from, kindVariable)
	}
	r.expression(s.rest(value))
	return true
}

func luaTerm(r *reader, w *walk, i int) int {
	switch {
	case r.is(i, "function"):
		luaFunction(r, w, i)
		return r.after(i)
	case r.is(i, "require") && !r.isMember(i):
		return luaRequire(r, w, i)
	case r.isName(i) && i+1 < w.to && !r.startsLine(i+1) && (r.isString(i+1) || r.is(i+1, "{")):
		r.markName(i, RoleCall)
	}
	return 0
}

// luaFunction reads the function at open, which is named after it or by an assignment.
func luaFunction(r *reader, w *walk, open int) {
	all := r.inside(open)
	parameters := r.find(all, "(")
	from, name := open, span{all.from, parameters}
	if name.from == name.to && r.is(open-1, "=") {
		name = span{open - 1, open - 1}
		for name.from > w.from && r.isWord(name.from-1) {
			name.from--
			if !r.is(name.from-1, ".") || !r.isWord(name.from-2) {
				break
			}
			name.from--
		}
		from = name.from
	}
	if from > w.from && r.is(from-1, "local") {
		from--
	}
	body := min(r.after(parameters), all.to)
	if name.from < name.to && r.isWord(name.to-1) {
		s := statement{span: span{from, r.after(open)}, head: from, at: from}
		d := r.define(s, one(name.to-1), kindFunction, body)
		if name.to-name.from > 2 {
			d.Kind, d.Container = kindMethod, r.text(name.to-3)
		}
	}
	r.addFunction(span{from, r.after(open)})
	r.functionHead(span{parameters, body})
	r.statements(span{body, all.to}, inFunction)
}

// luaRequire reads require "a.b" or require("a.b").
func luaRequire(r *reader, w *walk, i int) int {
	argument, end := i+1, r.after(i+1)
	if r.is(argument, "(") {
		argument++
	}
	path, ok := r.literal(argument)
	if !ok || end > w.to || r.is(argument+1, "..") {
		return 0
	}
	imp := Import{Path: path, Kind: importRequire}
	if r.is(i-1, "=") && r.isWord(i-2) && !r.isMember(i-2) && end == w.to {
		imp.Names = []Binding{{Name: "*", Alias: r.text(i - 2)}}
	}
	r.addImport(span{i, end}, imp)
	return end
}
