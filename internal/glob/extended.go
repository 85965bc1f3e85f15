package glob

import (
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

// RefuseExtended returns an error for a pattern that uses the shell's extended
// forms, such as !(*.md), which would otherwise be read as plain characters. It
// is for what callers type; in a .gitignore those are plain characters.
func RefuseExtended(pattern string) error {
	for i := 0; i < len(pattern); i++ {
		c := pattern[i]
		switch {
		case c == '\\':
			i++
		case strings.IndexByte("!@+*?", c) >= 0 && strings.HasPrefix(pattern[i+1:], "("):
			inside, _, closed := strings.Cut(pattern[i+2:], ")")
			// *(1).txt is more likely a wildcard before a name's own brackets.
			if closed && (c != '*' && c != '?' || strings.Contains(inside, "|")) {
				return message.GlobExtended.Errorf("glob %q has the extended form %c(…), which is not supported; "+
					`use {a,b} for a choice, an exclusion to leave files out, or \( for a bracket in a name`, pattern, c)
			}
		}
	}
	return nil
}
