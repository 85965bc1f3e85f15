// Package setup writes the command or config that adds sigrep to each client.
package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sigrep/sigrep/internal/host/ssh"
)

// A Server is how a client should run sigrep.
type Server struct {
	Program string
	Args    []string
	// Variables names what it needs of the environment. Codex and Gemini pass on only a part unless told.
	Variables []string
	Timeout   time.Duration // for one call
}

func (s Server) words() []string { return append([]string{s.Program}, s.Args...) }

// A Client is an agent that can use sigrep.
type Client struct {
	Name string
	// Advice says what to do with the Text.
	Advice string
	Text   func(Server) string
	// OwnServer marks a client whose Text has no command for the server, and so no flags.
	OwnServer bool
}

var clients = []Client{
	{Name: "claude", Text: claude, Advice: "Run this in the project. Claude Code's own tool timeout is long enough."},
	{Name: "codex", Text: codex, Advice: "Add this to .codex/config.toml. Codex reads it once it trusts the project."},
	{Name: "cursor", Text: cursor, Advice: "Add this to .cursor/mcp.json. Cursor has no setting for the tool timeout."},
	{Name: "gemini", Text: gemini, Advice: "Add this to .gemini/settings.json."},
	{Name: "vscode", Text: vscode, Advice: "Add this to .vscode/mcp.json. VS Code has no setting for the tool timeout."},
	{Name: "opencode", Text: opencode, Advice: "Add this to opencode.json. It is in the form of OpenCode 1, which OpenCode 2 also reads."},
	{Name: "pi", Text: pi, OwnServer: true, Advice: "Run this, or give a clone's path instead; add --local for this project only.\n" +
		"The package searches wherever Pi is started, with the settings of SIGREP_* variables and sigrep's config file."},
}

// Clients lists the clients' names.
func Clients() []string {
	names := make([]string, len(clients))
	for i, c := range clients {
		names[i] = c.Name
	}
	return names
}

// Lookup returns the client with this name.
func Lookup(name string) (Client, error) {
	if i := slices.Index(Clients(), name); i >= 0 {
		return clients[i], nil
	}
	choices := strings.Join(Clients(), ", ")
	if name == "" {
		return Client{}, fmt.Errorf("name a client: %s", choices)
	}
	return Client{}, fmt.Errorf("unknown client %q; the clients are %s", name, choices)
}

func claude(s Server) string {
	words := s.words()
	for i, word := range words {
		words[i] = quote(word)
	}
	return "claude mcp add --transport stdio sigrep -- " + strings.Join(words, " ")
}

// JSON's strings and lists of them are valid TOML.
func codex(s Server) string {
	table := fmt.Sprintf("[mcp_servers.sigrep]\ncommand = %s\nargs = %s\ntool_timeout_sec = %.0f",
		encode(s.Program, ""), encode(s.Args, ""), s.Timeout.Seconds())
	if len(s.Variables) > 0 {
		table += "\nenv_vars = " + encode(s.Variables, "")
	}
	return table
}

// An entry is a server in the form that most clients share.
type entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	Timeout int64             `json:"timeout,omitempty"`
}

func cursor(s Server) string {
	return under("mcpServers", entry{Type: "stdio", Command: s.Program, Args: s.Args})
}

func gemini(s Server) string {
	env := map[string]string{}
	for _, name := range s.Variables {
		env[name] = "$" + name
	}
	return under("mcpServers", entry{Command: s.Program, Args: s.Args, Env: env, Timeout: s.Timeout.Milliseconds()})
}

func vscode(s Server) string {
	return under("servers", entry{Type: "stdio", Command: s.Program, Args: s.Args})
}

func opencode(s Server) string {
	return under("mcp", struct {
		Type    string   `json:"type"`
		Command []string `json:"command"`
		Timeout int64    `json:"timeout"`
	}{"local", s.words(), s.Timeout.Milliseconds()})
}

func pi(Server) string { return "pi install git:github.com/sigrep/sigrep" }

func under[T any](key string, server T) string {
	return encode(map[string]map[string]T{key: {"sigrep": server}}, "  ")
}

func encode(v any, indent string) string {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	_ = e.Encode(v) // strings and numbers always encode
	return strings.TrimSpace(b.String())
}

// quote makes one word for a POSIX shell, or on Windows for PowerShell.
func quote(word string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=", r)
	}
	switch {
	case !strings.ContainsFunc(word, special):
		return word
	case runtime.GOOS == "windows":
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return ssh.Quote(word)
}
