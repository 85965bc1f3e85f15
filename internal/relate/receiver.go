package relate

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// shapes are the ways in which a declaration spells out a variable's type.
// Each captures a qualified name.
type shapes struct{ before, after, literal, call, result, statementEnd *regexp.Regexp }

var declarationShapes = sync.OnceValue(func() shapes {
	const (
		name     = `([\pL_]\w*(?:(?:\.|::)[\pL_]\w*)*)`
		pointer  = `(?:[*&]\s*(?:mut\s+)?)?`
		assigned = `^(?:,\s*\w+)?\s*:?=\s*&?`
	)
	return shapes{
		before:       regexp.MustCompile(name + `(<[^()=;]*>)?[\s*&]+$`),                          // Store s
		after:        regexp.MustCompile(`^(?:\s*:\s*| +)` + pointer + name + `[ \t]*[,)=;\r\n]`), // s *Store, s: &Store
		literal:      regexp.MustCompile(assigned + name + ` ?\{`),                                // s := &Store{
		call:         regexp.MustCompile(assigned + `(?:new\s+)?` + name + `\(`),                  // s = Store.open(
		result:       regexp.MustCompile(`^\s*(?:->|:)?\s*\(?(?:\w+ )?` + pointer + name + `(?:$|[,)])`),
		statementEnd: regexp.MustCompile(`^[ \t]*(?:;|\r?\n\s*[^.?\s]|$)`),
	}
})

// typeOf returns the type of a local variable at an offset, if its declaration
// names one, builds one, or calls a function whose signature names one.
func (e *Explorer) typeOf(f *File, variable string, at int) []meaning {
	declared, ok := e.localAt(f, variable, at)
	if !ok {
		return nil
	}
	const reach = 2000 // bytes of a statement
	shape, scope := declarationShapes(), f.Enclosing(at)
	end := declared + len(variable)
	before, after := f.Text[max(declared-100, 0):declared], f.Text[end:min(end+reach, len(f.Text))]
	lookup := func(name []byte) []meaning { return e.lookupPath(f, syntax.SplitName(string(name)), scope) }
	if m := shape.before.FindSubmatch(before); m != nil && f.family() == lang.Java && string(m[1]) != "var" {
		return lookup(m[1])
	}
	for _, typed := range []*regexp.Regexp{shape.after, shape.literal} {
		if m := typed.FindSubmatch(after); m != nil {
			return lookup(m[1])
		}
	}
	m := shape.call.FindSubmatch(after)
	if m == nil {
		return nil
	}
	if rest, ok := afterArguments(after[len(m[0]):]); !ok || !shape.statementEnd.Match(rest) {
		return nil
	}
	var types []meaning
	for _, callee := range lookup(m[1]) {
		switch {
		case callee.symbol != nil && callee.symbol.Kind.IsFunction():
			types = append(types, e.resultOf(callee)...)
		case callee.symbol != nil || f.family() == lang.Go: // elsewhere, a library's function may return anything
			types = append(types, callee)
		}
	}
	return types
}

// classOf names the C or C++ type whose member a reference is, or returns "".
func (e *Explorer) classOf(f *File, ref reference) string {
	switch {
	case ref.opaque:
	case ref.static:
		return ref.qualifiers[len(ref.qualifiers)-1]
	case ref.bare() || slices.Equal(ref.qualifiers, []string{"this"}):
		if s := f.Enclosing(ref.at); s != nil && s.Container != "" && (isMember(f, s) || s.Test) {
			return lastName(s.Container)
		}
	case len(ref.qualifiers) == 1:
		declared, ok := e.localAt(f, ref.qualifiers[0], ref.at)
		if m := declarationShapes().before.FindSubmatch(f.Text[max(declared-100, 0):declared]); ok && m != nil && m[2] == nil && string(m[1]) != "auto" {
			return lastName(string(m[1]))
		}
	}
	return ""
}

func lastName(qualified string) string {
	return qualified[strings.LastIndexAny(qualified, ".:")+1:]
}

// resultOf returns the type that a function's signature says it returns.
func (e *Explorer) resultOf(fn meaning) []meaning {
	_, head, _ := bytes.Cut([]byte(fn.symbol.Signature), []byte(fn.symbol.Name))
	_, head, _ = bytes.Cut(head, []byte("("))
	rest, _ := afterArguments(head)
	m := declarationShapes().result.FindSubmatch(rest)
	switch {
	case m == nil || fn.file.family() == lang.Java:
		return nil
	case string(m[1]) == "Self":
		return e.lookup(fn.file, fn.symbol.Container, fn.symbol)
	}
	return e.lookupPath(fn.file, syntax.SplitName(string(m[1])), fn.symbol)
}

// afterArguments returns what follows the parenthesis that closes one already open.
func afterArguments(text []byte) (rest []byte, ok bool) {
	depth := 1
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return text[i+1:], true
			}
		}
	}
	return nil, false
}
