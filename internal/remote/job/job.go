// Package job runs commands in the background on another machine.
//
// A job is a command line, the supervisor that records its output and status,
// and a private directory there that holds both. Nothing about it lives only in
// this process, so it outlives a dropped link and a restart.
//
// A job's output is one sequence of bytes, of which the log keeps the latest. A
// look reads from the mark, the offset that earlier looks reached. The mark
// moves only after a look's bytes have all arrived, so a link that breaks at
// any moment neither loses output nor repeats it.
package job

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

var (
	//go:embed job.sh
	script string
	//go:embed supervisor.sh
	supervisor string
)

// The exit statuses to which job.sh gives a meaning.
const (
	statusUnknownJob = 64
	statusNoDir      = 65
	statusRotated    = 66
)

const idLength = 6

// ErrUnknown reports an ID that names no job of the workspace.
var ErrUnknown = errors.New("no such job")

// A State is how far a job has got.
type State string

// The states, as job.sh prints them.
const (
	Running   State = "running"
	Exited    State = "exited"
	Lingering State = "lingering" // its shell has exited, but a process that it started holds its output
	Stopped   State = "stopped"
	Vanished  State = "vanished" // its supervisor was killed, as by a restart of the machine
)

// Active reports whether more output may come.
func (s State) Active() bool { return s == Running || s == Lingering }

// A Status describes a job at one moment.
type Status struct {
	ID       string
	State    State
	ExitCode int           // if it is Exited or Lingering
	Age      time.Duration // since it started
	Ran      time.Duration // until it ended, if that is known, or else its Age
}

// A Summary is a job in a list.
type Summary struct {
	Status
	Unread  int64  // bytes of output
	Command string // its start
}

// Jobs are those of one directory on one machine. They are safe for concurrent use.
type Jobs struct {
	host *ssh.Host
	// readOnly keeps marks off the machine.
	readOnly bool

	mu sync.Mutex
	// marks run ahead of the machine's copies when a link broke before those were written.
	marks map[string]int64
}

// On returns the jobs of h's cwd.
func On(h *ssh.Host, readOnly bool) *Jobs {
	return &Jobs{host: h, readOnly: readOnly, marks: map[string]int64{}}
}

// run calls one of job.sh's functions.
func (j *Jobs) run(ctx context.Context, stdin io.Reader, stdout io.Writer, verb, id string, args ...string) error {
	if id != "" && !isID(id) {
		return ErrUnknown
	}
	info, err := j.host.Connect(ctx)
	if err != nil {
		return err
	}
	workspace := fmt.Sprintf("%.6x", sha256.Sum256([]byte(info.Cwd)))
	args = slices.Concat([]string{verb, workspace, id}, args)
	err = j.host.RunScript(ctx, ssh.Script{Text: script, Args: args, Stdin: stdin, Stdout: stdout})
	if exitedWith(err, statusUnknownJob) {
		return ErrUnknown
	}
	if exit, ok := errors.AsType[*host.ExitError](err); ok {
		exit.Name = "the script that keeps jobs"
	}
	return err
}

func exitedWith(err error, status int) bool {
	exit, ok := errors.AsType[*host.ExitError](err)
	return ok && exit.Code == status
}

func isID(id string) bool {
	return len(id) == idLength && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

// Start starts a job and returns its ID. If the link is lost, it returns the ID
// with the error, for the job may have started.
func (j *Jobs) Start(ctx context.Context, line ssh.Line) (id string, err error) {
	run, err := j.host.ScriptOf(ctx, line)
	if err != nil {
		return "", err
	}
	// The letter keeps an ID from being read as a number.
	id = "j" + strings.ToLower(rand.Text()[:idLength-1])
	// The script holds the values of variables, so it stays on the disk no longer than it must.
	run = "rm -f \"$0\"\n" + run
	err = j.run(ctx, strings.NewReader(run), nil, "start", id, line.Dir, line.Text, strconv.Itoa(len(run)), supervisor)
	if exitedWith(err, statusNoDir) {
		err = message.CannotEnter.Errorf("cannot enter %s: %w", line.Dir, fs.ErrNotExist)
	}
	return id, err
}

// List returns the jobs, oldest first. Unless they are read-only, it removes those that ended over a day ago.
func (j *Jobs) List(ctx context.Context) ([]Summary, error) {
	sweep := "sweep"
	if j.readOnly {
		sweep = ""
	}
	var printed strings.Builder
	if err := j.run(ctx, nil, &printed, "list", "", sweep); err != nil {
		return nil, err
	}
	var all []Summary
	for record := range strings.FieldsFuncSeq(printed.String(), func(r rune) bool { return r == 0 }) {
		line, command, _ := strings.Cut(record, "\n")
		status, mark, size, err := parseReport(line)
		if err != nil {
			return nil, err
		}
		all = append(all, Summary{Status: status, Unread: size - max(mark, j.mark(status.ID)), Command: command})
	}
	slices.SortStableFunc(all, func(a, b Summary) int { return int((b.Age - a.Age).Seconds()) })
	return all, nil
}

// parseReport reads the line of job.sh's report function.
func parseReport(line string) (s Status, from, to int64, err error) {
	var age, ran int64
	if _, err := fmt.Sscan(line, &s.ID, &s.State, &s.ExitCode, &age, &ran, &from, &to); err != nil {
		return s, 0, 0, fmt.Errorf("a job's record is damaged: %w", err)
	}
	s.Age, s.Ran = time.Duration(age)*time.Second, time.Duration(ran)*time.Second
	return s, from, to, nil
}

// Stop ends a job and every process that it started: with SIGTERM, and after
// five seconds with SIGKILL. It returns the IDs of any processes that remain.
func (j *Jobs) Stop(ctx context.Context, id string) (survivors []string, err error) {
	var printed strings.Builder
	err = j.run(ctx, nil, &printed, "stop", id)
	if ssh.IsLost(err) {
		printed.Reset()
		err = j.run(ctx, nil, &printed, "stop", id)
	}
	return strings.Fields(printed.String()), err
}
