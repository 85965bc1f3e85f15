package resolve

import (
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/syntax/scopes"
)

// throughWildcards finds a name in the modules whose every name a scope takes
// or passes on. It visits each module once, whatever cycles they form.
func (r *Resolver) throughWildcards(f *File, scope scopes.ScopeID, name string, only scopes.Only) []Meaning {
	if len(r.bindingsIn(f, scope, syntax.Wildcard)) == 0 && len(f.declaredIn(scope, roleUsing)) == 0 {
		return nil
	}
	start := scopeName{f, scope, name, only}
	return r.wildcarded.get(r, start, func() []Meaning {
		type visit struct {
			scopeName
			way []Step
		}
		seen := map[scopeName]bool{start: true}
		for queue := []visit{{scopeName: start}}; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			for _, source := range r.wildcardSources(at.file, at.scope, name) {
				way := at.way
				if source.Via != nil {
					way = append(slices.Clip(way), *source.Via)
				}
				found, inner := r.behindWildcard(r.valueOfMeaning(source), name, only)
				if len(found) > 0 {
					for _, step := range slices.Backward(way) {
						found = via(step, found)
					}
					return found
				}
				if inner.file != nil && !seen[inner] {
					seen[inner] = true
					queue = append(queue, visit{inner, way})
				}
			}
		}
		return nil
	})
}

// roleUsing is the name of a declaration that brings in every name of a namespace.
const roleUsing = "_using_"

// wildcardSources returns the modules that a scope takes every name from. Those
// that spell the name come first, which spares parsing the others.
func (r *Resolver) wildcardSources(f *File, scope scopes.ScopeID, name string) []Meaning {
	var first, rest []Meaning
	for _, b := range r.bindingsIn(f, scope, syntax.Wildcard) {
		if name == syntax.Default && b.imp.Kind == syntax.ImportESM {
			continue
		}
		for _, m := range r.follow(f, b) {
			if m.value.is(module) && len(m.value.res.Files) == 1 && r.mentionOf(f, m.value.res.Files[0], name) == absent {
				rest = append(rest, m)
			} else {
				first = append(first, m)
			}
		}
	}
	for _, id := range f.declaredIn(scope, roleUsing) {
		first = append(first, r.meaningsOf(f, f.Decls[id].Value)...)
	}
	return append(first, rest...)
}

// behindWildcard returns what a module itself has under a name, and the scope
// whose own wildcards are to be tried next.
func (r *Resolver) behindWildcard(source *value, name string, only scopes.Only) ([]Meaning, scopeName) {
	next := scopeName{name: name, only: only}
	switch {
	case source.is(namespace) && source.def.File.rules.Reach == lang.OwnFile:
		next.file, next.scope = source.def.File, source.def.Decl().Inner
	case source.is(module) && source.res.Status != imports.Resolved:
		return nil, next // it may or may not have the name
	case source.is(module) && source.res.Dir == "" && len(source.res.Files) == 1:
		next.file = r.File(source.res.Files[0])
	default:
		return r.implicitMember(source, name, only), next
	}
	switch {
	case next.file == nil:
		return nil, next
	case next.file.rules.ExplicitExports:
		return r.exportedByName(next.file, name), next
	}
	return r.explicit(next.file, next.scope, name, anywhere, only), next
}
