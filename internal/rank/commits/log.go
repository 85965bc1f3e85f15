// Package commits ranks files by the commits that touched them. People report a
// fault in the words in which earlier fixes were described, which are often not
// the words of the code.
//
// A log is the messages and files of a revision and its newest ancestors. It
// never holds a later commit, and is bounded in commits, so the same revision
// always gives the same log.
package commits

import (
	"context"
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

// A Log is the history of a revision. It is not changed once it is read.
type Log struct {
	id       string   // of the revision
	paths    []string // as they are named at the revision
	commits  []commit // the newest first
	postings map[words.Key][]int32
}

type commit struct {
	files []int32 // indices of paths
	words int     // different ones in the message
}

// read reads the log of a commit.
func read(ctx context.Context, repo *git.Repo, id string) (*Log, error) {
	b := builder{
		log:   &Log{id: id, postings: map[words.Key][]int32{}},
		files: map[string]int32{},
		keys:  map[string][]words.Key{},
	}
	entries := 0
	for c, err := range repo.Log(ctx, git.LogQuery{From: []string{id}, Limit: maxCommits, Entries: true}) {
		if err != nil {
			return nil, err
		}
		entries += len(c.Entries)
		if entries > maxEntries {
			break
		}
		// A commit with no parent may stand for all the history that a shallow clone lacks.
		files := b.changedBy(c)
		if len(c.Parents) > 0 && len(files) > 0 && len(files) <= maxFiles {
			b.add(c.Message, files)
		}
	}
	return b.log, nil
}

// A builder makes a log, from the newest commit back.
type builder struct {
	log   *Log
	files map[string]int32
	keys  map[string][]words.Key // of each token met so far
}

// changedBy returns the files that a commit added or changed. It also notes those
// that the commit moved unchanged, which older commits know by their old names.
func (b *builder) changedBy(c *git.Commit) (files []int32) {
	removed := map[string]string{}
	for _, e := range c.Entries {
		if e.New.ID == "" {
			removed[e.Old.ID] = e.Old.Path
		}
	}
	for _, e := range c.Entries {
		if e.New.ID == "" {
			continue
		}
		if old, ok := removed[e.New.ID]; ok {
			b.files[old] = b.file(e.New.Path)
		} else {
			files = append(files, b.file(e.New.Path))
		}
	}
	return files
}

func (b *builder) file(path string) int32 {
	index, known := b.files[path]
	if !known {
		index = int32(len(b.log.paths))
		b.files[path] = index
		b.log.paths = append(b.log.paths, strings.Clone(path))
	}
	return index
}

func (b *builder) add(message string, files []int32) {
	index := int32(len(b.log.commits))
	c := commit{files: files}
	text := []byte(message[:min(len(message), maxMessage)])
	for token, rest := words.Next(text); len(token) > 0; token, rest = words.Next(rest) {
		for _, key := range b.keysOf(token) {
			holders := b.log.postings[key]
			if len(holders) == 0 || holders[len(holders)-1] != index {
				b.log.postings[key] = append(holders, index)
				c.words++
			}
		}
	}
	b.log.commits = append(b.log.commits, c)
}

func (b *builder) keysOf(token []byte) []words.Key {
	keys, known := b.keys[string(token)]
	if !known {
		words.EachKey(string(token), func(key words.Key) { keys = append(keys, key) })
		b.keys[string(token)] = keys
	}
	return keys
}
