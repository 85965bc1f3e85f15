package cli

import (
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// An untrustedFile is what a client needs to ask its user about a project's file.
type untrustedFile struct {
	File    string   `json:"file"`
	SHA256  string   `json:"sha256,omitempty"`
	Targets []string `json:"targets,omitempty"`
	Problem string   `json:"problem,omitempty"` // why it cannot be trusted as it is
}

func (a *app) remoteStatusJSON() error {
	config, err := a.loadWorkspaces()
	if err != nil {
		return err
	}
	status := struct {
		Workspaces []string       `json:"workspaces"`
		Untrusted  *untrustedFile `json:"untrusted,omitempty"`
	}{Workspaces: config.Names()}
	if config.Untrusted != nil {
		status.Untrusted = &untrustedFile{File: config.Untrusted.File}
		if err := status.Untrusted.read(a.settings.Root); err != nil {
			status.Untrusted.Problem = err.Error()
		}
	}
	_, err = fmt.Printf("%s\n", args.Encode(status))
	return err
}

func (u *untrustedFile) read(root string) error {
	project, err := workspaces.OpenProject(root)
	if err != nil {
		return err
	}
	config, err := project.Parse()
	if err != nil {
		return err
	}
	u.SHA256 = project.SHA256()
	for _, w := range config.Workspaces {
		var facts []string
		for _, f := range describeWorkspace(w) {
			if f[1] != "" {
				facts = append(facts, f[0]+" "+f[1])
			}
		}
		u.Targets = append(u.Targets, fmt.Sprintf("%s: %s", w.Name, strings.Join(facts, "; ")))
	}
	return nil
}
