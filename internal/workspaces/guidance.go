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
		lines = append(lines, "Workspaces:", fmt.Sprintf("- %s (this machine): %s", Local, oneLine(cmp.Or(c.LocalDesc, "the current project"))))
		for _, w := range c.Workspaces {
			lines = append(lines, fmt.Sprintf("- %s (%s): %s", w.Name, w.Kind(), oneLine(w.Desc)))
		}
		lines = append(lines, "There is no default workspace for a task: choose by these descriptions, and ask the user when it is unclear which one is meant. "+
			`The search tools take "workspace"; without it they search this machine, and "*" summarises every workspace.`)
		read := "search for"
		if remoteTools && c.HasSSH() {
			read = "remote_read"
			lines = append(lines, `The remote_* tools need "workspace" on every call and never touch this machine; your other file and shell tools touch only this machine.`)
		}
		lines = append(lines, "No workspace's instructions have been loaded. When you need those of the one you chose, "+read+
			" its AGENTS.md files, from its root down to the directory you work in. They apply to that workspace alone.")
	}
	if c.Untrusted != nil {
		lines = append(lines, "The project's "+ProjectFile+" is not in force. If its workspaces are needed, ask the user to review it, run `sigrep trust` and restart this server; do not run that yourself.")
	}
	return strings.Join(lines, "\n")
}

// Kind says in a few words what w is and what it allows.
func (w Workspace) Kind() string {
	switch {
	case !w.IsSSH():
		return "Zoekt index, search only"
	case w.ReadOnly:
		return "SSH, read-only"
	}
	return "SSH"
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
