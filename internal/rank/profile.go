package rank

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/outline"
	"github.com/sigrep/sigrep/internal/rank/words"
)

const (
	countBits = 64 - words.KeyBits
	maxCount  = 1<<countBits - 1
)

// A profile is all that the first pass knows of a file, whatever the question.
type profile struct {
	path     string
	name     fileName
	terms    []uint64 // a key and its count in each, sorted
	bytes    int
	length   int  // in tokens
	declares bool // it describes code that is elsewhere
}

// count returns how often a term occurs. Keys are spread evenly, so their value
// says where to start looking, which saves a binary search's cache misses.
func (p *profile) count(key words.Key) uint16 {
	first := uint64(key) << countBits
	i := int(first >> 32 * uint64(len(p.terms)) >> 32)
	for i > 0 && p.terms[i-1] >= first {
		i--
	}
	for i < len(p.terms) && p.terms[i] < first {
		i++
	}
	if i == len(p.terms) || p.terms[i]&^maxCount != first {
		return 0
	}
	return uint16(p.terms[i] & maxCount)
}

// size estimates the bytes that p holds.
func (p *profile) size() int { return 400 + 6*len(p.path) + 8*cap(p.terms) }

// maxVocabulary bounds the tokens that a profiler remembers from file to file.
const maxVocabulary = 1 << 16

// A profiler makes profiles, for one goroutine. It splits and stems a token
// only the first time it meets it.
type profiler struct {
	tokens  map[string]span // of members
	members []int32         // indices of tallies
	byKey   map[words.Key]int32
	tallies []uint64 // a key and its count in the file in hand
	used    []int32  // the tallies that are not zero
}

type span struct{ start, end int32 }

func (p *profiler) profile(path string, text []byte) *profile {
	if p.tokens == nil {
		p.tokens, p.byKey = map[string]span{}, map[words.Key]int32{}
	} else if len(p.tokens) > maxVocabulary {
		clear(p.tokens)
		clear(p.byKey)
		p.members, p.tallies = p.members[:0], p.tallies[:0]
	}
	result := &profile{path: strings.Clone(path), bytes: len(text), declares: lang.OnlyDeclares(path, text)}
	if result.name = readFileName(result.path); lang.LooksGenerated(text) {
		result.name.role |= lang.Generated
	}
	for line := range outline.Lines(path, text) {
		result.length += p.countLine(line.Text)
		if line.Kind.Defines() {
			name := strings.TrimLeft(string(line.Name), "$")
			if p.add(p.tally(words.NameKey(name))); line.Kind == outline.Type {
				p.add(p.tally(words.TypeKey(name)))
			}
		}
	}
	result.terms = make([]uint64, len(p.used))
	for i, t := range p.used {
		result.terms[i] = p.tallies[t]
		p.tallies[t] &^= maxCount
	}
	slices.Sort(result.terms)
	p.used = p.used[:0]
	return result
}

// countLine counts the terms of a line, and returns how many tokens it has.
func (p *profiler) countLine(line []byte) (tokens int) {
	for len(line) > 0 {
		var text []byte
		text, line = cutBlob(line)
		for token, rest := words.Next(text); len(token) > 0; token, rest = words.Next(rest) {
			members, known := p.tokens[string(token)]
			if !known {
				members = p.learn(string(token))
			}
			for _, t := range p.members[members.start:members.end] {
				p.add(t)
			}
			tokens++
		}
	}
	return tokens
}

func (p *profiler) learn(token string) span {
	members := span{start: int32(len(p.members))}
	words.EachKey(token, func(key words.Key) { p.members = append(p.members, p.tally(key)) })
	members.end = int32(len(p.members))
	p.tokens[token] = members
	return members
}

func (p *profiler) tally(key words.Key) int32 {
	t, known := p.byKey[key]
	if !known {
		t, p.tallies = int32(len(p.tallies)), append(p.tallies, uint64(key)<<countBits)
		p.byKey[key] = t
	}
	return t
}

func (p *profiler) add(t int32) {
	count := p.tallies[t] & maxCount
	if count == 0 {
		p.used = append(p.used, t)
	}
	if count < maxCount {
		p.tallies[t]++
	}
}

// minBlob is the length from which a run of base 64 is data, such as an image.
const minBlob = 400

// cutBlob returns the text before and after a line's first blob, whose random
// syllables would be slow to count and would match short words.
func cutBlob(line []byte) (before, after []byte) {
	if len(line) < minBlob {
		return line, nil
	}
	for start := 0; start < len(line); {
		end := start
		for end < len(line) && line[end] < 0x80 && (words.InToken(line[end]) || line[end] == '+' || line[end] == '/') {
			end++
		}
		if end-start >= minBlob && !bytes.ContainsRune(line[start:end], '_') {
			return line[:start], line[end:]
		}
		start = end + 1
	}
	return line, nil
}
