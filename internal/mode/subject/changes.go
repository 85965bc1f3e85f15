package subject

import (
	"context"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/relate"
)

// ChangedPaths returns the changed files of one side that are in the subject's scope.
func (s *Subject) ChangedPaths(ctx context.Context, side *revision.Tree) ([]string, error) {
	paths, seen, err := query.RankPaths(ctx, s.Env.Watch(side), s.Scope, query.AnyPath)
	for _, note := range seen.Notes {
		s.Report.Note(note)
	}
	return paths, err
}

// Edits returns the changed files in the subject's scope, and the files that left a place in it.
func (s *Subject) Edits(ctx context.Context) (edits []relate.Edit, moves []relate.Move, err error) {
	other := s.Changes.OtherSide()
	ours, err := s.ChangedPaths(ctx, s.Changes)
	if err != nil {
		return nil, nil, err
	}
	theirs, err := s.ChangedPaths(ctx, other)
	if err != nil {
		return nil, nil, err
	}
	old := s.Changes.Comparison().Old
	for _, f := range s.Changes.Set.Files {
		here, there := f.Path, f.OldPath
		if f.Status == changes.Deleted {
			here = ""
		}
		if old {
			here, there = there, here
		}
		read := func() ([]byte, error) { return readOther(ctx, other, there) }
		_, isOurs := slices.BinarySearch(ours, here)
		_, isTheirs := slices.BinarySearch(theirs, there)
		gone := isTheirs && here == ""
		if isOurs {
			edits = append(edits, relate.Edit{Path: here, Other: read})
		} else if gone {
			edits = append(edits, relate.Edit{Path: there, Absent: true, Other: read})
		}
		// Neither name of a renamed file is known if the other is protected.
		renamed := !old && s.Changes.Change(here).From != ""
		if gone || renamed && (isOurs || isTheirs) {
			moves = append(moves, relate.Move{From: there, To: here, Read: read})
		}
	}
	return edits, moves, nil
}

// readOther reads a file of the other side. One that is absent or protected is empty.
func readOther(ctx context.Context, other *revision.Tree, path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	raw, err := other.ReadFile(ctx, path)
	if _, ok := errors.AsType[*guard.RefusedError](err); ok {
		return nil, nil
	}
	return raw, err
}
