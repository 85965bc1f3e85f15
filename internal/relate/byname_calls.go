package relate

// This file finds what a definition calls, in the languages that have no grammar.

import (
	"bytes"
	"maps"
	"slices"

	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// bindByName gives each of a file's calls its targets, where a nameJudge proves them.
func (e *Explorer) bindByName(f *File, calls []Call) {
	byName := map[string][]*Call{}
	for i := range calls {
		byName[calls[i].Name] = append(byName[calls[i].Name], &calls[i])
	}
	for _, t := range group(e.callable(f, slices.Sorted(maps.Keys(byName)))) {
		judge := e.newNameJudge(t, t.Symbol.Name)
		for _, call := range byName[t.Symbol.Name] {
			use := Use{Place: call.Place, Offset: call.Offset, Name: call.Name, Role: syntax.RoleCall}
			if judge.judge(&use).Class == Linked {
				call.Targets = append(call.Targets, t.All()...)
			}
		}
	}
	for i := range calls {
		call := &calls[i]
		switch {
		case len(call.Targets) == 0:
		case call.Targets[0].Symbol.Kind.IsType(): // any others are its further parts
			call.Class, call.Targets = Linked, call.Targets[:1]
		case len(call.Targets) > 1: // overloads are not told apart
		case call.Targets[0].Symbol.Prototype && isMember(call.Targets[0].File, call.Targets[0].Symbol):
			call.Class = Dispatch
		default:
			call.Class = Linked
		}
	}
}

// callable reads the files that may define some names, and returns the types
// and functions of those names that a call in f could be proven to run.
func (e *Explorer) callable(f *File, names []string) (defs []Definition) {
	if len(names) == 0 {
		return nil
	}
	definers := kinOf(f).and(sieve{text: func(_ string, text []byte) bool {
		return slices.ContainsFunc(names, func(name string) bool { return mayDefineByName(text, name) })
	}})
	paths := e.holding(search.Scope{Ignored: e.opts.Scope.Ignored}, definers, names...)
	nearestFirst(paths, f.Path)
	for _, other := range e.load(paths) {
		for i := range other.Symbols {
			s := &other.Symbols[i]
			_, isCalled := slices.BinarySearch(names, s.Name)
			if !isCalled || s.Name == s.Container || !s.Kind.IsType() && !s.Kind.IsFunction() {
				continue
			}
			// Only a receiver's written type proves the call of a method.
			if s.Kind != syntax.KindMethod || holds(f.Text, lastName(s.Container)) {
				defs = append(defs, Definition{other, s})
			}
		}
	}
	return defs
}

// mayDefineByName reports whether a name stands anywhere but after a dot, or on a line that makes a function.
func mayDefineByName(text []byte, name string) bool {
	for at := range occurrences(text, name) {
		before := text[max(at-200, 0):at]
		before = before[bytes.LastIndexByte(before, '\n')+1:]
		after, _, _ := bytes.Cut(near(text, at), []byte("\n"))
		if !bytes.HasSuffix(before, []byte(".")) || holds(before, "function") || holds(after, "function") {
			return true
		}
	}
	return false
}
