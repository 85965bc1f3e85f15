// Package ascii classes single bytes, for readers that go through UTF-8 without decoding it.
package ascii

import "unicode/utf8"

// Only reports whether a text has no byte outside ASCII.
func Only[T string | []byte](text T) bool {
	for ; len(text) >= 8; text = text[8:] {
		if text[0]|text[1]|text[2]|text[3]|text[4]|text[5]|text[6]|text[7] >= utf8.RuneSelf {
			return false
		}
	}
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsDigit reports whether b is one of 0 to 9.
func IsDigit(b byte) bool { return '0' <= b && b <= '9' }

// IsUpper reports whether b is one of A to Z.
func IsUpper(b byte) bool { return 'A' <= b && b <= 'Z' }

// IsLower reports whether b is one of a to z.
func IsLower(b byte) bool { return 'a' <= b && b <= 'z' }

// IsLetter reports whether b is one of A to Z, in either case.
func IsLetter(b byte) bool { return IsLower(b | 0x20) }

// IsSpace reports whether b is a space, a tab, a form feed or part of a line break.
func IsSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' || b == '\r' || b == '\f' }

// IsWord reports whether b can be in an identifier: it is a letter, a digit, an
// underscore, or part of any character outside ASCII.
func IsWord(b byte) bool { return IsLetter(b) || IsDigit(b) || b == '_' || b >= utf8.RuneSelf }
