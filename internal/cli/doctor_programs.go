package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/syntax"
)

const programTimeout = 5 * time.Second

func (a *app) checkPrograms(ctx context.Context, needSSH bool) {
	for _, p := range []struct {
		name, versionFlag, use string
		needed                 bool
	}{
		{"git", "--version", "changes, diffs, history, and tracked files that an ignore rule matches", false},
		{"ssh", "-V", "SSH workspaces", needSSH},
		{"rg", "--version", "--engine ripgrep", a.settings.Engine == "ripgrep"},
	} {
		version, err := programVersion(ctx, p.name, p.versionFlag)
		switch {
		case err == nil:
			finding(p.name, version)
		case p.needed:
			a.problem(p.name, fmt.Sprintf("%v; install it for %s", err, p.use))
		default:
			finding(p.name, fmt.Sprintf("%v; needed only for %s", err, p.use))
		}
	}
	finding("ctags", describeCtags(ctx))
	if syntax.HasGrammar("a.c") {
		finding("grammars", "built in")
	} else {
		finding("grammars", "none, so the built-in reader reads all code, and fewer uses are linked; "+
			"build with a C compiler (CGO_ENABLED=1)")
	}
}

func programVersion(ctx context.Context, name, flag string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, flag)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("not on PATH")
	} else if err != nil {
		return "", fmt.Errorf("%s %s failed: %w", cmd.Path, flag, err)
	}
	first, _, _ := strings.Cut(string(out), "\n")
	return fmt.Sprintf("%s (%s)", strings.TrimSpace(first), cmd.Path), nil
}

// describeCtags parses a file that no other reader knows, because several programs go by this name.
func describeCtags(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	facts, err := syntax.NewParser(0).Parse(ctx, "a.pl", []byte("sub f {}\n"))
	switch {
	case err != nil:
		return err.Error()
	case facts.Method != syntax.MethodCtags:
		return "no Universal Ctags with JSON support on PATH; needed only for symbols in languages that sigrep cannot read"
	}
	return "Universal Ctags works"
}
