package cache

import (
	"cmp"
	"context"

	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

// List implements [search.Engine].
func (e *Engine) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	return e.answer(&q.Scope,
		func() (search.Coverage, error) { return e.list(ctx, q, found) },
		func() (search.Coverage, error) { return e.plain.List(ctx, q, found) })
}

func (e *Engine) list(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	_, dirs, seen, traverseErr := traverse(ctx, e, q.Scope, func() selector[[]search.File] {
		return func(selected [][]search.File, v *visitor, files []int) [][]search.File {
			if len(files) == 0 {
				return selected
			}
			return append(selected, v.describe(files, q.Stat))
		}
	})
	// What a traversal found before its deadline is still worth showing.
	if err := seen.Absorb(traverseErr); err != nil {
		return seen, err
	}
	counts := make([]int, pool.Workers())
	err := pool.Each(len(dirs), func(worker, i int) error {
		if err := ctx.Err(); err != nil && !seen.TimedOut {
			return err
		}
		counts[worker] += len(dirs[i])
		for _, file := range dirs[i] {
			if err := found(file); err != nil {
				return err
			}
		}
		return nil
	})
	for _, n := range counts {
		seen.Scanned += n
	}
	return seen, cmp.Or(err, traverseErr)
}

// describe returns the files at some indexes of the node's listing.
func (v *visitor) describe(indexes []int, withStat bool) []search.File {
	files := make([]search.File, 0, len(indexes))
	for _, i := range indexes {
		file := search.File{Path: v.shown(i)}
		if withStat {
			r, err := v.record(i)
			if err == nil && !r.settled && r.checked != v.tree.generation {
				r, err = v.restat(i) // it may have settled by now
			}
			if err != nil {
				v.seen.Failed(file.Path, err)
				continue
			}
			file.Size, file.Modified = r.stat.Size, r.stat.Modified
			if r.settled {
				file.Version = r.stat.Version()
			}
		}
		files = append(files, file)
	}
	return files
}
