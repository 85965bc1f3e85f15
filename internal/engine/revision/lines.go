package revision

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// batchBytes is how much text waits for one run of git to fetch its other sides.
const batchBytes = 16 << 20

// A lineFilter passes on only the matches that are on changed lines. It compares
// the very text that was searched, so the line numbers cannot be another version's.
type lineFilter struct {
	ctx      context.Context
	tree     *Tree
	encoding charset.Encoding
	found    func(*search.Hit) error

	mu      sync.Mutex
	matcher *match.Matcher
	waiting []search.Hit
	size    int
	seen    search.Coverage
}

func newLineFilter(ctx context.Context, t *Tree, q *search.Query, found func(*search.Hit) error) *lineFilter {
	return &lineFilter{ctx: ctx, tree: t, encoding: q.Encoding, found: found, matcher: q.Pattern.NewMatcher(ctx)}
}

func (f *lineFilter) add(hit *search.Hit) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.waiting = append(f.waiting, search.Hit{Path: hit.Path, Text: bytes.Clone(hit.Text), Lines: slices.Clone(hit.Lines), Matcher: f.matcher})
	if f.size += len(hit.Text); f.size < batchBytes {
		return nil
	}
	return f.flush()
}

func (f *lineFilter) flush() error {
	hits := f.waiting
	f.waiting, f.size = nil, 0
	paths := make([]string, len(hits))
	for i := range hits {
		paths[i] = hits[i].Path
	}
	return f.tree.readOtherSides(f.ctx, paths, func(i int, raw []byte, err error) error {
		hit := &hits[i]
		if err != nil {
			f.seen.Miss(search.Unreadable, hit.Path, "its other side: "+guard.Cause(err))
			return nil
		}
		side, coarse := f.tree.diff(hit.Text, f.encoding.Decode(raw))
		if coarse {
			f.seen.Note("some files changed too much to align, so unchanged lines in them may count as changed")
		}
		counter := search.LineCounter{Text: hit.Text}
		hit.Lines = slices.DeleteFunc(hit.Lines, func(line match.Span) bool { return !side.Contains(counter.Number(line.Start)) })
		if len(hit.Lines) == 0 {
			return nil
		}
		return f.found(hit)
	})
}

// ChangedLines compares text, which is this side's file at path, with its other side.
func (t *Tree) ChangedLines(ctx context.Context, path string, text []byte, encoding charset.Encoding) (side changes.Side, err error) {
	err = t.readOtherSides(ctx, []string{path}, func(_ int, raw []byte, err error) error {
		side, _ = t.diff(text, encoding.Decode(raw))
		return err
	})
	return side, err
}

func (t *Tree) diff(text, other []byte) (side changes.Side, coarse bool) {
	if t.Old {
		d := changes.DiffLines(text, other)
		return d.Old, d.Coarse
	}
	d := changes.DiffLines(other, text)
	return d.New, d.Coarse
}

// readOtherSides visits what each of the files is on the other side, in no
// order. One that is not there, or is protected there, is empty.
func (t *Tree) readOtherSides(ctx context.Context, paths []string, visit func(i int, raw []byte, err error) error) error {
	if t.Old && t.Set.Target == "" {
		host.ReadAhead(ctx, t.repo.Live, paths)
	}
	var ids []string
	var owners []int
	for i, path := range paths {
		f := t.files[path]
		id := f.OldBlob
		if t.Old {
			id = f.NewBlob
		}
		var raw []byte
		var err error
		switch {
		case !t.passes(f):
		case id != "":
			ids, owners = append(ids, id), append(owners, i)
			continue
		case t.Old && f.Status != changes.Deleted:
			if raw, err = t.repo.Live.ReadFile(ctx, f.Path); errors.Is(err, fs.ErrNotExist) {
				err = nil
			}
		}
		if err := visit(i, raw, err); err != nil {
			return err
		}
	}
	return t.readBlobs(ctx, ids, func(i int, raw []byte, err error) error { return visit(owners[i], raw, err) })
}
