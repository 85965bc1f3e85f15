package calllog

import (
	"fmt"
	"os"
	"sync"
)

// A file is a log's file, which can be swapped between two lines.
type file struct {
	path string

	mu      sync.Mutex
	current *os.File
}

// open opens the path, and closes what was open before.
func (f *file) open() error {
	next, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("log: %w", err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current != nil {
		_ = f.current.Close() // nothing is buffered
	}
	f.current = next
	return nil
}

func (f *file) Write(line []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current.Write(line)
}

func (f *file) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current.Close()
}
