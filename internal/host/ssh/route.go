package ssh

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// A route says which command lines reach the machine on one connection.
type route struct {
	config Config
	// overrides undo those of the user's options that only newer versions of ssh know.
	overrides []string
	// borrowed says that sessions go through a master which the user opened.
	// They only ever join it, so it stays as it was when they end.
	borrowed bool
	// socket is that of our own master, if there is one.
	socket string
}

// A role is what one client is for.
type role int

const (
	asMaster role = iota
	asSession
)

// A RemoteCommandError is an ssh alias that starts a command of its own, most
// often to enter a container. Leaving that out would put work on the wrong machine.
type RemoteCommandError struct {
	Target string
	// Exec is the command prefix that probably does the same, or nil.
	Exec []string
}

func (e *RemoteCommandError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *RemoteCommandError) Coded() error {
	example := `["docker","exec","-i","NAME"]`
	if e.Exec != nil {
		words, _ := json.Marshal(e.Exec) // strings always can be
		example = string(words)
	}
	return message.HasRemoteCommand.Errorf(
		"the ssh config gives %s a RemoteCommand, which sigrep cannot run its own commands through. "+
			`To work where that leads, give the workspace "exec": %s; to work on the host itself, "exec": ["env"]`,
		e.Target, example)
}

// findRoute reads what the user's ssh config says of the target.
func (h *Host) findRoute(ctx context.Context) (route, error) {
	r := route{config: h.config}
	if h.config.Target == "" {
		return r, nil
	}
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	// Whatever makes this fail does so again on connecting, where it is explained.
	printed, _ := h.command(ctx, r.ssh("-G", "--", h.config.Target)).Output()
	options := map[string]string{}
	for line := range strings.Lines(string(printed)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		options[name] = value
	}
	isSet := func(name string) bool { return options[name] != "" && options[name] != "none" }

	if isSet("remotecommand") && len(h.config.Exec) == 0 {
		return r, &RemoteCommandError{Target: h.config.Target, Exec: prefixOf(options["remotecommand"])}
	}
	for _, override := range []string{"SessionType=default", "StdinNull=no", "ForkAfterAuthentication=no"} {
		name, _, _ := strings.Cut(override, "=")
		if options[strings.ToLower(name)] != "" {
			r.overrides = append(r.overrides, override)
		}
	}
	if canShare && isSet("controlpath") {
		r.borrowed = h.command(ctx, r.ssh("-O", "check", "--", h.config.Target)).Run() == nil
	}
	return r, nil
}

// prefixOf turns a plain command that ends in a shell, such as
// "docker exec -it app bash", into the prefix that runs a program there.
func prefixOf(command string) (prefix []string) {
	if strings.ContainsAny(command, "'\"\\$`;&|<>()=") {
		return nil
	}
	for _, word := range strings.Fields(command) {
		switch {
		case slices.Contains([]string{"sh", "bash", "zsh", "fish", "ash"}, path.Base(word)):
			return prefix
		case word == "-it" || word == "-ti":
			prefix = append(prefix, "-i")
		case word == "-t" && slices.Contains(prefix, "exec"), word == "--tty", word == "exec" && prefix == nil:
		default:
			prefix = append(prefix, word)
		}
	}
	return nil
}

func (r route) ssh(args ...string) []string {
	if r.config.ConfigFile == "" {
		return append([]string{"ssh"}, args...)
	}
	return append([]string{"ssh", "-F", r.config.ConfigFile}, args...)
}

// connecting returns ssh's command line, up to the target. Authentication and host keys
// are left as the user set them; only what would break a pipe to a program is overridden.
func (r route) connecting(as role, flags ...string) []string {
	options := append([]string{
		"BatchMode=yes", "ClearAllForwardings=yes", "PermitLocalCommand=no", "RemoteCommand=none",
		"ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=3", "ControlPersist=no",
	}, r.overrides...)
	switch {
	case r.borrowed:
		options = append(options, "ControlMaster=no")
	case r.socket == "":
		options = append(options, "ControlPath=none")
	case as == asMaster:
		options = append(options, "ControlPath="+r.socket, "ControlMaster=yes")
	default:
		options = append(options, "ControlPath="+r.socket, "ControlMaster=no")
	}
	// The first setting wins, so flags such as -s come before SessionType.
	words := append(r.ssh("-T", "-x"), flags...)
	for _, option := range options {
		words = append(words, "-o", option)
	}
	return append(words, "--", r.config.Target)
}

// shell returns the command line that, once it has been sent entry, is /bin/sh on the machine.
func (r route) shell(as role) []string {
	switch {
	case r.config.Target == "":
		return append(slices.Clone(r.config.Exec), "/bin/sh")
	case len(r.config.Exec) == 0:
		return append(r.connecting(as), "exec /bin/sh")
	}
	// This means the same to every login shell, as a quoted prefix would not. read
	// takes one line and no more, which leaves the script to the shell inside.
	return append(r.connecting(as), `exec /bin/sh -c 'read -r entry && eval "$entry"'`)
}

// entry returns the line that takes a host's shell into the container, if there is one behind it.
func (r route) entry() string {
	if r.config.Target == "" || len(r.config.Exec) == 0 {
		return ""
	}
	line := "exec"
	for _, word := range r.config.Exec {
		line += " " + display.ShellWord(word)
	}
	return line + " /bin/sh\n"
}

func (r route) sftp() []string {
	return append(r.connecting(asSession, "-s"), "sftp")
}

// tunnel returns the command line that joins its streams to a port on the host's loopback.
func (r route) tunnel(port int) []string {
	return r.connecting(asSession, "-W", fmt.Sprintf("localhost:%d", port))
}
