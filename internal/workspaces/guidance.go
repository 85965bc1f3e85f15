package workspaces

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Guidance tells an agent which workspaces there are and how to choose one. It
// is empty if there is nothing to tell. It speaks only of the tools on offer.
func (c *Config) Guidance(tools []string) string {
	var lines []string
	if len(c.Workspaces) > 0 {
		lines = append(c.list(), advice(tools)...)
	}
	if c.Untrusted != nil {
		lines = append(lines, "The project's "+ProjectFile+" is not in force. If its workspaces are needed, "+
			"ask the user to review it, run `sigrep trust` and restart this server; do not run that yourself.")
	}
	return strings.Join(lines, "\n")
}

func (c *Config) list() []string {
	local := oneLine(cmp.Or(c.LocalDesc, "the current project"))
	lines := []string{"Workspaces:", fmt.Sprintf("- %s (this machine): %s", Local, local)}
	for _, w := range c.Workspaces {
		line := fmt.Sprintf("- %s (%s): %s", w.Name, w.Kind(), oneLine(w.Desc))
		for _, port := range w.Ports {
			line += fmt.Sprintf(" [once connected, its port %d is 127.0.0.1:%d here]", port.Remote, port.Local)
		}
		lines = append(lines, line)
	}
	return lines
}

func advice(tools []string) []string {
	isRemote := func(tool string) bool { return strings.HasPrefix(tool, "remote_") }
	searches := slices.ContainsFunc(tools, func(tool string) bool { return !isRemote(tool) })

	lines := []string{"There is no default workspace for a task: " +
		"choose by these descriptions, and ask the user when it is unclear which one is meant."}
	if searches {
		lines[0] += ` The search tools take "workspace"; ` +
			`without it they search this machine, and "*" summarises every workspace.`
	}
	if slices.ContainsFunc(tools, isRemote) {
		exception := ""
		if slices.Contains(tools, "remote_copy") {
			exception = "but for remote_copy "
		}
		lines = append(lines, "The remote_* tools name their workspace on every call, and "+exception+
			"never touch this machine; your other file and shell tools touch only this machine.")
	}
	read := "read"
	if slices.Contains(tools, "remote_read") {
		read = "remote_read"
	} else if searches {
		read = "search for"
	}
	return append(lines, "No workspace's instructions have been loaded. When you need those of the one you chose, "+read+
		" its AGENTS.md files, from its root down to the directory you work in. They apply to that workspace alone.")
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
