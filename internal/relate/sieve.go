package relate

import (
	"go/token"
	"path"
	"regexp"
	"slices"

	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/lang"
)

// This file rules files out before they are parsed, and where it can before they are read.

// A sieve chooses files, on several goroutines at once. A test that is nil passes all.
type sieve struct {
	// path is asked first, and spares reading a file.
	path func(path string) bool
	text func(path string, text []byte) bool
	// pair narrows a search for uses to some targets in each file that passes.
	pair func(t *Target, path string) bool
}

func (s sieve) passesAll() bool { return s.path == nil && s.text == nil }

func (s sieve) mayPass(path string) bool { return s.path == nil || s.path(path) }

func (s sieve) passesText(path string, text []byte) bool { return s.text == nil || s.text(path, text) }

func (s sieve) passes(path string, text []byte) bool {
	return s.mayPass(path) && s.passesText(path, text)
}

// and returns the sieve of the files that pass both.
func (s sieve) and(other sieve) sieve {
	return sieve{
		path: func(path string) bool { return s.mayPass(path) && other.mayPass(path) },
		text: func(path string, text []byte) bool { return s.passesText(path, text) && other.passesText(path, text) },
	}
}

// kinOf passes the files that can name what a file defines.
func kinOf(f *File) sieve {
	return sieve{
		// Only the text tells the language of a script, or of a header.
		path: func(file string) bool {
			return lang.MayBeScript(file) || f.Family() == "" && lang.FamilyOf(file) == lang.C || !isForeign(f, file, nil)
		},
		text: func(file string, text []byte) bool { return !isForeign(f, file, text) },
	}
}

// orRenaming passes also the files that may offer a target to others under another name.
func orRenaming(s sieve, targets []*Target) sieve {
	if s.passesAll() {
		return s
	}
	// Each family has its pattern, or nil if only a directory's index can do so.
	renames := map[lang.ID]*regexp.Regexp{}
	for _, t := range targets {
		family := t.File.Family()
		_, known := renames[family]
		if known || t.Member() {
			continue
		}
		renames[family] = nil
		rules := lang.NamingOf(family)
		if rules != nil && rules.Renames != "" {
			renames[family] = regexp.MustCompile(rules.Renames)
		}
	}
	isIndex := func(file string) bool {
		_, isKin := renames[lang.FamilyOf(file)]
		return isKin && lang.KnownAs(file) != lang.Stem(file)
	}
	return sieve{
		path: func(file string) bool { return s.mayPass(file) || renames[lang.FamilyOf(file)] != nil || isIndex(file) },
		text: func(file string, text []byte) bool {
			pattern := renames[lang.FamilyOf(file)]
			return s.passes(file, text) || isIndex(file) || pattern != nil && pattern.Match(text)
		},
	}
}

// mayLink passes every file that has a linked use of any of some targets.
func (e *Explorer) mayLink(targets []*Target) sieve {
	var sources []*File
	reaches := make([]sieve, len(targets))
	for i, t := range targets {
		reaches[i] = e.withinReach(t)
		if !slices.Contains(sources, t.File) {
			sources = append(sources, t.File)
		}
	}
	return sieve{
		path: func(file string) bool {
			return slices.ContainsFunc(sources, func(f *File) bool { return kinOf(f).mayPass(file) }) &&
				slices.ContainsFunc(reaches, func(s sieve) bool { return s.mayPass(file) })
		},
		text: func(file string, text []byte) bool {
			return slices.ContainsFunc(sources, func(f *File) bool { return !isForeign(f, file, text) }) &&
				slices.ContainsFunc(reaches, func(s sieve) bool { return s.passes(file, text) })
		},
	}
}

// withinReach passes the files that can spell a target's name and mean it. A name
// of a package is spelled only in the package, and where that is imported.
func (e *Explorer) withinReach(t *Target) sieve {
	rules := lang.NamingOf(t.File.Family())
	if rules == nil || !rules.PackageNames {
		return sieve{}
	}
	dir, word := path.Dir(t.File.Path), t.word()
	isBeside := func(file string) bool { return path.Dir(file) == dir }
	switch {
	case rules.Public == lang.IfCapitalized && !token.IsExported(word):
		return sieve{path: isBeside, text: func(_ string, text []byte) bool { return holds(text, word) }}
	case t.Member():
		return sieve{text: func(_ string, text []byte) bool { return holds(text, word) }}
	}
	maySpell := e.resolver().GoMaySpell(dir, t.File.Package, word)
	return sieve{text: func(file string, text []byte) bool { return maySpell(file, text) && holds(text, word) }}
}

// isForeign reports whether a file is in a language that cannot name what a target's file defines.
func isForeign(target *File, file string, text []byte) bool {
	language := lang.Detect(file, text)
	switch {
	case language == nil:
		return path.Ext(file) != path.Ext(target.Path)
	case target.Family() == "":
		return language.ID != lang.IDOf(target.Path)
	}
	rules := lang.NamingOf(target.Family())
	return language.Family != target.Family() && (rules == nil || !rules.ExplicitExports || !imports.EmbedsScript(file))
}
