package redact

import (
	"bytes"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
)

func isAlnum(c byte) bool  { return ascii.IsLetter(c) || ascii.IsDigit(c) }
func isSpace(c byte) bool  { return c == ' ' || c == '\t' }
func isWhite(c byte) bool  { return isSpace(c) || c == '\r' || c == '\n' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isJoint(c byte) bool  { return c == '_' || c == '-' || c == '.' }
func isName(c byte) bool   { return isAlnum(c) || isJoint(c) }
func isSlug(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// isBare reports whether c can be in a word that no quotes hold together.
func isBare(c byte) bool { return c > ' ' && !isQuote(c) && c != '<' && c != '>' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// byteAt returns text[i], or 0 outside text.
func byteAt(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// skip returns the first offset from i on whose byte is not in a class.
func skip(text []byte, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

// skipBack returns where the run of a class that ends at i starts.
func skipBack(text []byte, i int, in func(byte) bool) int {
	for i > 0 && in(text[i-1]) {
		i--
	}
	return i
}

// prefixLen returns the length of the first of prefixes that text has at i, or 0.
func prefixLen(text []byte, i int, prefixes ...string) int {
	for _, p := range prefixes {
		if i+len(p) <= len(text) && string(text[i:i+len(p)]) == p {
			return len(p)
		}
	}
	return 0
}

func endsWith(text []byte, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if bytes.HasSuffix(text, []byte(suffix)) {
			return true
		}
	}
	return false
}

func has(text []byte, in func(byte) bool) bool {
	return skip(text, 0, func(c byte) bool { return !in(c) }) < len(text)
}

func all(text []byte, in func(byte) bool) bool { return skip(text, 0, in) == len(text) }

// generated reports whether text, of at least minLength bytes, looks made by a
// machine: one word that mixes letters with digits, or changes case far more
// often than an identifier does.
func generated(text []byte, minLength int) bool {
	if len(text) < minLength || !all(text, func(c byte) bool { return isName(c) || oneOf(c, "+/=~!@#$%^&*:|") }) {
		return false
	}
	humps := 0
	for i := 1; i < len(text); i++ {
		if ascii.IsLower(text[i-1]) && ascii.IsUpper(text[i]) {
			humps++
		}
	}
	return has(text, ascii.IsDigit) && has(text, ascii.IsLetter) || len(text) >= 16 && humps*5 >= len(text)
}
