package skim

// This file holds JavaScript and TypeScript.

func javaScript() *dialect {
	return &dialect{
		ending:     atLineEnd,
		continuers: wordsOf("else catch finally extends implements"),
		labels:     wordsOf("case"),
		keywords: wordsOf(`as async await case catch const delete do else export extends for function if import in instanceof
			let new of return switch throw typeof var void while yield`),
		modifiers: wordsOf(`export default declare abstract async static public private protected readonly
			override get set accessor`),
		attributes: "@",
		definers: map[string]Kind{
			"function": kindFunction, "class": kindClass, "interface": kindInterface, "enum": kindEnum, "type": kindType,
			"namespace": kindModule, "module": kindModule, "const": kindConstant, "let": kindVariable, "var": kindVariable,
		},
		listsMembers: true, binders: wordsOf("const let var"), arrow: "=>", typeArguments: "<",
		testCalls: wordsOf("describe it test suite"),
		end: func(r *reader, s statement) int {
			if !r.is(s.at, "function", "class") && s.kind != kindClass {
				return 0
			}
			// These end with their body, even where more follows on the line.
			for i := range r.each(span{s.at, r.lineEnd(s.at+1, s.to)}) {
				if r.is(i, "=", ":", ";", "<") {
					break
				}
				if r.is(i, "{") {
					return r.after(i)
				}
			}
			return 0
		},
		statement: javaScriptStatement,
		term:      javaScriptTerm,
	}
}

func javaScriptStatement(r *reader, s statement) bool {
	if s.kind == kindClass || s.kind == kindInterface {
		javaScriptMember(r, s)
		return true
	}
	isExport := r.is(s.head, "export")
	if (isExport || r.is(s.at, "import")) && moduleImport(r, s) {
		return true
	}
	if isExport && s.kind == "" {
		javaScriptExport(r, s)
	}
	name := s.at
	if r.is(name, "const", "let", "var") {
		name++
	} else {
		name = r.dotted(name, s.to).to - 1 // exports.f = ...
	}
	value := r.find(s.rest(name+1), "=")
	isNamed := r.isWord(name) && (name > s.at || name == s.at && !s.local)
	isAssigned := value == name+1 || r.is(name+1, ":") && name == s.at+1
	return isNamed && isAssigned && functionValue(r, s, name, value+1)
}

// functionValue reads a statement that gives a name to the function at a token, and reports whether there is one.
func functionValue(r *reader, s statement, name, value int) bool {
	at := value
	if r.is(at, "async") {
		at++
	}
	if r.is(at, "function") && r.isName(at+1) {
		r.markName(at+1, RoleLocal) // the statement's name for it is the one that counts
	}
	at = r.afterAngles(at, s.to)
	arrow := r.after(at)
	if r.is(at, "(") && r.is(arrow, ":") {
		arrow = r.find(s.rest(arrow), "=>")
	}
	if at >= s.to || !r.is(at, "function") && (arrow >= s.to || !r.is(arrow, "=>")) {
		return false
	}
	headEnd := arrow + 1
	if r.is(at, "function") {
		headEnd = r.find(s.rest(at), "{")
	}
	d := r.define(s, one(name), kindFunction, headEnd)
	if r.is(name-2, "prototype") {
		d.Kind, d.Container = kindMethod, r.text(name-4)
	}
	r.addFunction(s.rest(s.head))
	r.expression(s.rest(value))
	return true
}

// javaScriptMember reads a method or a field of a class or an interface.
func javaScriptMember(r *reader, s statement) {
	name := s.at
	for name+1 < s.to && (r.is(name, "*") || r.modifiers[r.text(name)] && r.is(name+1, "*", "[")) {
		name++
	}
	next := r.after(name)
	if r.is(next, "?", "!") {
		next++
	}
	value := r.find(s.rest(next), "=")
	switch {
	case r.is(name, "(", "<", "{", ";") || r.is(name, "static", "new") && r.is(next, "{", "(", "<"):
		r.expression(s.rest(r.find(s.rest(name), "{")))
	case next < s.to && r.is(next, "(", "<"):
		r.function(s, span{name, r.after(name)})
	case !r.isWord(name) || !functionValue(r, s, name, value+1):
		if r.isWord(name) {
			r.value(s, name, kindField)
		}
		r.expression(s.rest(value))
	}
}

// moduleImport reads an import, or an export from another module.
func moduleImport(r *reader, s statement) bool {
	source := r.find(s.span, `"`)
	path, ok := r.literal(source)
	if !ok || source >= s.to || !r.is(source-1, "from", "import") {
		return false
	}
	imp := Import{Path: path, Kind: importESM, Reexport: r.is(s.head, "export")}
	for i := range r.each(span{s.head + 1, source - 1}) {
		switch {
		case r.is(i, "{"):
			imp.Names = append(imp.Names, r.bindings(r.inside(i))...)
		case r.is(i, "*"):
			imp.Names = append(imp.Names, Binding{Name: "*", Alias: r.aliasAt(i+1, source)})
		case r.isWord(i) && !r.is(i, "type", "as") && !r.is(i-1, "as"):
			imp.Names = append(imp.Names, Binding{Name: "default", Alias: r.text(i)})
		}
	}
	r.addImport(s.span, imp)
	return true
}

func javaScriptExport(r *reader, s statement) {
	offset := r.bytes(s.rest(s.head)).Start
	local := r.text(s.at)
	if r.definers[local] != "" {
		local = r.text(s.at + 1)
	}
	list := r.find(span{s.head, min(s.head+3, s.to)}, "{")
	switch {
	case r.is(s.head+1, "default"):
		if !r.isName(s.at+1) && s.at+2 < s.to {
			local = ""
		}
		r.Exports = append(r.Exports, Export{Name: "default", Local: local, Offset: offset})
	case list < s.to && r.is(list, "{") && r.is(list-1, "export", "type"):
		for _, binding := range r.bindings(r.inside(list)) {
			name := binding.Alias
			if name == "" {
				name = binding.Name
			}
			r.Exports = append(r.Exports, Export{Name: name, Local: binding.Name, Offset: offset})
		}
	case r.isWord(s.at + 1):
		r.Exports = append(r.Exports, Export{Name: local, Local: local, Offset: offset})
	}
}

func javaScriptTerm(r *reader, w *walk, i int) int {
	text := r.text(i)
	switch {
	case r.isMember(i):
	case text == "function":
		return functionExpression(r, w, i)
	case text == "new":
		markConstructed(r, w, i+1)
	case text == "require" || text == "import":
		return moduleCall(r, w, i)
	case text == "<" && r.isCapital(i+1) && r.touches(i+1) && (!r.touches(i) || !r.isWord(i-1)): // a component
		r.markName(r.dotted(i+1, w.to).to-1, RoleCall)
	case text == "{" && (r.isPunct(i-1) && !r.is(i-1, "=>", ";", ">") || r.is(i-1, "(", "[", "return", "default")):
		objectLiteral(r, r.inside(i))
		return r.after(i)
	}
	return 0
}

// functionExpression is functionLiteral for a function that may have a name.
func functionExpression(r *reader, w *walk, i int) int {
	end := functionLiteral(r, w, i)
	body := r.before(end)
	if r.isName(i+1) && r.is(body, "{") && r.roles[i+1] == 0 {
		r.define(statement{span: span{i, end}, head: i, at: i}, one(i+1), kindFunction, body)
	}
	return end
}

// objectLiteral reads the methods and the values of an object. A key names a
// function only in an object that is the value of a statement at the top of the file.
func objectLiteral(r *reader, body span) {
	const topValue = 2 // the depth of the file's statements, and of the walk in one
	isTop := r.depth <= topValue
	if !r.descend(body) {
		return
	}
	defer r.ascend()
	for item := range r.items(body) {
		s := r.prefixed(item, place{kind: kindClass, local: true})
		switch {
		case r.isWord(s.at) && r.is(s.at+1, "(") && r.is(r.before(s.to), "{") && s.at+1 < s.to:
			r.function(s, one(s.at))
		case !isTop || !r.isWord(s.at) || !r.is(s.at+1, ":") || !functionValue(r, s, s.at, s.at+2):
			r.expression(item)
		}
	}
}

// moduleCall reads require("a") or import("a"), with the names that it is assigned to.
func moduleCall(r *reader, w *walk, i int) int {
	path, ok := r.literal(i + 2)
	if !ok || i+3 >= w.to || !r.is(i+1, "(") || !r.is(i+3, ")") {
		return 0
	}
	imp := Import{Path: path, Kind: importRequire}
	target := r.before(i - 1)
	switch {
	case r.is(i, "import"):
		imp.Kind = importDynamic
	case !r.is(i-1, "="):
	case r.is(target, "{"):
		imp.Names = r.bindings(r.inside(target))
	case r.is(target, "exports"):
		imp.Names, imp.Reexport = everything(), true
	case r.is(i+4, "."):
		imp.Names = []Binding{{Name: r.text(i + 5), Alias: r.text(target)}}
	default:
		imp.Names = []Binding{{Name: "*", Alias: r.text(target)}}
	}
	r.addImport(span{i, i + 4}, imp)
	return i + 4
}
