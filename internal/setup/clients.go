package setup

import (
	"os"
	"path/filepath"
	"slices"
)

var clients = []Client{
	{
		Name: "claude", program: "claude", homeDir: ".claude", notesFile: "CLAUDE.md (or AGENTS.md)",
		method: ownCommand{
			add:    claudeCommand,
			remove: []string{"claude", "mcp", "remove", "--scope", "local", serverName},
			taken:  "already exists", absent: "No MCP server",
		},
	},
	{
		Name: "codex", program: "codex", homeDir: ".codex", notesFile: "AGENTS.md",
		note:   "Codex reads the user's config.toml in every project, and a project's own once it trusts that project.",
		method: configFile{paths: codexPaths, format: tomlFormat{"mcp_servers"}, entry: codexEntry},
	},
	{
		Name: "cursor", program: "cursor", homeDir: ".cursor", notesFile: "AGENTS.md",
		method: configFile{paths: inProject(".cursor/mcp.json"), format: jsonFormat{"mcpServers"}, entry: cursorEntry},
	},
	{
		Name: "gemini", program: "gemini", homeDir: ".gemini", notesFile: "GEMINI.md (or AGENTS.md)",
		note:   "Gemini lists the server as disabled until the folder is trusted.",
		method: configFile{paths: inProject(".gemini/settings.json"), format: jsonFormat{"mcpServers"}, entry: geminiEntry},
	},
	{
		Name: "vscode", program: "code", homeDir: ".vscode", notesFile: "AGENTS.md",
		method: configFile{paths: inProject(".vscode/mcp.json"), format: jsonFormat{"servers"}, entry: vscodeEntry},
	},
	{
		Name: "opencode", program: "opencode", homeDir: ".config/opencode", notesFile: "AGENTS.md",
		method: configFile{paths: opencodePaths, format: jsonFormat{"mcp"}, entry: opencodeEntry},
	},
	{
		Name: "pi", program: "pi", homeDir: ".pi", notesFile: "AGENTS.md", OwnServer: true,
		note: "The package searches wherever Pi is started, " +
			"with the settings of SIGREP_* variables and sigrep's config file.",
		method: ownCommand{
			add:    func(Server) []string { return []string{"pi", "install", piPackage} },
			remove: []string{"pi", "remove", piPackage},
			absent: "No matching package",
		},
	},
}

const piPackage = "git:github.com/sigrep/sigrep"

// openFolder is the project, to an editor. Editors do not always start a server in it.
const openFolder = "${workspaceFolder}"

// arguments returns the server's arguments. ownRoot is how the client names its
// project, or "" if it starts the server there.
func (s Server) arguments(ownRoot string) []string {
	words := []string{"mcp"}
	if s.Root != "" {
		words = append(words, "--root", s.Root)
	} else if ownRoot != "" {
		words = append(words, "--root", ownRoot)
	}
	return append(words, s.Flags...)
}

// headers returns the header for the token, if there is one. Each client has its
// own way to name a variable, between before and a closing brace.
func (s Server) headers(before string) entry {
	if s.TokenVariable == "" {
		return nil
	}
	return entry{{"headers", map[string]any{"Authorization": "Bearer " + before + s.TokenVariable + "}"}}}
}

// Claude Code's default scope is the project, with all its worktrees.
func claudeCommand(s Server) []string {
	if s.URL == "" {
		words := []string{"claude", "mcp", "add", "--transport", "stdio", serverName, "--", s.Program}
		return append(words, s.arguments("")...)
	}
	words := []string{"claude", "mcp", "add", "--transport", "http", serverName, s.URL}
	if s.TokenVariable != "" {
		words = append(words, "--header", "Authorization: Bearer ${"+s.TokenVariable+"}")
	}
	return words
}

// codexPaths prefers the user's file, which needs no trust and holds in every
// worktree. A server of one fixed tree would there be the wrong one for every
// other project, so it goes in the project's.
func codexPaths(s Server) []string {
	project := filepath.Join(".codex", "config.toml")
	user := filepath.Join(os.Getenv("CODEX_HOME"), "config.toml")
	if os.Getenv("CODEX_HOME") == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return []string{project}
		}
		user = filepath.Join(home, project)
	}
	if s.Root != "" || s.URL != "" {
		return []string{project}
	}
	return []string{user, project}
}

func codexEntry(s Server) entry {
	always := entry{
		{"tool_timeout_sec", int64(s.Timeout.Seconds())},
		// Otherwise the model sees no tool's description until it searches for one.
		{"omit_tools_from", []string{"deferred"}},
	}
	if s.URL != "" {
		return append(entry{{"url", s.URL}}.with("bearer_token_env_var", s.TokenVariable, s.TokenVariable != ""), always...)
	}
	program := entry{{"command", s.Program}, {"args", s.arguments("")}}
	return append(program.with("env_vars", s.Variables, len(s.Variables) > 0), always...)
}

func cursorEntry(s Server) entry {
	if s.URL != "" {
		return append(entry{{"url", s.URL}}, s.headers("${env:")...)
	}
	return entry{{"type", "stdio"}, {"command", s.Program}, {"args", s.arguments(openFolder)}}
}

func vscodeEntry(s Server) entry {
	if s.URL != "" {
		return append(entry{{"type", "http"}}, cursorEntry(s)...)
	}
	return cursorEntry(s)
}

func geminiEntry(s Server) entry {
	timeout := entry{{"timeout", s.Timeout.Milliseconds()}}
	if s.URL != "" {
		return slices.Concat(entry{{"httpUrl", s.URL}}, s.headers("${"), timeout)
	}
	env := map[string]any{}
	for _, name := range s.Variables {
		env[name] = "$" + name
	}
	return append(entry{{"command", s.Program}, {"args", s.arguments("")}}.with("env", env, len(env) > 0), timeout...)
}

func opencodePaths(Server) []string {
	if exists("opencode.jsonc") {
		return []string{"opencode.jsonc", "opencode.json"}
	}
	return []string{"opencode.json"}
}

// opencodeEntry is in the form of OpenCode 1, which OpenCode 2 also reads.
func opencodeEntry(s Server) entry {
	timeout := entry{{"timeout", s.Timeout.Milliseconds()}}
	if s.URL != "" {
		return slices.Concat(entry{{"type", "remote"}, {"url", s.URL}}, s.headers("{env:"), timeout)
	}
	return append(entry{{"type", "local"}, {"command", append([]string{s.Program}, s.arguments("")...)}}, timeout...)
}

func inProject(path string) func(Server) []string {
	return func(Server) []string { return []string{filepath.FromSlash(path)} }
}
