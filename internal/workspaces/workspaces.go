// Package workspaces reads the files that name the other places where tools work.
//
// A workspace is a machine (a host reached by SSH, or a container reached by a
// command prefix), another directory here, or a Zoekt index. Calls name it by
// its alias.
//
// There are three files, and for each alias the first that defines it wins: the
// file named by the caller, the project's own, and the user's. The project's
// file arrives with a checkout and chooses where commands run, so it counts only
// while its bytes are the ones that the user trusted, and even then it can
// neither run a program on this machine nor open another directory here.
package workspaces

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

const (
	// Local is the reserved name of this machine's workspace.
	Local = "local"
	// ProjectFile is where a project keeps its workspaces, under its root.
	ProjectFile = ".pi/remote-tools.json"
	// SSHConfigVariable names the ssh config file of workspaces that name none.
	SSHConfigVariable = "SIGREP_SSH_CONFIG"

	maxFileSize = 1 << 20
)

// A Config is all the workspaces in force.
type Config struct {
	LocalDesc  string      // may be empty
	Workspaces []Workspace // by name
	// Untrusted is set if the project has a file that was left out.
	Untrusted *UntrustedError
}

// Load reads the workspaces of the project at root, and of the named file. Either may be empty.
func Load(root, named string) (*Config, error) {
	c := &Config{}
	if named != "" {
		if err := c.addFile(named); err != nil {
			return nil, err
		}
	}
	if err := c.addProject(root, named); err != nil {
		return nil, err
	}
	userFile := UserFile()
	if userFile != "" {
		if err := c.addFile(userFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	for i, w := range c.Workspaces {
		if w.Target != "" {
			c.Workspaces[i].SSHConfig = cmp.Or(w.SSHConfig, os.Getenv(SSHConfigVariable))
		}
	}
	return c, nil
}

// UserFile returns where the user's own workspaces are, or would be.
func UserFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "sigrep", "workspaces.json")
}

func (c *Config) addFile(path string) error {
	data, err := readFile(path)
	if err != nil {
		return err
	}
	file, err := parse(path, data, false)
	if err == nil {
		c.add(file)
	}
	return err
}

func (c *Config) addProject(root, named string) error {
	if root == "" {
		return nil
	}
	p, err := OpenProject(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		// Whatever a checkout puts there, it cannot stop the program.
		c.Untrusted = &UntrustedError{File: filepath.Join(root, ProjectFile), Unreadable: err}
		return nil
	case host.SameFile(p.File, named):
		return nil
	}
	c.Untrusted = p.Untrusted()
	if c.Untrusted != nil {
		return nil
	}
	file, err := p.Parse()
	if err == nil {
		c.add(file)
	}
	return err
}

// add takes from file whatever c does not define yet.
func (c *Config) add(file *Config) {
	c.LocalDesc = cmp.Or(c.LocalDesc, file.LocalDesc)
	for _, w := range file.Workspaces {
		if !slices.Contains(c.Names(), w.Name) {
			c.Workspaces = append(c.Workspaces, w)
		}
	}
	slices.SortFunc(c.Workspaces, func(a, b Workspace) int { return strings.Compare(a.Name, b.Name) })
}

// Names lists the aliases, without Local.
func (c *Config) Names() []string {
	names := make([]string, len(c.Workspaces))
	for i, w := range c.Workspaces {
		names[i] = w.Name
	}
	return names
}

// HasMachine reports whether any workspace is a machine.
func (c *Config) HasMachine() bool { return slices.ContainsFunc(c.Workspaces, Workspace.IsMachine) }

// CountDirs counts the workspaces that are directories on this machine.
func (c *Config) CountDirs() (n int) {
	for _, w := range c.Workspaces {
		if w.IsDir() {
			n++
		}
	}
	return n
}

// Find returns the workspace with exactly this alias. Its error lists the
// choices, and says if the project's file was left out.
func (c *Config) Find(name string) (Workspace, error) {
	i := slices.Index(c.Names(), name)
	if i >= 0 {
		return c.Workspaces[i], nil
	}
	choices := message.NoWorkspaceConfigured.Errorf("none is configured")
	if len(c.Workspaces) > 0 {
		choices = message.WorkspacesAre.Errorf("the workspaces are %s", strings.Join(c.Names(), ", "))
	}
	if c.Untrusted != nil {
		return Workspace{}, message.UnknownWorkspaceUntrusted.Errorf(
			"unknown workspace %q; %w; %w", name, choices, c.Untrusted)
	}
	return Workspace{}, message.UnknownWorkspace.Errorf("unknown workspace %q; %w", name, choices)
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s: larger than 1 MiB", path)
	}
	return data, err
}
