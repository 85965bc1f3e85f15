package workspaces

import (
	"cmp"
	"fmt"
	"strings"
)

// Guidance tells an agent which workspaces there are and how to choose one. It
// is empty if there is nothing to tell. remoteTools says whether remote_read
// and its kin are on offer.
func (c *Config) Guidance(remoteTools bool) string {
	var lines []string
	if len(c.Workspaces) > 0 {
		lines = append(c.list(), advice(remoteTools && c.HasMachine())...)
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

func advice(remoteTools bool) []string {
	lines := []string{"There is no default workspace for a task: " +
		"choose by these descriptions, and ask the user when it is unclear which one is meant. " +
		`The search tools take "workspace"; without it they search this machine, and "*" summarises every workspace.`}
	read := "search for"
	if remoteTools {
		read = "remote_read"
		lines = append(lines, `The remote_* tools name their workspace on every call, and but for remote_copy `+
			"never touch this machine; your other file and shell tools touch only this machine.")
	}
	return append(lines, "No workspace's instructions have been loaded. When you need those of the one you chose, "+read+
		" its AGENTS.md files, from its root down to the directory you work in. They apply to that workspace alone.")
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
