// Package shell searches a tree on a machine that has no sigrep.
//
// Every decision is made here, by the same guard, walk and matcher as for a
// local tree. The machine only lists directories, proposes files with rg or
// grep, and sends their bytes. Work goes to it in batches of shell commands,
// so the number of round trips does not grow with the number of files.
//
// A step is one command of a batch. A mirror is what a call has learnt of the
// machine's directories, which the guard and the walk use as if it were a disk.
// A filter is a run of rg or grep that gives files a hint of what they may hold.
// Filters only rule files out: whatever they cannot judge is fetched.
package shell

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/walk"
)

// Options are the settings that also bound a local search.
type Options struct {
	Guard       guard.Options
	Walk        walk.Options
	MaxFileSize int64
	// FilterLarge lets the programs there rule out a match in a larger file.
	FilterLarge bool
	// Alias is the root as the user wrote it, which may pass through a symlink.
	Alias string
}

// A Host is a root on another machine, and what is installed there. It is safe
// for concurrent use.
type Host struct {
	runner git.Runner
	opts   Options
	guard  *guard.Guard
	walker *walk.Walker

	home, configHome string
	tools            []string // as the prelude's describe names them
	// usual is what the last walk had to know, and so the next one asks at once.
	usual atomic.Pointer[[]step]
}

// A BeyondError is a search that takes more than the machine has installed.
type BeyondError struct {
	Why error
	// RipgrepHelps says that rg there would do, as well as sigrep.
	RipgrepHelps bool
}

func (e *BeyondError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *BeyondError) Coded() error { return e.Why }

// Open looks at the machine on which r runs programs. The root is r's own.
func Open(ctx context.Context, r git.Runner, opts Options) (*Host, error) {
	h := &Host{runner: r, opts: opts}
	var root string
	err := h.run(ctx, []step{command("describe", anyNUL)}, func(_ int, o outcome) error {
		fields := strings.Split(string(o.out), "\x00")
		if o.status != 0 || len(fields) != 4 {
			return fmt.Errorf("the remote shell could not describe its machine: %s", o.stderr)
		}
		root, h.home, h.configHome, h.tools = fields[0], fields[1], fields[2], strings.Fields(fields[3])
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, tool := range h.tools {
		if missing, ok := strings.CutPrefix(tool, "no-"); ok {
			return nil, &BeyondError{message.NotOnPathThere.Errorf("%s is not on the PATH there", missing), false}
		}
	}
	alias := root
	if path.IsAbs(opts.Alias) {
		alias = path.Clean(opts.Alias)
	}
	p := newMirror(&memory{host: h})
	err = p.settle(ctx, nil, func() (err error) {
		h.guard, err = guard.NewOn(p, alias, root, opts.Guard)
		return err
	})
	if err != nil {
		return nil, err
	}
	h.walker, err = walk.New(h.guard, opts.Walk)
	if err != nil {
		return nil, err
	}
	return h, nil
}

func (h *Host) has(tool string) bool { return slices.Contains(h.tools, tool) }

// Filter names the program there that proposes files.
func (h *Host) Filter() string {
	if h.has("rg") {
		return "rg"
	}
	return "grep"
}

// engine is how logs refer to the way that h is searched.
func (h *Host) engine() string {
	if h.has("rg") {
		return "remote-ripgrep"
	}
	return "remote-grep"
}

// operand returns a shown path as a word that no program takes for an option.
func operand(shown string) string {
	if path.IsAbs(shown) {
		return shown
	}
	return "./" + shown
}

// errPending answers a question that has yet to be put to the machine.
var errPending = errors.New("not known yet")
