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

func lookup(t *testing.T, name string) setup.Client {
	t.Helper()
	client, err := setup.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func expectConfigs(t *testing.T, s setup.Server, configs map[string]string) {
	t.Helper()
	for name, want := range configs {
		var got bytes.Buffer
		if err := json.Compact(&got, []byte(lookup(t, name).Text(s))); err != nil || got.String() != want {
			t.Errorf("%s: %v\n got %s\nwant %s", name, err, &got, want)
		}
	}
}

func TestEachConfigHasItsClientsKeys(t *testing.T) {
	const (
		command  = `"command":"C:\\bin\\sigrep.exe",`
		inEditor = `{"type":"stdio",` + command + `"args":["mcp","--root","${workspaceFolder}","R&D 项目"]}`
	)
	s := setup.Server{Program: `C:\bin\sigrep.exe`, Flags: []string{"R&D 项目"}, Timeout: time.Minute}
	expectConfigs(t, s, map[string]string{
		"cursor":   `{"mcpServers":{"sigrep":` + inEditor + `}}`,
		"vscode":   `{"servers":{"sigrep":` + inEditor + `}}`,
		"gemini":   `{"mcpServers":{"sigrep":{` + command + `"args":["mcp","R&D 项目"],"timeout":60000}}}`,
		"opencode": `{"mcp":{"sigrep":{"type":"local","command":["C:\\bin\\sigrep.exe","mcp","R&D 项目"],"timeout":60000}}}`,
	})
	bearer := func(variable string) string {
		return `"https://h/mcp","headers":{"Authorization":"Bearer ` + variable + `"}`
	}
	s = setup.Server{URL: "https://h/mcp", TokenVariable: "T", Timeout: time.Minute}
	expectConfigs(t, s, map[string]string{
		"cursor":   `{"mcpServers":{"sigrep":{"url":` + bearer("${env:T}") + `}}}`,
		"vscode":   `{"servers":{"sigrep":{"type":"http","url":` + bearer("${env:T}") + `}}}`,
		"gemini":   `{"mcpServers":{"sigrep":{"httpUrl":` + bearer("${T}") + `,"timeout":60000}}}`,
		"opencode": `{"mcp":{"sigrep":{"type":"remote","url":` + bearer("{env:T}") + `,"timeout":60000}}}`,
	})
}

func TestAShellReadsTheCommandBackWordForWord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is quoted for PowerShell")
	}
	s := setup.Server{Program: "/my tools/sigrep", Flags: []string{"it's", "$(echo x)", "a\nb", "*", "~", `\`, "项目"}}
	script := `claude() { printf '%s|' "$@"; }; ` + lookup(t, "claude").Text(s)
	got, err := exec.CommandContext(t.Context(), testenv.Need(t, "sh"), "-c", script).Output()
	want := "mcp|add|--transport|stdio|sigrep|--|/my tools/sigrep|mcp|" + strings.Join(s.Flags, "|") + "|"
	if err != nil || string(got) != want {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}
