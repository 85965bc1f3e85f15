package commits

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/rank/words"
)

const (
	// maxCommits is how far back a log goes, merges included.
	maxCommits = 6000
	// maxEntries bounds the changes to files that are read.
	maxEntries = 200_000
	// maxFiles is the size from which a commit is a sweep, and says nothing about any one file.
	maxFiles = 20
	// maxMessage is the bytes of a message that are read.
	maxMessage = 600
)

// A record is what is kept of one commit. It is the same in the log of any revision.
type record struct {
	id               string
	parents, entries int
	changed          []string    // the files that it speaks for, if any
	keys             []words.Key // of its message, each once
	moves            []move
}

type move struct{ from, to string }

// readRecords returns the records of the commits that a query gives, within maxEntries.
func readRecords(ctx context.Context, repo *git.Repo, q git.LogQuery) (records []*record, err error) {
	q.Entries = true
	m := recorder{paths: map[string]string{}, keys: map[string][]words.Key{}}
	entries := 0
	for c, err := range repo.Log(ctx, q) {
		if err != nil {
			return nil, err
		}
		entries += len(c.Entries)
		if entries > maxEntries {
			break
		}
		records = append(records, m.record(c))
	}
	return records, nil
}

// recordsOf returns the records of a revision and its newest ancestors. Most of
// git's time goes to a commit's changes, so it asks only for those that are not known.
func recordsOf(ctx context.Context, repo *git.Repo, id string, known []*record) ([]*record, error) {
	newest := git.LogQuery{From: []string{id}, Limit: maxCommits}
	if len(known) == 0 {
		return readRecords(ctx, repo, newest)
	}
	byID := make(map[string]*record, len(known))
	for _, r := range known {
		byID[r.id] = r
	}
	var ids, missing []string
	for c, err := range repo.Log(ctx, newest) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, c.ID)
		// The oldest commit of a shallow clone gains parents when the clone is deepened.
		if r, ok := byID[c.ID]; !ok || r.parents != len(c.Parents) {
			delete(byID, c.ID)
			missing = append(missing, c.ID)
		}
	}
	if len(missing) > 0 {
		fresh, err := readRecords(ctx, repo, git.LogQuery{From: missing, Alone: true})
		if err != nil {
			return nil, err
		}
		for _, r := range fresh {
			byID[r.id] = r
		}
	}
	var records []*record
	entries := 0
	for _, id := range ids {
		r := byID[id]
		if r == nil || entries+r.entries > maxEntries {
			break
		}
		entries += r.entries
		records = append(records, r)
	}
	return records, nil
}

// A recorder makes records that share their paths.
type recorder struct {
	paths map[string]string
	keys  map[string][]words.Key // of each token met so far
}

func (m *recorder) record(c *git.Commit) *record {
	r := &record{id: strings.Clone(c.ID), parents: len(c.Parents), entries: len(c.Entries)}
	// A commit with no parent may stand for all the history that a shallow clone lacks.
	if r.parents == 0 {
		return r
	}
	m.readEntries(r, c.Entries)
	if len(r.changed) == 0 || len(r.changed) > maxFiles {
		r.changed = nil
		return r
	}
	var keys []words.Key
	text := []byte(c.Message[:min(len(c.Message), maxMessage)])
	for token, rest := words.Next(text); len(token) > 0; token, rest = words.Next(rest) {
		keys = append(keys, m.keysOf(token)...)
	}
	slices.Sort(keys)
	r.keys = slices.Clone(slices.Compact(keys))
	return r
}

// readEntries sets the files that a commit added or changed, and those that it
// moved. A new file is a removed one that had its text, or else its name.
func (m *recorder) readEntries(r *record, entries []git.Entry) {
	byText, byName := map[string]string{}, map[string][]string{}
	for _, e := range entries {
		if e.New.ID == "" {
			name := path.Base(e.Old.Path)
			byText[e.Old.ID] = e.Old.Path
			byName[name] = append(byName[name], e.Old.Path)
		}
	}
	for _, e := range entries {
		if e.New.ID == "" {
			continue
		}
		file := m.shared(e.New.Path)
		if old, ok := byText[e.New.ID]; ok {
			r.moves = append(r.moves, move{m.shared(old), file})
			continue
		}
		r.changed = append(r.changed, file)
		namesakes := byName[path.Base(file)]
		if e.Old.ID == "" && len(namesakes) == 1 {
			r.moves = append(r.moves, move{m.shared(namesakes[0]), file})
		}
	}
}

func (m *recorder) shared(file string) string {
	kept, known := m.paths[file]
	if !known {
		kept = strings.Clone(file)
		m.paths[kept] = kept
	}
	return kept
}

func (m *recorder) keysOf(token []byte) []words.Key {
	keys, known := m.keys[string(token)]
	if !known {
		words.EachKey(string(token), func(key words.Key) { keys = append(keys, key) })
		m.keys[string(token)] = keys
	}
	return keys
}
