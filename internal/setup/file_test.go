package setup_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/sigrep/sigrep/internal/setup"
	"github.com/sigrep/sigrep/internal/testenv"
)

var program = setup.Server{Program: "/bin/sigrep", Timeout: time.Minute}

// A clientFile is one client's file in a new project and home.
type clientFile struct {
	*testing.T
	client setup.Client
	path   string
}

func newFile(t *testing.T, name, text string) clientFile {
	home := testenv.Isolate(t)
	t.Setenv("CODEX_HOME", "")
	t.Chdir(t.TempDir())
	paths := map[string]string{"vscode": ".vscode/mcp.json", "codex": home + "/.codex/config.toml"}
	if text != "" {
		testenv.Write(t, "", paths[name], text)
	}
	return clientFile{t, lookup(t, name), paths[name]}
}

func (c clientFile) text() string {
	text, _ := os.ReadFile(c.path)
	return string(text)
}

func (c clientFile) add(s setup.Server) {
	c.Helper()
	if _, err := c.client.Add(c.Context(), s); err != nil {
		c.Fatal(err)
	}
}

func (c clientFile) remove() {
	c.Helper()
	if _, err := c.client.Remove(c.Context()); err != nil {
		c.Fatal(err)
	}
}

// entry returns sigrep's entry as the client would read it, in compact JSON.
func (c clientFile) entry() string {
	c.Helper()
	var file struct {
		Servers map[string]any `json:"servers" toml:"mcp_servers"`
	}
	text := []byte(strings.TrimPrefix(c.text(), "\ufeff"))
	var err error
	if c.client.Name == "codex" {
		err = toml.Unmarshal(text, &file)
	} else {
		text, _ = hujson.Standardize(text)
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		c.Fatalf("%v in\n%s", err, c.text())
	}
	entry, _ := json.Marshal(file.Servers["sigrep"])
	return string(entry)
}

func TestAddingTwiceIsAddingOnceAndRemovingRestoresEveryByte(t *testing.T) {
	const (
		editor = "// mine\n{\n\t\"inputs\": [], /* a */\n\t\"servers\": {\n\t\t\"项目\": {\"command\": \"a\"}, // b\n\t},\n}\n"
		codex  = "# mine\nmodel = 'x'\nnotes = '''\n[mcp_servers.sigrep]\n'''\n\n[mcp_servers.sigrep2] # a\ncommand = \"a\"\n"
	)
	asOnWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for name, texts := range map[string][]string{
		"vscode": {
			"", editor, asOnWindows(editor), "{\n    \"inputs\": [] // last\n}", "{\n  \"servers\": {\n    // none\n  }\n}\n",
			"{\n  \"servers\": {\n    \"a\": {\"n\": 12345678901234567890}\n  },\n  \"z\": 1\n}\n",
		},
		"codex": {"", codex, asOnWindows(codex), "[mcp_servers]\nother.command = 'a'\n\n[tui]\nx = 1\n# end\n"},
	} {
		for _, before := range texts {
			c := newFile(t, name, before)
			c.add(program)
			once := c.text()
			if !strings.Contains(c.entry(), `"command":"/bin/sigrep"`) {
				t.Errorf("not added:\n%s", once)
			}
			if strings.Contains(before, "\r") && strings.Count(once, "\r\n") != strings.Count(once, "\n") {
				t.Errorf("mixed line ends: %q", once)
			}
			c.add(setup.Server{Program: "/other", Flags: []string{"--redact"}})
			c.add(program)
			c.add(program)
			if c.text() != once {
				t.Errorf("again:\n%s\nonce:\n%s", c.text(), once)
			}
			c.remove()
			c.remove()
			if c.text() != before {
				t.Errorf("after removing: %q\nbefore: %q", c.text(), before)
			}
		}
	}
}

func TestAnOldEntryKeepsWhatTheUserAdded(t *testing.T) {
	const oldCodex = "[mcp_servers.\"sigrep\"]\ncommand = 'old'\nargs = [\n 'mcp', # a\n '--root', '/p',\n]\n" +
		"[tui]\nx = 1\n[mcp_servers.sigrep.env]\nA = 'b'\n"
	for _, tt := range []struct{ client, before, want, left string }{
		{
			"vscode", `{"servers": {"sigrep": {"command": "old", "env": {"A": "b"}}, "z": {}}}`,
			`{"args":["mcp","--root","${workspaceFolder}"],"command":"/bin/sigrep","env":{"A":"b"},"type":"stdio"}`,
			`{"servers": { "z": {}}}`,
		},
		{"codex", oldCodex, `{"args":["mcp"],"command":"/bin/sigrep","env":{"A":"b"},` +
			`"omit_tools_from":["deferred"],"tool_timeout_sec":60}`, "[tui]\nx = 1\n"},
	} {
		c := newFile(t, tt.client, tt.before)
		c.add(program)
		if c.entry() != tt.want {
			t.Errorf("got %s\nwant %s", c.entry(), tt.want)
		}
		c.remove()
		if c.text() != tt.left {
			t.Errorf("left %q, want %q", c.text(), tt.left)
		}
	}
}

func TestATokenDoesNotFollowToAnotherAddress(t *testing.T) {
	c := newFile(t, "vscode", "")
	c.add(program)
	c.add(setup.Server{URL: "https://a/mcp", TokenVariable: "T"})
	c.add(setup.Server{URL: "https://b/mcp"})
	if c.entry() != `{"type":"http","url":"https://b/mcp"}` {
		t.Error(c.entry())
	}
}

func TestAFileThatIsNotUnderstoodIsLeftAlone(t *testing.T) {
	for _, tt := range []struct{ client, text, want string }{
		{"vscode", "{\n\"servers\": {", "not valid JSON (line 2"},
		{"vscode", "\xff\xfe{\x00}\x00", "not valid JSON"},
		{"vscode", "[]", "not a JSON object"},
		{"vscode", `{"servers": []}`, `"servers" is not an object`},
		{"codex", "a = 1\n[half", "not valid TOML (line 2"},
		{"codex", "mcp_servers = { a = { command = 'a' } }\n", "written inline"},
	} {
		c := newFile(t, tt.client, tt.text)
		_, err := c.client.Add(t.Context(), program)
		if err == nil || !strings.Contains(err.Error(), tt.want) || c.text() != tt.text {
			t.Errorf("%q: %v; now %q", tt.text, err, c.text())
		}
	}
}

func TestALinkedFileKeepsItsLinkAndItsMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no such modes")
	}
	c := newFile(t, "codex", "model = 'x'\n")
	target := filepath.Join(t.TempDir(), "dotfile")
	if os.Chmod(c.path, 0o600) != nil || os.Rename(c.path, target) != nil || os.Symlink(target, c.path) != nil {
		t.Fatal("cannot make the link")
	}
	c.add(program)
	text, _ := os.ReadFile(target)
	info, err := os.Stat(target)
	if err != nil || info.Mode() != 0o600 || !strings.Contains(string(text), "sigrep") {
		t.Errorf("%v, %v:\n%s", info, err, text)
	}
}

func TestAFixedRootStaysOutOfCodexsOtherProjects(t *testing.T) {
	user := newFile(t, "codex", "")
	project := clientFile{t, user.client, ".codex/config.toml"}
	user.add(program)
	before := user.text()
	user.add(setup.Server{Program: "/bin/sigrep", Root: "/p"})
	if user.text() != before || !strings.Contains(project.entry(), `"--root","/p"`) {
		t.Errorf("the user's:\n%s\nthe project's:\n%s", user.text(), project.text())
	}
	// The project's entry hides the user's, so it is the one to change, and then to remove.
	user.add(program)
	if strings.Contains(project.entry(), "--root") {
		t.Errorf("the project's is still fixed: %s", project.entry())
	}
	user.remove()
	if user.text() != before || project.text() != "" {
		t.Errorf("the user's:\n%s\nthe project's:\n%s", user.text(), project.text())
	}
}
