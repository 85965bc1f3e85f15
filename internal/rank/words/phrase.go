package words

import (
	"bytes"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/sigrep/sigrep/internal/ascii"
)

// Parts returns the words of some prose or a name: its parts, with overlapping
// pairs for each run of ideographs. Hiragana is mostly grammar, so it counts only
// where there is nothing else.
func Parts(text string) []string {
	parts := Split(nil, text)
	if utf8.RuneCountInString(text) == len(text) {
		return parts
	}
	isHiragana := func(part string) bool { return unicode.Is(unicode.Hiragana, firstRune(part)) }
	keepHiragana := !slices.ContainsFunc(parts, func(part string) bool { return !isHiragana(part) })
	pairs := func(i int) bool {
		return 0 <= i && i < len(parts) && IsIdeograph(firstRune(parts[i])) && (keepHiragana || !isHiragana(parts[i]))
	}
	var out []string
	for i, part := range parts {
		switch {
		case pairs(i) && pairs(i+1):
			out = append(out, part+parts[i+1])
		case pairs(i) && pairs(i-1), isHiragana(part) && !keepHiragana:
		default:
			out = append(out, part)
		}
	}
	return out
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// EachHyphenated yields where each name such as ignore-paths begins and ends. Options,
// headers and rules are named so. A letter between hyphens is taken for arithmetic.
func EachHyphenated(text []byte, yield func(start, end int)) {
	wordAt := func(at, step int) (length int) {
		for ; 0 <= at && at < len(text) && ascii.IsLetter(text[at]); at += step {
			length++
		}
		return length
	}
	for from := 0; ; {
		hyphen := bytes.IndexByte(text[from:], '-')
		if hyphen < 0 {
			return
		}
		hyphen += from
		start, end := hyphen-wordAt(hyphen-1, -1), hyphen
		for end < len(text) && text[end] == '-' && wordAt(end+1, 1) > 1 {
			end += 1 + wordAt(end+1, 1)
		}
		if hyphen-start > 1 && end > hyphen {
			yield(start, end)
			hyphen = end - 1
		}
		from = hyphen + 1
	}
}

// EachTriple yields a key for each three tokens in a row, just as they are
// written. Two texts that share such keys quote each other, whatever the
// punctuation and whatever was filled in between.
func EachTriple(text []byte, yield func(Key)) {
	var window Window
	for token, rest := Next(text); len(token) > 0; token, rest = Next(rest) {
		if key, ok := window.Push(token); ok {
			yield(key)
		}
	}
}

// A Window holds the last tokens of a text. The zero value is at its start.
type Window struct {
	first, second uint64
	tokens        int
}

// Push adds a token, and returns the key of the triple that it ends, if there is one.
func (w *Window) Push(token []byte) (key Key, ok bool) {
	third := xxh3.Hash(token)
	mixed := bits.RotateLeft64(w.first, 42) + bits.RotateLeft64(w.second, 21) + third
	w.first, w.second = w.second, third
	w.tokens++
	return Key(mixed >> (64 - KeyBits)), w.tokens >= 3
}
