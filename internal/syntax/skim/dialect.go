package skim

import (
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// An ending says what ends a language's statements, besides a semicolon.
type ending uint8

const (
	atBlockEnd ending = iota // the closing brace of its block
	atLineEnd                // the end of a line on which it could end
	atDedent                 // the same, unless deeper lines follow
)

// A dialect fits the reader to one language. Every field is optional.
type dialect struct {
	ending ending
	// continuers carry a statement on when they start a line.
	continuers words
	// labels start a statement that ends at a colon, as case does.
	labels words

	// keywords are never called or declared, unless they follow a dot.
	keywords words
	// modifiers and attributes may come before a definition. An attribute starts
	// with "@", "[" or "#", whichever the field holds.
	modifiers  words
	attributes string
	// definers are the words that start a definition, before its name.
	definers map[string]Kind
	// selfNamed are definers that are the name too, as Swift's init is.
	selfNamed words
	// typed says that a definition may start with its type, as "int f()" does.
	typed bool
	// typesAreValues says that a type is an expression, which may hold calls.
	typesAreValues bool
	// bodyMark starts a function's body where that is not in braces.
	bodyMark string
	// listsMembers says that an enum's body starts with its members, between commas.
	listsMembers bool

	// binders declare the name after them, in an expression.
	binders words
	// arrow comes between a lambda's parameters and its body.
	arrow string
	// typeArguments is the bracket that opens them: "<" or "[".
	typeArguments string
	// closures says that braces are a function, which calls the name before it.
	closures bool
	// closureMark ends the parameters that a closure starts with.
	closureMark string
	// bracesAreValues says that braces never hold statements.
	bracesAreValues bool

	// testAttributes mark a test, and testCalls give one a title: it("works").
	testAttributes, testCalls words
	// isTest reports whether a function is a test by its name.
	isTest func(r *reader, s statement, name string) bool

	// end returns where a statement ends if the usual rules do not hold for it, or else 0.
	end func(r *reader, s statement) int
	// statement reads a statement of a form that is the language's own, and reports whether it did.
	statement func(r *reader, s statement) bool
	// term does so for part of an expression. It returns the token to go on from, or 0.
	term func(r *reader, w *walk, i int) int
	// directive reads a line for the preprocessor.
	directive func(r *reader, line lexer.Span)
}

// dialects gives each language's dialect, which is built when it is first needed.
var dialects = sync.OnceValue(func() map[lang.ID]func() *dialect {
	all := map[lang.ID]func() *dialect{
		lang.CSharp: csharp, lang.Swift: swift, lang.Dart: dart, lang.Scala: scala, lang.ObjectiveC: objectiveC,
		lang.Lua: lua, lang.Shell: shell, lang.Elixir: elixir, lang.Zig: zig,
		lang.SQL: sql, lang.Protobuf: protobuf, lang.GraphQL: graphQL, lang.HCL: hcl,

		lang.Go: golang, lang.JavaScript: javaScript, lang.TypeScript: javaScript, lang.TSX: javaScript,
		lang.Python: python, lang.Rust: rust, lang.Java: java, lang.Kotlin: kotlin,
		lang.C: plainC, lang.CPP: cpp, lang.Ruby: ruby, lang.PHP: php,
	}
	for id, build := range all {
		all[id] = sync.OnceValue(build)
	}
	return all
})

// words is a set of words.
type words map[string]bool

// wordsOf returns the set of the words in a list with spaces between.
func wordsOf(list string) words {
	set := words{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
