package httpd

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/testenv"
)

const nodeDir = "../testdata/node"

// node runs a program of nodeDir, and returns what it printed.
func node(t *testing.T, program string, args ...string) string {
	t.Helper()
	if _, err := os.Stat(filepath.Join(nodeDir, "node_modules")); err != nil {
		const remedy = "run npm ci in internal/server/testdata/node"
		if os.Getenv("CI") == "true" {
			t.Fatal("the official MCP packages are required in CI: " + remedy)
		}
		t.Skip("the official MCP packages are not installed: " + remedy)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, testenv.Need(t, "node"), append([]string{program}, args...)...)
	cmd.Dir = nodeDir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestConformance(t *testing.T) {
	const stable, next = "@modelcontextprotocol/conformance", "conformance-next"
	f := start(t, nil)
	for _, c := range []struct{ suite, scenario string }{
		{stable, "server-initialize"}, {stable, "ping"}, {stable, "tools-list"},
		{stable, "server-sse-multiple-streams"}, {stable, "dns-rebinding-protection"},
		{next, "server-session-lifecycle"},
		{next, "tools-list --spec-version 2026-07-28"},
		{next, "http-header-validation --spec-version 2026-07-28"},
		{next, "caching --spec-version 2026-07-28"},
	} {
		t.Run(c.scenario, func(t *testing.T) {
			args := append([]string{"server", "--url", "http://" + f.address + Path, "--scenario"}, strings.Fields(c.scenario)...)
			// A scenario that is skipped also exits with 0.
			if out := node(t, "node_modules/"+c.suite+"/dist/index.js", args...); !regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`).MatchString(out) {
				t.Error(out)
			}
		})
	}
}

func TestTheOfficialTypeScriptClient(t *testing.T) {
	f := start(t, func(s *Settings, _ *timeouts) { s.Tokens = only("right") })
	if out := node(t, "session.ts", "http://"+f.address+Path, "right"); !strings.Contains(out, "legacy passed\nmodern passed\n") {
		t.Error(out)
	}
	if n := f.sessions.count(); n != 0 {
		t.Errorf("%d sessions are left", n)
	}
}
