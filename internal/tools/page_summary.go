package tools

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// The first page of a summary is for choosing where to look, so it stays short.
const (
	summaryFiles       = 30
	summaryDirectories = 6
	summarySamples     = 5
)

// summaryPage lists files by their number of matches, from offset. After the
// last of them, the next page is the first of the matches.
func (l *matchListing) summaryPage(c *signalCall, head *reply.Result, files []*snapshot.File, offset int) (*reply.Result, error) {
	head.Offset, head.Rows = offset, len(files)
	files = files[min(offset, len(files)):]
	limit := cmp.Or(c.args.Limit, reply.MaxLines)
	samples := l.newSheet(c)
	if offset == 0 {
		limit = cmp.Or(c.args.Limit, summaryFiles)
		if c.args.Paths == nil {
			head.Directories = clusters(l.Files, l.Total)
		}
		addSamples(samples, files[:min(len(files), limit)])
		if err := samples.read(func(*snapshot.File) bool { return false }); err != nil {
			return nil, err
		}
	}
	return c.style.Fit(min(len(files), limit), func(n int) *reply.Result {
		r := head.Clone()
		for _, f := range files[:n] {
			r.Files = append(r.Files, reply.File{Path: display.Path(f.Path), Count: f.Count, Note: c.status(f.Path)})
		}
		// Under a small budget the other parts shrink with the list of files.
		if n < min(len(files), limit) {
			r.Directories = r.Directories[:min(len(r.Directories), n/2)]
			samples.addTo(r, min(len(samples.rows), (n+1)/2))
		} else {
			samples.addTo(r, len(samples.rows))
		}
		more := offset+n < r.Rows
		if more {
			c.continueAt(r, summaryView, offset+n, true)
		} else {
			c.continueAt(r, matchesView, 0, true)
		}
		if n > 0 && len(l.Files) > 1 {
			r.Hint(args.Encode(SignalArgs{Cursor: r.Cursor, Paths: []string{r.Files[0].Path.Input()}}), "list the matches in chosen files or directories")
		}
		if more {
			r.Hint(nil, `with the cursor, "mode":"matches" lists all matches, and alone it lists more files`)
		}
		return r
	}), nil
}

// addSamples takes one match from each of the top files, and goes round again if
// there are few files.
func addSamples(s *sheet, files []*snapshot.File) {
	// A minified file says little in much room.
	if readable := slices.DeleteFunc(slices.Clone(files), func(f *snapshot.File) bool { return len(f.Matches) == 0 || f.Matches[0].Line.Cut }); len(readable) > 0 {
		files = readable
	}
	files = files[:min(len(files), summarySamples)]
	for rank, f := range files {
		share := min(len(f.Matches), (summarySamples+len(files)-1-rank)/len(files))
		for i := range share {
			// From the middle of each part: a file's first match is often an import.
			s.add(f, (2*i+1)*len(f.Matches)/(2*share))
			s.rows[len(s.rows)-1].shown.Sample = true
		}
	}
}

// clusters finds the few directories that hold most of the matches. One that
// holds a large share, mostly in its subdirectories, gives way to those.
func clusters(files []*snapshot.File, total int) []reply.Directory {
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
