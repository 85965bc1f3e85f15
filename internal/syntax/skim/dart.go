package skim

func dart() *dialect {
	return &dialect{
		labels: wordsOf("case default"),
		keywords: wordsOf(`as assert await break case catch continue default do else finally for if in is new operator
			rethrow return switch throw try while yield const final async sync`),
		modifiers: wordsOf(`abstract base interface sealed final const static late external factory covariant
			required`),
		attributes: "@",
		definers:   map[string]Kind{"class": kindClass, "mixin": kindInterface, "enum": kindEnum},
		typed:      true, bodyMark: "=>", listsMembers: true,
		binders: wordsOf("var"), arrow: "=>", typeArguments: "<",
		testCalls: wordsOf("test testWidgets group blocTest"),
		statement: dartStatement,
		term:      dartTerm,
	}
}

func dartStatement(r *reader, s statement) bool {
	if s.local {
		return false
	}
	switch r.text(s.at) {
	case "import", "export", "part":
		return dartImport(r, s)
	case "library":
		r.setPackage(r.dotted(s.at+1, s.to))
		return true
	case "typedef":
		d := r.declaratorOf(s.rest(s.at + 1))
		if d.name.from < d.name.to {
			r.define(s, d.name, kindType, s.to)
		}
		return true
	case "extension":
		return dartExtension(r, s)
	}
	// The name of a getter is the word after get, whatever follows it.
	get := r.find(span{s.at, r.find(s.rest(s.at), "=", "=>", "{")}, "get")
	if get+1 < s.to && r.is(get, "get") && r.isWord(get+1) && !r.isMember(get) {
		r.property(s, get+1, r.find(s.rest(get), "{", "=>", ";"))
		return true
	}
	return false
}

// dartImport reads "import 'a.dart' as p show A;" and its kin. A file's parts are its includes.
func dartImport(r *reader, s statement) bool {
	uri := s.at + 1
	if r.is(uri, "of") {
		uri++
	}
	path, ok := r.literal(uri)
	if !ok || uri >= s.to {
		return r.is(s.at+1, "of")
	}
	imp := Import{Path: path, Kind: importPackage, Names: everything(), Reexport: r.is(s.at, "export")}
	alias, show := r.find(s.rest(uri), "as"), r.find(s.rest(uri), "show")
	switch {
	case r.is(s.at, "part"):
		imp.Kind = importInclude
	case alias < s.to:
		imp.Names[0].Alias = r.text(alias + 1)
	case show < s.to:
		imp.Names = nil
		for item := range r.items(s.rest(show + 1)) {
			imp.Names = append(imp.Names, Binding{Name: r.text(item.from)})
		}
	}
	r.addImport(s.span, imp)
	// Each condition, as in "if (dart.library.io) 'b.dart'", gives another file.
	const longestConditions = 64
	for i := range r.each(span{uri + 1, min(uri+longestConditions, s.to)}) {
		if imp.Path, ok = r.literal(i); ok {
			r.addImport(s.span, imp)
		}
	}
	return true
}

// dartExtension reads "extension Name on Type {}", "extension on Type {}" or "extension type Name(int a) {}".
func dartExtension(r *reader, s statement) bool {
	name, kind := s.at+1, kindClass
	switch {
	case r.is(name, "type") && r.is(name+1, "const"):
		name += 2
	case r.is(name, "type") && !r.is(name+1, "on"):
		name++
	case r.is(r.afterAngles(name, s.to), "on"):
		name, kind = r.afterAngles(name, s.to)+1, kindImpl
	}
	if name >= s.to || !r.isWord(name) {
		return false
	}
	if r.is(name+1, ".") && name+2 < s.to { // the name of its constructor
		r.mark(one(name+2), RoleLocal)
	}
	r.container(s, one(name), kind)
	return true
}

func dartTerm(r *reader, w *walk, i int) int {
	switch r.text(i) {
	case "Function":
		return min(r.after(r.afterAngles(i+1, w.to)), w.to) // a type, with its parameters
	case "switch":
		arms := r.after(i + 1)
		if i > w.from && arms < w.to && r.is(arms, "{") {
			r.expression(r.inside(i + 1))
			csharpArms(r, r.inside(arms))
			return r.after(arms)
		}
	case "case":
		w.inPattern = true
	case "when":
		if w.inPattern {
			w.inPattern = false
			return i + 1
		}
	case "(":
		body := r.after(i)
		for r.is(body, "async", "sync", "*") {
			body++
		}
		isLambda := body < w.to && r.is(body, "{", "=>") && !r.is(i-1, "if", "for", "while", "switch", "catch") && !r.isName(i-1)
		if isLambda && r.is(body, "=>") {
			return r.lambda(i, body+1, w.to)
		} else if isLambda {
			return r.lambda(i, body, w.to)
		}
	}
	return 0
}
