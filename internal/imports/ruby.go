package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax"
)

func (r *Resolver) ruby(from string, imp syntax.Import) Resolution {
	name := strings.TrimSuffix(imp.Path, ".rb") + ".rb"
	if imp.Kind == syntax.ImportRequireRelative || isRelative(name) {
		return r.beside(from, name)
	}
	for dir := range upFrom(path.Dir(from)) {
		if found, ok := r.first(path.Join(dir, "lib", name), path.Join(dir, "test", name), path.Join(dir, "spec", name)); ok {
			return file(found)
		}
	}
	if files := slices.DeleteFunc(r.endingIn("lib/"+name), func(f string) bool { return f == from }); len(files) > 0 {
		return oneOf(files)
	}
	return Resolution{Status: External}
}

// beside resolves a path from the directory of the file that names it.
func (r *Resolver) beside(from, name string) Resolution {
	if name = path.Join(path.Dir(from), name); r.has(name) {
		return file(name)
	}
	return missing(name)
}
