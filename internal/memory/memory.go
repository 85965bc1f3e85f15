// Package memory keeps a process and its workers within one budget.
//
// The budget is divided into [Shares], each the most that one kind of thing may
// hold. They add up to more than the whole, since few are full at once, and three
// rules reconcile them:
//
//   - The garbage collector is given what is not held outside the Go heap, and
//     works harder as that fills. See [Enforce] and [Outside].
//   - When what is live comes near the whole, things that can be made again are
//     dropped. See [OnPressure].
//   - Any call may hold a little, and one at a time may hold much. See [Hold].
//
// What a call may hold depends on the budget and the tree, and not on what runs beside it.
package memory

import "cmp"

const (
	// Default is the budget of a user who has chosen none.
	Default = 512 << 20
	// Least is the smallest budget: the program and one worker take half of it.
	Least = 128 << 20
)

// Shares are the parts of a budget, in bytes.
type Shares struct {
	Total   int64
	Cache   int64 // listings, fingerprints and profiles
	Facts   int64 // of parsed files, kept between calls
	Results int64 // stored for cursors
	Trees   int64 // of the parses in progress
}

// Divide returns the shares of a total, where 0 is the default. The cache has
// half, unless its size is given. Without a total, a cache of more than that
// half adds to the budget.
func Divide(total int64, cache *int64) Shares {
	whole := cmp.Or(total, Default)
	s := Shares{
		Total: whole, Cache: whole / 2,
		Facts: whole / 8, Results: whole * 3 / 16, Trees: whole * 3 / 8,
	}
	if cache != nil {
		s.Cache = *cache
	}
	if total == 0 {
		s.Total += max(0, s.Cache-whole/2)
	}
	return s
}

// Call returns the texts and facts that one call may hold, in a tree of so many
// files. That is two thirds of what the program, its workers and a full cache of that
// tree leave. The rest is for the call's own tables, and for its garbage.
func (s Shares) Call(files int) int64 {
	const program, cachedFile = 176 << 20, 1792
	left := s.Total - program - min(s.Cache, cachedFile*int64(files))
	return max(left*2/3, s.Total/8)
}
