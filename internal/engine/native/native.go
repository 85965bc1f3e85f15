// Package native is sigrep's own engine: a parallel walk in which each worker
// reads a file into its one buffer and runs the matcher over it.
//
// It keeps nothing between calls, so it is never stale. It is the reference for
// the other engines: their tests require the same hits and the same coverage.
package native

import (
	"context"
	"time"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// Name is how settings and logs refer to this engine.
const Name = "native"

// An Engine searches a tree on this machine.
type Engine struct {
	walker      *walk.Walker
	maxFileSize int64
}

// New returns an engine that skips files over maxFileSize bytes.
func New(walker *walk.Walker, maxFileSize int64) *Engine {
	return &Engine{walker, maxFileSize}
}

// Search implements [search.Engine].
func (e *Engine) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	seen, err := e.walker.Walk(ctx, q.Scope, e.Searcher(ctx, &q, found))
	seen.Engine = Name
	return seen, err
}

// Searcher returns what makes a walk a search.
func (e *Engine) Searcher(
	ctx context.Context, q *search.Query, found func(*search.Hit) error,
) func(*search.Coverage) walk.Visitor {
	return func(seen *search.Coverage) walk.Visitor {
		scanner := search.NewScanner(ctx, q, seen, found)
		buf := &dirfd.Buffer{Limit: e.maxFileSize}
		isBinary := q.Encoding.IsBinary
		return func(f walk.File) error {
			if scanner.PassesOver(f.Path) {
				return nil
			}
			buf.Enough = isBinary
			if f.Named || q.Binary {
				buf.Enough = nil
			}
			raw, err := f.Dir.Read(f.Name, buf)
			if text, ok := scanner.Admit(f.Path, f.Named, raw, err); ok {
				return scanner.Scan(f.Path, text)
			}
			return nil
		}
	}
}

// List implements [search.Engine].
func (e *Engine) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	seen, err := e.walker.Walk(ctx, q.Scope, Lister(&q, found))
	seen.Engine = Name
	return seen, err
}

// Lister returns what makes a walk a listing.
func Lister(q *search.Listing, found func(search.File) error) func(*search.Coverage) walk.Visitor {
	now := time.Now()
	return func(seen *search.Coverage) walk.Visitor {
		return func(f walk.File) error {
			file := search.File{Path: f.Path, Named: f.Named}
			if q.Stat {
				stat, err := f.Dir.Stat(f.Name)
				if err != nil {
					seen.Failed(f.Path, err)
					return nil
				}
				file.Size, file.Modified = stat.Size, stat.Modified
				if stat.Settled(now) {
					file.Version = stat.Version()
				}
			}
			seen.Scanned++
			return found(file)
		}
	}
}

// Searchable calls found for each file that Search would read whole. It lets
// another engine search exactly the same files.
func (e *Engine) Searchable(ctx context.Context, q search.Query, found func(path string)) (search.Coverage, error) {
	return e.walker.Walk(ctx, q.Scope, func(seen *search.Coverage) walk.Visitor {
		scanner := search.NewScanner(ctx, &q, seen, nil)
		buf := &dirfd.Buffer{Limit: e.maxFileSize, Enough: func([]byte) bool { return true }}
		return func(f walk.File) error {
			head, err := f.Dir.Read(f.Name, buf)
			stat, statErr := f.Dir.Stat(f.Name)
			if err == nil && statErr == nil && stat.Size > e.maxFileSize {
				err = dirfd.ErrTooLarge
			}
			if _, ok := scanner.Admit(f.Path, f.Named, head, err); ok {
				found(f.Path)
			}
			return nil
		}
	})
}
