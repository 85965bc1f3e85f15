package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/workspaces"
)

func (a *app) remoteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "remote",
		Short: "Look after the workspaces on other machines",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.remoteStatusCommand(), a.remoteInstallCommand())
	return cmd
}

func (a *app) remoteStatusCommand() *cobra.Command {
	var check, asJSON bool
	cmd := &cobra.Command{
		Use:   "status [WORKSPACE...]",
		Short: "List the workspaces, without connecting",
		RunE: func(cmd *cobra.Command, names []string) error {
			if asJSON && len(names) > 0 {
				return errors.New("--json lists every workspace, and takes no name")
			}
			if asJSON {
				return a.remoteStatusJSON()
			}
			return a.remoteStatus(cmd.Context(), names, check)
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "connect to each workspace, and fail if one does not work")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the names in force, and what an untrusted project file would add")
	cmd.MarkFlagsMutuallyExclusive("check", "json")
	return cmd
}

func (a *app) loadWorkspaces() (*workspaces.Config, error) {
	return workspaces.Load(a.settings.Project(), a.settings.Workspaces)
}

// A fact is a label and its value.
type fact [2]string

// remoteStatus describes the named workspaces, or all.
func (a *app) remoteStatus(ctx context.Context, names []string, check bool) error {
	config, err := a.loadWorkspaces()
	if err != nil {
		return err
	}
	root, err := filepath.Abs(a.settings.Root)
	if err != nil {
		return err
	}
	chosen, err := chooseWorkspaces(config, names)
	if err != nil {
		return err
	}
	if len(names) == 0 || slices.Contains(names, workspaces.Local) {
		printWorkspace(workspaces.Local, cmp.Or(config.LocalDesc, "this machine"), []fact{{"root", root}})
	}
	failed := a.printWorkspaces(ctx, chosen, check)
	if config.Untrusted != nil {
		warn("%v", config.Untrusted)
	} else if len(config.Workspaces) == 0 {
		fmt.Printf("No other workspace is configured. Name some in %s or in %s.\n",
			workspaces.ProjectFile, display.Path(workspaces.UserFile()))
	}
	if len(failed) > 0 {
		return fmt.Errorf("the check failed for %s", strings.Join(failed, ", "))
	}
	return nil
}

func chooseWorkspaces(config *workspaces.Config, names []string) (chosen []workspaces.Workspace, err error) {
	if len(names) == 0 {
		return config.Workspaces, nil
	}
	for _, name := range names {
		if name == workspaces.Local {
			continue
		}
		w, err := config.Find(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, w)
	}
	return chosen, nil
}

// printWorkspaces checks them all at once if asked to, and returns the names of those that fail.
func (a *app) printWorkspaces(ctx context.Context, chosen []workspaces.Workspace, check bool) (failed []string) {
	type finding struct {
		facts []fact
		err   error
	}
	findings := make([]chan finding, len(chosen))
	for i, w := range chosen {
		findings[i] = make(chan finding, 1)
		go func() {
			var f finding
			if check {
				f.facts, f.err = checkWorkspace(ctx, w, a.settings)
			}
			findings[i] <- f
		}()
	}
	for i, w := range chosen {
		f := <-findings[i]
		facts := slices.Concat(describeWorkspace(w), []fact{{"from", w.File}}, f.facts)
		if f.err != nil {
			facts = append(facts, fact{"FAILED", strings.ReplaceAll(reply.Withheld(f.err), "\n", "; ")})
			failed = append(failed, w.Name)
		}
		printWorkspace(w.Name, w.Desc, facts)
	}
	return failed
}

// describeWorkspace gives all that trusting a workspace allows, but for the values in env, which may be secrets.
func describeWorkspace(w workspaces.Workspace) []fact {
	if !w.IsMachine() {
		return []fact{{"kind", w.Kind()}, {"dir", w.Dir}, {"zoekt", strings.Join(w.Zoekt, " ")}, {"tokenEnv", w.TokenEnv}}
	}
	var prefix string
	if len(w.Exec) > 0 {
		prefix = string(args.Encode(w.Exec))
	}
	var ports []string
	for _, port := range w.Ports {
		ports = append(ports, port.String())
	}
	return []fact{
		{"kind", w.Kind()}, {"target", w.Target}, {"exec", prefix},
		{"cwd", cmp.Or(w.Cwd, "(where a login starts)")}, {"path", cmp.Or(w.Path, "(the login shell's)")},
		{"env", strings.Join(slices.Sorted(maps.Keys(w.Env)), ", ")}, {"init", w.Init},
		{"ports", strings.Join(ports, ", ")}, {"sshConfig", w.SSHConfig},
	}
}

func printWorkspace(name, desc string, facts []fact) {
	fmt.Printf("%s: %s\n", name, display.Escape(desc))
	for _, f := range facts {
		if f[1] != "" {
			fmt.Printf("  %-10s %s\n", f[0], display.Escape(f[1]))
		}
	}
}
