package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank/commits"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/rank/weights"
)

// A candidate is a file that has a word of the question in its text or its path,
// or that a frame, a message or a commit leads to.
type candidate struct {
	*profile
	signals        [weights.NumFileSignals]float64
	score          float64
	inText, inPath termSet
	pointers       []pointer
	hasLikeCommit  bool // one of its commits reads much like the task

	// The second pass sets these.
	digest quote.Digest
	chunks []*chunk
}

func (c *candidate) raise(signal weights.Signal, value float64) {
	c.signals[signal] = max(c.signals[signal], value)
}

func sortCandidates(list []*candidate) {
	slices.SortFunc(list, func(a, b *candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return strings.Compare(a.path, b.path)
	})
}

// firstPass returns the table's files that anything in the question leads to, best first.
func (s *scale) firstPass(t *table, pointers map[string][]pointer, log *commits.Log) []*candidate {
	rows, paths := newRowReader(s, t), newPathReader(s)
	past := s.weighHistory(log)
	var list []*candidate
	all := make([]candidate, len(t.files))
	for i, file := range t.files {
		if file.drawing {
			continue
		}
		c := &all[i]
		c.profile = file
		c.pointers = pointers[file.path]
		rows.read(c, t.rows[i])
		paths.read(c)
		s.readHistory(c, past[file.path])
		c.readPointers()
		if c.inText|c.inPath != 0 || len(c.pointers) > 0 || c.signals[weights.Message] > 0 || c.hasLikeCommit {
			s.readPriors(c)
			list = append(list, c)
		}
	}
	relate(list, weights.TaskMentions, weights.RareMentions, weights.TaskWords, weights.RareWords, weights.ProseWords,
		weights.CommitWords)
	for _, c := range list {
		c.score = s.firstPassWeights.Score(c.signals[:])
	}
	sortCandidates(list)
	return list
}

// relate turns some signals into shares of the best that any likely file has.
// A long task is never all in one file, and would otherwise score them all low.
func relate(list []*candidate, signals ...weights.Signal) {
	for _, signal := range signals {
		best := math.SmallestNonzeroFloat32
		for _, c := range list {
			best = max(best, c.signals[signal]*(1-c.signals[weights.Aside]/2))
		}
		for _, c := range list {
			c.signals[signal] /= best
		}
	}
}

// readPriors sets the signals that say what kind of file it is.
func (s *scale) readPriors(c *candidate) {
	const ample = 20_000 // tokens, past which size is no further merit
	c.signals[weights.Substance] = math.Log(float64(20+min(c.length, ample))) / 5
	c.signals[weights.Size] = squash(float64(c.length) / s.meanLength)
	c.signals[weights.Depth] = math.Log(float64(1 + c.name.depth))
	c.signals[weights.NameLength] = math.Log(float64(1 + len(c.name.parts)))
	if c.declares && c.signals[weights.DefinesName] == 0 {
		c.signals[weights.Declarative] = 1
	}
	purpose := c.name.purpose &^ s.AsksFor
	switch {
	case purpose == 0:
	case purpose == lang.Data: // it may be the settings that make things work
		c.signals[weights.Aside] = 0.5
	case purpose == s.Mentions&lang.Test && !c.name.isNamedTest: // it may be a tool for tests, such as a test client
		c.signals[weights.Aside] = 0.5
	default:
		c.signals[weights.Aside] = 1
	}
	if c.name.purpose.Has(s.AsksFor) {
		c.signals[weights.Wanted] = 1
	} else if !c.name.isCode {
		c.signals[weights.NotCode] = 1
	}
}

// weighHistory returns what a log, if there is one, says about each file.
func (s *scale) weighHistory(log *commits.Log) map[string]*commits.Evidence {
	if log == nil {
		return nil
	}
	var terms []commits.Term
	for _, term := range s.terms {
		terms = append(terms, commits.Term{Key: term.Key, Weight: emphasis(term.Counts)})
	}
	for _, n := range s.names {
		if n.compound() && n.Counts[task.Lead]+n.Counts[task.Prose] > 0 {
			terms = append(terms, commits.Term{Key: n.key, Weight: emphasis(n.Counts) / 2})
		}
	}
	return log.Weigh(terms)
}

// likeCommit is the share of a task that a commit must hold to lead to a file by itself.
const likeCommit = 0.6

// readHistory sets the signals that come from a file's earlier commits, if it has any.
func (s *scale) readHistory(c *candidate, e *commits.Evidence) {
	if e == nil {
		return
	}
	c.signals[weights.SimilarCommits] = squash(2 * e.Similar)
	c.signals[weights.CommitWords] = e.Words
	c.signals[weights.Changes] = math.Log(1+e.Changes) / 4
	c.signals[weights.RecentChanges] = squash(e.Recent)
	c.hasLikeCommit = e.Closest > likeCommit && len(s.terms) > 1
}
