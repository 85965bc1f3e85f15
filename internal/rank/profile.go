package rank

import (
	"bytes"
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
	terms    []uint64 // a key and its count in each, in the order of the text
	bytes    int
	length   int  // in tokens
	declares bool // it describes code that is elsewhere
	drawing  bool // it has no terms, and is never ranked
}

// size estimates the bytes that p holds.
func (p *profile) size() int { return 400 + 6*len(p.path) + 8*cap(p.terms) }

// maxVocabulary bounds the keys that a profiler remembers from file to file.
const maxVocabulary = 1 << 18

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
	} else if len(p.tallies) > maxVocabulary {
		clear(p.tokens)
		clear(p.byKey)
		p.members, p.tallies = p.members[:0], p.tallies[:0]
	}
	result := &profile{path: strings.Clone(path), bytes: len(text), declares: lang.OnlyDeclares(path, text)}
	result.name = readFileName(result.path)
	if lang.LooksGenerated(text) {
		result.name.purpose |= lang.Generated
	}
	if isDrawing(text) {
		result.drawing = true
		return result
	}
	makesMessages := result.name.purpose == 0
	for line := range outline.Lines(path, text) {
		result.length += p.countLine(line.Text)
		if line.Kind.Defines() {
			name := strings.TrimLeft(string(line.Name), "$")
			p.add(p.tally(words.NameKey(name)))
			if line.Kind == outline.Type {
				p.add(p.tally(words.TypeKey(name)))
			}
		}
		if makesMessages && line.Kind != outline.Comment {
			p.countStrings(line.Text)
		}
	}
	result.terms = make([]uint64, len(p.used))
	for i, t := range p.used {
		result.terms[i] = p.tallies[t]
		p.tallies[t] &^= maxCount
	}
	p.used = p.used[:0]
	return result
}

// countStrings counts what a task may quote of a line of code: a message, or a name with hyphens.
func (p *profiler) countStrings(line []byte) {
	words.EachTriple(messageIn(line), func(key words.Key) { p.add(p.tally(key)) })
	words.EachHyphenated(line, func(start, end int) {
		p.add(p.tally(words.KeyOf(strings.Join(words.Split(nil, string(line[start:end])), ""))))
	})
}

// isDrawing reports whether a text is PDF or PostScript, whatever its file is
// called. Either may have no NUL, and its operators and data match short words.
func isDrawing(text []byte) bool {
	return bytes.HasPrefix(text, []byte("%PDF-")) || bytes.HasPrefix(text, []byte("%!PS"))
}

// messageIn returns the part of a line of code that is in quotes, if that may be a sentence.
func messageIn(line []byte) []byte {
	const longestMessage = 300
	start := bytes.IndexAny(line, "\"'`")
	end := bytes.LastIndexAny(line, "\"'`")
	if start == end || end-start > longestMessage {
		return nil
	}
	// A list of strings has a space only after each comma.
	quoted := line[start:end]
	if bytes.Count(quoted, []byte(" "))-bytes.Count(quoted, []byte(", ")) < 2 {
		return nil
	}
	return quoted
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
		t = int32(len(p.tallies))
		p.tallies = append(p.tallies, uint64(key)<<countBits)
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
