package rank

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/rank/words"
)

// needleLength is the most characters in a needle.
const needleLength = 4

// needles returns short strings, of which every line with a term has one.
func (s *scale) needles() (needles []string) {
	for t, term := range s.terms {
		for i, f := range term.forms {
			if s.strengths[t][i] == 0 {
				continue
			}
			head := []rune(f.stem)
			head = head[:min(len(head), needleLength)]
			needles = append(needles, string(head))
			if i == 0 && len(f.stem) > 5 { // websocket may be written web_socket
				for cut := 2; cut < len(head); cut++ {
					needles = append(needles, string(head[:cut])+"_"+string(head[cut:]))
				}
			}
		}
	}
	slices.Sort(needles)
	return slices.Compact(needles)
}

// A sieve finds the tokens that may hold a needle, in any case, so that the
// others need not be split. It is a shift-and automaton with 16 lanes of 4 bits.
// Needles that share a lane, and tokens outside ASCII, only let more through.
type sieve struct {
	accepts      [256]uint64
	starts, ends uint64
}

func newSieve(needles []string) *sieve {
	s := &sieve{starts: 0x1111_1111_1111_1111}
	for i, needle := range needles {
		lane := i % 16 * needleLength
		needle = needle[:min(len(needle), needleLength)]
		for at, b := range []byte(needle) {
			s.accepts[b] |= 1 << (lane + at)
			if b < utf8.RuneSelf {
				s.accepts[unicode.ToUpper(rune(b))] |= 1 << (lane + at)
			}
		}
		s.ends |= 1 << (lane + len(needle) - 1)
	}
	return s
}

// next is words.Next for the tokens that pass.
func (s *sieve) next(text []byte) (token, rest []byte) {
	state := uint64(0)
	for i, b := range text {
		if state = (state<<1 | s.starts) & s.accepts[b]; state&s.ends != 0 || b >= utf8.RuneSelf {
			for i > 0 && words.InToken(text[i-1]) {
				i--
			}
			return words.Next(text[i:])
		}
	}
	return nil, nil
}
