package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/route"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// checkWorkspace tries what the tools need of a workspace. It returns what it found before any failure.
func checkWorkspace(ctx context.Context, w workspaces.Workspace, settings config.Settings) ([]fact, error) {
	switch {
	case w.IsIndex():
		return checkIndex(ctx, w, settings)
	case w.IsDir():
		g, err := guard.New(w.Dir, local.GuardOptions(settings))
		if err != nil {
			return nil, err
		}
		return []fact{{"root", g.Root()}}, nil
	}
	c := machineCheck{workspace: w, settings: settings, host: remote.NewHost(w)}
	defer c.host.Close()
	for _, step := range []func(context.Context) error{c.login, c.programs, c.init, c.search, c.files} {
		if err := step(ctx); err != nil {
			return c.facts, err
		}
	}
	return c.facts, nil
}

type machineCheck struct {
	workspace workspaces.Workspace
	settings  config.Settings
	host      *ssh.Host
	facts     []fact
}

func (c *machineCheck) add(label, value string) { c.facts = append(c.facts, fact{label, value}) }

func (c *machineCheck) login(ctx context.Context) error {
	info, err := c.host.Connect(ctx)
	if err != nil {
		return err
	}
	c.add("connected", info.Cwd)
	if info.Borrowed {
		c.add("through", "your own ssh master")
	}
	c.add("home", info.Home)
	env, err := c.host.Environment(ctx)
	if err != nil {
		return err
	}
	c.add("PATH", env.Path)
	for _, warning := range remote.Warnings(c.host, env) {
		c.add("WARNING", reply.Style{}.Words(warning))
	}
	return nil
}

func (c *machineCheck) programs(ctx context.Context) error {
	var printed strings.Builder
	const list = `for p in cat bash git rg sigrep tar; do command -v $p >/dev/null && echo $p; done; :`
	if err := c.host.Run(ctx, host.Command{Name: "/bin/sh", Args: []string{"-c", list}, Stdout: &printed}); err != nil {
		return err
	}
	found := strings.Fields(printed.String())
	if !slices.Contains(found, "cat") {
		return errors.New(`the PATH lacks even cat; to add to the usual one, end "path" with :$PATH`)
	}
	c.add("on PATH", strings.Join(found[1:], ", "))
	return nil
}

// init runs the workspace's init, unless that could change one that is read-only.
func (c *machineCheck) init(ctx context.Context) error {
	if c.workspace.Init == "" || c.workspace.ReadOnly {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.settings.Timeout)
	defer cancel()
	exit, err := c.host.Shell(ctx, ssh.Line{Text: ":"}, nil)
	if err == nil && exit.Status != 0 {
		return fmt.Errorf("init fails with status %d, so no command would run", exit.Status)
	}
	return err
}

// search reports a machine that cannot be searched as a warning, since the other tools work there.
func (c *machineCheck) search(ctx context.Context) error {
	way, err := route.Probe(ctx, c.workspace, c.host, &c.settings)
	switch {
	case err != nil:
		c.add("WARNING", "it cannot be searched: "+reply.Withheld(err))
	case way.Program != "":
		c.add("search", "by sigrep there ("+way.Program+")")
	default:
		c.add("search", fmt.Sprintf("from here, with %s there; `sigrep remote install %s` is faster",
			way.Filter, c.workspace.Name))
	}
	if way.Unused != nil {
		c.add("WARNING", way.Unused.Error())
	}
	return nil
}

func (c *machineCheck) files(ctx context.Context) error {
	usesSFTP, err := remotefs.On(c.host).UsesSFTP(ctx)
	switch {
	case err != nil:
		return err
	case usesSFTP:
		c.add("SFTP", "works")
	default:
		c.add("files", "through the shell, without SFTP")
	}
	return nil
}

// checkIndex asks each Zoekt server what it holds.
func checkIndex(ctx context.Context, w workspaces.Workspace, settings config.Settings) ([]fact, error) {
	index, err := route.OpenIndex(w, settings)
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
