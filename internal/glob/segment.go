package glob

import (
	"strings"
	"unicode/utf8"
)

// A segment matches one name of a path, or any number of them when deep.
type segment struct {
	deep   bool
	typed  bool
	source string
	tokens []token
	prefix string // the literal text before the first wildcard
	suffix string // the literal text after the last one
}

// A token is a run of literal text, a star, or a set of single characters.
type token struct {
	literal string
	star    bool
	set     []charRange
	negated bool // ? is the negated empty set
}

type charRange struct{ lo, hi rune }

func (s *segment) match(name string) bool {
	if !strings.HasSuffix(name, s.suffix) || !strings.HasPrefix(name, s.prefix) {
		return false
	}
	return s.matchTokens(name) || s.typed && name == s.source
}

func (s *segment) matchTokens(name string) bool {
	i, at := 0, 0
	retryI, retryAt := -1, 0
	for i < len(s.tokens) || at < len(name) {
		if i < len(s.tokens) {
			if s.tokens[i].star {
				i++
				if i == len(s.tokens) {
					return true
				}
				retryI, retryAt = i, at
				if s.tokens[i].literal != "" {
					skip := strings.Index(name[at:], s.tokens[i].literal)
					if skip < 0 {
						return false
					}
					at += skip
					retryAt = at
				}
				continue
			}
			n := s.width(&s.tokens[i], name[at:])
			if n > 0 {
				i, at = i+1, at+n
				continue
			}
		}
		if retryI < 0 || retryAt == len(name) {
			return false
		}
		// Give the last star one more character, and run it again from there.
		_, n := nextChar(name[retryAt:], s.typed)
		i, at = retryI-1, retryAt+n
	}
	return true
}

// width returns how many bytes at the start of rest match t, or 0.
func (s *segment) width(t *token, rest string) int {
	if t.literal != "" {
		if strings.HasPrefix(rest, t.literal) {
			return len(t.literal)
		}
		return 0
	}
	if rest == "" {
		return 0
	}
	c, n := nextChar(rest, s.typed)
	in := false
	for _, r := range t.set {
		in = in || r.lo <= c && c <= r.hi
	}
	if in == t.negated {
		return 0
	}
	return n
}

// nextChar returns the first character of s: a rune, or in git's dialect a byte.
func nextChar(s string, typed bool) (c rune, width int) {
	if typed {
		return utf8.DecodeRuneInString(s)
	}
	return rune(s[0]), 1
}
