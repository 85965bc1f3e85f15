package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
)

// Whatever a reply tells a shell to do next must run in a shell, and in turn say the same.
func TestEveryFollowUpIsACommandThatRuns(t *testing.T) {
	if !syntax.HasGrammar("a.py") {
		t.Skip("this build has no grammars")
	}
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{
		"it's here/a.py": "def run():\n" + strings.Repeat("    step()\n", 300),
		"b.py":           "def run():\n    pass\n\ndef step():\n    run()\n",
		"test_b.py":      "from b import step\n\ndef test_step():\n    step()\n",
		".gitignore":     "out/\n",
		"out/c.py":       "hidden = 1\n",
	})
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "commit", "-qm", "Start")
	testenv.Write(t, root, "b.py", "def run(now):\n    pass\n\ndef step():\n    run()\n")

	followUp := regexp.MustCompile(`(?m)(?:: |^#\d+ )(sigrep(?: ?(?:'[^']*'|\\'|[^'\s]))+)`)
	for _, first := range []string{
		"impact run", "impact --agent --redact step", "impact --changes", "search --agent step", "search --agent -l step",
		"search --agent -c step", "search --agent hidden", "search --agent -g '*.md' -- -x", "outline", "imports b.py",
		"tests b.py", "callers b.py:1", "find 'run a step'", "explore 'run a step'", "diff --agent", "history --agent b.py",
		`inspect "it's here/a.py:150"`, "outline --root .. " + filepath.Base(root),
	} {
		queue := []string{"sigrep " + first}
		for i := 0; i < len(queue) && i < 5; i++ {
			shell := exec.CommandContext(t.Context(), "sh", "-c", queue[i])
			shell.Dir, shell.Env = root, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
			out, _ := shell.CombinedOutput()
			if shell.ProcessState.ExitCode() > 1 || bytes.Contains(out, []byte(`{"`)) || bytes.Contains(out, []byte("cursor")) {
				t.Errorf("%s, after sigrep %s:\n%s", queue[i], first, out)
			}
			for _, found := range followUp.FindAllSubmatch(out, -1) {
				queue = append(queue, string(found[1]))
			}
		}
		if len(queue) == 1 && strings.HasPrefix(first, "impact") {
			t.Errorf("sigrep %s offers no command", first)
		}
	}
}
