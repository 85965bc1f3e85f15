package cli_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sigrep/sigrep/internal/cli"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sigrep": func() { os.Exit(cli.Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, ".config"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARG... runs sigrep, and checks its exit status.
			"status": func(ts *testscript.TestScript, _ bool, words []string) {
				status := 0
				if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("sigrep", words[1:]...)); ok {
					status = exit.ExitCode()
				}
				if strconv.Itoa(status) != words[0] {
					ts.Fatalf("exit status %d, want %s", status, words[0])
				}
			},
		},
		Condition: func(name string) (bool, error) {
			if name != "grammars" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return syntax.HasGrammar("a.go"), nil
		},
	})
}

// command returns the sigrep command, to be run in dir.
func command(t *testing.T, dir string, words ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sigrep", words...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func TestFlagsMeanWhatTheyMeanToRipgrep(t *testing.T) {
	rg := testenv.Need(t, "rg")
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{
		".gitignore": "out/\n", "out/gen.go": "Open\n",
		"a.go":     "one\nOpen(a)\nthree\nfour\nfive\nsix\nreopen\nopen\nnine\n",
		"sub/b.py": "open = 1\n-x\n", "sub/deep/c.go": "OPEN\nclose", "latin.md": "caf\xe9\n",
	})
	testenv.Git(t, root, "init", "-q")
	for _, flags := range []string{
		"-s open", "-i Open", "-S open", "-S Open", "-i -s open", "-s -i Open", "-i -F open(", "-i -w open", "-i -N open",
		"-i -l open", "-i -c open", "-i -g *.go -g !out open", "-i -g !sub open", "-i -t py -t go open", "-i -T go open",
		"-s -e -x -e close", "-i -A1 open a.go", "-i -B2 open a.go", "-i -C1 open", "-i -C2 -A0 open a.go", `-s -U OPEN\nclose`,
		"-s -E latin1 café", "-s --no-ignore Open", "-i --max-depth 2 open", "-i --max-depth 0 open sub a.go", "-i open ./sub/ a.go", "-s Open out",
		"-i -o open", "-i -o -c [no] a.go sub", "-i -m1 open", "-i -m2 -c open", "-i -v open a.go sub",
		"-i -v -c e a.go sub", "-i -v -l o", "-i -v -m1 -A1 open a.go",
		"-i -I open", "-i -H open a.go", "-s -P (?<=re)open",
	} {
		words := strings.Fields(flags)
		peer := exec.CommandContext(t.Context(), rg, append([]string{"--no-config", "-nH"}, words...)...)
		peer.Dir = root
		want, err := peer.Output()
		if err != nil {
			t.Fatalf("rg %s: %v", flags, err)
		}
		for _, engine := range []string{"native", "ripgrep"} {
			got, err := command(t, root, append([]string{"search", "--engine", engine}, words...)...).Output()
			sorted := func(out []byte) []string { return slices.Sorted(strings.Lines(string(out))) }
			if err != nil || !slices.Equal(sorted(got), sorted(want)) {
				t.Errorf("%s, %s engine: %v\n%s\nwant:\n%s", flags, engine, err, got, want)
			}
		}
	}
}
