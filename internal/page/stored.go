package page

import (
	"reflect"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A stored is what a cursor refers to.
type stored struct {
	listing
	origin request.Args // the call that made it
	files  mode.Files
	prefix string // of its cursors

	mu sync.Mutex
	// A cursor carries an index into variants, so that it alone is the next call.
	variants []options
	// replays makes a cursor give the same page even after its files change.
	replays map[string]*reply.Result
}

// options are what carries over from one page to the next.
type options struct {
	paths         []string // the files chosen among the result's
	before, after *int     // lines of context
	limit         int
	redact        bool
}

// maxReplays bounds what one result's pages add to its memory.
const maxReplays = 1000

// keep stores a listing of about size bytes, and returns a builder of its pages.
func (b *builder) keep(l listing, size int) *builder {
	kept := *b
	kept.stored = &stored{
		listing: l, origin: b.Args, files: b.Files, prefix: b.CursorPrefix,
		replays: map[string]*reply.Result{},
	}
	kept.id = b.pager.store.Put(b.Session, kept.stored, size+b.Files.Size())
	return &kept
}

// cursor returns the cursor for a place in the stored result, under the page's
// options. A view is below snapshot.MaxViews.
func (b *builder) cursor(view, offset int) string {
	s := b.stored
	s.mu.Lock()
	defer s.mu.Unlock()
	variant := slices.IndexFunc(s.variants, func(o options) bool { return reflect.DeepEqual(o, b.options) })
	if variant < 0 {
		variant = len(s.variants)
		s.variants = append(s.variants, b.options)
	}
	return b.CursorPrefix + b.id.Cursor(snapshot.Mark{View: view, Variant: variant, Offset: offset})
}

// continueAt gives r the cursor and the call for the next page. The last page's
// cursor shows that page again, perhaps with other options.
func (b *builder) continueAt(r *reply.Result, view, offset int, more bool) {
	if !more {
		r.Cursor = b.cursor(view, r.Offset)
		return
	}
	r.Cursor = b.cursor(view, offset)
	r.Next = b.Style.Call(request.Args{Cursor: r.Cursor}.Call())
}

func (s *stored) replay(key string) *reply.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.replays[key]
}

// remember keeps a page, and reports whether there was room for it.
func (s *stored) remember(key string, r *reply.Result) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.replays) >= maxReplays {
		return false
	}
	s.replays[key] = r
	return true
}

// optionsOf returns the options that a cursor carries.
func (s *stored) optionsOf(at snapshot.Mark) (options, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case at.Variant >= len(s.variants):
		return options{}, snapshot.ErrUnknownCursor
	case len(s.variants) > snapshot.MaxVariants/2:
		return options{}, message.OpenedTooOften.Err(s.origin.Call())
	}
	return s.variants[at.Variant], nil
}
