package ssh

import (
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

// discoveryScript reports the home directory and the cwd.
func discoveryScript(cwd string, out *stream) string {
	dir := display.ShellWord(cwd)
	if cwd == "~" || strings.HasPrefix(cwd, "~/") {
		dir = `"$HOME"` + display.ShellWord(cwd[1:])
	} else if !strings.HasPrefix(cwd, "/") {
		dir = "./" + dir
	}
	return out.say("home $HOME") + "\n(cd -P " + dir + " && " + out.say("cwd $PWD") + ")\n"
}

// A job is a command and the way to run it.
type job struct {
	host.Command
	// dir is where it runs: absolute, or from the cwd. It stands in for Command.Dir.
	dir string
	// path is where Name is looked for. Empty is the session's own PATH.
	path string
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
func (j job) script(out *stream) (string, error) {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("{ exec 3<&0 4>&2 </dev/null 2>/dev/null")
	line("cd -P %s || { %s; exit; }", display.ShellWord(j.dir), out.say(saidNoDir))
	if j.path != "" {
		line(`set -- "$PATH"; PATH=%s`, display.ShellWord(j.path))
		line("command -v %s >/dev/null || { %s; exit; }", display.ShellWord(j.Name), out.say(saidMissing))
		line("PATH=$1")
	}
	// A command that signals its own group still gets its status reported.
	line("trap : HUP INT TERM")
	streams := "<&3 2>&4"
	if !j.fed {
		streams = "2>&4"
		stop := out.say(saidStopped)
		if j.shell {
			// The likes of timeout(1) leave the group, but not the session that $$ leads.
			streams = "2>&1"
			stop = "pkill -TERM -s $$ || kill -s TERM 0; sleep 0.3 || sleep 1; " + stop + "; pkill -KILL -s $$"
		}
		line("trap '' HUP TERM; (trap '' PIPE; read -r _ <&3; kill -s KILL $$; %s; kill -s KILL 0) &", stop)
		line("trap : HUP TERM")
	}
	line("printf %%s %s >&4; %s", display.ShellWord(stderrMark), out.say(saidStarted+" $$"))
	line("(%s %s 3<&- 4>&-)", j.invocation(), streams)
	line("set -- $?")
	if !j.fed {
		line("kill -s KILL $!")
	}
	line("%s; exit; }", out.say(saidExit+" $1"))
	return b.String(), checkScript(b.String())
}

// invocation returns the lines that set the job's variables and become its program.
func (j job) invocation() string {
	var b strings.Builder
	for _, change := range j.Env {
		verb := "unset"
		if strings.Contains(change, "=") {
			verb = "export"
		}
		// "command" keeps a read-only name, such as bash's UID, from ending the shell.
		fmt.Fprintf(&b, "command %s %s 2>/dev/null\n", verb, display.ShellWord(change))
	}
	b.WriteString("exec " + display.ShellWord(j.Name))
	for _, arg := range j.Args {
		b.WriteString(" " + display.ShellWord(arg))
	}
	return b.String()
}

func checkScript(script string) error {
	if strings.Contains(script, "\x00") {
		return message.CommandHasNUL.Errorf("a command cannot hold a NUL character")
	}
	return nil
}
