package tools

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

// glob_search and grep_search store nothing: a later page is the same search
// with an offset, which keeps only the rows up to the end of that page.

// maxOffset bounds the rows that such a search holds.
const maxOffset = 100_000

// plainScope resolves the path of glob_search or grep_search. A real absolute
// path inside the root means itself; otherwise / is the root.
func (c *call) plainScope(name string) (scope search.Scope, err error) {
	tree, g := c.site.confined, c.site.confined.guard
	target, err := tree.Resolve(c.ctx, name)
	if err != nil && (filepath.IsAbs(name) || strings.HasPrefix(name, "/")) {
		shown, _ := g.Locate(name)
		var underRoot error
		switch target, underRoot = tree.Resolve(c.ctx, strings.TrimLeft(name, "/")); {
		case underRoot == nil:
			err = nil
		case filepath.IsAbs(shown):
			err = underRoot
			if missing, ok := errors.AsType[*guard.NotFoundError](err); ok {
				missing.Path = name
				err = fmt.Errorf("%w (/ stands for the root, %s, and nothing outside the root is searched)", missing, g.Root())
			}
		}
	}
	if err == nil && target.Path != "." {
		scope.Targets = []guard.Target{target}
	}
	return scope, err
}

// rootedGlob rewrites a glob that begins with the root's absolute path, and
// refuses one that climbs.
func (c *call) rootedGlob(pattern string) (rewritten string, fromRoot bool, err error) {
	if slices.Contains(strings.Split(pattern, "/"), "..") {
		return "", false, fmt.Errorf("glob %q has .. in it; a glob only narrows, and cannot reach outside its path or the root", pattern)
	}
	if filepath.IsAbs(pattern) {
		if shown, err := c.site.guard.Locate(pattern); err == nil && !filepath.IsAbs(shown) {
			return "/" + shown, true, nil
		}
	}
	return pattern, false, nil
}

// plainPage fits the rows from offset into a reply. add puts the first n of them
// in a result, and next gives the call for a later offset.
func (c *call) plainPage(head *reply.Result, offset int, add func(r *reply.Result, n int), next func(offset int) any) (*reply.Result, error) {
	if offset > 0 && offset >= head.Rows {
		return nil, fmt.Errorf("offset %d is past the end: the result has %s now; start again without offset", offset, display.Plural(head.Rows, "row"))
	}
	head.Plain, head.Offset = true, offset
	return c.style.Fit(head.Rows-offset, func(n int) *reply.Result {
		r := head.Clone()
		add(r, n)
		switch end := offset + n; {
		case end == head.Rows:
		case end > maxOffset:
			r.Partial("paging ends at row %d of %d; narrow the search for the rest", end, head.Rows)
		default:
			r.Next = args.Encode(next(end))
		}
		return r
	}), nil
}

// leaders keeps the first items of a stream, in some order, until their rows
// add up to a number. It is safe for concurrent use.
type leaders[T any] struct {
	need    int
	compare func(a, b T) int
	rows    func(T) int

	mu    sync.Mutex
	items []T
	held  int
	last  atomic.Pointer[T] // no item after this one is needed
}

// wants reports whether an item could be among the first.
func (l *leaders[T]) wants(item T) bool {
	last := l.last.Load()
	return last == nil || l.compare(item, *last) < 0
}

func (l *leaders[T]) add(item T) {
	if !l.wants(item) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
	if l.held += l.rows(item); l.held > 3*l.need {
		l.sorted()
	}
}

// sorted drops the items that are not needed, and returns the rest in order.
func (l *leaders[T]) sorted() []T {
	slices.SortFunc(l.items, l.compare)
	l.held = 0
	for i, item := range l.items {
		if l.held += l.rows(item); l.held >= l.need {
			l.items = slices.Delete(l.items, i+1, len(l.items))
			l.last.Store(new(item))
			break
		}
	}
	return l.items
}
