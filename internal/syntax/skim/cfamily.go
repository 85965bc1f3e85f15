package skim

// This file holds C and C++.

import (
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

func plainC() *dialect {
	return &dialect{
		continuers: wordsOf("struct union enum class"), // a name may follow their braces
		labels:     wordsOf("case default"),
		keywords:   wordsOf("break case continue default do else for goto if return sizeof switch while"),
		modifiers:  wordsOf("static extern inline const volatile register typedef"),
		typed:      true, listsMembers: true,
		end:       cEnd,
		statement: cStatement,
		directive: cDirective,
	}
}

func cpp() *dialect {
	d := plainC()
	d.labels = wordsOf("case default public private protected signals slots")
	d.keywords = wordsOf(`break case catch co_await co_return co_yield continue default delete do else for goto if new
		operator return sizeof switch throw try using while static_cast dynamic_cast const_cast reinterpret_cast
		static_assert noexcept requires`)
	d.modifiers = wordsOf(`static extern inline const volatile typedef template virtual explicit constexpr
		consteval mutable friend export`)
	d.attributes, d.typeArguments = "[", "<"
	d.term = cppTerm
	return d
}

// cppTerm reads the a of "T a(1)", and of ": a(1)" after a constructor's parameters, which call nothing by that name.
func cppTerm(r *reader, w *walk, i int) int {
	switch {
	case !r.isName(i) || !r.is(i+1, "(") || i == w.from:
		return 0
	case r.isName(i - 1):
		r.markName(i, RoleLocal)
		return i + 1
	case r.is(w.from, ":") && r.is(i-1, ":", ",") && !r.isCapital(i):
		return i + 1
	}
	return 0
}

// cEnd ends a macro that has a line to itself and no semicolon, and a block of Objective-C.
func cEnd(r *reader, s statement) int {
	if r.isOpen(s.at) && strings.HasPrefix(r.text(s.at), "@") {
		return r.after(s.at)
	}
	next := afterMacro(r, s.at)
	if next == s.at || s.at != s.head {
		return 0
	}
	if r.isShouted(s.at) && r.startsLine(next) && r.isWord(next) && !r.is(next+1, "(") {
		return next
	}
	// Several may annotate a class or a method of Objective-C.
	const most = 8
	for range most {
		if strings.HasPrefix(r.text(next), "@") || r.is(next, "-", "+") && r.startsLine(next) {
			return next
		}
		next = afterMacro(r, next)
	}
	return 0
}

// afterMacro returns the token after a macro or an attribute and its arguments, or i if there is none.
func afterMacro(r *reader, i int) int {
	switch {
	case !r.isShouted(i) && !r.is(i, "__attribute__"):
		return i
	case r.is(i+1, "("):
		return r.after(i + 1)
	}
	return i + 1
}

func cStatement(r *reader, s statement) bool {
	switch r.text(s.at) {
	case "extern", "namespace":
		return cBlock(r, s)
	case "struct", "union", "class", "enum":
		return cType(r, s)
	case "using":
		if r.is(s.at+2, "=") {
			r.define(s, one(s.at+1), kindType, s.to)
		}
		return true
	case "TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TEST_CASE", "BOOST_AUTO_TEST_CASE":
		body := r.after(s.at + 1)
		if body < s.to && r.is(body, "{") {
			r.define(s, one(body-2), kindFunction, body).Test = true
			r.addFunction(s.span)
			r.statements(r.inside(body), inFunction)
			return true
		}
	}
	return r.hasModifier(s, "friend") && !r.has(s.span, "{")
}

// cBlock reads a namespace or extern "C" { }.
func cBlock(r *reader, s statement) bool {
	body := r.find(s.rest(s.at), "{")
	name := r.dotted(s.at+1, s.to)
	switch {
	case body == s.to:
		return r.is(s.at, "namespace")
	case name.from < name.to:
		d := r.define(s, name, kindModule, body)
		r.statements(r.inside(body), place{kind: kindModule, name: d.Name})
	default:
		r.statements(r.inside(body), s.place)
	}
	return true
}

// cType reads a struct, a union, a class or an enum that has a body, and the names after it.
func cType(r *reader, s statement) bool {
	body := r.find(s.rest(s.at), "{", "=")
	if body == s.to || !r.is(body, "{") {
		return s.at+3 >= s.to && !r.hasModifier(s, "typedef") // "struct a;" defines nothing
	}
	name := -1
	for i := range r.each(span{s.at + 1, r.find(span{s.at, body}, ":", "<")}) {
		if r.is(i, "(") && !r.isShouted(i-1) && !r.is(i-1, "__attribute__", "alignas") {
			return false // a function that returns one
		}
		if r.isWord(i) && !r.is(i, "final", "class") && !r.is(i+1, "(") {
			name = i
		}
	}
	kind := map[string]Kind{"struct": kindStruct, "union": kindStruct, "class": kindClass, "enum": kindEnum}[r.text(s.at)]
	after := r.declaratorOf(s.rest(r.after(body))).name
	isTypedef := r.hasModifier(s, "typedef")
	if name >= 0 {
		r.define(s, one(name), kind, body)
	}
	switch {
	case after.from == after.to || r.text(after.from) == r.text(name):
	case isTypedef && name < 0:
		r.define(s, after, kind, body)
	case isTypedef:
		r.define(s, after, kindType, body)
	default:
		r.value(s, after.from, kindVariable)
	}
	r.members(r.inside(body), place{kind: kind, name: r.text(name)})
	return true
}

// cDirective reads an #include, an #import or a #define.
func cDirective(r *reader, line lexer.Span) {
	rest := strings.TrimLeft(r.source[line.Start+1:line.End], " \t")
	word := rest[:nameLength(rest)]
	rest = strings.TrimLeft(rest[len(word):], " \t")
	at := line.End - len(rest)
	line.End = line.Start + len(strings.TrimRight(r.source[line.Start:line.End], " \t\r\n"))
	switch {
	case rest == "":
	case word == "include" || word == "import":
		kind, closing := importInclude, `"`
		if rest[0] == '<' {
			kind, closing = importSystemInclude, ">"
		}
		if path, _, ok := strings.Cut(rest[1:], closing); ok && path != "" {
			r.Imports = append(r.Imports, Import{Path: path, Kind: kind, Offset: line.Start})
			r.addMark(line.Start, line.End, RoleImport)
		}
	case word == "define" && nameLength(rest) > 0:
		name := rest[:nameLength(rest)]
		firstLine, _, _ := strings.Cut(r.source[line.Start:line.End], "\n")
		head := lexer.Span{Start: line.Start, End: line.Start + len(firstLine)}
		r.Definitions = append(r.Definitions, Definition{Name: name, Kind: kindMacro, Span: line, Head: head, NameOffset: at})
		r.addMark(at, at+len(name), RoleSymbol)
	}
}

// nameLength counts the bytes of the name that a text starts with.
func nameLength(text string) int {
	end := 0
	for end < len(text) && ascii.IsWord(text[end]) {
		end++
	}
	return end
}
