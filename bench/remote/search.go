package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

// forwardedTrials installs sigrep on the server, and searches 1,000 files there.
func (b *bench) forwardedTrials() ([]trial, error) {
	for i := range 1000 {
		path := filepath.Join(b.server.Home, "src", fmt.Sprint("part", i%20), "internal", "deep", fmt.Sprint(i, ".txt"))
		text := strings.Repeat("a line of a small source file\n", 100) + fmt.Sprintf("needle %d\n", i%100)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return nil, err
		}
	}
	host := ssh.New(ssh.Config{Target: sshd.Direct, ConfigFile: b.server.ConfigFile})
	defer host.Close()
	if _, err := forward.Install(b.ctx, host, b.sigrep); err != nil {
		return nil, err
	}
	return []trial{{"`signal_grep`, forwarded", 1.5, b.search}}, nil
}

// bareTrials takes that sigrep away again, and makes the same search.
func (b *bench) bareTrials() ([]trial, error) {
	if err := os.RemoveAll(filepath.Join(b.server.Home, ".local", "share", "sigrep")); err != nil {
		return nil, err
	}
	b.server.Relay.Cut()
	return []trial{{"`signal_grep`, no sigrep there", 0, b.search}}, nil
}

func (b *bench) search() error {
	arguments := map[string]string{"workspace": "far", "path": "src", "pattern": "needle 42"}
	return b.call("signal_grep", arguments, "complete: [workspace far] 10 matches in 10 files")
}
