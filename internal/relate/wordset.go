package relate

import (
	"slices"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A wordSet finds many words in a text at once. The zero value is empty.
type wordSet struct {
	// isPlain has every word, and says whether it is all ASCII letters, digits and underscores.
	isPlain map[string]bool
	// lengths has, for each first byte of a plain word, the bit of its length.
	lengths [256]uint64
}

// fewWords is how many words are quicker to search for one by one.
const fewWords = 8

func lengthBit(length int) uint64 { return 1 << (length % 64) }

func (s *wordSet) len() int { return len(s.isPlain) }

func (s *wordSet) add(word string) {
	if s.isPlain == nil {
		s.isPlain = map[string]bool{}
	}
	s.isPlain[word] = word != "" && endOfPlainWord([]byte(word), 0) == len(word)
	if s.isPlain[word] {
		s.lengths[word[0]] |= lengthBit(len(word))
	}
}

// offsetsIn returns the occurrences in a text of each word that has any.
func (s *wordSet) offsetsIn(text []byte) map[string][]int {
	offsets := map[string][]int{}
	isMany := s.len() > fewWords
	if isMany {
		s.addPlainOffsets(offsets, text)
	}
	for word, isPlain := range s.isPlain {
		if isMany && isPlain {
			continue
		}
		for at := range occurrences(text, word) {
			offsets[word] = append(offsets[word], at)
		}
	}
	return offsets
}

// addPlainOffsets finds all the plain words in one pass.
func (s *wordSet) addPlainOffsets(offsets map[string][]int, text []byte) {
	for start := 0; start < len(text); start++ {
		end := endOfPlainWord(text, start)
		mayBeIn := s.lengths[text[start]]&lengthBit(end-start) != 0
		if mayBeIn && s.isPlain[string(text[start:end])] && resolve.IsWholeWord(text, start, end) {
			word := string(text[start:end])
			offsets[word] = append(offsets[word], start)
		}
		start = end
	}
}

func endOfPlainWord(text []byte, at int) int {
	for at < len(text) && text[at] < utf8.RuneSelf && ascii.IsWord(text[at]) {
		at++
	}
	return at
}

// placesIn returns, in order, where a text has any of the words.
func (s *wordSet) placesIn(text []byte) (places []syntax.Span) {
	for _, offsets := range s.offsetsIn(text) {
		for _, at := range offsets {
			places = append(places, syntax.Span{Start: at, End: at + 1})
		}
	}
	slices.SortFunc(places, func(a, b syntax.Span) int { return a.Start - b.Start })
	return places
}
