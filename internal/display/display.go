// Package display makes untrusted text safe to put in front of a reader: a
// file's bytes, its path, or what a program printed.
//
// Whatever [Escape] or [Path.String] returns is valid UTF-8 on one line, and
// cannot drive a terminal.
package display

import (
	"bytes"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
)

// Ellipsis marks a place where text was cut.
const Ellipsis = "…"

// Mask stands in for a secret.
const Mask = "[redacted]"

// Escape spells out whatever could end a row, drive a terminal or reorder the
// text around it, and bytes that are not UTF-8. Tabs stay.
func Escape(s string) string {
	if IsPlain(s) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		shown, n := EscapeFirst(s)
		out.WriteString(shown)
		s = s[n:]
	}
	return out.String()
}

// IsPlain reports whether s is printable ASCII and tabs.
func IsPlain[T string | []byte](s T) bool {
	for i := range len(s) {
		c := s[i]
		if (c < ' ' || c > '~') && c != '\t' {
			return false
		}
	}
	return true
}

// NeedsNoEscape reports whether a text, in any script, is shown as it is.
func NeedsNoEscape(text []byte) bool {
	return IsPlain(text) || utf8.Valid(text) && !bytes.ContainsFunc(text, isUnsafe)
}

// isUnsafe reports whether a character controls a terminal, ends a line or reorders one.
func isUnsafe(r rune) bool {
	return r < ' ' && r != '\t' || 0x7f <= r && r <= 0x9f || 0x2028 <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
}

// EscapeFirst returns how to show the first character of s, and its length in s.
func EscapeFirst(s string) (shown string, n int) {
	r, n := utf8.DecodeRuneInString(s)
	switch {
	case r == utf8.RuneError && n == 1, r < ' ' && isUnsafe(r):
		return fmt.Sprintf(`\x%02x`, s[0]), n
	case isUnsafe(r):
		// JSON's spelling, as these may stand unescaped in a call to copy.
		return fmt.Sprintf(`\u%04x`, r), n
	}
	return s[:n], n
}

// A Path is a file's path. Wherever it is shown it can be sent back as it is.
type Path string

// String puts the path in quotes if it holds anything unprintable, or could be
// mistaken for a row, a note or a status line.
func (p Path) String() string {
	s := p.unambiguous()
	if s == "" {
		return s
	}
	first, last := s[0], s[len(s)-1]
	misleading := first == '"' || first == ' ' || last == ' ' || first == '[' && last == ']' ||
		(first == '#' || ascii.IsDigit(first)) && strings.Contains(s, " ") || strings.ContainsAny(s, ":\t")
	drive := len(s) > 2 && s[1:3] == ":/" && runtime.GOOS == "windows"
	if misleading && !drive || Escape(s) != s {
		return strconv.Quote(s)
	}
	return s
}

// Input returns the path as a JSON argument can carry it.
func (p Path) Input() string {
	s := p.unambiguous()
	if utf8.ValidString(s) && !strings.HasPrefix(s, `"`) {
		return s
	}
	return strconv.Quote(s)
}

// unambiguous keeps a directory named ~ from being read as the home directory.
func (p Path) unambiguous() string {
	if strings.HasPrefix(string(p), "~/") {
		return "./" + string(p)
	}
	return string(p)
}

// MarshalText writes the path's Input form.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.Input()), nil }

// UnmarshalText undoes MarshalText.
func (p *Path) UnmarshalText(text []byte) error {
	*p = ParsePath(string(text))
	return nil
}

// ParsePath takes off the quotes that [Path.String] and [Path.Input] put around an unusual path.
func ParsePath(typed string) Path {
	unquoted, err := strconv.Unquote(typed)
	if err != nil || typed[0] != '"' {
		return Path(typed)
	}
	return Path(unquoted)
}

// Shorten cuts s to at most limit bytes, and marks the cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	end := max(limit-len(Ellipsis), 0)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + Ellipsis
}

// Plural writes a number with its noun: "1 match", "2 matches".
func Plural(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// ShortID returns as much of a commit's id as a reply shows.
func ShortID(id string) string { return id[:min(len(id), 8)] }
