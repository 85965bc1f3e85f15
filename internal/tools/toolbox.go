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
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/remote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// A Toolbox is the tools of one root and its workspaces. It is safe for concurrent use.
type Toolbox struct {
	settings config.Settings
	offered  []Tool
	redactor *redact.Redactor
	parser   *syntax.Parser
	ranker   *rank.Ranker
	store    *snapshot.Store[*kept]
	log      *Log

	// home is this machine's tree. A tool works on its call's site instead.
	home       *Local
	workspaces *workspaces.Config
	others     map[string]elsewhere
	withheld   []string // the SSH workspaces that the settings rule out
	// standsFor is set if the calls come from another sigrep.
	standsFor forward.Hello
}

// New checks the settings and returns their tools. It reads none of the tree,
// and connects to nothing.
func New(settings config.Settings) (*Toolbox, error) {
	known, err := workspaces.Load(settings.Project(), settings.Workspaces)
	if err != nil {
		return nil, fmt.Errorf("workspaces: %w", err)
	}
	return open(settings, known)
}

// NewLocal is New without any workspace but this machine.
func NewLocal(settings config.Settings) (*Toolbox, error) {
	return open(settings, &workspaces.Config{})
}

func open(settings config.Settings, known *workspaces.Config) (t *Toolbox, err error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	t = &Toolbox{
		settings:   settings,
		parser:     syntax.NewParser(syntax.DefaultCacheBytes),
		store:      snapshot.NewStore[*kept](snapshot.DefaultCapacity),
		workspaces: known,
		others:     map[string]elsewhere{},
	}
	for _, w := range known.Workspaces {
		switch {
		case !w.IsSSH():
			t.others[w.Name] = newIndex(w, settings)
		case settings.NoSSH:
			t.withheld = append(t.withheld, w.Name)
		default:
			t.others[w.Name] = newMachine(w, remote.NewHost(w))
		}
	}
	known.Workspaces = slices.DeleteFunc(known.Workspaces, func(w workspaces.Workspace) bool { return t.others[w.Name] == nil })
	if t.offered, err = t.choose(settings.Tools); err != nil {
		return nil, err
	}
	if t.redactor, err = redact.New(settings.RedactPatterns); err != nil {
		return nil, fmt.Errorf("redact-pattern: %w", err)
	}
	t.ranker = newRanker(&settings)
	if t.home, err = OpenCached(settings); err != nil {
		return nil, err
	}
	if t.log, err = OpenLog(settings.Log); err != nil {
		t.home.Close()
		return nil, err
	}
	return t, nil
}

// Close releases the connections, the cache and the log. Calls must have ended.
func (t *Toolbox) Close() error {
	for _, other := range t.others {
		other.close()
	}
	t.ranker.Close()
	t.home.Close()
	return t.log.Close()
}

// Tools lists the tools on offer.
func (t *Toolbox) Tools() []Tool { return slices.Clone(t.offered) }

// Guidance tells an agent about the workspaces. It is empty if there are none.
func (t *Toolbox) Guidance() string {
	return t.workspaces.Guidance(slices.ContainsFunc(t.offered, func(tool Tool) bool { return tool.Name == "remote_read" }))
}

// EndSession frees the results that a session stored.
func (t *Toolbox) EndSession(session string) {
	t.store.EndSession(session)
	for _, other := range t.others {
		other.endSession(session)
	}
}

// A Reply is a tool's answer, as text and as the result that the text shows.
type Reply struct {
	Text   string
	Result *reply.Result // nil from the remote_* tools
	// Image is set when remote_read is given a picture.
	Image    []byte
	MIMEType string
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
	c, cancel := t.newCall(ctx, session, name, t.settings.Timeout)
	defer cancel()
	answer, err := c.run(arguments)
	t.log.Write(ctx, c.record, err)
	observe(ctx, c.record, answer)
	if shown, ok := errors.AsType[*Failure](err); ok {
		return nil, shown
	} else if err != nil {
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
	// giveUp is when to stop waiting for another machine.
	giveUp  time.Time
	session string
	style   reply.Style
	record  Record
	// site is the workspace that a search tool works on.
	site *site
	// cursorPrefix ties the call's cursors to that workspace.
	cursorPrefix string
}

func (t *Toolbox) newCall(ctx context.Context, session, tool string, timeout time.Duration) (c *call, cancel func()) {
	c = &call{Toolbox: t, ctx: ctx, session: session, style: reply.Style{Budget: int(t.settings.Budget)}}
	c.record = Record{Tool: tool, Started: time.Now()}
	if t.settings.Redact {
		c.style.Redactor = t.redactor
	}
	c.deadline, cancel = context.WithTimeout(ctx, timeout)
	c.giveUp = time.Now().Add(timeout + grace)
	return c, cancel
}

func (c *call) run(arguments json.RawMessage) (answer *Reply, err error) {
	i := slices.IndexFunc(c.offered, func(tool Tool) bool { return tool.Name == c.record.Tool })
	if i < 0 {
		return nil, c.unknownTool(c.record.Tool, c.offered)
	}
	err = pool.Protect(func() (err error) {
		answer, err = c.offered[i].run(c, arguments)
		return err
	})
	return answer, err
}

// explained adds the remedy to an error that the call's own deadline caused.
func (c *call) explained(err error) error {
	if errors.Is(err, context.DeadlineExceeded) && c.ctx.Err() == nil {
		return fmt.Errorf("the %v deadline passed before there was anything to show; narrow the scope: %w", c.settings.Timeout, err)
	}
	return err
}

// disclose adds to r what the call's search did not see, and notes it for the log.
func (c *call) disclose(r *reply.Result, seen *search.Coverage) {
	c.record.Seen = *seen
	c.style.Disclose(r, seen, LimitsOf(c.settings))
	if c.site.note != "" {
		r.Note("%s", c.site.note)
	}
}

// LimitsOf returns the settings that a partial reply names.
func LimitsOf(s config.Settings) reply.Limits {
	return reply.Limits{FileSize: config.FormatSize(s.MaxFileSize), Depth: s.MaxDepth, Timeout: s.Timeout}
}
