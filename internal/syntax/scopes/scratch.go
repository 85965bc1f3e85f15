package scopes

import (
	"slices"
	"sync"
)

// A scratch is the working memory of one builder, which is many times the size of
// its table. One that is not in use is empty, and all zeros.
type scratch struct {
	forms []form
	notes []notes
	decls []Decl
	exprs []Expr
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// mostNodesKept is the size of the largest tree whose scratch is used again.
const mostNodesKept = 50_000

// fit makes the notes of a tree's nodes, and as much other room as it is likely to need.
func (s *scratch) fit(nodes int) {
	s.notes = slices.Grow(s.notes, nodes)[:nodes]
	s.forms = slices.Grow(s.forms, nodes*3/4)
	s.exprs = slices.Grow(s.exprs, nodes/3)
}

func (s *scratch) release() {
	if len(s.notes) <= mostNodesKept {
		*s = scratch{emptied(s.forms), emptied(s.notes), emptied(s.decls), emptied(s.exprs)}
		scratches.Put(s)
	}
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
