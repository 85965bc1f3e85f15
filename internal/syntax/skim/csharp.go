package skim

func csharp() *dialect {
	return &dialect{
		labels: wordsOf("case default"),
		keywords: wordsOf(`as await break case catch checked continue default delegate do else finally fixed for foreach
			goto if in is lock new operator out ref return sizeof stackalloc switch throw try typeof unchecked using
			when while yield and or not`),
		modifiers: wordsOf(`public private protected internal file static abstract sealed partial virtual override new
			readonly const volatile extern unsafe async required ref event delegate implicit explicit fixed global
			out in params this scoped`),
		attributes: "[",
		definers: map[string]Kind{
			"namespace": kindModule, "class": kindClass, "record": kindClass, "struct": kindStruct,
			"interface": kindInterface, "enum": kindEnum,
		},
		typed: true, bodyMark: "=>", listsMembers: true,
		binders: wordsOf("var"), arrow: "=>", typeArguments: "<",
		testAttributes: wordsOf(`Fact Theory SkippableFact SkippableTheory Test TestCase TestCaseSource TestMethod
			DataTestMethod UnityTest Benchmark`),
		statement: csharpStatement,
		term:      csharpTerm,
	}
}

func csharpStatement(r *reader, s statement) bool {
	switch r.text(s.at) {
	case "using":
		return !s.local && csharpUsing(r, s)
	case "case":
		csharpPattern(r, s.rest(s.at+1))
		return true
	case "extension": // its members are the static class's
		body := r.find(s.rest(s.at), "{")
		if s.kind == kindClass && r.is(s.at+1, "(", "<") && body < s.to {
			r.functionHead(span{s.at + 1, body})
			r.statements(r.inside(body), s.place)
			return true
		}
	}
	if r.accessor(s, "get", "set", "init", "add", "remove") {
		return true
	}
	if s.kind == "" && !s.local && r.definers[r.text(s.at)] == "" && !r.hasModifier(s, "delegate") {
		// What is at the top of a file, but for types, is the body of the program's main function.
		s.local = true
		if !r.typedDefinition(s) {
			r.expression(s.rest(s.head))
		}
		return true
	}
	return false
}

// csharpUsing reads "using A.B;", "using static A.B;" or "using X = A.B;".
func csharpUsing(r *reader, s statement) bool {
	imp := Import{Kind: importPackage, Names: everything(), Reexport: r.hasModifier(s, "global")}
	at, alias := s.at+1, ""
	if r.is(at, "static") {
		imp.Kind = importStatic
		at++
	}
	if r.is(at+1, "=") {
		alias = r.text(at)
		at += 2
	}
	if r.is(at, "global") && r.is(at+1, "::") {
		at += 2
	}
	path := r.dotted(at, s.to)
	if path.from == path.to || r.isWord(path.to) && path.to < s.to {
		return false // using var x = ...
	}
	name := r.text(path.to - 1)
	if alias == name {
		imp.Names = []Binding{{Name: name}}
	} else if alias != "" {
		imp.Names = []Binding{{Name: name, Alias: alias}}
	}
	imp.Path = r.pathOf(path)
	r.addImport(s.span, imp)
	return true
}

func csharpTerm(r *reader, w *walk, i int) int {
	switch r.text(i) {
	case "new":
		markConstructed(r, w, i+1)
	case "switch":
		if i+1 < w.to && r.is(i+1, "{") {
			csharpArms(r, r.inside(i+1))
			return r.after(i + 1)
		}
	case "delegate":
		body := r.find(span{i + 1, min(r.after(i+1)+1, w.to)}, "{")
		if body < w.to && r.is(body, "{") {
			r.functionHead(span{i + 1, body})
			r.addFunction(span{i, r.after(body)})
			return body
		}
	case "async", "static", "var":
		if r.is(i+1, "(") && !r.isMember(i) { // "async (a) => b" calls nothing
			if r.is(i, "var") {
				r.bind(w, i+1)
			}
			return i + 1
		}
	}
	return 0
}

// markConstructed marks the type after "new" as called, unless an array of it is made.
func markConstructed(r *reader, w *walk, i int) {
	name := r.dotted(i, w.to)
	next := r.afterTypeArguments(name.to, w.to)
	if name.from < name.to && !r.is(next, "[", ".", "?") && r.isName(name.to-1) {
		r.markName(name.to-1, RoleCall)
	}
}

// csharpArms reads the arms of a switch expression.
func csharpArms(r *reader, arms span) {
	for arm := range r.items(arms) {
		arrow := r.find(arm, "=>")
		csharpPattern(r, span{arm.from, arrow})
		r.expression(span{min(arrow+1, arm.to), arm.to})
	}
}

// csharpPattern reads a pattern, and the condition that may follow it.
func csharpPattern(r *reader, s span) {
	when := r.find(s, "when")
	for i := s.from + 1; i < when; i++ {
		if r.isName(i) && r.followsType(i) {
			r.markName(i, RoleLocal)
		}
	}
	r.expression(span{when, s.to})
}
