package relate

import (
	"bytes"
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
			return lang.Of(file) == nil || lang.FamilyOf(file) == lang.C || !isForeign(f, file, nil)
		},
		text: func(file string, text []byte) bool { return !isForeign(f, file, text) },
	}
}

// orRenaming passes also the files that may offer a target to others under another name.
func orRenaming(s sieve, targets []*Target) sieve {
	if s.path == nil && s.text == nil {
		return s
	}
	// Each family has its pattern, or nil if only a directory's index can do so.
	renames := map[lang.ID]*regexp.Regexp{}
	for _, t := range targets {
		family := t.File.Family()
		if _, known := renames[family]; known || t.Member() {
			continue
		}
		renames[family] = nil
		if rules := lang.NamingOf(family); rules != nil && rules.Renames != "" {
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

// mayLink returns a quick test that every file with a linked use passes.
func (e *Explorer) mayLink(targets []*Target) func(file string, text []byte) bool {
	// A name of a package is spelled only in the package, and where that is imported.
	type source struct {
		file      *File
		importEnd string
	}
	var sources []source
	for _, t := range targets {
		s := source{file: t.File}
		if rules := lang.NamingOf(t.File.Family()); rules != nil && rules.PackageNames && !t.Member() {
			s.importEnd = e.resolver().GoPathEnd(path.Dir(t.File.Path)) + `"`
		}
		if !slices.Contains(sources, s) {
			sources = append(sources, s)
		}
	}
	return func(file string, text []byte) bool {
		return slices.ContainsFunc(sources, func(s source) bool {
			isBeside := path.Dir(file) == path.Dir(s.file.Path)
			return !isForeign(s.file, file, text) && (isBeside || bytes.Contains(text, []byte(s.importEnd)))
		})
	}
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
