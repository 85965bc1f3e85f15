package git

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

// Resolve returns the id of the commit that a ref names. The id keeps its
// meaning when refs move.
func (r *Repo) Resolve(ctx context.Context, ref string) (string, error) {
	if strings.ContainsFunc(ref, unicode.IsControl) {
		return "", r.unknown(ref)
	}
	out, err := r.Output(ctx, ref+"^{commit}\n", "cat-file", "--batch-check=%(objectname) found")
	if exit, ok := errors.AsType[*host.ExitError](err); ok && exit.Code == fatal {
		// Such as @{upstream} on a branch that has none.
		return "", message.RefRefused.Errorf(
			"%w %q: %s", ErrUnknownRef, ref, strings.TrimPrefix(exit.Stderr, "fatal: "))
	}
	if err != nil {
		return "", message.ResolvingRef.Errorf("resolving %q: %w", ref, err)
	}
	if strings.HasSuffix(out, " ambiguous\n") {
		return "", message.AmbiguousCommit.Errorf("%q begins more than one commit id; give more of it", ref)
	}
	id, found := strings.CutSuffix(out, " found\n")
	if !found {
		return "", r.unknownOrRemote(ctx, ref)
	}
	return id, nil
}

// unknownOrRemote explains a ref that names no commit. In a fresh clone, most
// branches exist only under the remote's name.
func (r *Repo) unknownOrRemote(ctx context.Context, ref string) error {
	out, err := r.Output(ctx, "origin/"+ref+"^{commit}\n", "cat-file", "--batch-check=%(objectname) found")
	if err == nil && strings.HasSuffix(out, " found\n") {
		return message.OnlyRemoteBranch.Errorf(
			"%w %q: there is no such local branch, but there is %q", ErrUnknownRef, ref, "origin/"+ref)
	}
	return r.unknown(ref)
}

func (r *Repo) unknown(ref string) error {
	if r.Shallow {
		return message.RefNotInClone.Errorf(
			"%w %q: this shallow clone has no such commit; %w", ErrUnknownRef, ref, ErrShallow)
	}
	return message.NoSuchRef.Errorf("%w %q: no branch, tag or commit has that name", ErrUnknownRef, ref)
}

// Unborn tells a branch with no commit yet from a HEAD whose commit is lost.
func (r *Repo) Unborn(ctx context.Context) bool {
	_, err := r.Output(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD")
	return ExitCode(err) == 1
}

// ForkPoint returns the best common ancestor of two commits, or "" if they have none.
func (r *Repo) ForkPoint(ctx context.Context, a, b string) (string, error) {
	out, err := r.Output(ctx, "", "merge-base", a, b)
	if ExitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// EmptyTree returns the id of the tree with no files, which stands for the
// state before the first commit.
func (r *Repo) EmptyTree(ctx context.Context) (string, error) {
	out, err := r.Output(ctx, "", "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(out), err
}

// A Head is what a working tree has checked out: a branch, or else a commit.
type Head struct {
	Branch string
	Commit string // an id, if there is no branch
}

// HeadOf returns what is checked out in the working tree that holds dir.
func HeadOf(ctx context.Context, runner Runner, dir string) (Head, error) {
	r := &Repo{Dir: dir, runner: runner}
	out, err := r.Output(ctx, "", "symbolic-ref", "--quiet", "--short", "HEAD")
	if ExitCode(err) != 1 { // 1 is a detached HEAD.
		return Head{Branch: strings.TrimSpace(out)}, err
	}
	id, err := r.Resolve(ctx, "HEAD")
	return Head{Commit: id}, err
}

// isID reports whether text is a whole object id, and so neither a ref nor an option.
func isID(text string) bool {
	return len(text) >= 40 && strings.Trim(text, "0123456789abcdef") == ""
}
