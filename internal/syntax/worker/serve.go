package worker

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

const (
	// watchPeriod is how often a worker looks at a parse that is taking long.
	watchPeriod = 20 * time.Millisecond
	// uncounted is room for the memory that a parse's limit does not count, such as a scanner's.
	uncounted = 32 << 20
)

// Serve is the life of a worker: it parses what comes on standard input, until that ends.
func Serve(grammarOf func(name string) *cst.Grammar) error {
	// A terminal sends these to the parent too, which may still finish its calls.
	signal.Ignore(os.Interrupt, syscall.SIGHUP)
	s := &server{grammarOf: grammarOf}
	s.in, s.out = bufio.NewReaderSize(os.Stdin, pipeSize), bufio.NewWriterSize(os.Stdout, pipeSize)
	err := s.send(report{status: alive}, nil)
	for err == nil {
		err = s.answer()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type server struct {
	grammarOf func(name string) *cst.Grammar
	in        *bufio.Reader
	out       *bufio.Writer
	input     []byte
}

// answer reads one request and answers it.
func (s *server) answer() error {
	var r request
	if _, err := io.ReadFull(s.in, bytesOf(&r)); err != nil {
		return err
	}
	if r.nameSize < 0 || r.textSize < 0 || max(r.nameSize, r.textSize) > 1<<30 {
		return errors.New("this command is for sigrep's own use")
	}
	if int64(cap(s.input)) < r.nameSize+r.textSize {
		s.input = make([]byte, 2*(r.nameSize+r.textSize))
	}
	input := s.input[:r.nameSize+r.textSize]
	if _, err := io.ReadFull(s.in, input); err != nil {
		return err
	}

	unwatch := s.watch(r)
	g, text := s.grammarOf(string(input[:r.nameSize])), input[r.nameSize:]
	var sendErr error
	err := g.Parse(context.Background(), text, r.limits, func(nodes []cst.Node, peak int64) {
		unwatch()
		sendErr = s.send(report{parsed, int64(len(nodes)), peak}, nodes)
	})
	unwatch()
	switch {
	case errors.Is(err, cst.ErrTooMuchMemory):
		return s.send(report{status: outOfMemory}, nil)
	case errors.Is(err, cst.ErrTooMuchWork):
		return s.send(report{status: outOfWork}, nil)
	}
	return cmp.Or(err, sendErr)
}

func (s *server) send(r report, nodes []cst.Node) error {
	// A bufio.Writer keeps its first error for Flush.
	_, _ = s.out.Write(bytesOf(&r))
	_, _ = s.out.Write(bytesOfNodes(nodes))
	return s.out.Flush()
}

// watch looks after a parse, and has the output to itself, until the result is
// called. C code that loops without taking steps cannot be stopped, so it ends
// the process. It does so too if the parent is no longer there to be told.
func (s *server) watch(r request) (unwatch func()) {
	done, ended := make(chan struct{}), make(chan struct{})
	first := time.AfterFunc(watchPeriod, func() {
		defer close(ended)
		before := measure()
		for {
			now, status := measure(), alive
			switch {
			case now.resident-before.resident > r.limits.Memory+uncounted:
				status = outOfMemory
			case now.cpu-before.cpu > r.cpu:
				status = outOfWork
			}
			if err := s.send(report{status: status}, nil); err != nil || status != alive {
				os.Exit(1)
			}
			select {
			case <-done:
				return
			case <-time.After(watchPeriod):
			}
		}
	})
	return sync.OnceFunc(func() {
		if !first.Stop() {
			close(done)
			<-ended
		}
	})
}

// A usage is what this process has taken. A figure that the system will not give is 0.
type usage struct {
	cpu      time.Duration
	resident int64 // bytes
}
