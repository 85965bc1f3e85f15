package git_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/testenv"
)

type local string

func (l local) Run(ctx context.Context, cmd host.Command) error {
	return host.Exec(ctx, string(l), cmd)
}

func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	testenv.Isolate(t)
	root := testenv.Tree(t, files)
	testenv.Git(t, root, "init")
	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "commit", "-m", "first")
	return root
}

func output(t *testing.T, root string, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := git.Run(t.Context(), local(root), "", nil, &out, args...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEnvironmentCannotRedirect(t *testing.T) {
	root := repository(t, map[string]string{"mine": ""})
	other := repository(t, map[string]string{"theirs": ""})
	t.Setenv("GIT_DIR", filepath.Join(other, ".git"))
	t.Setenv("GIT_WORK_TREE", other)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(other, ".git", "index"))
	if got := output(t, root, "ls-files"); got != "mine\n" {
		t.Errorf("ls-files = %q", got)
	}
}

func TestPathspecsAreLiteral(t *testing.T) {
	root := repository(t, map[string]string{"[a]": "", "a": ""})
	t.Setenv("GIT_GLOB_PATHSPECS", "1")
	if got := output(t, root, "ls-files", "--", "[a]"); got != "[a]\n" {
		t.Errorf("ls-files = %q", got)
	}
}

func TestReplacementsAreIgnored(t *testing.T) {
	root := repository(t, map[string]string{"a": "real", "b": "forged"})
	testenv.Git(t, root, "replace", "HEAD:a", "HEAD:b")
	if got := output(t, root, "cat-file", "blob", "HEAD:a"); got != "real" {
		t.Errorf("blob = %q", got)
	}
}

func TestFsmonitorDoesNotRun(t *testing.T) {
	root := repository(t, map[string]string{"a": ""})
	testenv.Git(t, root, "config", "core.fsmonitor", "echo >marker")
	output(t, root, "ls-files", "--modified")
	if _, err := os.Stat(filepath.Join(root, "marker")); err == nil {
		t.Fatal("the fsmonitor ran")
	}
	testenv.Git(t, root, "ls-files", "--modified")
	if _, err := os.Stat(filepath.Join(root, "marker")); err != nil {
		t.Fatal("plain git does not run the fsmonitor either, so the test shows nothing")
	}
}

func TestFailures(t *testing.T) {
	root := repository(t, map[string]string{"a": ""})
	check := func(dir string, want error) {
		t.Helper()
		if err := git.Run(t.Context(), local(dir), "", nil, nil, "ls-files"); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	check(testenv.Tree(t, nil), git.ErrNotRepository)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	check(root, git.ErrDubiousOwnership)
	t.Setenv("PATH", "")
	check(root, host.ErrNotInstalled)
}
