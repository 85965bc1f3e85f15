package commits

import (
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/rank/words"
)

// A Term is a word of a task, and how much the task dwells on it.
type Term struct {
	Key    words.Key
	Weight float64
}

// Evidence is what a log says about one file. A commit's files share it between them.
type Evidence struct {
	// Similar sums its commits that read like the task. The most alike counts 1.
	Similar float64
	// Closest is the greatest share of the task that one of its commits holds.
	Closest float64
	// Words is the share of the task that its messages hold, all taken together.
	Words float64
	// Changes counts its commits, and Recent counts the newer ones for more.
	Changes, Recent float64
}

// recentCommits is the age, in commits, at which one counts for about a third in Recent.
const recentCommits = 150

// Weigh returns the evidence for each file that a commit touched.
func (l *Log) Weigh(terms []Term) map[string]*Evidence {
	evidence := make([]Evidence, len(l.paths))
	likeness := make([]float64, len(l.commits))
	counts := make([]float64, len(l.paths))
	total := math.SmallestNonzeroFloat64
	for _, term := range terms {
		holders := l.postings[term.Key]
		weight := term.Weight * math.Log(1+float64(len(l.commits))/float64(max(len(holders), 1)))
		total += weight
		if len(holders) == 0 {
			continue
		}
		clear(counts)
		for _, c := range holders {
			likeness[c] += weight
			for _, file := range l.commits[c].files {
				counts[file] += l.commits[c].share()
			}
		}
		for file, count := range counts {
			evidence[file].Words += weight * count / (count + 1.5)
		}
	}
	for i, c := range l.commits {
		for _, file := range c.files {
			evidence[file].Closest = max(evidence[file].Closest, likeness[i]/total)
		}
		const usualWords = 12
		likeness[i] /= math.Sqrt(usualWords + float64(c.words))
	}
	best := slices.Max(append(likeness, math.SmallestNonzeroFloat64))
	for i, c := range l.commits {
		like := likeness[i] / best
		recency := math.Exp(-float64(i) / recentCommits)
		for _, file := range c.files {
			evidence[file].Similar += like * like * like * like * c.share()
			evidence[file].Changes += c.share()
			evidence[file].Recent += recency * c.share()
		}
	}
	byPath := make(map[string]*Evidence, len(l.paths))
	for i, path := range l.paths {
		evidence[i].Words /= total
		byPath[path] = &evidence[i]
	}
	return byPath
}

// share is how much a commit says about each of its files.
func (c commit) share() float64 { return 1 / math.Sqrt(float64(len(c.files))) }
