package history

import (
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/git"
)

// A graph is the commits that changed one path, each before its parents.
type graph struct {
	path  string
	nodes []*node
	byID  map[string]*node
}

// A node is a commit that changed the graph's path.
type node struct {
	commit *git.Commit
	blob   string // empty if the commit deleted the file
	// edges has one item for each parent, or one with no parent for a first commit.
	edges []edge
	// earlier are the nearest ancestors that are nodes too.
	earlier []string
}

// An edge leads from a node to one of its commit's parents.
type edge struct {
	parent string
	blob   string // the path's blob there; empty if there is no such file
}

// loadGraph reads the history of a path up to some commits, in three runs of git.
func loadGraph(ctx context.Context, repo *git.Repo, path string, from []string, since string) (*graph, error) {
	g := &graph{path: path, byID: map[string]*node{}}
	var ids []string
	for commit, err := range repo.Log(ctx, git.LogQuery{From: from, Not: since, Paths: []string{path}, Graph: true}) {
		if err != nil {
			return nil, err
		}
		n := &node{earlier: commit.Parents}
		g.nodes = append(g.nodes, n)
		g.byID[commit.ID] = n
		ids = append(ids, commit.ID)
	}
	commits, err := repo.Commits(ctx, ids) // with their true parents
	if err != nil {
		return nil, err
	}
	var steps []git.Step
	for _, id := range ids {
		g.byID[id].commit = commits[id]
		if len(commits[id].Parents) == 0 {
			steps = append(steps, git.Step{Commit: id})
		}
		for _, parent := range commits[id].Parents {
			steps = append(steps, git.Step{Commit: id, Parent: parent})
		}
	}
	diffs, err := repo.DiffSteps(ctx, steps, path)
	if err != nil {
		return nil, err
	}
	for i, step := range steps {
		g.byID[step.Commit].addEdge(step.Parent, path, diffs[i])
	}
	return g, nil
}

func (n *node) addEdge(parent, path string, entries []git.Entry) {
	e := edge{parent: parent}
	for _, entry := range entries { // The path may have been a directory's.
		if entry.New.Path == path && entry.Old.Regular() {
			e.blob = entry.Old.ID
		}
		if entry.New.Path == path && entry.New.Regular() {
			n.blob = entry.New.ID
		}
	}
	n.edges = append(n.edges, e)
}

// before returns the node that gave the path a blob, on the way to n, or nil.
func (g *graph) before(n *node, blob string) *node {
	for _, id := range n.earlier {
		earlier := g.byID[id]
		if earlier != nil && earlier.blob == blob {
			return earlier
		}
	}
	return nil
}

const (
	// aheadBlobs is how many versions of a file are fetched at once, which saves
	// round trips to another machine.
	aheadBlobs = 32
	// aheadBytes ends such a batch early.
	aheadBytes = 32 << 20
)

// A blobCache holds the latest batch of a file's versions.
type blobCache struct {
	workspace revision.Repository
	repo      *git.Repo
	blobs     map[string]content
}

type content struct {
	raw []byte
	err error
}

var errFull = errors.New("the batch is full")

// get returns a blob's content, and fetches those of the coming nodes with it.
func (c *blobCache) get(ctx context.Context, path, blob string, coming []*node) (content, error) {
	if held, ok := c.blobs[blob]; ok || blob == "" {
		return held, nil
	}
	versions := []revision.Version{{Repo: c.repo, Path: path, Blob: blob}}
	for _, n := range coming[:min(len(coming), aheadBlobs)] {
		v := revision.Version{Repo: c.repo, Path: path, Blob: n.blob}
		if n.blob != "" && !slices.Contains(versions, v) {
			versions = append(versions, v)
		}
	}
	c.blobs = map[string]content{}
	size := 0
	err := c.workspace.Read(ctx, versions, func(i int, raw []byte, err error) error {
		c.blobs[versions[i].Blob] = content{raw, err}
		size += len(raw)
		if size > aheadBytes {
			return errFull
		}
		return nil
	})
	if errors.Is(err, errFull) {
		err = nil
	}
	return c.blobs[blob], err
}
