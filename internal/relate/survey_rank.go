package relate

import (
	"bytes"
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/syntax"
)

// rankSources orders files and their symbols by how many of the other files
// mention them. That only orders a map, so sharing a name is enough.
func (e *Explorer) rankSources(paths []string) []Source {
	files := e.loadTagged(paths)
	definers, mentions := map[string]int{}, map[string]int{}
	for _, f := range files {
		for i := range f.Symbols {
			definers[f.Symbols[i].Name]++
		}
	}
	for _, f := range files {
		seen := map[string]bool{}
		for word := range bytes.FieldsFuncSeq(f.Text, func(r rune) bool { return !resolve.IsWordRune(r) }) {
			if definers[string(word)] > 0 && !seen[string(word)] {
				seen[string(word)] = true
				mentions[string(word)]++
			}
		}
	}
	sources := make([]Source, len(paths))
	for i, file := range paths {
		sources[i] = Source{Path: file, File: e.files[file]}
		if sources[i].File != nil {
			sources[i].rank(func(name string) float64 {
				// A lower-case word such as "name" turns up by chance.
				if !strings.ContainsFunc(name, func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) {
					return 1
				}
				return math.Sqrt(float64(mentions[name]) / float64(definers[name]))
			})
		}
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return cmp.Compare(b.weight, a.weight) })
	return sources
}

func (s *Source) rank(popularity func(name string) float64) {
	f := s.File
	worth, listed := map[*syntax.Symbol]float64{}, map[string]bool{}
	for i := range f.Symbols {
		sym := &f.Symbols[i]
		_, inTest := caseOf(Use{Place: Place{File: f}, In: sym})
		isHeading, isTestFile := sym.Kind == syntax.KindHeading, lang.IsTest(f.Path)
		if isHeading && sym.Depth < 2 || sym.Test && isTestFile {
			s.Symbols = append(s.Symbols, sym)
		} else if isOffered(f, sym) && !listed[sym.Qualified()] && !isHeading && (!inTest || isTestFile) {
			listed[sym.Qualified()] = true
			s.Symbols = append(s.Symbols, sym)
			worth[sym] = prominence(f, sym) * popularity(sym.Name) * math.Log2(float64(4+sym.EndLine-sym.StartLine))
		}
	}
	slices.SortStableFunc(s.Symbols, func(a, b *syntax.Symbol) int { return cmp.Compare(worth[b], worth[a]) })
	for _, sym := range s.Symbols[:min(len(s.Symbols), 8)] {
		s.weight += worth[sym]
	}
	switch stem := lang.Stem(f.Path); {
	case stem == "README":
		s.weight = math.MaxFloat64
	case stem == "main" || stem == "lib" || lang.KnownAs(f.Path) != stem || stem == path.Base(path.Dir(f.Path)):
		s.weight = 2*s.weight + 20
	}
}

// prominence favours what is public, and types over functions over the rest.
func prominence(f *File, s *syntax.Symbol) float64 {
	worth := 0.5
	switch {
	case s.Kind.IsType():
		worth = 1.5
	case s.Kind.IsFunction() && !isMember(f, s):
		worth = 1
	}
	for ; s != nil; s = parent(f, s) {
		if s.Kind != syntax.KindImpl && s.Kind != syntax.KindModule && !isPublic(f, s) {
			return worth / 8
		}
	}
	return worth
}

func isPublic(f *File, s *syntax.Symbol) bool {
	switch (Definition{f, s}).rules().Public {
	case lang.IfCapitalized:
		first, _ := utf8.DecodeRuneInString(s.Qualified())
		own, _ := utf8.DecodeRuneInString(s.Name)
		return unicode.IsUpper(first) && unicode.IsUpper(own)
	case lang.IfExported:
		if s.Parent < 0 {
			return slices.ContainsFunc(f.Exports, func(x syntax.Export) bool { return x.Local == s.Name || x.Name == s.Name })
		}
	case lang.IfMarked:
		return strings.HasPrefix(s.Signature, "pub") || s.Kind == syntax.KindMacro
	case lang.UnlessStatic:
		return !isFileLocal(Definition{f, s})
	}
	return !strings.HasPrefix(s.Name, "_") && !strings.HasPrefix(s.Name, "#") && !strings.Contains(s.Signature, "private ")
}
