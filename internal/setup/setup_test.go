package setup_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/setup"
	"github.com/sigrep/sigrep/internal/testenv"
)

func text(t *testing.T, name string, s setup.Server) string {
	t.Helper()
	client, err := setup.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return client.Text(s)
}

func TestEachConfigHasItsClientsKeys(t *testing.T) {
	s := setup.Server{Program: `C:\bin\sigrep.exe`, Args: []string{"mcp", "R&D 项目"}, Timeout: time.Minute}
	const command = `"command":"C:\\bin\\sigrep.exe","args":["mcp","R&D 项目"]`
	for name, want := range map[string]string{
		"cursor":   `{"mcpServers":{"sigrep":{"type":"stdio",` + command + `}}}`,
		"gemini":   `{"mcpServers":{"sigrep":{` + command + `,"timeout":60000}}}`,
		"vscode":   `{"servers":{"sigrep":{"type":"stdio",` + command + `}}}`,
		"opencode": `{"mcp":{"sigrep":{"type":"local","command":["C:\\bin\\sigrep.exe","mcp","R&D 项目"],"timeout":60000}}}`,
	} {
		var got bytes.Buffer
		if err := json.Compact(&got, []byte(text(t, name, s))); err != nil || got.String() != want {
			t.Errorf("%s: %v\n got %s\nwant %s", name, err, &got, want)
		}
	}
}

func TestAShellReadsTheCommandBackWordForWord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is quoted for PowerShell")
	}
	s := setup.Server{Program: "/my tools/sigrep", Args: []string{"it's", "$(echo x)", "a\nb", "*", "~", `\`, "项目"}}
	script := `claude() { printf '%s|' "$@"; }; ` + text(t, "claude", s)
	got, err := exec.CommandContext(t.Context(), testenv.Need(t, "sh"), "-c", script).Output()
	want := "mcp|add|--transport|stdio|sigrep|--|/my tools/sigrep|" + strings.Join(s.Args, "|") + "|"
	if err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}
