package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progressDelay is the silence before the line appears, and the time between its updates.
const progressDelay = time.Second

// A progress is a line on the terminal that says slow work is going on. It is
// also the work's output, so that it can make way for each write.
type progress struct {
	out, screen io.Writer
	label       string
	start       time.Time

	mu    sync.Mutex
	timer *time.Timer // nil when there is no terminal, or the work has ended
	shown bool
}

// showProgress starts the line. The caller writes to out only through it, and must stop it.
func showProgress(label string, out io.Writer) *progress {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return &progress{out: out}
	}
	// A pipe may lead to a pager, which owns the screen.
	if info, err := os.Stdout.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return &progress{out: out}
	}
	return startProgress(label, out, os.Stderr)
}

func startProgress(label string, out, screen io.Writer) *progress {
	p := &progress{out: out, screen: screen, label: label, start: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(progressDelay, p.draw)
	return p
}

// withProgress shows the line while work, which prints nothing, runs.
func withProgress[T any](label string, work func() (T, error)) (T, error) {
	defer showProgress(label, nil).stop()
	return work()
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		// The cursor goes back to the margin, so that a warning overwrites the line.
		fmt.Fprintf(p.screen, "%s… %v\r", p.label, time.Since(p.start).Round(time.Second))
		p.shown = true
		p.timer.Reset(progressDelay)
	}
}

func (p *progress) erase() {
	if p.shown {
		// Spaces work on a Windows console too, where an escape sequence may not.
		fmt.Fprintf(p.screen, "%*s\r", len(p.label)+len("… 00m00s"), "")
		p.shown = false
	}
}

func (p *progress) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	if p.timer != nil {
		p.timer.Reset(progressDelay)
	}
	return p.out.Write(b)
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
}
