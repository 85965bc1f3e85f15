package page

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
)

// clusters finds the few directories that hold most of the matches. One that
// holds a large share, mostly in its subdirectories, gives way to those.
func clusters(files []*query.File, total int) []reply.Directory {
	type node struct {
		reply.Directory
		parent   *node
		children []*node
	}
	root := &node{}
	nodes := map[string]*node{"": root}
	var nodeOf func(path string) *node
	nodeOf = func(path string) *node {
		dir := path[:strings.LastIndexByte(strings.TrimSuffix(path, "/"), '/')+1]
		if nodes[dir] == nil {
			n := &node{Directory: reply.Directory{Path: display.Path(dir)}, parent: nodeOf(dir)}
			nodes[dir], n.parent.children = n, append(n.parent.children, n)
		}
		return nodes[dir]
	}
	for _, f := range files {
		for n := nodeOf(f.Path); n != nil; n = n.parent {
			n.Count, n.Files = n.Count+f.Count, n.Files+1
		}
	}

	var found []reply.Directory
	var descend func(n *node)
	descend = func(n *node) {
		below := 0
		for _, child := range n.children {
			below += child.Count
		}
		if n == root || 2*below > n.Count && (3*n.Count > total || len(n.children) == 1) {
			for _, child := range n.children {
				descend(child)
			}
		} else if n.Files > 1 {
			found = append(found, n.Directory)
		}
	}
	descend(root)
	slices.SortStableFunc(found, func(a, b reply.Directory) int { return b.Count - a.Count })
	return found[:min(len(found), summaryDirectories)]
}
