package resolve

import (
	"bytes"
	"strings"

	"github.com/zeebo/xxh3"
)

// A wordFilter is a Bloom filter of the words of a text.
type wordFilter []uint64

func newWordFilter(text []byte) wordFilter {
	// A bit for each byte is dozens for each distinct word.
	f := make(wordFilter, len(text)/64+8)
	for word := range bytes.FieldsFuncSeq(text, isBetweenWords) {
		at, bits := f.place(xxh3.Hash(word))
		f[at] |= bits
	}
	return f
}

// mayHold reports false only if the text has no [Occurrences] of a name.
func (f wordFilter) mayHold(name string) bool {
	at, bits := f.place(xxh3.HashString(name))
	return f[at]&bits == bits || strings.ContainsFunc(name, isBetweenWords)
}

// place returns three bits of one element, so that a test reads memory once.
func (f wordFilter) place(hash uint64) (at, bits uint64) {
	return (hash >> 18) % uint64(len(f)), 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

func isBetweenWords(r rune) bool { return !IsWordRune(r) }
