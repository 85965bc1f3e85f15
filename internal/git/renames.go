package git

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// maxRenameCommits bounds the commits that FormerNames reads one by one.
const maxRenameCommits = 20_000

// FormerNames returns the paths that were renamed, in any number of steps, to a
// path that matters. It looks at what happened from the commit since up to HEAD
// and the index.
func (r *Repo) FormerNames(ctx context.Context, since string, matters func(path string) bool) (map[string]bool, error) {
	head, err := r.Resolve(ctx, "HEAD")
	if errors.Is(err, ErrUnknownRef) {
		return nil, nil // Nothing comes after since on a branch with no commit.
	} else if err != nil {
		return nil, err
	}
	steps, added, err := r.additions(ctx, since, head)
	if err != nil {
		return nil, err
	}
	var renames []Entry
	if !r.Bare {
		if renames, err = r.diff(ctx, "diff-index", "--cached", "--diff-filter=R", head); err != nil {
			return nil, err
		}
	}

	former := map[string]bool{}
	leadsOn := func(e Entry) bool { return former[e.New.Path] || matters(e.New.Path) }
	for known := -1; known < len(former); {
		known = len(former)
		// Finding renames reads blobs, so it is kept for the few steps that add such a path.
		var suspects []Step
		for i, entries := range added {
			if slices.ContainsFunc(entries, leadsOn) {
				suspects = append(suspects, steps[i])
				added[i] = nil
			}
		}
		found, err := r.diffSteps(ctx, suspects, nil, "-M", "--diff-filter=R")
		if errors.Is(err, ErrNotFetched) {
			found, err = r.diffSteps(ctx, suspects, nil, "-M100%", "--diff-filter=R")
		}
		if err != nil {
			return nil, err
		}
		renames = append(renames, slices.Concat(found...)...)
		for _, e := range renames {
			if leadsOn(e) {
				former[e.Old.Path] = true
			}
		}
	}
	return former, nil
}

// additions returns the steps from since to head, and the paths that each adds.
// The first step is the whole way at once, which stands in for those beyond the
// limit. Merges are left out, as they repeat the steps of their branches.
func (r *Repo) additions(ctx context.Context, since, head string) (steps []Step, added [][]Entry, err error) {
	if since == head {
		return nil, nil, nil
	}
	limit := "--max-count=" + strconv.Itoa(maxRenameCommits)
	out, err := r.Output(ctx, "", "rev-list", "--parents", "--no-merges", limit, head, "^"+since, "--")
	if err != nil {
		return nil, nil, err
	}
	steps = []Step{{Commit: head, Parent: since}}
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		if len(ids) == 2 {
			steps = append(steps, Step{Commit: ids[0], Parent: ids[1]})
		}
	}
	added, err = r.diffSteps(ctx, steps, nil, "--no-renames", "--diff-filter=A")
	if errors.Is(err, ErrNotFetched) { // A treeless clone may still have the two ends.
		steps = steps[:1]
		added, err = r.diffSteps(ctx, steps, nil, "--no-renames", "--diff-filter=A")
	}
	return steps, added, err
}
