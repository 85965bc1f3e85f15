package cache

import (
	"cmp"
	"context"

	"github.com/sigrep/sigrep/internal/engine/native"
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
	var seen search.Coverage
	var dirs [][]search.File
	tr, traverseErr := e.traverse(ctx, q.Scope, false, func(tr *traversal) (err error) {
		dirs, err = tr.describe(ctx, q.Stat, &seen)
		return err
	})
	if tr != nil {
		seen.Cache = tr.use
	}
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
	if err := cmp.Or(err, traverseErr); err != nil {
		return seen, err
	}
	err = tr.walkRest(ctx, &seen, native.Lister(&q, found))
	return seen, err
}

// describe returns the files in scope, by directory.
func (tr *traversal) describe(ctx context.Context, withStat bool, seen *search.Coverage) ([][]search.File, error) {
	var regions []*region
	tr.survey.each(seen, func(r *region) bool { return r.total.files[unread] > 0 }, func(r *region) {
		if len(r.files) > 0 {
			regions = append(regions, r)
		}
	})
	dirs := make([][]search.File, len(regions))
	failed := make([]search.Coverage, len(tr.workers))
	err := pool.EachOn(len(tr.workers), len(regions), func(worker, i int) error {
		if withStat && ctx.Err() != nil {
			return ctx.Err()
		}
		dirs[i] = tr.workers[worker].describe(regions[i], withStat, &failed[worker])
		return nil
	})
	for i := range failed {
		seen.Add(&failed[i])
	}
	return dirs, err
}

// describe returns a region's own files.
func (v *visitor) describe(in *region, withStat bool, seen *search.Coverage) []search.File {
	v.node = in.node
	files := make([]search.File, 0, len(in.files))
	for _, index := range in.files {
		i := int(index)
		file := search.File{Path: v.tree.shown(in.node, i)}
		if withStat {
			r, err := v.record(i)
			if err == nil && !r.settled && r.checked != v.tree.generation {
				r, err = v.restat(i, false) // it may have settled by now
			}
			if err != nil {
				seen.Failed(file.Path, err)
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
