// Package words cuts code and prose into the terms that a ranking compares.
//
// A token is a run of letters, digits and underscores, such as parseHTTPHeader.
// Its parts are the words in it: parse, http and header. Chinese, Japanese and
// Korean are written without such marks, so there each character is a part, and
// two neighbouring parts stand for a word.
package words

import (
	"unicode"
	"unicode/utf8"
)

// Next returns the first token of text and what follows it. The token is empty
// at the end. Outside ASCII it may hold punctuation, which Split drops.
func Next(text []byte) (token, rest []byte) {
	start := 0
	for start < len(text) && !InToken(text[start]) {
		start++
	}
	end := start
	for end < len(text) && InToken(text[end]) {
		end++
	}
	return text[start:end], text[end:]
}

// InToken reports whether a byte can be part of a token.
func InToken(b byte) bool {
	const digits, letters = 0x03ff_0000_0000_0000, 0x07ff_fffe_87ff_fffe
	return [4]uint64{digits, letters, 1<<64 - 1, 1<<64 - 1}[b>>6]>>(b&63)&1 != 0
}

type class int

const (
	separator class = iota
	lower
	upper
	digit
	ideograph
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case isCommonHan(r):
		return ideograph
	case unicode.IsUpper(r):
		return upper
	case unicode.IsDigit(r):
		return digit
	case r < utf8.RuneSelf:
		return separator
	case IsIdeograph(r):
		return ideograph
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower
	}
	return separator
}

// isCommonHan spares nearly all Chinese text the tables of Unicode. These
// characters have no case and no other form.
func isCommonHan(r rune) bool { return 0x4e00 <= r && r <= 0x9fff }

// IsIdeograph reports whether r is of a script in which each character is a part.
func IsIdeograph(r rune) bool {
	const longVowel = 'ー' // belongs to no one script
	return r == longVowel || unicode.In(r, unicode.Han, unicode.Katakana, unicode.Hiragana, unicode.Hangul)
}

// Split appends the parts of text, in lower case, to dst.
func Split(dst []string, text string) []string {
	start, before := 0, separator
	for i, r := range text {
		now := classOf(r)
		if now != before || now == ideograph || now == upper {
			if cutsAt(text, start, i, before, now) {
				if before != separator {
					dst = append(dst, fold(text[start:i]))
				}
				start = i
			}
		}
		before = now
	}
	if before != separator {
		dst = append(dst, fold(text[start:]))
	}
	return dst
}

// cutsAt reports whether the part that began at start ends before offset i.
func cutsAt(text string, start, i int, before, now class) bool {
	switch {
	case before == separator || now == separator || before == ideograph || now == ideograph:
		return true
	case start == 0 && len(text) > 2 && text[:2] == "0x":
		return false
	case before == upper && now == upper:
		// The S of HTTPServer begins a word; the L of URLs and the P of IPv6 do not.
		_, size := utf8.DecodeRuneInString(text[i:])
		next, size2 := utf8.DecodeRuneInString(text[i+size:])
		after, _ := utf8.DecodeRuneInString(text[i+size+size2:])
		isVersion := next == 'v' && unicode.IsDigit(after)
		return unicode.IsLower(next) && !isVersion && (next != 's' || unicode.IsLower(after))
	}
	return before != upper || now != lower
}
