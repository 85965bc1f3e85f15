package revision

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// batchBytes is how much text waits for one run of git to fetch its other sides.
const batchBytes = 16 << 20

// searchLines searches the changed files, and keeps the matches on changed lines.
func (t *Tree) searchLines(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	q.FirstLine = false   // the first match may be on an unchanged line
	q.Large.Parts = false // only whole files can be compared
	filter := &lineFilter{tree: t, encoding: q.Encoding, found: found, matcher: q.Pattern.NewMatcher(ctx)}
	seen, err := t.here.Search(ctx, q, func(hit *search.Hit) error { return filter.add(ctx, hit) })
	if err == nil {
		err = seen.Absorb(filter.flush(ctx))
	}
	seen.Add(&filter.seen)
	return seen, err
}

// A lineFilter passes on only the matches that are on changed lines. It compares
// the very text that was searched, so the line numbers cannot be another version's.
type lineFilter struct {
	tree     *Tree
	encoding charset.Encoding
	found    func(*search.Hit) error

	mu      sync.Mutex
	matcher *match.Matcher
	waiting []search.Hit
	size    int // of the waiting texts
	seen    search.Coverage
}

func (f *lineFilter) add(ctx context.Context, hit *search.Hit) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.waiting = append(f.waiting, search.Hit{
		Path:    hit.Path,
		Text:    bytes.Clone(hit.Text),
		Lines:   slices.Clone(hit.Lines),
		Matcher: f.matcher,
	})
	f.size += len(hit.Text)
	if f.size < batchBytes {
		return nil
	}
	return f.flush(ctx)
}

func (f *lineFilter) flush(ctx context.Context) error {
	hits := f.waiting
	f.waiting = nil
	f.size = 0
	// In order, each repository's files are together.
	slices.SortFunc(hits, func(a, b search.Hit) int { return strings.Compare(a.Path, b.Path) })
	others := make([]Version, len(hits))
	for i := range hits {
		others[i] = f.tree.otherVersion(hits[i].Path)
	}
	return f.tree.repo.Read(ctx, others, func(i int, raw []byte, err error) error {
		hit := &hits[i]
		if err != nil && !dirfd.Gone(err) {
			f.seen.Miss(search.Unreadable, hit.Path, "its other side: "+guard.Cause(err))
			return nil
		}
		side, coarse := f.tree.diff(hit.Text, f.encoding.Decode(raw))
		if coarse {
			f.seen.Note(message.TooChangedToAlign.With())
		}
		counter := search.LineCounter{Text: hit.Text}
		isUnchanged := func(line match.Span) bool { return !side.Contains(counter.Number(line.Start)) }
		hit.Lines = slices.DeleteFunc(hit.Lines, isUnchanged)
		if len(hit.Lines) == 0 {
			return nil
		}
		return f.found(hit)
	})
}

// ChangedLines compares text, which is this side's file at path, with its other side.
func (t *Tree) ChangedLines(ctx context.Context, path string, text []byte, enc charset.Encoding) (changes.Side, error) {
	raw, err := t.repo.ReadOne(ctx, t.otherVersion(path))
	if err != nil && !dirfd.Gone(err) {
		return changes.Side{}, err
	}
	side, _ := t.diff(text, enc.Decode(raw))
	return side, nil
}

func (t *Tree) diff(text, other []byte) (side changes.Side, coarse bool) {
	if t.Old {
		d := changes.DiffLines(text, other)
		return d.Old, d.Coarse
	}
	d := changes.DiffLines(other, text)
	return d.New, d.Coarse
}

// otherVersion returns what the file at a path of this side is on the other.
// One that is protected there is taken not to be there.
func (t *Tree) otherVersion(path string) Version {
	f, ok := t.here.changes[path]
	switch {
	case !ok || t.here.isProtected(path):
		return Version{}
	case t.Old:
		return versionAfter(*f)
	}
	return versionBefore(*f)
}
