package ssh

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/host"
)

// Quote returns s as one word of a POSIX shell.
func Quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// discoveryScript reports the home directory, the cwd and the PATH.
func discoveryScript(config Config, out *stream) string {
	dir := Quote(config.Cwd)
	if config.Cwd == "~" || strings.HasPrefix(config.Cwd, "~/") {
		dir = `"$HOME"` + Quote(config.Cwd[1:])
	} else if !strings.HasPrefix(config.Cwd, "/") {
		dir = "./" + dir
	}
	lines := []string{out.say("home $HOME"), out.say("path $PATH"), "(cd -P " + dir + " && " + out.say("cwd $PWD") + ")"}
	if config.Path == "" {
		// This command means the same in fish as in a POSIX shell.
		lines = append(lines, "SIGREP_PROBE="+Quote(out.say("loginPath $PATH"))+` "$SHELL" -l -c 'exec /bin/sh -c "$SIGREP_PROBE"' 2>/dev/null`)
	}
	return strings.Join(lines, "\n") + "\n"
}

// A job is a command and the way to run it.
type job struct {
	host.Command
	// fed says that the program reads the session's standard input.
	fed bool
	// shell says that this is a caller's own command: standard error joins
	// standard output, and it has a moment to tidy up before it is killed.
	shell bool
}

// The messages of a job's script.
const (
	saidStarted = "started" // and the process group
	saidNoDir   = "nodir"
	saidMissing = "missing"
	saidExit    = "exit" // and the status
	saidStopped = "stopped"
)

// script returns the text that runs j. It is one compound command, so that the
// shell runs none of it unless all of it arrives.
//
// sshd makes each session a process group. Unless the program needs standard
// input, a watcher waits there for its end and then kills the group, so a job
// stops whether we ask, lose the link or die.
func (j job) script(info Info, out *stream) (string, error) {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("{ exec 3<&0 4>&2 </dev/null 2>/dev/null")
	line("cd -P %s || { %s; exit; }", Quote(j.dir(info)), out.say(saidNoDir))
	line("export PATH=%s", Quote(info.Path))
	line("command -v %s >/dev/null || { %s; exit; }", Quote(j.Name), out.say(saidMissing))
	// A command that signals its own group still gets its status reported.
	line("trap : HUP INT TERM")
	streams := "<&3 2>&4"
	if !j.fed {
		streams = "2>&4"
		stop := out.say(saidStopped)
		if j.shell {
			// The likes of timeout(1) leave the group, but not the session that $$ leads.
			streams, stop = "2>&1", "pkill -TERM -s $$ || kill -s TERM 0; sleep 0.3 || sleep 1; "+stop+"; pkill -KILL -s $$"
		}
		line("trap '' HUP TERM; (trap '' PIPE; read -r _ <&3; kill -s KILL $$; %s; kill -s KILL 0) &", stop)
		line("trap : HUP TERM")
	}
	line("printf %%s %s >&4; %s", Quote(stderrMark), out.say(saidStarted+" $$"))
	b.WriteString("(")
	for _, change := range j.Env {
		if strings.Contains(change, "=") {
			line("export %s", Quote(change))
		} else {
			line("unset %s", Quote(change))
		}
	}
	b.WriteString("exec " + Quote(j.Name))
	for _, arg := range j.Args {
		b.WriteString(" " + Quote(arg))
	}
	line(" %s 3<&- 4>&-)", streams)
	line("set -- $?")
	if !j.fed {
		line("kill -s KILL $!")
	}
	line("%s; exit; }", out.say(saidExit+" $1"))
	if strings.Contains(b.String(), "\x00") {
		return "", errors.New("a command cannot hold a NUL character")
	}
	return b.String(), nil
}

func (j job) dir(info Info) string {
	if j.Dir == "" {
		return info.Cwd
	}
	return info.Cwd + "/" + j.Dir
}
