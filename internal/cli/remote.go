package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/zoekt"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/remote"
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
		Use:   "status",
		Short: "List the workspaces, without connecting",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return a.remoteStatusJSON()
			}
			return a.remoteStatus(cmd.Context(), check)
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "connect to each workspace, and fail if one does not work")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the names in force, and what an untrusted project file would add")
	cmd.MarkFlagsMutuallyExclusive("check", "json")
	return cmd
}

// A fact is a label and its value.
type fact [2]string

func (a *app) remoteStatus(ctx context.Context, check bool) error {
	config, err := workspaces.Load(a.settings.Project(), a.settings.Workspaces)
	if err != nil {
		return err
	}
	root, err := filepath.Abs(a.settings.Root)
	if err != nil {
		return err
	}
	type finding struct {
		facts []fact
		err   error
	}
	findings := make([]chan finding, len(config.Workspaces))
	for i, w := range config.Workspaces {
		findings[i] = make(chan finding, 1)
		go func() {
			var f finding
			if check {
				f.facts, f.err = checkWorkspace(ctx, w)
			}
			findings[i] <- f
		}()
	}
	printWorkspace(workspaces.Local, cmp.Or(config.LocalDesc, "this machine"), []fact{{"root", root}})
	var failed []string
	for i, w := range config.Workspaces {
		f := <-findings[i]
		if f.err != nil {
			f.facts, failed = append(f.facts, fact{"FAILED", strings.ReplaceAll(f.err.Error(), "\n", "; ")}), append(failed, w.Name)
		}
		printWorkspace(w.Name, w.Desc, append(append(describeWorkspace(w), fact{"from", w.File}), f.facts...))
	}
	if config.Untrusted != nil {
		warn("%v", config.Untrusted)
	} else if len(config.Workspaces) == 0 {
		fmt.Printf("No other workspace is configured. Name some in %s or in %s.\n", workspaces.ProjectFile, display.Path(workspaces.UserFile()))
	}
	if len(failed) > 0 {
		return fmt.Errorf("the check failed for %s", strings.Join(failed, ", "))
	}
	return nil
}

func describeWorkspace(w workspaces.Workspace) []fact {
	if !w.IsSSH() {
		return []fact{{"kind", w.Kind()}, {"zoekt", strings.Join(w.Zoekt, " ")}, {"tokenEnv", w.TokenEnv}}
	}
	return []fact{
		{"kind", w.Kind()}, {"target", w.Target}, {"cwd", cmp.Or(w.Cwd, "(where a login starts)")},
		{"path", cmp.Or(w.Path, "(the login shell's)")}, {"sshConfig", w.SSHConfig},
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

// checkWorkspace tries what the remote tools need: a login, a command and SFTP.
func checkWorkspace(ctx context.Context, w workspaces.Workspace) ([]fact, error) {
	if !w.IsSSH() {
		return checkIndex(ctx, w)
	}
	machine := remote.NewHost(w)
	defer machine.Close()
	info, err := machine.Connect(ctx)
	if err != nil {
		return nil, err
	}
	env, err := machine.Environment(ctx)
	if err != nil {
		return nil, err
	}
	var programs strings.Builder
	const list = `for p in bash git rg sigrep; do command -v $p >/dev/null && echo $p; done; :`
	err = machine.Run(ctx, host.Command{Name: "/bin/sh", Args: []string{"-c", list}, Stdout: &programs})
	facts := []fact{{"connected", info.Cwd}, {"home", info.Home}, {"PATH", env.Path}, {"on PATH", strings.Join(strings.Fields(programs.String()), ", ")}}
	if err != nil {
		return facts, err
	}
	usesSFTP, err := remotefs.On(machine).UsesSFTP(ctx)
	if usesSFTP && err == nil {
		facts = append(facts, fact{"SFTP", "works"})
	}
	return facts, err
}

// checkIndex asks each Zoekt server what it holds.
func checkIndex(ctx context.Context, w workspaces.Workspace) ([]fact, error) {
	token := os.Getenv(w.TokenEnv)
	if w.TokenEnv != "" && token == "" {
		return nil, fmt.Errorf("%s, the variable that should hold its token, is not set", w.TokenEnv)
	}
	index, err := zoekt.New(zoekt.Options{URLs: w.Zoekt, Token: token})
	if err != nil {
		return nil, err
	}
	defer index.Close()
	repositories, err := index.Check(ctx)
	if err != nil {
		return nil, err
	}
	return []fact{{"repos", strconv.Itoa(repositories)}}, nil
}
