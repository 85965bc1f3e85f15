package ssh

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/pkg/sftp"

	"github.com/sigrep/sigrep/internal/message"
)

// ErrNoSFTP reports a container, or a server that runs commands but offers no SFTP.
var ErrNoSFTP = message.NoSFTP.Errorf("SFTP is not available")

// abandonLimit is how long an operation that nobody waits for may go on before
// its session is taken to be stuck, as on a dead network mount.
const abandonLimit = 20 * time.Second

// A fileSession is a connection's SFTP session.
type fileSession struct {
	*sftp.Client
	conn   *connection
	client *client
	broken atomic.Bool
}

// SFTP calls f with the Host's SFTP client, which is safe for concurrent use
// and wants absolute paths. If ctx ends first, SFTP returns at once and f's
// result is dropped, so f should share no variables with its caller. If the
// link breaks under f, the error is a *TransportError.
func SFTP[T any](ctx context.Context, h *Host, f func(*sftp.Client) (T, error)) (T, error) {
	var zero T
	s, err := h.fileSession(ctx)
	if err != nil {
		return zero, err
	}
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = f(s.Client)
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil && s.broken.Load() {
			return zero, s.conn.lost(s.client)
		}
		return value, err
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			s.conn.doubt()
		}
		go func() {
			defer time.AfterFunc(abandonLimit, s.client.kill).Stop()
			<-done
		}()
		return zero, ctx.Err()
	}
}

func (h *Host) fileSession(ctx context.Context) (*fileSession, error) {
	c, err := h.connect(ctx)
	if err != nil {
		return nil, err
	}
	var s *fileSession
	select {
	case s = <-c.files:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { c.files <- s }()
	if c.noSFTP || len(h.config.Exec) > 0 {
		return nil, ErrNoSFTP
	}
	if s == nil || s.broken.Load() {
		s, err = c.openFiles(ctx)
		c.noSFTP = errors.Is(err, ErrNoSFTP)
	}
	return s, err
}

func (c *connection) openFiles(ctx context.Context) (*fileSession, error) {
	p, err := c.host.spawn(c.life, c.route.sftp())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	keep := context.AfterFunc(ctx, p.kill)
	s := &fileSession{conn: c, client: p}
	pipe := &filePipe{session: s, in: bufio.NewReaderSize(p.stdout, 64<<10)}
	s.Client, err = sftp.NewClientPipe(pipe, pipe, sftp.UseConcurrentWrites(true))
	if keep() && err == nil {
		return s, nil
	}
	defer p.close()
	switch {
	case ctx.Err() != nil:
		c.doubt()
		return nil, fmt.Errorf("starting SFTP on %s: %w", c.host.config.Target, ctx.Err())
	case !c.answers():
		return nil, c.lost(p)
	}
	return nil, ErrNoSFTP
}

// A filePipe carries SFTP's packets, and notes when it can do so no longer.
type filePipe struct {
	session *fileSession
	in      *bufio.Reader
	greeted bool
}

// Read starts at the server's first packet. The login shell starts the server,
// so whatever its start-up files print comes first.
func (p *filePipe) Read(b []byte) (int, error) {
	for !p.greeted {
		head, err := p.in.Peek(9)
		if err != nil {
			return 0, p.note(err)
		}
		// A length under 64 KiB, SSH_FXP_VERSION and version 3.
		p.greeted = bytes.HasPrefix(head, []byte{0, 0}) && bytes.HasSuffix(head, []byte{2, 0, 0, 0, 3})
		if !p.greeted {
			_, _ = p.in.Discard(1) // it is buffered
		}
	}
	n, err := p.in.Read(b)
	return n, p.note(err)
}

func (p *filePipe) Write(b []byte) (int, error) {
	n, err := p.session.client.stdin.Write(b)
	return n, p.note(err)
}

func (p *filePipe) Close() error {
	p.session.broken.Store(true)
	err := p.session.client.stdin.Close()
	time.AfterFunc(2*drainLimit, p.session.client.kill) // after ssh has had its say
	return err
}

func (p *filePipe) note(err error) error {
	if err == nil {
		return nil
	}
	p.session.broken.Store(true)
	// Passed on as it is, the end of the pipe could be taken for the end of a file.
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
