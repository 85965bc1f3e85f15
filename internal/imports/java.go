package imports

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func javaRules() rules {
	return rules{
		resolve:   (*Resolver).jvm,
		clues:     (*Resolver).jvmClues,
		keywords:  []string{"import"},
		loads:     (*Resolver).javaLoads,
		loadClues: (*Resolver).jvmLoadClues,
	}
}

// java relies on directories mirroring packages, as every build tool expects.
func (r *Resolver) java(at request) Resolution {
	parts := strings.Split(at.Path, ".")
	for n := len(parts); n > 1 || n == len(parts); n-- {
		files := r.endingIn(path.Join(parts[:n]...) + ".java")
		if len(files) > 0 {
			res := oneOf(closest(at.from, files))
			res.Rest = parts[n-1:]
			res.addAlternatives("if the class path has this copy", files...)
			return res
		}
	}
	pkg := path.Join(parts...)
	if len(at.Names) == 1 && at.Names[0].Name == syntax.Wildcard {
		// One package may have files in several source sets.
		res := Resolution{Status: Resolved}
		for _, dir := range r.dirsEndingIn(pkg) {
			files := r.FilesIn(dir, ".java")
			if len(files) > 0 {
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
	misplaced := r.javaByPackageLine(parts)
	switch {
	case listed(" java javax jdk ", parts[0]):
		return Resolution{Status: Standard}
	case len(misplaced) > 0:
		res := oneOf(misplaced)
		res.Rest = parts[len(parts)-1:]
		return res
	case len(parts) > 1 && len(r.dirsEndingIn(path.Dir(pkg))) > 0:
		return unresolved("its package is here, but no file of that name")
	}
	return Resolution{Status: External}
}

var javaPackageLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*package\s+([\pL\pN_.]+)\s*;`)
})

// javaByPackageLine finds a class whose directory does not mirror its package,
// as when the root lies inside the package.
func (r *Resolver) javaByPackageLine(parts []string) (files []string) {
	last := len(parts) - 1
	for _, f := range r.Named(parts[last] + ".java") {
		declared := javaPackageLine().FindSubmatch(r.read(f))
		if declared != nil && string(declared[1]) == strings.Join(parts[:last], ".") {
			files = append(files, f)
		}
	}
	return files
}

func (*Resolver) javaClues(target string) []Clue {
	return []Clue{word(lang.Stem(target)), {Pattern: quote(path.Base(path.Dir(target)) + ".*")}}
}

var javaFullName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:[a-z]\w*\.)+[A-Z]\w*`)
})

// javaLoads finds the classes that code names in full, and those that strings name.
func (r *Resolver) javaLoads(s *source) {
	for name, offset := range s.matches(javaFullName()) {
		if s.hasRole(offset, syntax.RoleComment|syntax.RoleImport) {
			continue
		}
		res := r.jvm(request{from: s.path, Import: syntax.Import{Path: name}})
		if s.hasRole(offset, syntax.RoleString) {
			s.addPossible(Mention, name, offset, res.Files)
		} else if len(res.Files) > 0 {
			s.add(FullName, name, offset, res)
		}
	}
}

func (*Resolver) javaLoadClues(target string) []Clue {
	return []Clue{{Pattern: `\.` + quote(lang.Stem(target))}}
}
