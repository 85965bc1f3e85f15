package skim

// This file holds Scala, Java and Kotlin.

import "strings"

func scala() *dialect {
	return &dialect{
		ending:     atDedent,
		continuers: wordsOf("else catch finally extends with derives yield match then do end"),
		keywords: wordsOf(`case catch def do else extends finally for if match new return then throw try val var while with
			yield`),
		modifiers: wordsOf(`private protected override final sealed abstract implicit lazy case inline transparent opaque
			open infix using`),
		attributes: "@",
		definers: map[string]Kind{
			"class": kindClass, "object": kindClass, "trait": kindInterface, "enum": kindEnum, "type": kindType,
			"def": kindFunction, "val": kindConstant, "var": kindVariable,
		},
		bodyMark: "=", binders: wordsOf("val var"), typeArguments: "[", closures: true, closureMark: "=>",
		testAttributes: wordsOf("Test"),
		testCalls:      wordsOf("test it describe property"),
		statement:      scalaStatement,
		term:           scalaTerm,
	}
}

func scalaStatement(r *reader, s statement) bool {
	isCase := r.is(s.at, "case") || r.is(s.at-1, "case") && s.at > s.head && r.definers[r.text(s.at)] == ""
	text := r.text(s.at)
	switch {
	case isCase && s.kind == kindEnum:
		s.at = r.find(s.rest(s.head), "case")
		enumCases(r, s)
	case isCase:
		r.walk(&walk{span: s.rest(s.head), place: inFunction, isStatement: true})
	case text == "package" && r.is(s.at+1, "object"):
		r.container(s, one(s.at+2), kindModule)
	case text == "package":
		scalaPackage(r, s)
	case text == "import" || text == "export" && r.isWord(s.at+1):
		for item := range r.items(s.rest(s.at + 1)) {
			scalaImport(r, s, item)
		}
	case text == "extension" && r.is(s.at+1, "(", "["):
		body := s.at + 1
		for body < s.to && r.is(body, "(", "[") {
			body = r.after(body)
		}
		r.functionHead(span{s.at + 1, body})
		if body < s.to && r.is(body, "{") {
			r.statements(r.inside(body), s.place)
		} else {
			r.statements(s.rest(body), s.place)
		}
	case text == "given" && r.isWord(s.at+1) && r.has(span{s.at, r.find(s.rest(s.at), "=", "with")}, ":") && !r.isCapital(s.at+1):
		r.value(s, s.at+1, kindConstant)
		r.walk(&walk{span: s.rest(r.find(s.rest(s.at), "=", "with")), place: inFunction, isStatement: true})
	case text == `"` && r.is(s.at+1, "in", "should", "when", "must", "can", "-") && r.is(r.before(s.to), "{"):
		r.defineTest(s, one(s.at)) // "adds up" in { }
		r.expression(s.rest(s.at))
	default:
		return false
	}
	return true
}

// scalaPackage reads a package clause. Those in a row name one package.
func scalaPackage(r *reader, s statement) {
	name := r.dotted(s.at+1, s.to)
	if name.to < s.to && r.is(name.to, "{", ":") {
		r.container(s, name, kindModule)
		return
	}
	const longest = 400
	if r.Package != "" && len(r.Package) < longest {
		r.Package += "." + r.pathOf(name)
	}
	r.setPackage(name)
}

// scalaImport reads "a.b.C", "a.b._" or "a.b.{C, D => E}".
func scalaImport(r *reader, s statement, item span) {
	path := r.dotted(item.from, item.to)
	if path.to+1 < item.to && r.is(path.to+1, "{") {
		for selector := range r.items(r.inside(path.to + 1)) {
			dottedImport(r, s, r.pathOf(path), selector)
		}
		return
	}
	packageImport(r, s, item)
}

// packageImport reads "a.b.C", "a.b.*" or "a.b.C as D".
func packageImport(r *reader, s statement, item span) {
	path := r.dotted(item.from, item.to)
	last := path.to - 1
	if r.is(path.to, ".") {
		last = path.to + 1
	}
	if last >= item.from && last < item.to {
		dottedImport(r, s, r.pathOf(span{item.from, max(last-1, item.from)}), span{last, item.to})
	}
}

// dottedImport records the import of one selector, such as "C", "*" or "C as D", from a package.
func dottedImport(r *reader, s statement, from string, selector span) {
	imp := Import{Path: from, Kind: importPackage, Names: everything(), Reexport: r.is(s.at, "export")}
	if r.is(s.at+1, "static") {
		imp.Kind = importStatic
	}
	name := r.text(selector.from)
	if name != "*" && name != "_" && name != "given" {
		imp.Path, imp.Names = strings.TrimPrefix(from+"."+name, "."), []Binding{{Name: name}}
		if selector.from+2 < selector.to && r.is(selector.from+1, "as", "=>") {
			imp.Names[0].Alias = r.text(selector.from + 2)
		}
	}
	r.addImport(s.span, imp)
}

func scalaTerm(r *reader, w *walk, i int) int {
	if r.isMember(i) {
		return 0
	}
	switch r.text(i) {
	case "case":
		w.inPattern, w.binds = true, true
	case "=>", "if":
		w.inPattern = false
	case "new":
		return anonymousClass(r, w, i)
	case "with", "extends":
		return r.dotted(i+1, w.to).to // a type, whose arguments call nothing
	}
	if r.is(i+1, "<-") {
		r.markName(i, RoleLocal)
	}
	isOperator := r.isName(i) && i > w.from && !r.startsLine(i) && !r.isPunct(i-1) && (r.isName(i-1) || !r.isWord(i-1))
	if isOperator && i != w.operand && !r.touches(i+1) {
		w.operand = i + 1
		return i + 1 // the b of "a b { }"
	}
	return 0
}

// anonymousClass reads what follows the "new" at i. If that has a body, it returns the token after it.
func anonymousClass(r *reader, w *walk, i int) int {
	markConstructed(r, w, i+1)
	name := r.dotted(i+1, w.to)
	body := r.afterTypeArguments(name.to, w.to)
	arguments := body
	for body < w.to && r.is(body, "(") {
		body = r.after(body)
	}
	if body >= w.to || !r.is(body, "{") {
		return 0
	}
	r.expression(span{arguments, body})
	r.statements(r.inside(body), place{kind: kindClass, local: true})
	return r.after(body)
}

func java() *dialect {
	return &dialect{
		labels: wordsOf("case default"),
		keywords: wordsOf(`assert break case catch continue do else finally for if instanceof new return switch throw try
			while yield synchronized`),
		modifiers: wordsOf(`public private protected static final abstract native synchronized transient
			volatile default sealed strictfp`),
		attributes: "@",
		definers:   map[string]Kind{"class": kindClass, "record": kindClass, "interface": kindInterface, "enum": kindEnum},
		typed:      true, listsMembers: true,
		binders: wordsOf("var"), arrow: "->", typeArguments: "<",
		testAttributes: wordsOf("Test ParameterizedTest RepeatedTest TestFactory"),
		statement:      javaStatement,
		term: func(r *reader, w *walk, i int) int {
			if r.is(i, "new") && !r.isMember(i) {
				return anonymousClass(r, w, i)
			}
			return 0
		},
	}
}

func javaStatement(r *reader, s statement) bool {
	switch r.text(s.at) {
	case "package":
		r.setPackage(r.dotted(s.at+1, s.to))
	case "import":
		from := s.at + 1
		if r.is(from, "static") {
			from++
		}
		packageImport(r, s, s.rest(from))
	case "@": // @interface
		s.at++
		return r.keywordDefinition(s)
	case "case":
		r.walk(&walk{span: s.rest(s.at), place: inFunction, inArms: true})
	default:
		return false
	}
	return true
}

func kotlin() *dialect {
	return &dialect{
		ending:     atLineEnd,
		continuers: wordsOf("else catch finally where by"),
		keywords: wordsOf(`as break catch continue do else finally for fun if in is object return throw try val var when
			while by get set`),
		modifiers: wordsOf(`public private protected internal open final abstract override sealed data enum annotation inner
			value inline suspend operator infix tailrec external const lateinit companion expect actual vararg`),
		attributes: "@",
		definers: map[string]Kind{
			"class": kindClass, "object": kindClass, "interface": kindInterface, "typealias": kindType,
			"fun": kindFunction, "val": kindConstant, "var": kindVariable,
		},
		selfNamed: wordsOf("constructor"), bodyMark: "=", listsMembers: true,
		binders: wordsOf("val var"), typeArguments: "<", closures: true, closureMark: "->",
		testAttributes: wordsOf("Test ParameterizedTest RepeatedTest TestFactory"),
		statement: func(r *reader, s statement) bool {
			if r.is(s.at, "object") && r.is(s.at+1, "{", ":") && r.hasModifier(s, "companion") {
				body := r.find(s.rest(s.at), "{")
				if body < s.to {
					r.statements(r.inside(body), s.place)
				}
				return true
			}
			return r.is(s.at, "package", "import") && javaStatement(r, s)
		},
	}
}
