// Package task reads what is asked of a ranking: a few words, a commit message,
// or a whole bug report with its code, stack traces and template.
//
// The lead is the line that says what the text is about, which is the first one
// unless that is boilerplate. The rest is prose or code. From all three come the
// words, the names as they were typed, and the paths that may lead to a file.
//
// Nothing here looks at the repository, so the same text always reads the same.
package task

import (
	"fmt"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// MaxBytes is the size of the longest task.
const MaxBytes = 64 << 10

// ErrNoWords reports a task that is all punctuation.
var ErrNoWords = message.NoWordsToRank.Errorf("the pattern has no words to rank by")

// A Section is a kind of text in a task.
type Section int

// The sections. Code includes logs and stack traces.
const (
	Lead Section = iota
	Prose
	Code
	numSections
)

// Counts says how often something occurs in each section.
type Counts [numSections]int

// A Task is a text to rank by.
type Task struct {
	// Lead holds the words of the lead in order, fillers too.
	Lead []string
	// Words and Names are in the order in which they first occur, the lead's first.
	Words []*Word
	Names []*Name
	Paths []Path
	// Triples are the keys of tokens in a row, by which the task may quote a file.
	Triples []words.Key
	// AsksFor is what the task wants in place of the implementation, such as tests.
	AsksFor lang.Purpose
	// Mentions is what its lead merely speaks of, as "the test client" does.
	Mentions lang.Purpose
	// IsChange says that it reports a fault or asks for a change.
	IsChange bool
	// IsQuestion says that it begins with a word such as "how".
	IsQuestion bool
}

// A Word is a word that is no filler, with its other forms.
type Word struct {
	Text   string // the first form to occur, in lower case
	Key    words.Key
	Counts Counts
}

// A Name is a token just as it was typed, which a file may define.
type Name struct {
	Text  string
	Parts []string
	// Owners are the names that qualify it, as Store does in Store.List.
	Owners []string
	// CodeLike says that it is not just a word of a sentence.
	CodeLike bool
	Counts   Counts
}

// Read reads a task of up to [MaxBytes].
func Read(text string) (*Task, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("pattern is too long: %d bytes, and the limit is %d", len(text), MaxBytes)
	}
	lead, body := divide(text)
	subject := withoutLinks(lead)
	t := &Task{Lead: words.Parts(subject)}
	asking := t.readIntent(len(body) > 0)

	c := newCounter(t)
	c.count(line{text: subject, section: Lead}, leadFillers(t.Lead, asking))
	t.Paths = pathsIn(lead, "")
	previous := lead
	for _, l := range body {
		paths := pathsIn(l.text, previous)
		t.Paths = append(t.Paths, paths...)
		previous = l.text
		if len(paths) > 0 && paths[0].Frame {
			previous = ""
		}
		l.text = withoutDirectories(l.text)
		c.count(l, isChatter)
	}
	if len(t.Words) == 0 {
		return nil, ErrNoWords
	}
	t.Paths = innermostFirst(t.Paths)
	return t, nil
}
