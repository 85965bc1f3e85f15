package setup_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// An agent returns the command on which a real agent takes one turn with a model.
type agent func(t *testing.T, m *model) []string

func claudeCode(t *testing.T, m *model) []string {
	t.Setenv("ANTHROPIC_BASE_URL", m.url)
	t.Setenv("ANTHROPIC_API_KEY", "scripted")
	t.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	t.Setenv("ENABLE_TOOL_SEARCH", "true") // as with the real service: tools are deferred
	t.Setenv("MCP_TIMEOUT", "300000")
	return []string{"claude", "-p", prompt, "--allowedTools", "mcp__sigrep"}
}

func codex(_ *testing.T, m *model) []string {
	words := []string{"codex", "exec"}
	for _, setting := range []string{
		`model_provider="scripted"`,
		`model_providers.scripted={name="scripted", wire_api="responses", base_url="` + m.url + `/v1"}`,
		"analytics.enabled=false", "check_for_update_on_startup=false",
		// On a busy machine, Codex would otherwise begin without the server.
		"mcp_servers.sigrep.required=true", "mcp_servers.sigrep.startup_timeout_sec=300",
	} {
		words = append(words, "-c", setting)
	}
	return append(words, prompt)
}

func TestClaudeCode(t *testing.T) {
	if inSandbox(t) {
		testAgent(t, "claude", claudeCode)
	}
}

func TestCodex(t *testing.T) {
	if inSandbox(t) {
		testAgent(t, "codex", codex)
	}
}

// testAgent sets the client up in a main checkout, and then runs it in a linked worktree.
func testAgent(t *testing.T, client string, command agent) {
	base := testenv.Tree(t, map[string]string{"main/shared.txt": "", "team/served.txt": "needle of the team\n"})
	main, worktree := filepath.Join(base, "main"), filepath.Join(base, "feature")
	testenv.Git(t, main, "init", "-q")
	testenv.Git(t, main, "add", ".")
	testenv.Git(t, main, "commit", "-qm", "Begin")
	testenv.Git(t, main, "worktree", "add", "-q", worktree)
	testenv.Write(t, main, "here.txt", "needle of the main checkout\n")
	testenv.Write(t, worktree, "there.txt", "needle of the worktree\n")
	turn := func(dir string) (first, last string) {
		m := startModel(t, `{"pattern":"needle"}`)
		run(t, dir, command(t, m)...)
		m.mu.Lock()
		defer m.mu.Unlock()
		return texts(m.first), texts(m.last)
	}

	run(t, main, "sigrep", "setup", client, "--write", "--redact")
	run(t, main, "sigrep", "setup", client, "--write")
	first, last := turn(worktree)
	for _, want := range []string{description(t), "Search code with signal_grep"} {
		if !strings.Contains(first, want) {
			t.Errorf("the first request lacks %q", want)
		}
	}
	if !strings.Contains(last, "needle of the worktree") || strings.Contains(last, "needle of the main checkout") {
		t.Errorf("the search did not look at the worktree alone:\n%s", afterTheCall(last))
	}
	run(t, main, "sigrep", "setup", client, "--remove")
	run(t, main, "sigrep", "setup", client, "--remove")
	if strings.Contains(run(t, main, client, "mcp", "list"), "sigrep") {
		t.Error("the server was not removed")
	}

	testenv.Write(t, os.Getenv("HOME"), ".codex/config.toml", "[projects.'"+main+"']\ntrust_level = 'trusted'\n")
	t.Setenv("TEAM_TOKEN", "s3cret")
	url := serveTeam(t, base+"/team", "s3cret")
	run(t, main, "sigrep", "setup", client, "--write", "--url", url, "--token-env", "TEAM_TOKEN")
	_, last = turn(main)
	if !strings.Contains(last, "needle of the team") {
		t.Errorf("the team's server was not searched:\n%s", afterTheCall(last))
	}
}

func run(t *testing.T, dir string, words ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", words, err, out)
	}
	return string(out)
}

func afterTheCall(request string) string {
	_, rest, _ := strings.Cut(request, callID)
	return rest[:min(len(rest), 2000)]
}

// description returns signal_grep's, whole.
func description(t *testing.T) string {
	settings := config.Default()
	settings.Root, settings.Tools = t.TempDir(), []string{"signal_grep"}
	box, err := toolbox.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	return box.Tools()[0].Description
}

// serveTeam starts sigrep serve, and returns its URL.
func serveTeam(t *testing.T, root, token string) string {
	cmd := exec.CommandContext(t.Context(), "sigrep", "serve", "--port=0", "--root", root)
	cmd.Env = append(os.Environ(), "SIGNAL_GREP_MCP_TOKEN="+token)
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("sigrep serve did not start: ", err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	greeting, _ := bufio.NewReader(stderr).ReadString('\n')
	return strings.TrimPrefix(strings.TrimSpace(greeting), "sigrep: serving MCP at ")
}
