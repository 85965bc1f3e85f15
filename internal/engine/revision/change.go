package revision

import "github.com/sigrep/sigrep/internal/changes"

// A Comparison says which two states a [Tree] compares, and which part it holds.
type Comparison struct {
	// Base is a commit id. It is empty before the first commit.
	Base string
	// Target is a commit id. It is empty for the working tree.
	Target string
	Old    bool // the tree is the side before the changes
	Lines  bool // only its changed lines are searched
}

// Comparison returns what the tree compares.
func (t *Tree) Comparison() Comparison {
	return Comparison{Base: t.Set.Base, Target: t.Set.Target, Old: t.Old, Lines: t.Lines}
}

// A Change says how one file changed. The zero value is a file that did not.
type Change struct {
	Kind changes.Status
	// From and To are a renamed file's paths in the base and in the target.
	// Both are empty if either is protected.
	From, To string
}

// Change says how the file at a path of this side changed.
func (t *Tree) Change(path string) Change {
	f := t.files[path]
	if f.Status != changes.Renamed || !t.passes(f) {
		return Change{Kind: f.Status}
	}
	return Change{Kind: f.Status, From: f.OldPath, To: f.Path}
}
