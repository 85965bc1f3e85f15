package rank

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// maxWords is the most different words that a question may have.
const maxWords = 64

// ErrNoWords reports a question that is all punctuation.
var ErrNoWords = errors.New("the pattern has no words to rank by")

// spellingWeight is how much a term counts when it is abbreviated or spelled out.
const spellingWeight = 0.9

// maxPhrase is the most words that are looked for as one name.
const maxPhrase = 5

// A question is what a ranking looks for.
type question struct {
	terms    []term
	phrases  []phrase
	initials []initials
	names    []name
	// The files of a role that it names are not held back, and come first if it asks for them.
	mentions, asksFor lang.Purpose
}

// A term is one word of a question.
type term struct {
	word  string // in lower case
	forms []form // the word itself comes first
}

// A form is one way in which a term may be written.
type form struct {
	stem   string
	key    words.Key
	weight float64
}

// A termSet has a bit for each term.
type termSet uint64

// A phrase is one word, or neighbouring words joined, that may be a file's name.
type phrase struct {
	key   words.Key
	terms termSet
}

// initials are the first letters of two or three terms in a row, as gc is of garbage collector.
type initials struct {
	letters string
	terms   termSet
}

// A name is a token of the question just as it was typed, which a file may define.
type name struct {
	text     string
	terms    termSet
	key      words.Key // of its parts joined
	compound bool      // it has several parts
	codeLike bool      // it is not just a word of a sentence
}

func readQuestion(text string) (*question, error) {
	if len(text) > match.MaxPatternBytes {
		return nil, fmt.Errorf("pattern is too long: %d bytes, and the limit is %d", len(text), match.MaxPatternBytes)
	}
	q := &question{}
	all := words.Split(nil, text)
	if len(all) == 0 {
		return nil, ErrNoWords
	}
	if q.mentions = rolesNamed(all); all[0] != "how" { // "how it runs tests" is about the runner
		q.asksFor = q.mentions
	}
	isFiller := words.IsFiller
	switch subject := slices.IndexFunc(all[1:], func(part string) bool { return !isFiller(part) }); {
	case subject < 0 && isFiller(all[0]):
		isFiller = func(string) bool { return false }
	case subject > 0 && rolesNamed(all[:1]) != 0: // the subject of "tests for x" is x
		isFiller = func(part string) bool { return part == all[0] || words.IsFiller(part) }
	}

	var parts []string
	var sets []termSet // of each part
	for token, rest := words.Next([]byte(text)); len(token) > 0; token, rest = words.Next(rest) {
		split := splitWords(string(token))
		end := len(text) - len(rest)
		n := name{text: string(token), key: words.KeyOf(strings.Join(split, "")), compound: len(split) > 1}
		n.codeLike = n.compound || isMarkedAsCode(text[:end-len(token)], text[end:])
		for _, part := range split {
			var set termSet
			if n.codeLike && !n.compound || !isFiller(part) {
				set = q.add(part)
			}
			parts, sets, n.terms = append(parts, part), append(sets, set), n.terms|set
		}
		if len(q.terms) > maxWords {
			return nil, fmt.Errorf("the pattern has over %d different words; describe the code in a sentence", maxWords)
		}
		if (n.terms != 0 || n.codeLike) && len(q.names) < maxWords && !slices.Contains(q.names, n) {
			q.names = append(q.names, n)
		}
	}
	if len(q.terms) == 0 {
		return nil, ErrNoWords
	}
	q.addPhrases(parts, sets)
	q.addInitials()
	return q, nil
}

// isMarkedAsCode reports whether the text around a word makes it a name: it is
// alone, qualified, called or in backquotes.
func isMarkedAsCode(before, after string) bool {
	if strings.TrimSpace(before) == "" && strings.TrimSpace(after) == "" || strings.HasPrefix(after, "(") {
		return true
	}
	return before != "" && strings.IndexByte(".:#>`", before[len(before)-1]) >= 0
}

// splitWords returns the parts of text, with overlapping pairs for each run of ideographs.
// Hiragana is mostly grammar, so it counts only where there is nothing else.
func splitWords(text string) []string {
	parts := words.Split(nil, text)
	if utf8.RuneCountInString(text) == len(text) {
		return parts
	}
	isHiragana := func(part string) bool { return unicode.Is(unicode.Hiragana, firstRune(part)) }
	keepHiragana := !slices.ContainsFunc(parts, func(part string) bool { return !isHiragana(part) })
	pairs := func(i int) bool {
		return 0 <= i && i < len(parts) && words.IsIdeograph(firstRune(parts[i])) && (keepHiragana || !isHiragana(parts[i]))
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

// add makes a word a term, unless another form of it is one already.
func (q *question) add(word string) termSet {
	key := words.KeyOf(word)
	i := slices.IndexFunc(q.terms, func(t term) bool { return t.forms[0].key == key })
	if i < 0 {
		t := term{word: word}
		t.addForm(word, 1)
		for _, other := range words.Spellings(word) {
			t.addForm(other, spellingWeight)
		}
		i, q.terms = len(q.terms), append(q.terms, t)
	}
	return 1 << i
}

func (t *term) addForm(word string, weight float64) {
	f := form{words.Stem(word), words.KeyOf(word), weight}
	if !slices.ContainsFunc(t.forms, func(known form) bool { return known.key == f.key }) {
		t.forms = append(t.forms, f)
	}
}

// addPhrases joins neighbouring words. Two of them joined are also a form of
// each, so that "thread pool" finds threadpool.
func (q *question) addPhrases(parts []string, sets []termSet) {
	for first := range min(len(parts), 2*maxWords) {
		joined, terms := "", termSet(0)
		for last := first; last < min(first+maxPhrase, len(parts)); last++ {
			joined, terms = joined+parts[last], terms|sets[last]
			q.phrases = append(q.phrases, phrase{words.KeyOf(joined), terms})
			for t := range q.terms {
				if last == first+1 && terms.has(t) {
					q.terms[t].addForm(joined, 1)
				}
			}
		}
	}
}

func (q *question) addInitials() {
	for first := range q.terms {
		var in initials
		for t := first; t < min(first+3, len(q.terms)); t++ {
			if in = (initials{in.letters + q.terms[t].word[:1], in.terms | 1<<t}); t > first {
				q.initials = append(q.initials, in)
			}
		}
	}
}

func (s termSet) has(term int) bool { return s>>term&1 != 0 }

// rolesNamed finds words that name something other than the implementation.
// A singular counts only at the end, or before a word such as "for": a "test runner" is no test.
func rolesNamed(parts []string) (asked lang.Purpose) {
	for i, part := range parts {
		noun, plural := strings.CutSuffix(part, "s")
		if !plural && i+1 < len(parts) && !words.IsFiller(parts[i+1]) {
			continue
		}
		switch noun {
		case "test", "spec", "benchmark", "fixture":
			asked |= lang.Test
		case "example", "demo":
			asked |= lang.Example
		case "doc", "documentation", "readme", "guide", "tutorial", "changelog":
			asked |= lang.Doc
		}
	}
	return asked
}
