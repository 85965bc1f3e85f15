//go:build unix

package compat_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// A setting is one that has a flag, a variable and a key, with a way to see that it is in force.
type setting struct {
	flag, variable, key string
	json                string // its value in the config file; without quotes and brackets, elsewhere
	command             string
	// sign is in the command's output either with the setting or without it, but not both.
	sign string
}

var settings = []setting{
	{"root", "SIGREP_ROOT", "root", `"sub"`, "search needle", "top.txt"},
	{"engine", "SIGREP_ENGINE", "engine", `"ripgrep"`, "search --log=- --agent needle", `"engine":"ripgrep"`},
	{"tools", "SIGREP_TOOLS", "tools", `["glob_search"]`, `call grep_search {"pattern":"needle"}`, "top.txt"},
	{
		"allow-outside", "SIGREP_ALLOW_OUTSIDE", "allowOutside", `true`,
		`call --root=sub signal_grep {"pattern":"needle","path":"../top.txt"}`, "needle on top",
	},
	{"protect", "SIGREP_PROTECT", "protect", `["top.*"]`, "search needle", "needle on top"},
	{"unprotect", "SIGREP_UNPROTECT", "unprotect", `[".env"]`, "search needle", "needle in env"},
	{"exclude-dir", "SIGREP_EXCLUDE_DIR", "excludeDir", `["sub"]`, "search needle", "needle below"},
	{"redact", "SIGREP_REDACT", "redact", `true`, "search password", "hunter2"},
	{"redact-pattern", "SIGREP_REDACT_PATTERN", "redactPattern", `["bel.w"]`, "search --redact needle", "below"},
	{"budget", "SIGREP_BUDGET", "budget", `"256"`, `call grep_search {"pattern":"row","output_mode":"content"}`, ":40:"},
	{"max-file-size", "SIGREP_MAX_FILE_SIZE", "maxFileSize", `"100B"`, "search row", ":40:"},
	{"timeout", "SIGREP_TIMEOUT", "timeout", `"0s"`, "search needle", "timeout"},
	{"max-depth", "SIGREP_MAX_DEPTH", "maxDepth", `1`, "search needle", "needle below"},
	{"cache", "SIGREP_CACHE", "cache", `"never"`, "search needle", "cache"},
	{"cache-memory", "SIGREP_CACHE_MEMORY", "cacheMemory", `"much"`, "search needle", "much"},
	{"cache-sweep", "SIGREP_CACHE_SWEEP", "cacheSweep", `"maybe"`, "search needle", "maybe"},
	{"structured", "SIGREP_STRUCTURED", "structured", `"maybe"`, "search needle", "maybe"},
	{"workspaces", "SIGREP_WORKSPACES", "workspaces", `"more.json"`, "remote status", "staging"},
	{
		"no-project-workspaces", "SIGREP_NO_PROJECT_WORKSPACES", "noProjectWorkspaces", `true`,
		"remote status --json", "untrusted",
	},
	{"log", "SIGREP_LOG", "log", `"-"`, `call grep_search {"pattern":"needle"}`, `"msg":"call"`},
}

// Settings whose effect is only on speed, or on a server, are given a bad value: to refuse it, sigrep must read it.
func TestEachSettingHasItsFlagVariableAndKey(t *testing.T) {
	files := map[string]string{
		"top.txt":               "needle on top\npassword = \"hunter2hunter2\"\n",
		"sub/low.txt":           "needle below\n",
		"rows.txt":              strings.Repeat("row\n", 40),
		".env":                  "needle in env\n",
		"more.json":             `{"workspaces": {"staging": {"desc": "Staging", "target": "staging.invalid"}}}`,
		".pi/remote-tools.json": `{"workspaces": {}}`,
	}
	for _, s := range settings {
		t.Run(s.flag, func(t *testing.T) {
			if s.flag == "engine" {
				testenv.Need(t, "rg")
			}
			u := newUser(t, files)
			words := strings.Fields(s.command)
			value := strings.Trim(s.json, `["]`)
			without, _ := u.run(t, words...)
			check := func(source string, u user, flags ...string) {
				with, _ := u.run(t, append(words, flags...)...)
				unknown := strings.Contains(with, "unknown flag") || strings.Contains(with, "unknown setting")
				if unknown || strings.Contains(with, s.sign) == strings.Contains(without, s.sign) {
					t.Errorf("%s has no effect on %q in the output of %s:\n%s", source, s.sign, s.command, with)
				}
			}
			check("the flag", u, "--"+s.flag+"="+value)

			withVariable := u
			withVariable.env = []string{s.variable + "=" + value}
			check(s.variable, withVariable)

			testenv.Write(t, u.configDir, "config.json", fmt.Sprintf("{%q: %s}", s.key, s.json))
			check("the key "+s.key, u)
		})
	}
}
