package walk

import (
	"context"
	"os"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
)

// A Machine is where a walk finds git and its settings, which lie beyond the
// guard. Paths are absolute, that of a command's directory too.
type Machine interface {
	git.Runner
	Getenv(name string) string
	UserHomeDir() (string, error)
	// Stat is zero unless the path leads to a regular file.
	Stat(path string) dirfd.Stat
	ReadFile(path string) ([]byte, error)
}

// On returns a walker with w's settings for the tree of g on another machine.
func (w *Walker) On(g *guard.Guard, m Machine) *Walker {
	moved := *w
	moved.guard, moved.machine = g, m
	return &moved
}

type thisMachine struct{}

func (thisMachine) Getenv(name string) string            { return os.Getenv(name) }
func (thisMachine) UserHomeDir() (string, error)         { return os.UserHomeDir() }
func (thisMachine) ReadFile(path string) ([]byte, error) { return os.ReadFile(path) }

func (thisMachine) Stat(path string) dirfd.Stat {
	if stat, err := dirfd.StatPath(path); err == nil && stat.Kind == dirfd.Regular {
		return stat
	}
	return dirfd.Stat{}
}

func (thisMachine) Run(ctx context.Context, cmd host.Command) error {
	return host.Exec(ctx, "", cmd)
}
