//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A server is a running sigrep mcp.
type server struct {
	*bench
	session *mcp.ClientSession
	pid     int
	log     string
}

// A result is the part of a structured reply that is checked.
type result struct {
	TotalMatches int             `json:"totalMatches"`
	TotalFiles   int             `json:"totalFiles"`
	Next         json.RawMessage `json:"next"`
	took         time.Duration
}

func (b *bench) serve(flags ...string) (*server, error) {
	log, err := os.CreateTemp(b.scratch, "log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	args := append([]string{"mcp", sizeLimit, "--structured", "--log", log.Name()}, flags...)
	cmd := exec.CommandContext(b.ctx, b.sigrep, args...)
	cmd.Dir, cmd.Stderr = b.tree, os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "speed"}, nil)
	session, err := client.Connect(b.ctx, &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return nil, err
	}
	return &server{b, session, cmd.Process.Pid, log.Name()}, nil
}

func (s *server) stop() { _ = s.session.Close() }

func (s *server) call(tool string, arguments any) (r result, err error) {
	start := time.Now()
	reply, err := s.session.CallTool(s.ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	r.took = time.Since(start)
	if err != nil {
		return r, err
	}
	if reply.IsError {
		text, _ := json.Marshal(reply.Content)
		return r, fmt.Errorf("%s failed: %s", tool, text)
	}
	structured, err := json.Marshal(reply.StructuredContent)
	if err == nil {
		err = json.Unmarshal(structured, &r)
	}
	return r, err
}

// summary asks for a summary of a pattern's matches, and checks their number.
func (s *server) summary(pattern string, want int) (result, error) {
	r, err := s.call("signal_grep", map[string]any{"pattern": pattern, "mode": "summary", "ignoreCase": false})
	if err == nil && r.TotalMatches != want {
		err = fmt.Errorf("%s: sigrep counts %d lines and rg %d", pattern, r.TotalMatches, want)
	}
	return r, err
}

// A logRecord is the part of a line of the log that is read.
type logRecord struct {
	FilesScanned int
	Cache        struct {
		Mode         string
		FilesPending int
	}
}

func (s *server) lastRecord() (record logRecord, err error) {
	text, err := os.ReadFile(s.log)
	records := lines(string(text))
	if err == nil && len(records) > 0 {
		err = json.Unmarshal([]byte(records[len(records)-1]), &record)
	}
	return record, err
}

// isWarm reports whether the log says that the last call left every file with a fingerprint.
func (s *server) isWarm() (bool, error) {
	record, err := s.lastRecord()
	return record.Cache.Mode != "" && record.Cache.Mode != "off" && record.Cache.FilesPending == 0, err
}

// serveWarm starts a server, and searches for something else until it is warm.
func (b *bench) serveWarm(flags ...string) (*server, error) {
	s, err := b.serve(flags...)
	if err != nil {
		return nil, err
	}
	for warm, calls := false, 0; !warm && err == nil; calls++ {
		if calls == 40 {
			err = errors.New("the cache is not warm after 40 searches; sigrep doctor may say why")
		} else if _, err = s.call("grep_search", map[string]any{"pattern": filler}); err == nil {
			warm, err = s.isWarm()
		}
	}
	if err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}
