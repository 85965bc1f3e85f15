// Package testenv gives tests the outside programs and the trees they need.
//
// [Isolate] hides the user's own settings. [Await] and [ExpireAfter] stand in for
// sleeps and timeouts. Under CI=true a missing program is a failure,
// so CI cannot pass by testing less.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Need returns the path of a program. Without it the test is skipped, or
// fails under CI=true, so that CI cannot pass by testing less.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Lacks(t, program, err.Error())
	}
	return path
}

// Lacks ends a test that needs something of the machine and cannot have it, as [Need] does.
func Lacks(t testing.TB, what, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is required in CI: %s", what, why)
	}
	t.Skipf("%s is not available: %s", what, why)
}

// Tree makes a temporary directory holding files, keyed by slash-separated path.
func Tree(t testing.TB, files map[string]string) string {
	t.Helper()
	// The temporary directory is behind a symlink on macOS.
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for path, content := range files {
		Write(t, root, path, content)
	}
	return root
}

// Write creates or replaces a file, and creates its parent directories.
func Write(t testing.TB, root, path, content string) {
	t.Helper()
	full := filepath.Join(root, filepath.FromSlash(path))
	if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(full, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Isolate hides the user's git and sigrep settings behind an empty home
// directory, which it returns.
func Isolate(t testing.TB) string {
	t.Helper()
	home := Tree(t, nil)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

// Git runs git in dir and returns what it printed.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}
	cmd := exec.CommandContext(t.Context(), Need(t, "git"), append(identity, args...)...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Output returns it unwrapped.
		t.Fatalf("git %v: %v\n%s", args, err, exit.Stderr)
	} else if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return string(out)
}
