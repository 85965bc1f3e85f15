package imports

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
)

// A Clue is a regex that an importer may match, if it is below the directory Under.
type Clue struct{ Pattern, Under string }

// Clues returns patterns of which every file that imports target matches one.
func (r *Resolver) Clues(target string) (clues []Clue) {
	for _, name := range r.namesOf(target) {
		language := rulesFor(lang.FamilyOf(name))
		if language.clues != nil {
			clues = append(clues, language.clues(r, name)...)
		}
		if isData(name) {
			// Scripts import styles and data, and C includes tables.
			clues = slices.Concat(clues, r.scriptClues(name), r.includeClues(name))
		}
	}
	return clues
}

// LoadClues returns patterns of which every file that loads target matches one.
func (r *Resolver) LoadClues(target string) (clues []Clue) {
	for _, name := range r.namesOf(target) {
		language := rulesFor(lang.FamilyOf(name))
		if isData(name) {
			clues = append(clues, r.scriptLoadClues(name)...)
			clues = append(clues, Clue{Pattern: embedDirective})
		} else if language.loadClues != nil {
			clues = append(clues, language.loadClues(r, name)...)
		}
	}
	return clues
}

// CanLead returns a quick test that every import of any of the targets passes.
// Unlike the resolver, the test is safe for concurrent use.
func (r *Resolver) CanLead(targets []string) func(from, importPath string) bool {
	ends := map[string]bool{}
	for _, target := range targets {
		for _, name := range r.namesOf(target) {
			ends[path.Base(name)] = true
			lastName := rulesOf(name).lastName
			if lastName != nil {
				ends[lastName(r, name)] = true
			}
		}
	}
	return func(from, importPath string) bool {
		return rulesOf(from).lastName == nil || ends[path.Base(importPath)]
	}
}

func quote(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) }

func word(name string) Clue { return Clue{Pattern: `(^|\W)` + quote(name) + `(\W|$)`} }

// looseWord matches a name in any case, with or without the marks between its words.
func looseWord(name string) Clue {
	words := strings.FieldsFunc(name, func(c rune) bool { return c == '_' || c == '-' })
	for i := range words {
		words[i] = quote(words[i])
	}
	return Clue{Pattern: `(?i:` + strings.Join(words, `[-_]?`) + `)`}
}
