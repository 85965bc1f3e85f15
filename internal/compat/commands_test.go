//go:build unix

package compat_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	commandRow = regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	// flagRow captures a flag's short name, its long name, and what it takes.
	flagRow = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S+)?  `)
)

// describeCommand lists a command, its flags and all that is below it, from their help.
func describeCommand(t *testing.T, u user, words ...string) []string {
	help := u.mustRun(t, append(slices.Clone(words), "--help")...)
	name := strings.Join(append([]string{"sigrep"}, words...), " ")
	lines := []string{name}
	for _, row := range flagRow.FindAllStringSubmatch(help, -1) {
		short, long, value := row[1], row[2], row[3]
		if strings.Contains(value, "[=") {
			long += "[=VALUE]"
		} else if value != "" {
			long += " VALUE"
		}
		lines = append(lines, name+" "+long)
		if short != "" {
			lines = append(lines, name+" "+long+", or "+short)
		}
	}
	_, commands, _ := strings.Cut(help, "Available Commands:")
	commands, _, _ = strings.Cut(commands, "Flags:")
	for _, row := range commandRow.FindAllStringSubmatch(commands, -1) {
		lines = append(lines, describeCommand(t, u, append(slices.Clone(words), row[1])...)...)
	}
	return lines
}

func TestCommandsAndFlags(t *testing.T) {
	requireFrozen(t, "commands.txt", describeCommand(t, newUser(t, nil)))
}

func TestExitStatuses(t *testing.T) {
	u := newUser(t, map[string]string{"a.txt": "needle\n"})
	for line, want := range map[string]int{
		"search needle":                         0,
		"search absent":                         1,
		"search needle nowhere":                 2,
		"search --no-such-flag needle":          2,
		"search --json needle":                  0,
		"search --json absent":                  1,
		"search --agent absent":                 1,
		"files *.txt":                           0,
		"files *.go":                            1,
		"find needle":                           0,
		"find absent":                           1,
		"inspect a.txt:1":                       0,
		"inspect nowhere.txt:1":                 2,
		`call grep_search {"pattern":"needle"}`: 0,
		`call grep_search {}`:                   2,
		"call no_such_tool":                     2,
		"no-such-command":                       2,
		"doctor":                                0,
		"doctor --engine=other":                 2,
		"version":                               0,
		"remote status":                         0,
		"mcp":                                   0,
		"mcp --forwarded":                       0, // not in the help; sigreps on other machines run it
		"setup claude":                          0,
		"setup codex":                           0,
		"setup cursor":                          0,
		"setup gemini":                          0,
		"setup vscode":                          0,
		"setup opencode":                        0,
		"setup pi":                              0,
	} {
		output, got := u.run(t, strings.Fields(line)...)
		if got != want {
			t.Errorf("sigrep %s: exit status %d, want %d\n%s", line, got, want, output)
		}
	}
}
