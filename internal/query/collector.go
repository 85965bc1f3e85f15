package query

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
)

// A collector counts every match and keeps a bounded number, in one pass.
//
// Past the bound, each file keeps its first few matches, up to one level for all
// files, and what is left over goes to the files with the most. The level depends
// only on the counts and can only fall as files arrive, so the outcome does not
// depend on their order, and what is dropped early would never have been kept.
type collector struct {
	capacity int
	width    int
	level    atomic.Int64

	mu    sync.Mutex
	files []*File
	large *File // the latest that came in parts
	kept  int
	limit int // of kept, at which the level is next worked out
}

// unseenBytes is a guess at what follows the last match in a file that was not seen whole.
const unseenBytes = 16 << 10

// newCollector returns a collector that keeps capacity matches, in rows of at
// most width bytes.
func newCollector(capacity, width int) *collector {
	c := &collector{capacity: capacity, width: width, limit: capacity}
	c.level.Store(int64(capacity))
	return c
}

// Add records a hit. Tags is nil, or has one item for each of its lines. It is
// safe for concurrent use.
func (c *collector) Add(hit *search.Hit, tags []Tag) error {
	if hit.SameLine {
		return nil
	}
	room := int(c.level.Load())
	if hit.SameFile {
		room = max(room-c.large.Count, 0)
	}
	file := quote.FileOfHit(hit)
	lines, err := quote.Matches(file, hit.Text, hit.Lines[:min(len(hit.Lines), room)], hit.Matcher, c.width)
	if err != nil {
		return err
	}
	f := &File{File: file, Size: len(hit.Text), Count: len(hit.Lines), Matches: make([]Match, len(lines))}
	if hit.Checksum != 0 {
		f.Size += unseenBytes
	}
	for i, line := range lines {
		f.Matches[i].Line = line
		if tags != nil {
			f.Matches[i].Tag = tags[i]
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case hit.SameFile:
		c.large.Count += f.Count
		c.large.Matches = append(c.large.Matches, f.Matches...)
	case hit.Part != nil:
		c.large = f
		fallthrough
	default:
		c.files = append(c.files, f)
	}
	c.kept += len(lines)
	if c.kept > c.limit {
		level := c.findLevel()
		c.level.Store(int64(level))
		c.kept = 0
		for _, f := range c.files {
			c.kept += f.keep(level)
		}
		c.limit = c.kept + c.kept/4
	}
	return nil
}

// findLevel returns the lowest level at which the files fill the capacity.
func (c *collector) findLevel() int {
	return 1 + sort.Search(int(c.level.Load())-1, func(below int) bool { return c.keptAt(below+1) >= c.capacity })
}

func (c *collector) keptAt(level int) (kept int) {
	for _, f := range c.files {
		kept += min(f.Count, level)
	}
	return kept
}

// keep frees all but the first n matches, and returns how many are left.
func (f *File) keep(n int) int {
	if len(f.Matches) > n {
		f.Matches = slices.Clone(f.Matches[:n])
	}
	return len(f.Matches)
}

// Finish returns the outcome, once every Add has returned.
func (c *collector) Finish() *Matches {
	slices.SortFunc(c.files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	for i, f := range c.files {
		f.First = i // for now, a cheap stand-in for the path
	}
	m := &Matches{Files: c.files, ByCount: slices.Clone(c.files)}
	slices.SortFunc(m.ByCount, func(a, b *File) int { return cmp.Or(b.Count-a.Count, a.First-b.First) })

	level := c.findLevel()
	spare := c.capacity - c.keptAt(level-1)
	for rank, f := range m.ByCount {
		if rank < spare {
			f.keep(level)
		} else {
			f.keep(level - 1)
		}
	}
	m.ByCount = m.ByCount[:min(len(m.ByCount), c.capacity)]
	for _, f := range m.Files {
		f.First = m.Kept + 1
		m.Kept += len(f.Matches)
		m.Total += f.Count
	}
	return m
}
