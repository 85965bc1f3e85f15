package relate

import (
	"go/token"
	"maps"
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
	if len(renames) == 0 {
		return s
	}
	isIndex := func(file string) bool {
		_, isKin := renames[lang.FamilyOf(file)]
		return isKin && lang.KnownAs(file) != lang.Stem(file)
	}
	mayRename := func(file string) bool {
		pattern, isKin := renames[lang.FamilyOf(file)]
		return pattern != nil || isKin && isIndex(file)
	}
	return sieve{
		path: func(file string) bool { return s.mayPass(file) || mayRename(file) },
		text: func(file string, text []byte) bool {
			pattern := renames[lang.FamilyOf(file)]
			return s.passes(file, text) || isIndex(file) || pattern != nil && pattern.Match(text)
		},
	}
}

// anyOf returns a sieve that passes every file that one of some others does.
func anyOf(sieves []sieve) sieve {
	return sieve{
		path: func(path string) bool {
			return slices.ContainsFunc(sieves, func(s sieve) bool { return s.mayPass(path) })
		},
		text: func(path string, text []byte) bool {
			return slices.ContainsFunc(sieves, func(s sieve) bool { return s.passes(path, text) })
		},
	}
}

// mayLink passes every file that has a linked use of any of some targets. What is
// the same for a language or a file is asked once, and not for each of its targets.
func (e *Explorer) mayLink(targets []*Target) sieve {
	type language struct {
		family, id lang.ID
		ext        string
	}
	kin := map[language]sieve{}
	for _, t := range targets {
		kin[language{t.File.Family(), lang.IDOf(t.File.Path), path.Ext(t.File.Path)}] = kinOf(t.File)
	}
	return anyOf(slices.Collect(maps.Values(kin))).and(e.withinReachOfAny(targets))
}

// withinReachOfAny is withinReach for any of some targets.
func (e *Explorer) withinReachOfAny(targets []*Target) sieve {
	var reaches []sieve
	topLevel := map[*File][]sieve{}
	for _, t := range targets {
		if t.Member() {
			reaches = append(reaches, e.withinReach(t))
		} else {
			topLevel[t.File] = append(topLevel[t.File], e.withinReach(t))
		}
	}
	for f, names := range topLevel {
		reaches = append(reaches, e.seeingPackageOf(f).and(anyOf(names)))
	}
	return anyOf(reaches)
}

// seeingPackageOf passes the files that can spell any top-level name of a file.
func (e *Explorer) seeingPackageOf(f *File) sieve {
	rules := lang.NamingOf(f.Family())
	if rules == nil || !rules.PackageNames {
		return sieve{}
	}
	return sieve{text: e.resolver().GoMaySpell(path.Dir(f.Path), f.Package, "")}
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
