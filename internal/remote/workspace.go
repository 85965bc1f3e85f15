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
	"github.com/sigrep/sigrep/internal/message"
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
	choices := strings.Join(slices.Sorted(maps.Keys(m.byName)), ", ")
	w, err := m.config.Find(name)
	switch {
	case name == workspaces.Local:
		err = message.RemoteNeverLocal.Err(choices)
	case name == "" || name == "*":
		err = message.RemoteNoDefault.Err(choices)
	case w.IsIndex():
		err = message.RemoteIsIndex.Err(name, choices)
	case w.IsDir():
		err = message.RemoteIsDir.Err(name, choices)
	}
	return m.byName[name], err
}

func (w Workspace) files() remotefs.FS { return remotefs.On(w.Host) }

func (w Workspace) checkWritable() error {
	if w.ReadOnly {
		return message.RemoteReadOnly.Err(w.Name, w.File)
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

// place names a file together with its workspace.
func place(alias, path string) string { return alias + ":" + display.Path(path).String() }

// Warnings says what a connected host does without.
func Warnings(host *ssh.Host, env ssh.Environment) (warnings []message.Message) {
	switch env.Source {
	case ssh.PlainLogin:
		warnings = append(warnings, message.RemotePlainLogin.With())
	case ssh.NoLogin:
		warnings = append(warnings, message.RemoteNoLogin.With())
	}
	for _, failure := range host.PortFailures() {
		warnings = append(warnings, message.RemotePortNotForwarded.With(failure.Port.Remote, failure.Err.Error()))
	}
	return warnings
}

// newWarnings returns lines for the first few warnings that no reply has carried yet.
func (w Workspace) newWarnings(env ssh.Environment) (lines []message.Message) {
	const maxWarnings = 3
	for _, warning := range Warnings(w.Host, env) {
		_, given := w.warned.LoadOrStore(fmt.Sprint(warning), true)
		if !given {
			lines = append(lines, message.RemoteWarning.With(w.Name, warning))
		}
		if len(lines) == maxWarnings {
			break
		}
	}
	return lines
}
