package ssh

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

// stopLimit bounds the wait for word that a job has been killed.
const stopLimit = 3 * time.Second

// A session is one job on the remote machine.
type session struct {
	job    job
	conn   *connection
	client *client

	started chan struct{}
	group   int // set before started is closed

	refused  chan struct{} // closed when the job's Stdout fails
	writeErr error

	ended chan struct{}
	// These are set before ended is closed.
	last   string // the script's last message; empty if the session broke
	status int
	// abandoned says that a process which the job left behind still held its output.
	abandoned bool
}

// open sends a job on its way. Its output goes to its Stdout until s.ended.
func (h *Host) open(ctx context.Context, j job) (*session, error) {
	c, err := h.connect(ctx)
	if err != nil {
		return nil, err
	}
	if !path.IsAbs(j.dir) {
		j.dir = path.Join(c.info.Cwd, j.dir)
	}
	leave, err := c.admit(ctx)
	if err != nil {
		return nil, err
	}
	life := h.life
	if c.route.borrowed {
		life = c.life // nothing else would end it on a silent link
	}
	p, err := h.spawn(life, c.route.shell(asSession))
	if err != nil {
		leave()
		return nil, err
	}
	out := newStream(p.stdout)
	script, err := j.script(out)
	if err != nil {
		leave()
		p.close()
		return nil, err
	}
	s := &session{
		job: j, conn: c, client: p,
		started: make(chan struct{}), refused: make(chan struct{}), ended: make(chan struct{}),
	}
	// A failure shows as the end of the output.
	go func() { _, _ = io.WriteString(p.stdin, c.route.entry()+script) }()
	go s.follow(out, leave)
	return s, nil
}

// follow reads the session's output to the job's end.
func (s *session) follow(out *stream, opened func()) {
	defer close(s.ended)
	message, _ := out.next(io.Discard) // start-up files may print
	opened()
	word, number, _ := strings.Cut(message, " ")
	if word == saidStarted {
		s.group, _ = strconv.Atoi(number)
		close(s.started)
		message, _ = out.next(s)
		word, number, _ = strings.Cut(message, " ")
	}
	s.last = word
	s.status, _ = strconv.Atoi(number)
	if word == saidExit && s.job.shell {
		s.drain(out)
	}
}

// drain takes what the likes of >(tee log) print a little after the shell has gone.
func (s *session) drain(out *stream) {
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = out.next(s)
	}()
	ends := func() bool {
		select {
		case <-drained:
			return true
		case <-time.After(drainLimit):
			return false
		}
	}
	if ends() {
		return
	}
	// The link may just be slow. Asking takes the round trip that the end needs too.
	status, answered := s.conn.tell(fmt.Sprintf("kill -0 -%d", s.group))
	s.abandoned = answered && status == 0 && s.group > 1 && !ends()
	s.client.kill()
	<-drained
}

// Write passes output on. After a failure it discards, so that the script's
// messages still get through.
func (s *session) Write(p []byte) (int, error) {
	if s.job.Stdout != nil && s.writeErr == nil {
		_, s.writeErr = s.job.Stdout.Write(p)
		if s.writeErr != nil {
			close(s.refused)
		}
	}
	return len(p), nil
}

// wait sees the job to its end, which it brings about if ctx ends or the output
// is refused. gone says whether the job is known to run no longer.
func (s *session) wait(ctx context.Context) (gone bool, err error) {
	defer s.client.close()
	select {
	case <-s.ended:
		if s.writeErr != nil {
			return s.last != "", s.writeErr
		}
		return s.last != "", s.outcome()
	case <-s.refused:
		err = s.writeErr
	case <-ctx.Done():
		err = ctx.Err()
	}
	gone = s.stop()
	s.client.kill()
	<-s.ended
	return gone, err
}

// stop kills the job's process group, and reports whether that was confirmed.
func (s *session) stop() bool {
	limit := time.After(stopLimit)
	if !s.job.fed {
		s.client.stdin.Close()
	}
	started := s.started
	for {
		select {
		case <-s.ended:
			return s.last != ""
		case <-limit:
			s.conn.doubt()
			return false
		case <-started:
			started = nil
			// Groups 0 and 1 would mean something else to kill. In a container, the shell may lead no group.
			if s.job.fed && s.group > 1 {
				_, answered := s.conn.tell(fmt.Sprintf("kill -KILL -%d || kill -KILL %[1]d", s.group))
				return answered
			}
		}
	}
}

// outcome turns the way that a job ended by itself into Run's error.
func (s *session) outcome() error {
	switch s.last {
	case saidMissing:
		return message.ProgramIs.Errorf("%s is %w", s.job.Name, host.ErrNotInstalled)
	case saidNoDir:
		return message.CannotEnter.Errorf("cannot enter %s: %w", s.job.dir, fs.ErrNotExist)
	case saidStopped:
		return &host.ExitError{Name: s.job.Name, Code: -1}
	case saidExit:
		if s.status == 0 {
			return nil
		}
		exit := &host.ExitError{Name: s.job.Name, Code: s.status}
		if !s.job.shell {
			exit.Stderr = s.client.lastWords(time.Second)
			// A shell reports signal n as 128+n. git has its own use for 129.
			if 129 < s.status && s.status < 160 {
				exit.Code = -1
			}
		}
		return exit
	}
	return s.conn.lost(s.client)
}
