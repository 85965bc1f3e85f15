package skim

import (
	"slices"
	"strings"
)

func swift() *dialect {
	return &dialect{
		ending:     atLineEnd,
		continuers: wordsOf("else catch where throws rethrows as"),
		labels:     wordsOf("case default"),
		keywords: wordsOf(`as await break case catch continue default defer do else fallthrough for func guard if in inout is
			let repeat rethrows return switch throw throws try var where while #available #unavailable #selector #keyPath
			#warning #error`),
		modifiers: wordsOf(`open public package internal fileprivate private static final override required convenience
			mutating nonmutating lazy weak unowned dynamic optional indirect nonisolated isolated distributed
			prefix postfix infix consuming borrowing __consuming`),
		attributes: "@",
		definers: map[string]Kind{
			"class": kindClass, "actor": kindClass, "struct": kindStruct, "enum": kindEnum, "protocol": kindInterface,
			"extension": kindImpl, "typealias": kindType, "associatedtype": kindType,
			"func": kindFunction, "macro": kindMacro, "let": kindConstant, "var": kindVariable,
		},
		selfNamed: wordsOf("init deinit subscript"),
		binders:   wordsOf("let var for"), typeArguments: "<", closures: true, closureMark: "in",
		testAttributes: wordsOf("Test"),
		testCalls:      wordsOf("describe context it"),
		isTest:         isXCTest,
		statement:      swiftStatement,
		term:           swiftTerm,
	}
}

// isXCTest reports whether a method is one that XCTest runs.
func isXCTest(r *reader, s statement, name string) bool {
	if !s.kind.hasMembers() || !strings.HasPrefix(name, "test") || !r.is(s.at+3, ")") || r.hasModifier(s, "private", "static") {
		return false
	}
	const mostImports = 64
	return strings.HasSuffix(s.name, "Tests") || strings.HasSuffix(s.name, "Test") || strings.HasSuffix(s.name, "TestCase") ||
		slices.ContainsFunc(r.Imports[:min(len(r.Imports), mostImports)], func(imp Import) bool {
			return strings.HasPrefix(imp.Path, "XCT")
		})
}

func swiftStatement(r *reader, s statement) bool {
	switch r.text(s.at) {
	case "import":
		return swiftImport(r, s)
	case "case":
		if s.kind == kindEnum {
			enumCases(r, s)
			return true
		}
	case "var":
		body := r.find(s.rest(s.at), "=", "{")
		if body < s.to && r.is(body, "{") && r.isWord(s.at+1) {
			swiftProperty(r, s, body)
			return true
		}
	case "subscript":
		body := r.find(s.rest(s.at), "{")
		if s.kind.hasMembers() && body < s.to {
			r.functionHead(span{s.at + 1, body})
			r.property(s, s.at, body)
			return true
		}
	}
	namesValue := r.is(s.at, "set", "willSet", "didSet") && r.is(s.at+3, ")")
	isAccessor := namesValue || s.at+1 == s.to || r.is(s.at+1, "{", "set", "async", "throws")
	return isAccessor && r.accessor(s, "get", "set", "willSet", "didSet", "_read", "_modify", "unsafeAddress")
}

// swiftProperty reads a variable with accessors or observers at body.
func swiftProperty(r *reader, s statement, body int) {
	if !s.local {
		r.property(s, s.at+1, body)
		return
	}
	r.markName(s.at+1, RoleLocal)
	r.statements(r.inside(body), place{kind: kindProperty, local: true})
}

// enumCases reads "case a, b(Int) = 1".
func enumCases(r *reader, s statement) {
	for item := range r.items(s.rest(s.at + 1)) {
		if r.isWord(item.from) {
			r.define(s, one(item.from), kindMember, r.lineEnd(item.from+1, s.to))
		}
		r.expression(span{r.find(item, "=", "extends"), item.to})
	}
}

// swiftImport reads "import A.B" or "import struct A.B".
func swiftImport(r *reader, s statement) bool {
	at := s.at + 1
	namesOne := r.definers[r.text(at)] != "" && at+1 < s.to
	if namesOne {
		at++
	}
	path := r.dotted(at, s.to)
	imp := Import{Kind: importPackage, Names: everything(), Reexport: r.has(span{s.from, s.at}, "_exported")}
	if namesOne && path.to-path.from > 2 {
		imp.Names = []Binding{{Name: r.text(path.to - 1)}}
		path.to -= 2
	}
	imp.Path = r.pathOf(path)
	r.addImport(s.span, imp)
	return imp.Path != ""
}

func swiftTerm(r *reader, w *walk, i int) int {
	text := r.text(i)
	if text == "{" && r.is(i+1, "didSet", "willSet") { // after a variable's first value
		r.statements(r.inside(i), place{kind: kindProperty, local: true})
		return r.after(i)
	}
	if r.isWord(i) && (r.isMember(i) || r.is(i+1, ":") && !w.isStatement) {
		if r.is(i+1, ":") && !w.inPattern {
			return i + 1 // an argument's label, which may be any word
		}
		return 0
	}
	switch text {
	case "if", "while", "for", "switch":
		w.inCondition = true
	case "catch":
		w.inCondition, w.inPattern, w.binds = true, true, false
	case "case":
		w.inPattern, w.binds = true, false
	case "=", "where", "in", "{":
		w.inPattern = false
	case "#selector", "#keyPath", "#available":
		return min(r.after(i+1), w.to)
	}
	if r.is(i+1, "{") && r.is(i+2, "didSet", "willSet") && !r.isOpen(i) {
		return i + 1
	}
	return 0
}
