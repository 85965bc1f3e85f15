package skim

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func golang() *dialect {
	return &dialect{
		ending: atLineEnd,
		labels: wordsOf("case default"),
		keywords: wordsOf(`case chan const defer else for func go if interface map range return select struct switch type var
			bool byte rune string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64`),
		binders: wordsOf("var"),
		isTest:  isGoTest,
		end: func(r *reader, s statement) int {
			if s.name == "import" { // a line that starts with a dot is another import
				return r.boundaryAt(s.span, r.lineEnd(s.at+1, s.to))
			}
			return 0
		},
		statement: goStatement,
		term:      goTerm,
	}
}

func isGoTest(_ *reader, _ statement, name string) bool {
	for _, prefix := range []string{"Test", "Benchmark", "Fuzz", "Example"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			first, _ := utf8.DecodeRuneInString(rest)
			return name != "TestMain" && !unicode.IsLower(first)
		}
	}
	return false
}

func goStatement(r *reader, s statement) bool {
	next := s.at + 1
	keyword := r.text(s.at)
	switch {
	case next >= s.to && s.kind == "" && s.name == "":
		return false
	case s.kind == kindStruct || s.kind == kindInterface:
		goMember(r, s)
	case s.name != "": // a line of the group that s.name opens
		goSpec(r, s, s.name, s.at)
	case keyword == "package":
		r.setPackage(one(next))
	case keyword == "func" && !s.local:
		goFunction(r, s)
	case keyword != "import" && keyword != "type" && keyword != "var" && keyword != "const":
		return false
	case r.is(next, "("):
		r.statements(r.inside(next), place{name: keyword, local: s.local})
	default:
		goSpec(r, s, keyword, next)
	}
	return true
}

func goFunction(r *reader, s statement) {
	name, receiver := s.at+1, ""
	if r.is(name, "(") {
		r.parameters(r.inside(name))
		for i := range r.each(r.inside(name)) {
			if r.isWord(i) {
				receiver = r.text(i)
			}
		}
		name = r.after(name)
	}
	if name >= s.to || !r.isWord(name) {
		return
	}
	index := r.function(s, one(name))
	if index >= 0 && receiver != "" {
		r.Definitions[index].Kind, r.Definitions[index].Container = kindMethod, receiver
	}
}

// goSpec reads what follows a keyword, from a token on.
func goSpec(r *reader, s statement, keyword string, at int) {
	switch keyword {
	case "import":
		path, _ := r.literal(r.find(s.span, `"`))
		imp := Import{Path: path, Kind: importPackage}
		if r.is(at, ".") {
			imp.Names = everything()
		} else if r.isWord(at) && !r.is(at, "_") {
			imp.Names = []Binding{{Name: "*", Alias: r.text(at)}}
		}
		r.addImport(s.span, imp)
	case "type":
		form := at + 1
		if r.is(form, "[") && r.after(form) > form+3 { // type parameters, and not an array's length
			form = r.after(form)
		}
		switch r.text(form) {
		case "struct":
			r.container(s, one(at), kindStruct)
		case "interface":
			r.container(s, one(at), kindInterface)
		default:
			r.define(s, one(at), kindType, r.lineEnd(at+1, s.to))
		}
	case "const":
		goNames(r, s, at, kindConstant)
	default:
		goNames(r, s, at, kindVariable)
	}
}

// goNames reads "a, b T = 1, 2".
func goNames(r *reader, s statement, at int, kind Kind) {
	for ; at < s.to && r.isWord(at); at += 2 {
		r.value(s, at, kind)
		if !r.is(at+1, ",") {
			break
		}
	}
	r.expression(s.rest(r.find(s.span, "=")))
}

// goMember reads a field, an embedded type or an interface's method.
func goMember(r *reader, s statement) {
	embedded := r.dotted(s.at, s.to)
	if r.is(s.at, "*") {
		embedded = r.dotted(s.at+1, s.to)
	}
	switch {
	case s.kind == kindInterface:
		if s.at+1 < s.to && r.isWord(s.at) && r.is(s.at+1, "(") {
			r.function(s, one(s.at))
		}
	case embedded.to > s.at+1:
		r.value(s, embedded.to-1, kindField)
	default:
		goNames(r, s, s.at, kindField)
	}
}

func goTerm(r *reader, w *walk, i int) int {
	switch r.text(i) {
	case ":=":
		for name := i - 1; name >= w.from && r.isName(name); name -= 2 {
			r.markName(name, RoleLocal)
			if !r.is(name-1, ",") {
				break
			}
		}
	case "func":
		return functionLiteral(r, w, i)
	}
	return 0
}

// functionLiteral reads the function without a name whose keyword is at i, and
// returns the token after it. If it finds no body, it steps over the parameters.
func functionLiteral(r *reader, w *walk, i int) int {
	const longestHead = 24
	body := i + 1
	for n := 0; body < w.to && n < longestHead && !r.is(body, "{", ",", ";", "="); n++ {
		body = r.after(body)
	}
	parameters := r.find(span{i, body}, "(")
	if body >= w.to || !r.is(body, "{") {
		return min(r.after(parameters), body)
	}
	r.functionHead(span{parameters, body})
	r.addFunction(span{i, r.after(body)})
	r.statements(r.inside(body), inFunction)
	return r.after(body)
}
