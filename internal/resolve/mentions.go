package resolve

import (
	"bytes"
	"context"
	"iter"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match"
)

// This file tells from a text alone what it may do with a name.

// IsWordRune reports whether a name may hold a character in any language.
func IsWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// IsWholeWord reports whether no character of a name stands right before or after text[start:end].
func IsWholeWord(text []byte, start, end int) bool {
	before, _ := utf8.DecodeLastRune(text[:start])
	after, _ := utf8.DecodeRune(text[end:])
	return !IsWordRune(before) && !IsWordRune(after)
}

// Occurrences yields the offsets at which name is a whole word of text.
func Occurrences(text []byte, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; name != ""; at += len(name) {
			i := bytes.Index(text[at:], []byte(name))
			if i < 0 {
				return
			}
			at += i
			if IsWholeWord(text, at, at+len(name)) && !yield(at) {
				return
			}
		}
	}
}

// A mention says how a text holds a name.
type mention uint8

const (
	absent mention = iota
	used
	mayDeclare
)

// fileMentions are what is known of the names in one file.
type fileMentions struct {
	byName map[string]mention
	// words rules out most further names at once. It is nil until many have been looked for.
	words wordFilter
}

// manyNames is how many searches of a text take about as long as making its wordFilter.
const manyNames = 32

// mentionOf reads a file as text, to spare parsing one that cannot declare a name.
func (r *Resolver) mentionOf(from *File, file, name string) mention {
	m := r.mentions[file]
	if m == nil {
		m = &fileMentions{byName: map[string]mention{}}
		r.mentions[file] = m
	}
	if m.words == nil && len(m.byName) >= manyNames {
		m.words = newWordFilter(r.tree.Text(file))
	}
	if m.words != nil && !m.words.mayHold(name) {
		return absent
	}
	found, known := m.byName[name]
	if !known {
		found = linePatternOf(from.rules.Declares).mentionIn(r.tree.Text(file), name)
		m.byName[name] = found
	}
	return found
}

// A linePattern is one of the patterns of a lang.Naming, which see a name as "§". It is safe for concurrent use.
type linePattern struct {
	matchers sync.Pool
}

// linePatterns holds a *linePattern for each source that has been asked for.
var linePatterns sync.Map

func linePatternOf(source string) *linePattern {
	known, ok := linePatterns.Load(source)
	if ok {
		return known.(*linePattern)
	}
	compiled, err := match.Compile([]string{source}, match.Options{})
	if err != nil {
		panic(err) // the sources are constants
	}
	p := &linePattern{}
	p.matchers.New = func() any { return compiled.NewMatcher(context.Background()) }
	linePatterns.Store(source, p)
	return p
}

// mentionIn returns mayDeclare if the pattern matches a line on which a text has a name.
func (p *linePattern) mentionIn(text []byte, name string) mention {
	found := absent
	var line []byte
	for at := range Occurrences(text, name) {
		line = appendLineAround(line[:0], text, at, at+len(name))
		if p.matches(line) {
			return mayDeclare
		}
		found = used
	}
	return found
}

func (p *linePattern) matches(line []byte) bool {
	matcher := p.matchers.Get().(*match.Matcher)
	defer p.matchers.Put(matcher)
	// A matcher fails only if its context ends or its pattern backtracks.
	lines, _ := matcher.AppendLines(nil, line, 1)
	return len(lines) > 0
}

// appendLineAround appends what a pattern sees of the line around text[start:end].
func appendLineAround(line, text []byte, start, end int) []byte {
	const mostBefore, mostAfter = 200, 20
	before := text[max(start-mostBefore, 0):start]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	before = before[bytes.LastIndexByte(before, ';')+1:]
	after, _, _ := bytes.Cut(text[end:min(end+mostAfter, len(text))], []byte("\n"))
	line = append(line, before...)
	line = append(line, "§"...)
	return append(line, bytes.TrimSuffix(after, []byte("\r"))...)
}
