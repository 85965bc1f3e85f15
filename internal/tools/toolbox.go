// Package tools holds the tools that agents call: typed arguments in, a result
// out. Each tool, and each mode of signal_grep, has a file.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Toolbox is the tools of one root. It is safe for concurrent use.
type Toolbox struct {
	settings config.Settings
	offered  []Tool
	local    *Local
	redactor *redact.Redactor
	parser   *syntax.Parser
	store    *snapshot.Store[*kept]
	log      *Log
}

// New checks the settings and returns their tools. It reads none of the tree.
func New(settings config.Settings) (t *Toolbox, err error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	t = &Toolbox{
		settings: settings,
		parser:   syntax.NewParser(syntax.DefaultCacheBytes),
		store:    snapshot.NewStore[*kept](snapshot.DefaultCapacity),
	}
	if t.offered, err = choose(settings.Tools); err != nil {
		return nil, err
	}
	if t.redactor, err = redact.New(settings.RedactPatterns); err != nil {
		return nil, fmt.Errorf("redact-pattern: %w", err)
	}
	if t.local, err = OpenCached(settings); err != nil {
		return nil, err
	}
	if t.log, err = OpenLog(settings.Log); err != nil {
		t.local.Close()
		return nil, err
	}
	return t, nil
}

// Close releases the cache and the log. Calls must have ended.
func (t *Toolbox) Close() error {
	t.local.Close()
	return t.log.Close()
}

// Tools lists the tools on offer.
func (t *Toolbox) Tools() []Tool { return slices.Clone(t.offered) }

// EndSession frees the results that a session stored.
func (t *Toolbox) EndSession(session string) { t.store.EndSession(session) }

// A Reply is a tool's answer, as text and as the result that the text shows.
type Reply struct {
	Text   string
	Result *reply.Result
}

// A Failure is a call that failed. Its message is within the budget, is safe to
// show, and names the cause and the remedy.
type Failure struct {
	message string
	cause   error
}

func (f *Failure) Error() string { return f.message }
func (f *Failure) Unwrap() error { return f.cause }

// Call runs a tool. The session, which may be empty, owns the cursors that come
// back. Any error is a *Failure.
func (t *Toolbox) Call(ctx context.Context, session, name string, arguments json.RawMessage) (*Reply, error) {
	c := &call{Toolbox: t, ctx: ctx, session: session, style: reply.Style{Budget: int(t.settings.Budget)}}
	c.record = Record{Tool: name, Started: time.Now()}
	if t.settings.Redact {
		c.style.Redactor = t.redactor
	}
	var cancel context.CancelFunc
	c.deadline, cancel = context.WithTimeout(ctx, t.settings.Timeout)
	defer cancel()

	var answer *Reply
	err := pool.Protect(func() error {
		i := slices.IndexFunc(t.offered, func(tool Tool) bool { return tool.Name == name })
		if i < 0 {
			return unknownTool(name, t.offered)
		}
		result, err := t.offered[i].run(c, arguments)
		if err == nil {
			answer = &Reply{c.style.Text(result), result}
		}
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("the %v deadline passed before there was anything to show; narrow the scope: %w", t.settings.Timeout, err)
	}
	t.log.Write(ctx, c.record, err)
	observe(ctx, c.record, answer)
	if err != nil {
		return nil, &Failure{c.style.Error(err), err}
	}
	return answer, nil
}

// A call is one run of a tool.
type call struct {
	*Toolbox
	ctx context.Context
	// deadline bounds the searching. Showing what was found by then uses ctx.
	deadline context.Context
	session  string
	style    reply.Style
	record   Record
}

// disclose adds to r what the call's search did not see, and notes it for the log.
func (c *call) disclose(r *reply.Result, seen *search.Coverage) {
	c.record.Seen = *seen
	c.style.Disclose(r, seen, LimitsOf(c.settings))
}

// LimitsOf returns the settings that a partial reply names.
func LimitsOf(s config.Settings) reply.Limits {
	return reply.Limits{FileSize: config.FormatSize(s.MaxFileSize), Depth: s.MaxDepth, Timeout: s.Timeout}
}
