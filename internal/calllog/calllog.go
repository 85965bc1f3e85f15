// Package calllog writes one line of JSON for each call: what was asked, how long
// it took, and how much was searched. No line holds any of a file's content.
package calllog

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

// A Log records what each search did, and never what a file holds.
type Log struct {
	logger *slog.Logger
	file   *file // nil unless it goes to a file
}

// Open appends to the file at path. "-" is standard error, and "" is no log.
func Open(path string) (*Log, error) {
	switch path {
	case "":
		return &Log{logger: slog.New(slog.DiscardHandler)}, nil
	case "-":
		return &Log{logger: slog.New(slog.NewJSONHandler(os.Stderr, nil))}, nil
	}
	f := &file{path: path}
	if err := f.open(); err != nil {
		return nil, err
	}
	return &Log{slog.New(slog.NewJSONHandler(f, nil)), f}, nil
}

// Reopen goes on in whatever file now has the log's path, as it must once the old
// one has been rotated away. After an error the log stays in the old file.
func (l *Log) Reopen() error {
	if l.file == nil {
		return nil
	}
	return l.file.open()
}

// Close closes the log's file, if it has one.
func (l *Log) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

type callerKey struct{}

// WithCaller names, in their records, whoever makes the calls of a context.
func WithCaller(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, callerKey{}, name)
}

// A Record is what the log says about one call.
type Record struct {
	Tool string
	// Workspace is empty for this machine.
	Workspace string
	Mode      string
	Pattern   string
	Started   time.Time
	Seen      search.Coverage
}

// Write records a call that has just ended, with err if it failed.
func (l *Log) Write(ctx context.Context, r Record, err error) {
	attrs := []any{"tool", r.Tool}
	caller, _ := ctx.Value(callerKey{}).(string)
	if caller != "" {
		attrs = append(attrs, "caller", caller)
	}
	if r.Workspace != "" {
		attrs = append(attrs, "workspace", r.Workspace)
	}
	if r.Mode != "" {
		attrs = append(attrs, "mode", r.Mode)
	}
	milliseconds := float64(time.Since(r.Started).Microseconds()) / 1000
	attrs = append(attrs, "pattern", display.Shorten(r.Pattern, match.MaxPatternBytes), "durationMs", milliseconds)
	if bug, ok := errors.AsType[*pool.PanicError](err); ok {
		l.logger.ErrorContext(ctx, "call panicked", append(attrs, "error", bug.Error(), "stack", string(bug.Stack))...)
		return
	}
	if err != nil {
		l.logger.WarnContext(ctx, "call failed", append(attrs, "error", display.Shorten(reply.Withheld(err), 1<<10))...)
		return
	}
	var skipped []any
	for cause := range search.NumCauses {
		if r.Seen.Skipped[cause] > 0 {
			skipped = append(skipped, cause.String(), r.Seen.Skipped[cause])
		}
	}
	attrs = append(attrs, "engine", r.Seen.Engine, "filesScanned", r.Seen.Scanned, "filesMatched", r.Seen.Matched,
		"complete", r.Seen.Complete(), slog.Group("skipped", skipped...))
	use := r.Seen.Cache
	if use.Mode != "" {
		attrs = append(attrs, slog.Group("cache", "mode", use.Mode, "why", use.Why,
			"filesRuledOut", use.RuledOut, "filesPending", use.Pending, "bytes", use.Bytes))
	}
	var oversized []string
	for _, miss := range r.Seen.Missed[search.TooLarge] {
		oversized = append(oversized, miss.Path)
	}
	if oversized != nil {
		attrs = append(attrs, "oversized", oversized)
	}
	l.logger.InfoContext(ctx, "call", attrs...)
}
