package dataset

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Clone is the directory of a repository with its whole history.
type Clone string

// CloneOf returns where a repository, given as owner/name, is under a directory of clones.
func CloneOf(clones, github string) Clone {
	return Clone(filepath.Join(clones, strings.ReplaceAll(github, "/", "+")))
}

// Git runs git in the clone and returns its output.
func (c Clone) Git(ctx context.Context, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = string(c)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w: %s", args[0], c, err, stderr.String())
	}
	return string(out), nil
}

// Replay checks out the revision of each of one repository's tasks, and calls
// visit there. It goes from old to new, so that each step changes few files.
// HEAD is detached, and so leads to no commit after the task's.
func (c Clone) Replay(ctx context.Context, tasks []*Task, visit func(*Task) error) error {
	args := []string{"rev-list", "--no-walk", "--reverse"}
	for _, task := range tasks {
		args = append(args, task.Revision)
	}
	out, err := c.Git(ctx, args...)
	if err != nil {
		return err
	}
	visited := 0
	for revision := range strings.FieldsSeq(out) {
		if _, err := c.Git(ctx, "checkout", "--quiet", "--detach", revision); err != nil {
			return err
		}
		for _, task := range tasks {
			if !strings.HasPrefix(revision, task.Revision) {
				continue
			}
			if err := visit(task); err != nil {
				return fmt.Errorf("%s: %w", task.ID, err)
			}
			visited++
		}
	}
	if visited != len(tasks) {
		return fmt.Errorf("%s: %d tasks have a revision that is not a commit's hash", c, len(tasks)-visited)
	}
	return nil
}

// ByRepository groups tasks, in the order of the repositories' names.
func ByRepository(tasks []*Task) [][]*Task {
	sorted := slices.Clone(tasks)
	slices.SortStableFunc(sorted, func(a, b *Task) int { return cmp.Compare(a.GitHub, b.GitHub) })
	var groups [][]*Task
	for i, task := range sorted {
		if i == 0 || task.GitHub != sorted[i-1].GitHub {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], task)
	}
	return groups
}
