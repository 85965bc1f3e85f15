package ssh

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
)

// An Environment is the variables that the user's programs get.
type Environment struct {
	Path   string
	Source Source

	login      []string // NAME=value, for each variable that start-up files set
	configured []string // the same for the Config's Env and Path
}

// A Source is the kind of shell that an Environment was taken from.
type Source int

// The sources, best first.
const (
	InteractiveLogin Source = iota
	PlainLogin              // the interactive shell failed or did not finish
	NoLogin                 // so did the plain one
)

const (
	// probeLimit is how long start-up files may take, on each try.
	probeLimit = 8 * time.Second
	// maxProbeOutput stops a start-up file that prints for ever.
	maxProbeOutput = 4 << 20
)

//go:embed probe.sh
var probeScript string

// A probe is one attempt to find the Environment, which all commands wait for.
type probe struct {
	done chan struct{}
	env  Environment
	err  error
}

// Environment returns what a login gives the user, with the Config's changes.
// The login shell is asked once in a Host's life.
func (h *Host) Environment(ctx context.Context) (Environment, error) {
	if _, err := h.connect(ctx); err != nil {
		return Environment{}, err
	}
	h.mu.Lock()
	if h.probe == nil {
		h.probe = &probe{done: make(chan struct{})}
		go h.runProbe(h.probe)
	}
	p := h.probe
	h.mu.Unlock()
	select {
	case <-p.done:
		return p.env, p.err
	case <-ctx.Done():
		return Environment{}, ctx.Err()
	}
}

func (h *Host) runProbe(p *probe) {
	defer close(p.done)
	p.env, p.err = h.findEnvironment()
	if p.err == nil {
		return
	}
	if transport, ok := errors.AsType[*TransportError](p.err); ok {
		transport.Lost = false // nothing of the caller's was sent
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.probe = nil
}

// findEnvironment tries ever plainer shells. probe.sh explains them.
func (h *Host) findEnvironment() (Environment, error) {
	found, err := h.askShell("interactive")
	if err == nil && found.login == nil && !found.stuck {
		found, err = h.askShell("replaced")
	}
	source := InteractiveLogin
	if err == nil && found.login == nil {
		source = PlainLogin
		found, err = h.askShell("plain")
	}
	if err == nil && found.session == nil {
		err = &TransportError{Target: h.config.Machine(), Detail: "its shell did not report its environment in time"}
	}
	if err != nil {
		return Environment{}, err
	}
	if found.login == nil {
		source, found.login = NoLogin, found.session
	}
	return h.config.environment(found.session, found.login, source), nil
}

// findings are the variables before and after start-up files. Each is nil unless it is whole.
type findings struct {
	session, login map[string]string
	stuck          bool // the shell had to be killed
}

func (h *Host) askShell(how string) (findings, error) {
	printed := &boundedBuffer{}
	messages := newStream(printed)
	j := Script{Text: probeScript, Args: []string{how, messages.say("$1")}, Stdout: printed}.job()
	j.shell = true // so that whatever the start-up files are stuck in is killed too
	s, err := h.open(h.life, j)
	if err != nil {
		return findings{}, err
	}
	ctx, cancel := context.WithCancel(h.life)
	defer cancel()
	go func() {
		// The time that the link takes to open a session is not the start-up files'.
		select {
		case <-s.started:
		case <-time.After(connectLimit):
		}
		time.AfterFunc(probeLimit, cancel)
	}()
	_, err = s.wait(ctx)
	if h.life.Err() != nil {
		return findings{}, ErrClosed
	}
	if IsLost(err) && !s.conn.answers() {
		return findings{}, err
	}
	found := findings{stuck: s.last != saidExit}
	found.session = readVariables(messages)
	// A shell whose stuck step was killed may go on, or may be killed first.
	if !found.stuck {
		found.login = readVariables(messages)
	}
	return found, nil
}

// readVariables reads one list, and passes over whatever start-up files printed.
func readVariables(messages *stream) map[string]string {
	variables := map[string]string{}
	for {
		message, err := messages.next(io.Discard)
		if err != nil {
			return nil
		}
		name, value, ok := strings.Cut(message, "=")
		if !ok {
			return variables
		}
		variables[name] = value
	}
}

type boundedBuffer struct{ bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.Len() > maxProbeOutput {
		return 0, io.ErrShortWrite
	}
	return b.Buffer.Write(p)
}

// notInherited are the variables that describe the probe's own shell, or would
// change how a script behaves.
var notInherited = strings.Fields(`_ PWD OLDPWD SHLVL IFS OPTIND PS1 PS2 PS4 PROMPT_COMMAND SHELLOPTS BASHOPTS
	CDPATH TERM COLUMNS LINES GPG_TTY SIGREP_PROBE SIGREP_PROBE_PARENT`)

// environment keeps what the start-up files changed. The rest belongs to each
// session, as the socket of a forwarded agent does.
func (c Config) environment(session, login map[string]string, source Source) Environment {
	login = maps.Clone(login)
	if len(c.Exec) > 0 {
		login["PATH"] = restorePath(session["PATH"], login["PATH"])
	}
	env := Environment{Source: source}
	for _, name := range slices.Sorted(maps.Keys(login)) {
		before, had := session[name]
		if (!had || before != login[name]) && !slices.Contains(notInherited, name) {
			env.login = append(env.login, name+"="+login[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		env.configured = append(env.configured, name+"="+c.Env[name])
		login[name] = c.Env[name]
	}
	env.Path = cmp.Or(expandPath(c.Path, login), login["PATH"], "/usr/local/bin:/usr/bin:/bin")
	env.configured = append(env.configured, "PATH="+env.Path)
	return env
}

// restorePath puts back the directories that a container's image had on its
// PATH, which /etc/profile often replaces.
func restorePath(image, login string) string {
	kept := strings.Split(login, ":")
	dropped := slices.DeleteFunc(strings.Split(image, ":"), func(dir string) bool { return slices.Contains(kept, dir) })
	return strings.Trim(strings.Join(append(dropped, kept...), ":"), ":")
}

// expandPath replaces ~, $NAME and ${NAME} in a PATH. No shell sees it, so nothing else is special.
func expandPath(path string, variables map[string]string) string {
	var dirs []string
	for dir := range strings.SplitSeq(path, ":") {
		if dir == "~" || strings.HasPrefix(dir, "~/") {
			dir = "${HOME}" + dir[1:]
		}
		dir = os.Expand(dir, func(name string) string { return variables[name] })
		// An empty entry would mean the current directory.
		if dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}
