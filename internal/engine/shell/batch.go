package shell

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/pool"
)

//go:embed prelude.sh
var prelude string

const (
	// maxArguments is safely under any system's limit on one argument, and on all.
	maxArguments = 96 << 10
	// maxOutput bounds what one step may print, unless files may be larger.
	maxOutput = 128 << 20
	// The statuses that the prelude gives a meaning.
	statusWrongKind    = 66
	statusNotInstalled = 127
)

// A step is one command of a batch. Every word is quoted, so none is code.
type step string

func command(words ...string) step {
	var line strings.Builder
	for _, word := range words {
		line.WriteString(" " + display.ShellWord(word))
	}
	return step(line.String())
}

// overNames returns steps that between them give every name to a command, and
// the names that each one got.
func overNames(words, names []string) (steps []step, given [][]string) {
	for len(names) > 0 {
		n, size := 1, len(names[0])
		// Each argument also costs a pointer and a terminator.
		for ; n < len(names) && size+len(names[n]) < maxArguments; n++ {
			size += len(names[n]) + 9
		}
		steps = append(steps, command(slices.Concat(words, names[:n])...))
		given = append(given, names[:n])
		names = names[n:]
	}
	return steps, given
}

// An outcome is how a step ended.
type outcome struct {
	out    []byte
	status int
	stderr string
}

// err returns the error that the same failure would be on this machine.
func (o outcome) err() error {
	switch o.status {
	case 0:
		return nil
	case statusWrongKind:
		return dirfd.ErrWrongKind
	}
	return causeOf(cmp.Or(o.stderr, fmt.Sprint("exit status ", o.status)))
}

// causeOf reads the system's error from the end of a program's complaint.
func causeOf(complaint string) error {
	i := strings.LastIndex(complaint, ": ")
	if i >= 0 {
		complaint = complaint[i+2:]
	}
	cause := strings.ToLower(complaint)
	switch cause {
	case "no such file or directory":
		return syscall.ENOENT
	case "not a directory":
		return errNotDir
	case "permission denied":
		return fs.ErrPermission
	default:
		return errors.New(cause)
	}
}

var errNotDir = fmt.Errorf("not a directory: %w", fs.ErrNotExist)

// run sends steps to one shell, and hands on each outcome as it arrives. Its
// output is valid only during the call.
func (h *Host) run(ctx context.Context, steps []step, each func(i int, o outcome) error) error {
	if len(steps) == 0 {
		return nil
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	// No file can hold a mark that was drawn after it was written.
	out := &frames{mark: []byte(rand.Text()), limit: max(maxOutput, 2*h.opts.MaxFileSize), each: each, stop: stop}
	var script strings.Builder
	fmt.Fprintf(&script, "%smark=%s\n", prelude, out.mark)
	for _, s := range steps {
		fmt.Fprintf(&script, "step%s\n", s)
	}
	cmd := host.Command{
		Name: "/bin/sh", Args: []string{"-c", script.String()},
		Env: []string{"LC_ALL=C", "CDPATH", "GREP_OPTIONS"}, Stdout: out,
	}
	if script.Len() > maxArguments {
		// Through cat, because bash reads a script from a pipe one byte at a time.
		cmd.Args[1], cmd.Stdin = `eval "$(cat)"`, strings.NewReader(script.String())
	}
	err := h.runner.Run(running, cmd)
	err = cmp.Or(out.err, err)
	if err == nil && out.done < len(steps) {
		err = fmt.Errorf("the remote shell ended after %d of %d steps", out.done, len(steps))
	}
	return err
}

// frames splits a batch's output: for each step, what it printed, the mark, its
// status, a space, its standard error and a NUL.
type frames struct {
	mark  []byte
	limit int64
	each  func(i int, o outcome) error
	stop  func()

	unread   []byte
	searched int // the mark does not begin before here
	done     int
	err      error
}

func (f *frames) Write(p []byte) (int, error) {
	if f.err == nil {
		f.unread = append(f.unread, p...)
		// This is the runner's goroutine, where a panic would end the process.
		f.err = pool.Protect(f.deliver)
	}
	if f.err != nil {
		f.stop()
	}
	return len(p), f.err
}

func (f *frames) deliver() error {
	for {
		if int64(len(f.unread)) > f.limit {
			return &BeyondError{Why: message.TreeTooLargeFromAfar.Errorf("the tree is too large to list from afar")}
		}
		i := bytes.Index(f.unread[f.searched:], f.mark)
		if i < 0 {
			f.searched = max(0, len(f.unread)-len(f.mark))
			return nil
		}
		f.searched += i
		trailer, rest, whole := bytes.Cut(f.unread[f.searched+len(f.mark):], []byte{0})
		if !whole {
			return nil
		}
		number, stderr, _ := strings.Cut(string(trailer), " ")
		status, err := strconv.Atoi(number)
		if err != nil {
			return fmt.Errorf("the remote shell printed %q for a status", number)
		}
		if err := f.each(f.done, outcome{f.unread[:f.searched:f.searched], status, stderr}); err != nil {
			return err
		}
		f.unread, f.searched = rest, 0
		f.done++
	}
}
