package guard

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sigrep/sigrep/internal/ascii"
)

// Anchor returns the user's patterns as the guard's paths are written. One that
// spells out a path under the root or the home directory is joined by its form
// from the root.
func (g *Guard) Anchor(patterns []string) (anchored []string) {
	for _, pattern := range patterns {
		pattern = g.syntax.slashed(pattern)
		anchored = append(anchored, pattern)
		if !g.syntax.isAbs(pattern) && !strings.HasPrefix(pattern, "~/") {
			continue
		}
		if shown, err := g.locate(pattern); err == nil {
			anchored = append(anchored, "/"+strings.TrimLeft(shown, "/"))
		}
	}
	return anchored
}

// withSlashes adds the slashed form of each pattern that was written as a Windows
// path, such as secrets\a.txt. As a glob it would protect nothing, and settings
// made on Windows also guard its POSIX workspaces.
func withSlashes(patterns []string) (all []string) {
	for _, pattern := range patterns {
		all = append(all, pattern)
		pieces := strings.Split(pattern, `\`)
		if len(pieces) > 1 && !slices.ContainsFunc(pieces[1:], needsEscape) {
			all = append(all, strings.Join(pieces, "/"))
		}
	}
	return all
}

// needsEscape reports whether a backslash before this text is surely an escape.
func needsEscape(text string) bool {
	return text == "" || strings.IndexFunc(text, unicode.IsSpace) == 0 || strings.ContainsAny(text[:1], "[]{}#!,")
}

// withFolded puts each pattern's folded form after it, where that differs.
func withFolded(patterns []string) (all []string) {
	for _, pattern := range patterns {
		all = append(all, pattern)
		if !ascii.Only(pattern) {
			all = append(all, fold(pattern))
		}
	}
	return all
}
