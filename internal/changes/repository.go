package changes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/host"
)

// ErrUnknownRef reports a ref that names no commit.
var ErrUnknownRef = errors.New("unknown ref")

// A repository is the one that holds a workspace's root.
type repository struct {
	src     host.Source
	prefix  string   // the root's path from the top of the working tree, with a final slash
	options []string // go before every subcommand
}

func open(ctx context.Context, src host.Source) (*repository, error) {
	r := &repository{src: src}
	out, err := r.git(ctx, "", "rev-parse", "--is-inside-work-tree", "--show-prefix")
	if err != nil {
		return nil, err
	}
	prefix, inside := strings.CutPrefix(out, "true\n")
	if !inside { // core.worktree can have git list some other directory.
		return nil, errors.New("the root is not inside its git repository's working tree")
	}
	r.prefix = strings.TrimSuffix(prefix, "\n")
	return r, nil
}

// git runs git at the root and returns what it printed, also when it failed.
func (r *repository) git(ctx context.Context, stdin string, args ...string) (string, error) {
	var out strings.Builder
	err := git.Run(ctx, r.src, "", strings.NewReader(stdin), &out, slices.Concat(r.options, args)...)
	return out.String(), err
}

// records splits git's -z output.
func records(out string) []string {
	fields := strings.Split(out, "\x00")
	return fields[:len(fields)-1]
}

// pin resolves spec to commit ids, which keep their meaning when refs move.
func (r *repository) pin(ctx context.Context, spec Spec) (base, target string, err error) {
	from, to, isRange := strings.Cut(spec.Base, "..")
	to, sinceFork := strings.CutPrefix(to, ".")
	switch {
	case isRange && spec.Target != "":
		return "", "", fmt.Errorf("base %q is a range, so it already names the target; give one ref or leave out target", spec.Base)
	case isRange:
		to = cmp.Or(to, "HEAD")
	default:
		to = spec.Target
	}
	from = cmp.Or(from, "HEAD")

	base, err = r.commit(ctx, from)
	if errors.Is(err, ErrUnknownRef) && from == "HEAD" && to == "" && r.unborn(ctx) {
		return "", "", nil
	}
	if err != nil || to == "" {
		return base, "", err
	}
	if target, err = r.commit(ctx, to); err != nil || !sinceFork {
		return base, target, err
	}
	fork, err := r.git(ctx, "", "merge-base", base, target)
	if git.ExitCode(err) == 1 {
		err = fmt.Errorf("%q and %q have no common ancestor (is the clone shallow?); use two dots to compare them directly", from, to)
	}
	return strings.TrimSpace(fork), target, err
}

// unborn tells a branch with no commit yet from a HEAD whose commit is lost.
func (r *repository) unborn(ctx context.Context) bool {
	_, err := r.git(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD")
	return git.ExitCode(err) == 1
}

// commit resolves a ref, which goes to git as input so that it cannot be an option.
func (r *repository) commit(ctx context.Context, ref string) (string, error) {
	unknown := fmt.Errorf("%w %q: no branch, tag or commit has that name", ErrUnknownRef, ref)
	if strings.ContainsFunc(ref, unicode.IsControl) {
		return "", unknown
	}
	out, err := r.git(ctx, ref+"^{commit}\n", "cat-file", "--batch-check=%(objectname) found")
	if err != nil {
		return "", fmt.Errorf("resolving %q: %w", ref, err)
	}
	if strings.HasSuffix(out, " ambiguous\n") {
		return "", fmt.Errorf("%q begins more than one commit id; give more of it", ref)
	}
	id, found := strings.CutSuffix(out, " found\n")
	if !found {
		return "", unknown
	}
	return id, nil
}
