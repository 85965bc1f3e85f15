package imports

import (
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax"
)

// java relies on directories mirroring packages, as every build tool expects.
func (r *Resolver) java(from string, imp syntax.Import) Resolution {
	parts := strings.Split(imp.Path, ".")
	for n := len(parts); n > 1 || n == len(parts); n-- {
		if files := closest(from, r.endingIn(path.Join(parts[:n]...)+".java")); len(files) > 0 {
			res := oneOf(files)
			res.Rest = parts[n-1:]
			return res
		}
	}
	pkg := path.Join(parts...)
	if len(imp.Names) == 1 && imp.Names[0].Name == syntax.Wildcard {
		// One package may have files in several source sets.
		res := Resolution{Status: Resolved}
		for _, dir := range r.dirsEndingIn(pkg) {
			if files := r.FilesIn(dir, ".java"); len(files) > 0 {
				res.Files = append(res.Files, files...)
				if res.Dir == "" {
					res.Dir = dir
				}
			}
		}
		if res.Dir != "" {
			return res
		}
	}
	switch {
	case listed(" java javax jdk ", parts[0]):
		return Resolution{Status: Standard}
	case len(parts) > 1 && len(r.dirsEndingIn(path.Dir(pkg))) > 0:
		return unresolved("its package is here, but no file of that name")
	}
	return Resolution{Status: External}
}
