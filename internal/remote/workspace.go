package remote

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/remote/job"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// A Workspace is where a tool acts, and how it shows what it finds.
type Workspace struct {
	workspaces.Workspace
	Host *ssh.Host
	// LocalRoot is the absolute path of the local project.
	LocalRoot string
	Redactor  *redact.Redactor // nil shows everything

	aliases []string // of all workspaces
	jobs    *job.Jobs
	warned  *sync.Map // the warnings that have been given
}

// Machines are the workspaces that the tools can act on. They are safe for concurrent use.
type Machines struct {
	config *workspaces.Config
	local  *guard.Guard
	byName map[string]Workspace
}

// NewMachines returns the machines of a config, without connecting. local guards
// the root here, and redactor may be nil.
func NewMachines(config *workspaces.Config, local *guard.Guard, redactor *redact.Redactor) *Machines {
	m := &Machines{config: config, local: local, byName: map[string]Workspace{}}
	aliases := append(config.Names(), workspaces.Local)
	for _, w := range config.Workspaces {
		if !w.IsMachine() {
			continue
		}
		host := NewHost(w)
		m.byName[w.Name] = Workspace{
			Workspace: w, Host: host, LocalRoot: local.Root(), Redactor: redactor,
			aliases: aliases, jobs: job.On(host, w.ReadOnly), warned: new(sync.Map),
		}
	}
	return m
}

// NewHost returns the Host of a machine, without connecting.
func NewHost(w workspaces.Workspace) *ssh.Host {
	config := ssh.Config{
		Target: w.Target, ConfigFile: w.SSHConfig, Exec: w.Exec,
		Cwd: w.Cwd, Path: w.Path, Env: w.Env, Init: w.Init,
	}
	for _, port := range w.Ports {
		config.Ports = append(config.Ports, ssh.Port(port))
	}
	return ssh.New(config)
}

// Named returns a machine that is known to be in the config.
func (m *Machines) Named(name string) Workspace { return m.byName[name] }

// Close ends every connection. Background jobs go on.
func (m *Machines) Close() {
	for _, w := range m.byName {
		w.Host.Close()
	}
}

// Get returns the machine that a call names.
func (m *Machines) Get(name string) (Workspace, error) {
	machines := slices.Sorted(maps.Keys(m.byName))
	choices := "the SSH workspaces are " + strings.Join(machines, ", ")
	w, err := m.config.Find(name)
	switch {
	case name == workspaces.Local:
		err = fmt.Errorf("the remote tools never act on this machine; "+
			"use your own file and shell tools for that; %s", choices)
	case name == "" || name == "*":
		err = fmt.Errorf("workspace must name one machine, and has no default; %s", choices)
	case w.IsIndex():
		err = fmt.Errorf("%s is a Zoekt index, %s; %s", name, searchOnly, choices)
	case w.IsDir():
		err = fmt.Errorf("%s is a directory on this machine, %s; %s", name, searchOnly, choices)
	}
	return m.byName[name], err
}

const searchOnly = "which can only be searched (signal_grep's inspect mode shows its files)"

func (w Workspace) files() remotefs.FS { return remotefs.On(w.Host) }

func (w Workspace) checkWritable() error {
	if w.ReadOnly {
		return fmt.Errorf("the workspace %s is read-only, which rules out writing, editing, copying to it, "+
			"and running or stopping commands; only the user can change that, in %s", w.Name, w.File)
	}
	return nil
}

// mask hides the secrets in a text, and keeps its lines.
func (w Workspace) mask(path string, text []byte) string {
	if w.Redactor == nil {
		return string(text)
	}
	return w.Redactor.File(path, text).Mask(0, len(text), display.Mask)
}

// place names a file together with its machine.
func (w Workspace) place(path string) string { return w.Name + ":" + display.Path(path).String() }

// Warnings says what a connected host does without.
func Warnings(host *ssh.Host, env ssh.Environment) (warnings []string) {
	const remedy = "so variables such as PATH may differ from a login's; the user can set path, env or init"
	switch env.Source {
	case ssh.PlainLogin:
		warnings = append(warnings, "its interactive start-up files did not finish, "+remedy)
	case ssh.NoLogin:
		warnings = append(warnings, "its login shell did not finish starting, "+remedy)
	}
	for _, err := range host.PortErrors() {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

// newWarnings returns a line for each warning that no reply has carried yet.
func (w Workspace) newWarnings(env ssh.Environment) (lines string) {
	for _, warning := range Warnings(w.Host, env) {
		_, given := w.warned.LoadOrStore(warning, true)
		if !given {
			lines += fmt.Sprintf("[warning for %s: %s]\n", w.Name, display.Escape(warning))
		}
	}
	return display.Shorten(lines, 600)
}
