package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A listing is a result that cursors can page through and open.
type listing interface {
	// page shows the listing from a mark. c.args holds the display options.
	page(c *signalCall, at snapshot.Mark) (*reply.Result, error)
	// place returns what a number in the listing stands for.
	place(index int) (place, error)
}

// A kept is what a cursor refers to.
type kept struct {
	listing
	origin   SignalArgs // the call that made it
	tree     search.Tree
	encoding charset.Encoding
	site     *site
	prefix   string // of its cursors

	mu sync.Mutex
	// A cursor carries an index into displays, so that it alone is the next call.
	displays []shownAs
	// replays makes a cursor give the same page even after its files change.
	replays map[string]*reply.Result
}

// A shownAs is the options that carry over from one page to the next.
type shownAs struct {
	paths   []string
	context *int
	limit   int
	redact  bool
}

// maxReplays bounds what one result's pages add to its memory.
const maxReplays = 1000

// keep stores a listing of about size bytes, so that c.cursor can point into it.
func (c *signalCall) keep(l listing, size int) {
	c.kept = &kept{listing: l, origin: c.args, tree: c.tree, encoding: c.encoding, site: c.site, prefix: c.cursorPrefix, replays: map[string]*reply.Result{}}
	if tree, ok := c.tree.(*revision.Tree); ok {
		size += 300 * len(tree.Set.Files)
	}
	c.id = c.store.Put(c.session, c.kept, size)
	// From here on, paths choose among the result's files.
	c.args.Path, c.args.Paths = "", nil
}

// cursor returns the cursor for a place in the call's stored result, under the
// call's display options. A view is below snapshot.MaxViews.
func (c *signalCall) cursor(view, offset int) string {
	d := shownAs{c.args.Paths, c.args.Context, c.args.Limit, c.args.Redact}
	k := c.kept
	k.mu.Lock()
	defer k.mu.Unlock()
	variant := slices.IndexFunc(k.displays, func(other shownAs) bool { return reflect.DeepEqual(d, other) })
	if variant < 0 {
		variant, k.displays = len(k.displays), append(k.displays, d)
	}
	return c.cursorPrefix + c.id.Cursor(snapshot.Mark{View: view, Variant: variant, Offset: offset})
}

// continueAt gives r the cursor and the call for the next page. The last page's
// cursor shows that page again, perhaps with other options.
func (c *signalCall) continueAt(r *reply.Result, view, offset int, more bool) {
	if !more {
		r.Cursor = c.cursor(view, r.Offset)
		return
	}
	r.Cursor = c.cursor(view, offset)
	r.Next = args.Encode(SignalArgs{Cursor: r.Cursor})
}

// searchAgain returns the call that made the stored result.
func (c *signalCall) searchAgain() json.RawMessage { return args.Encode(c.kept.origin) }

// resume answers a call with a cursor. It never searches.
func (c *signalCall) resume() (*reply.Result, error) {
	a := &c.args
	k, id, at, err := c.store.Get(c.session, strings.TrimPrefix(cmp.Or(a.SourceCursor, a.Cursor), c.cursorPrefix))
	if err != nil || k.prefix != c.cursorPrefix {
		return nil, snapshot.ErrUnknownCursor
	}
	c.kept, c.id, c.site, c.tree, c.encoding = k, id, k.site, k.tree, k.encoding
	key := string(args.Encode(a))
	if err := c.checkResumed(); err != nil {
		return nil, err
	}

	k.mu.Lock()
	replay, displays := k.replays[key], k.displays
	k.mu.Unlock()
	switch {
	case replay != nil:
		return replay, nil
	case at.Variant >= len(displays):
		return nil, snapshot.ErrUnknownCursor
	case len(displays) > snapshot.MaxVariants/2:
		return nil, fmt.Errorf("this result has been opened in too many ways; search again: %s", c.searchAgain())
	}
	was := displays[at.Variant]
	a.Context, a.Limit, a.Redact = cmp.Or(a.Context, was.context), cmp.Or(a.Limit, was.limit), a.Redact || was.redact
	c.heedRedact()
	if _, isSource := k.listing.(*stretch); isSource {
		return k.page(c, at)
	}
	if a.mode() == "inspect" {
		return c.inspectNumbered()
	}

	if a.Paths, a.Path = a.places(), ""; a.Paths == nil {
		a.Paths = was.paths
	} else if !slices.Equal(a.Paths, was.paths) {
		at = snapshot.Mark{}
	}
	r, err := k.page(c, at)
	if err == nil {
		c.remember(key, r)
	}
	return r, err
}

// checkResumed lets through what merely repeats the original call, as agents
// often do, and refuses whatever would make it another search.
func (c *signalCall) checkResumed() error {
	a, origin := &c.args, c.kept.origin
	takes := "cursor path paths"
	_, isSource := c.kept.listing.(*stretch)
	_, isSearch := c.kept.listing.(*matchListing)
	switch mode := a.mode(); {
	case isSource:
		takes = "cursor sourceCursor"
	case a.SourceCursor != "":
		return fmt.Errorf("that is a cursor, not a sourceCursor. Corrected call: %s", args.Encode(SignalArgs{Cursor: a.SourceCursor}))
	case mode == "inspect":
		takes = "cursor matchIndex matchIndices path line targets"
	case mode != "auto" && mode != origin.mode() && (!isSearch || mode != "summary" && mode != "matches"):
		return fmt.Errorf("this cursor is from mode %s, and cannot continue in mode %s; for a new search, leave it out", origin.mode(), mode)
	case !isSearch:
		takes = "cursor"
	}
	repeated := args.Same(a, origin)
	if isSource {
		repeated = append(repeated, "path") // the reply names the file, wherever the call began
	} else if a.Line > 0 {
		repeated = slices.DeleteFunc(repeated, func(name string) bool { return name == "path" })
	}
	args.Clear(a, slices.DeleteFunc(repeated, func(name string) bool { return slices.Contains(strings.Fields(displayOptions), name) })...)
	return a.refuseOthers("a cursor continues the search that made it (leave it out for a new one), and", takes)
}

func (c *signalCall) remember(key string, r *reply.Result) {
	k := c.kept
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.replays) < maxReplays {
		k.replays[key] = r
		c.store.Grow(c.id, len(key)+4*c.style.Budget)
	}
}
