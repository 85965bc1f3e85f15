package syntax

import (
	"path"
	"slices"
	"strings"
)

// FindByModule is Find for a name that starts with where its file is, as
// flask.json.dumps and crate::routing::Router do. Those parts must be along the
// file's path in order, but need not be all of it: a package offers what its
// modules define.
func (f *Facts) FindByModule(file, name string) []*Symbol {
	parts := moduleParts(name)
	for n := leadingModules(file, parts); n > 0; n-- {
		found := f.Find(strings.Join(parts[n:], "."))
		if n == len(parts)-1 {
			found = slices.DeleteFunc(found, func(s *Symbol) bool {
				return s.Container != "" && (s.Parent < 0 || f.Symbols[s.Parent].Kind != KindModule) || s.Kind == KindMethod
			})
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// MayBeModule reports whether FindByModule could find a name in a file.
func MayBeModule(file, name string) bool { return leadingModules(file, moduleParts(name)) > 0 }

// moduleParts is SplitName for a name that may start with a Go import path.
func moduleParts(name string) []string { return SplitName(strings.ReplaceAll(name, "/", ".")) }

// leadingModules counts the first parts of a name that a file's path accounts for.
func leadingModules(file string, parts []string) (n int) {
	if len(parts) > 1 && parts[0] == "crate" && path.Ext(file) == ".rs" {
		n++
	}
	// Rust spells the crate my-app as my_app.
	plain := func(s string) string { return strings.ReplaceAll(s, "-", "_") }
	for place := range strings.SplitSeq(strings.TrimSuffix(file, path.Ext(file)), "/") {
		if n < len(parts)-1 && plain(place) == plain(parts[n]) {
			n++
		}
	}
	return n
}
