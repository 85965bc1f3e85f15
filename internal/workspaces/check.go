package workspaces

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// check makes sure that a workspace's fields go together, and puts its local
// paths and URLs in their final form. An error begins with the field.
func (p *parser) check(w *Workspace) error {
	switch {
	case w.IsIndex():
		return checkIndex(w)
	case w.TokenEnv != "":
		return errors.New("tokenEnv: goes with zoekt only")
	case w.IsDir():
		return p.checkDir(w)
	}
	return p.checkMachine(w)
}

// machineField returns the name of a field that is set and that only a machine can have.
func machineField(w *Workspace) (name string, ok bool) {
	for _, field := range []struct {
		name string
		set  bool
	}{
		{"target", w.Target != ""}, {"exec", len(w.Exec) > 0}, {"sshConfig", w.SSHConfig != ""},
		{"cwd", w.Cwd != ""}, {"path", w.Path != ""}, {"env", len(w.Env) > 0}, {"init", w.Init != ""},
		{"ports", len(w.Ports) > 0},
	} {
		if field.set {
			return field.name, true
		}
	}
	return "", false
}

func checkIndex(w *Workspace) error {
	if field, ok := machineField(w); ok {
		return fmt.Errorf("%s: cannot go with zoekt; a workspace is a machine or an index", field)
	}
	if w.IsDir() {
		return errors.New("dir: cannot go with zoekt; a workspace is a directory or an index")
	}
	if w.TokenEnv != "" && !isVariable(w.TokenEnv) {
		return errors.New("tokenEnv: want the name of an environment variable, not the token")
	}
	for i, address := range w.Zoekt {
		u, err := url.Parse(address)
		if err == nil && u.User != nil {
			return errors.New("zoekt: a URL may not hold credentials; name a variable in tokenEnv")
		}
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RawQuery+u.Fragment != "" {
			return fmt.Errorf("zoekt: %q is not a server's http or https URL", address)
		}
		w.Zoekt[i] = strings.TrimRight(address, "/")
		if slices.Contains(w.Zoekt[:i], w.Zoekt[i]) {
			return fmt.Errorf("zoekt: %q is listed twice", address)
		}
	}
	return nil
}

func (p *parser) checkDir(w *Workspace) (err error) {
	if field, ok := machineField(w); ok {
		return fmt.Errorf("%s: cannot go with dir, which is on this machine and can only be searched", field)
	}
	if p.inProject {
		return errors.New("dir: not allowed in a project's file, since it opens files outside the project; " + defineIt)
	}
	w.Dir, err = p.localPath("dir", w.Dir)
	return err
}

const defineIt = "define the workspace in your own file"

func (p *parser) checkMachine(w *Workspace) (err error) {
	switch {
	case !w.IsMachine():
		return errors.New("target: required (or exec for a container, dir for a directory here, zoekt for an index)")
	case w.Target != "" && !isDestination(w.Target):
		return fmt.Errorf("target: %q is not HOST, USER@HOST or ssh://USER@HOST:PORT; "+
			"options belong in your ssh config", w.Target)
	case w.Target == "" && p.inProject:
		return errors.New("exec: not allowed without target in a project's file, since it runs on this machine; " + defineIt)
	case w.Target == "" && len(w.Ports) > 0:
		return errors.New("ports: needs target; a container on this machine publishes its own ports")
	case w.Target == "" && w.SSHConfig != "":
		return errors.New("sshConfig: needs target")
	case w.SSHConfig != "" && p.inProject:
		// An ssh config runs local commands, and could change after this file is trusted.
		return fmt.Errorf("sshConfig: not allowed in a project's file; set %s, or %s", SSHConfigVariable, defineIt)
	}
	for _, check := range []func(*Workspace) error{checkExec, checkEnv, checkPorts} {
		if err := check(w); err != nil {
			return err
		}
	}
	if w.SSHConfig != "" {
		w.SSHConfig, err = p.localPath("sshConfig", w.SSHConfig)
	}
	return err
}

// isDestination reports whether target is safe to give to ssh, which may hand
// the host and the user to a shell, in a ProxyCommand.
func isDestination(target string) bool {
	unsafe := func(r rune) bool {
		return !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune("'\"`$;&|<>(){}", r)
	}
	return target[0] != '-' && !strings.Contains(target, "@-") && !strings.ContainsFunc(target, unsafe)
}

func checkExec(w *Workspace) error {
	if len(w.Exec) == 0 {
		return nil
	}
	if w.Exec[0] == "" || w.Exec[0][0] == '-' {
		return errors.New("exec: must begin with a program's name")
	}
	if strings.ContainsAny(strings.Join(w.Exec, ""), "\x00\n") {
		return errors.New("exec: a word cannot hold a line break or a NUL")
	}
	return nil
}

// checkEnv never quotes a value, which may be a secret.
func checkEnv(w *Workspace) error {
	for _, name := range slices.Sorted(maps.Keys(w.Env)) {
		if !isVariable(name) {
			shown, _, _ := strings.Cut(name, "=")
			return fmt.Errorf("env: the name that begins %q must match [A-Za-z_][A-Za-z0-9_]*", shown)
		}
	}
	// Taken as data, the usual "dir:$PATH" would break every command.
	if path, ok := w.Env["PATH"]; ok {
		if w.Path != "" {
			return errors.New("env.PATH: cannot go with path, which sets it")
		}
		w.Path = path
		delete(w.Env, "PATH")
	}
	return nil
}

func checkPorts(w *Workspace) error {
	for i, port := range w.Ports {
		if slices.ContainsFunc(w.Ports[:i], func(earlier Port) bool { return earlier.Local == port.Local }) {
			return fmt.Errorf("ports: %d is listed twice", port.Local)
		}
	}
	return nil
}

// localPath makes a field's path absolute. It may begin with ~/, or be relative to the file.
func (p *parser) localPath(field, path string) (string, error) {
	base := filepath.Dir(p.path)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%s: %w", field, err)
		}
		base, path = home, rest
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Abs(filepath.Join(base, path))
}

func isVariable(s string) bool { return isName(s, "_", "_") }

// isName reports whether s is an ASCII letter or one of first, and then
// letters, digits or any of rest.
func isName(s, first, rest string) bool {
	for i, r := range s {
		others := first
		if i > 0 {
			others = rest + "0123456789"
		}
		if (r > unicode.MaxASCII || !unicode.IsLetter(r)) && !strings.ContainsRune(others, r) {
			return false
		}
	}
	return s != ""
}
