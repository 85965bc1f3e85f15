package worker

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
)

// A Program is the running program, as the way to start a worker.
type Program struct {
	path string
	file fs.FileInfo // at path, when this process began
	args []string
}

// Self returns the running program, which must call Serve when it is given these arguments.
func Self(args ...string) *Program {
	p := &Program{args: args}
	path, err := os.Executable()
	if err == nil {
		p.path = path
		p.file, _ = os.Stat(path) // without it, the program counts as replaced
	}
	return p
}

var errReplaced = errors.New("the program's file has been replaced or removed")

// command returns a worker's command. It never runs another version of the
// program, as it would after an upgrade, since that may number the nodes differently.
func (p *Program) command() (*exec.Cmd, error) {
	path := p.path
	if !p.isUnchanged() {
		if runtime.GOOS != "linux" {
			return nil, errReplaced
		}
		path = "/proc/self/exe"
	}
	return &exec.Cmd{
		Path: path,
		Args: append([]string{os.Args[0]}, p.args...),
		// One thread parses. With no second processor idle, the runtime would take the first
		// away during each call of C, and spend an eighth of the time on handing it about.
		Env: append(os.Environ(), "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1"),
	}, nil
}

func (p *Program) isUnchanged() bool {
	now, err := os.Stat(p.path)
	return err == nil && p.file != nil && os.SameFile(p.file, now) && now.ModTime().Equal(p.file.ModTime())
}
