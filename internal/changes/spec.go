package changes

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/message"
)

// A Spec names the two states to compare.
type Spec struct {
	// Base is a ref, HEAD when empty. It may instead name both states: a..b, or
	// a...b to compare b with the point where it left a, or a^! to compare a
	// with its first parent.
	Base string
	// Target is a ref. Empty is the working tree with its untracked files.
	Target string
}

// OfCommit returns the spec of the changes that one commit made.
func OfCommit(ref string) Spec { return Spec{Base: ref + ownChanges} }

const ownChanges = "^!"

// IsWorkTree reports whether the target is the working tree.
func (s Spec) IsWorkTree() bool {
	_, target := s.Names()
	return target == ""
}

// Names returns the two states as refs. The working tree is "".
func (s Spec) Names() (base, target string) {
	if commit, ok := strings.CutSuffix(s.Base, ownChanges); ok {
		return commit + "~", commit
	}
	if from, to, ok := strings.Cut(s.Base, ".."); ok {
		return cmp.Or(from, "HEAD"), cmp.Or(strings.TrimPrefix(to, "."), "HEAD")
	}
	return cmp.Or(s.Base, "HEAD"), s.Target
}

// Pinned is a [Spec] resolved in one repository, to ids that keep their meaning
// when refs move.
type Pinned struct {
	Repo   *git.Repo
	Base   string // empty for the state before the first commit
	Target string // empty for the working tree
}

// baseTree returns what git is to compare the target with.
func (p Pinned) baseTree(ctx context.Context) (string, error) {
	if p.Base == "" {
		return p.Repo.EmptyTree(ctx)
	}
	return p.Base, nil
}

func pin(ctx context.Context, repo *git.Repo, spec Spec) (Pinned, error) {
	from, to := spec.Names()
	isCommit := strings.HasSuffix(spec.Base, ownChanges)
	switch {
	case spec.Target != "" && (isCommit || strings.Contains(spec.Base, "..")):
		return Pinned{}, message.BaseIsRange.Errorf(
			"base %q is a range, so it already names the target; give one ref or leave out target", spec.Base)
	case isCommit:
		return pinCommit(ctx, repo, to)
	case to != "":
		return pinRange(ctx, repo, from, to, strings.Contains(spec.Base, "..."))
	case repo.Bare:
		return Pinned{}, message.BareHasNoWorkingTree.Errorf(
			"a bare repository has no working tree; compare two commits, as in HEAD~..HEAD")
	}
	base, err := repo.Resolve(ctx, from)
	if errors.Is(err, git.ErrUnknownRef) && from == "HEAD" && repo.Unborn(ctx) {
		return Pinned{Repo: repo}, nil
	}
	return Pinned{Repo: repo, Base: base}, err
}

func pinRange(ctx context.Context, repo *git.Repo, from, to string, sinceFork bool) (Pinned, error) {
	base, err := repo.Resolve(ctx, from)
	if err != nil {
		return Pinned{}, err
	}
	target, err := repo.Resolve(ctx, to)
	if err == nil && sinceFork {
		base, err = repo.ForkPoint(ctx, base, target)
	}
	switch {
	case err != nil:
		return Pinned{}, err
	case base == "" && repo.Shallow:
		return Pinned{}, message.NoAncestorInClone.Errorf(
			"%q and %q have no common ancestor in this shallow clone; %w", from, to, git.ErrShallow)
	case base == "":
		return Pinned{}, message.NoCommonAncestor.Errorf(
			"%q and %q have no common ancestor; use two dots to compare them directly", from, to)
	}
	return Pinned{Repo: repo, Base: base, Target: target}, nil
}

func pinCommit(ctx context.Context, repo *git.Repo, ref string) (Pinned, error) {
	id, err := repo.Resolve(ctx, ref)
	if err != nil {
		return Pinned{}, err
	}
	commits, err := repo.Commits(ctx, []string{id})
	if err != nil {
		return Pinned{}, err
	}
	commit := commits[id]
	if len(commit.Parents) > 0 {
		return Pinned{Repo: repo, Base: commit.Parents[0], Target: id}, nil
	}
	isCutOff, err := repo.IsCutOff(ctx, commit)
	if isCutOff {
		err = message.ParentNotInClone.Errorf("this shallow clone lacks the commit before %q; %w", ref, git.ErrShallow)
	}
	return Pinned{Repo: repo, Target: id}, err
}
