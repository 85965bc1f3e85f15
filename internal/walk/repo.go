package walk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/ignore"
	"github.com/sigrep/sigrep/internal/workspace"
)

// A repo is where ignore rules start afresh: the top of a git repository, or of
// a tree that is not in one.
type repo struct {
	top   string // absolute, with a trailing slash
	isGit bool
	fold  bool          // core.ignoreCase
	rules *ignore.Stack // the global file and info/exclude

	// Asking git for the tracked files takes 35 ms on 113,000 of them, so it
	// waits until something is ignored.
	loadTracked sync.Once
	tracked     []string // sorted
	trackedErr  error
}

func openRepo(ctx context.Context, top string, isGit bool) *repo {
	r := &repo{top: top, isGit: isGit}
	files := []string{r.readConfig(ctx)}
	if isGit {
		files = append(files, filepath.Join(commonDir(top), "info", "exclude"))
	}
	for _, file := range files {
		r.rules = r.rules.Push(top, ignore.Parse(readSetting(file), r.fold))
	}
	return r
}

// readConfig sets fold and returns the path of the user's global ignore file.
// Without git, both keep git's defaults.
func (r *repo) readConfig(ctx context.Context) (globalFile string) {
	home, _ := os.UserHomeDir()
	globalFile = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
	out, _ := r.git(ctx, "config", "-z", "--get-regexp", `^core\.(excludesfile|ignorecase)$`)
	for _, setting := range out {
		key, value, _ := strings.Cut(setting, "\n")
		if key == "core.ignorecase" {
			r.fold = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
		} else if rest, ok := strings.CutPrefix(value, "~/"); ok {
			globalFile = filepath.Join(home, rest)
		} else {
			globalFile = from(r.top, value)
		}
	}
	return globalFile
}

// tracks reports whether git tracks the file at abs, or anything below the
// directory there.
func (r *repo) tracks(ctx context.Context, abs string, isDir bool) (bool, error) {
	if !r.isGit {
		return false, nil
	}
	r.loadTracked.Do(func() {
		if r.tracked, r.trackedErr = r.git(ctx, "ls-files", "-z"); errors.Is(r.trackedErr, git.ErrNotRepository) {
			r.trackedErr = nil
		}
	})
	rel := abs[len(r.top):]
	// A submodule is a directory that is tracked under its own name.
	_, found := slices.BinarySearch(r.tracked, rel)
	if !found && isDir {
		i, _ := slices.BinarySearch(r.tracked, rel+"/")
		found = i < len(r.tracked) && strings.HasPrefix(r.tracked[i], rel+"/")
	}
	return found, r.trackedErr
}

// git returns a command's NUL-terminated records.
func (r *repo) git(ctx context.Context, args ...string) ([]string, error) {
	if r.isGit {
		// Named outright, so that a broken repository is not taken for its parent.
		args = append([]string{"--git-dir=.git"}, args...)
	}
	var out strings.Builder
	if err := git.Run(ctx, thisMachine{}, r.top, nil, &out, args...); err != nil {
		return nil, err
	}
	records := strings.Split(out.String(), "\x00")
	return records[:len(records)-1], nil
}

type thisMachine struct{}

func (thisMachine) Run(ctx context.Context, cmd workspace.Command) error {
	return workspace.Exec(ctx, "", cmd)
}

// commonDir finds the git directory that a repository shares with its worktrees.
func commonDir(top string) string {
	dir := filepath.Join(top, ".git")
	if link, ok := bytes.CutPrefix(readSetting(dir), []byte("gitdir:")); ok {
		dir = from(top, strings.TrimSpace(string(link)))
	}
	return from(dir, strings.TrimSpace(string(readSetting(filepath.Join(dir, "commondir")))))
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readSetting reads one of git's own small files. Like git, it treats one that
// cannot be read as empty.
func readSetting(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}
