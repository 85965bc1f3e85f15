// Package commits ranks files by the commits that touched them. People report a
// fault in the words in which earlier fixes were described, which are often not
// the words of the code.
//
// A log is the messages and files of a revision and its newest ancestors. It
// never holds a later commit, and is bounded in commits, so the same revision
// always gives the same log.
package commits

import "github.com/sigrep/sigrep/internal/rank/words"

// A Log is the history of a revision. It is not changed once it is made.
type Log struct {
	id       string    // of the revision
	records  []*record // that it was made from
	paths    []string  // as they are named at the revision
	commits  []commit  // the newest first
	postings map[words.Key][]int32
}

type commit struct {
	files []int32 // indices of paths
	words int     // different ones in the message
}

// newLog makes the log of a revision from its records, the newest first.
func newLog(id string, records []*record) *Log {
	l := &Log{id: id, records: records, postings: map[words.Key][]int32{}}
	// Older commits know a file that moved by its old name.
	indices := map[string]int32{}
	file := func(path string) int32 {
		index, known := indices[path]
		if !known {
			index = int32(len(l.paths))
			indices[path] = index
			l.paths = append(l.paths, path)
		}
		return index
	}
	for _, r := range records {
		c := commit{words: len(r.keys)}
		for _, path := range r.changed {
			c.files = append(c.files, file(path))
		}
		for _, m := range r.moves {
			indices[m.from] = file(m.to)
		}
		if len(c.files) == 0 {
			continue
		}
		for _, key := range r.keys {
			l.postings[key] = append(l.postings[key], int32(len(l.commits)))
		}
		l.commits = append(l.commits, c)
	}
	return l
}
