package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sigrep/sigrep/internal/cli"
)

// usage is what a server holds.
type usage struct {
	goroutines, descriptors int
	heap                    uint64
}

func (u usage) String() string {
	return fmt.Sprintf("%d goroutines, %d descriptors, %.1f MiB of heap", u.goroutines, u.descriptors,
		float64(u.heap)/(1<<20))
}

// runAsServer is the sigrep command, which also answers each line of standard input
// with its usage. A process of its own keeps the clients out of the figures.
func runAsServer() int {
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			runtime.GC()
			runtime.GC() // the second empties the pools
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			open, _ := os.ReadDir("/dev/fd")
			fmt.Println(runtime.NumGoroutine(), len(open), memory.HeapAlloc)
		}
	}()
	return cli.Main()
}

type server struct {
	cmd    *exec.Cmd
	url    string
	ask    io.Writer
	answer *bufio.Reader
}

func startServer(ctx context.Context, root string, sessions int) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self, "serve", "--root", root, "--host", "127.0.0.1", "--port", "0", "--max-sessions",
		strconv.Itoa(sessions))
	stdin, err1 := cmd.StdinPipe()
	stdout, err2 := cmd.StdoutPipe()
	stderr, err3 := cmd.StderrPipe()
	if err := errors.Join(err1, err2, err3, cmd.Start()); err != nil {
		return nil, err
	}
	s := &server{cmd: cmd, ask: stdin, answer: bufio.NewReader(stdout)}
	messages := bufio.NewReader(stderr)
	greeting, _ := messages.ReadString('\n')
	go func() { _, _ = messages.WriteTo(os.Stderr) }()
	var serving bool
	_, s.url, serving = strings.Cut(strings.TrimSpace(greeting), "serving MCP at ")
	if !serving {
		return nil, errors.Join(fmt.Errorf("the server did not start: %s", greeting), s.stop())
	}
	return s, nil
}

// settledUsage waits for closed connections to be noticed.
func (s *server) settledUsage() (u usage, err error) {
	time.Sleep(time.Second)
	fmt.Fprintln(s.ask)
	if _, err = fmt.Fscanln(s.answer, &u.goroutines, &u.descriptors, &u.heap); err == nil && u.descriptors == 0 {
		err = errors.New("descriptors cannot be counted here")
	}
	return u, err
}

// stop fails unless the server drains and exits cleanly.
func (s *server) stop() error {
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	return s.cmd.Wait()
}
