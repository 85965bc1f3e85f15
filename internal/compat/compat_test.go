//go:build unix

package compat_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sigrep/sigrep/internal/cli"
	"github.com/sigrep/sigrep/internal/testenv"
)

var (
	binary = flag.String("binary", "sigrep", "test this program instead of the present source")
	freeze = flag.Bool("freeze", false, "write the frozen lists from the release that -binary names")
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sigrep": func() { os.Exit(cli.Main()) }})
}

// A user runs sigrep in a project, with a home directory that starts empty.
type user struct {
	project   string
	configDir string   // sigrep's directory of settings
	env       []string // variables to add, as NAME=value
	stdin     string
}

func newUser(t *testing.T, files map[string]string) user {
	t.Helper()
	testenv.Isolate(t)
	dir, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	return user{project: testenv.Tree(t, files), configDir: filepath.Join(dir, "sigrep")}
}

func (u user) command(t *testing.T, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), *binary, words...)
	cmd.Dir = u.project
	cmd.Env = slices.Concat(os.Environ(), []string{"GORACE=atexit_sleep_ms=0"}, u.env)
	return cmd
}

// run returns both output streams of a command, and its exit status.
func (u user) run(t *testing.T, words ...string) (output string, status int) {
	t.Helper()
	cmd := u.command(t, words...)
	cmd.Stdin = strings.NewReader(u.stdin)
	out, err := cmd.CombinedOutput()
	_, exited := errors.AsType[*exec.ExitError](err)
	if err != nil && !exited {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// mustRun is run for a command that has to succeed.
func (u user) mustRun(t *testing.T, words ...string) string {
	t.Helper()
	output, status := u.run(t, words...)
	if status != 0 {
		t.Fatalf("sigrep %s: exit status %d\n%s", strings.Join(words, " "), status, output)
	}
	return output
}

func readTestdata(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// frozen returns the lines of a frozen list. Under -freeze it first replaces them with offered.
func frozen(t *testing.T, name string, offered []string) []string {
	t.Helper()
	if *freeze {
		if *binary == "sigrep" {
			t.Fatal("-freeze needs -binary: only a release is frozen")
		}
		lines := slices.Compact(slices.Sorted(slices.Values(offered)))
		testenv.Write(t, "testdata", name, strings.Join(lines, "\n")+"\n")
	}
	return strings.Split(strings.TrimSpace(readTestdata(t, name)), "\n")
}

// requireFrozen fails for each line of a frozen list that is not among those offered now.
func requireFrozen(t *testing.T, name string, offered []string) {
	t.Helper()
	for _, line := range frozen(t, name, offered) {
		if !slices.Contains(offered, line) {
			t.Errorf("released, but no longer offered (testdata/%s): %s", name, line)
		}
	}
}
