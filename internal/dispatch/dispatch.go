// Package dispatch answers a search tool's call on a tree that this process can
// read: it picks the mode, gives it its files, and has the answer paged.
//
// It is the only package that knows every mode, and the only way into one. So
// every answer is checked, disclosed, masked and fitted in the same way.
package dispatch

import (
	"context"
	"errors"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/files"
	"github.com/sigrep/sigrep/internal/mode/inspect"
	"github.com/sigrep/sigrep/internal/mode/text"
	"github.com/sigrep/sigrep/internal/page"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Dispatcher holds what calls share: the parser, the ranker and the stored
// results. It is safe for concurrent use.
type Dispatcher struct {
	shared   mode.Shared
	pager    *page.Pager
	redactor *redact.Redactor
	gate     *memory.Gate
	// stopShedding ends the dropping of what is kept when memory is short.
	stopShedding func()
}

// New returns a dispatcher. The redactor is used when the settings or a call ask for it.
func New(settings *config.Settings, ranker *rank.Ranker, redactor *redact.Redactor) *Dispatcher {
	shares := settings.Shares()
	parser := syntax.NewParser(shares.Facts)
	d := &Dispatcher{
		shared: mode.Shared{Settings: settings, Parser: parser, Ranker: ranker},
		pager:  page.New(parser, shares.Results), redactor: redactor, gate: memory.NewGate(),
	}
	d.stopShedding = memory.OnPressure(d.shed)
	return d
}

// shed drops about some bytes of what is kept between calls, and returns how
// many. Stored results go last, since only they cannot be made again.
func (d *Dispatcher) shed(bytes int64) int64 {
	dropped := d.shared.Parser.Shed(bytes)
	if dropped < bytes {
		dropped += d.shared.Ranker.Shed()
	}
	if dropped < bytes {
		dropped += d.pager.Shed(bytes - dropped)
	}
	return dropped
}

// Close lets go of the dispatcher. Calls must have ended.
func (d *Dispatcher) Close() { d.stopShedding() }

// EndSession frees the results that a session stored.
func (d *Dispatcher) EndSession(session string) { d.pager.EndSession(session) }

// Holds reports whether a cursor is for a result that a session stored here.
func (d *Dispatcher) Holds(session, cursor string) bool { return d.pager.Holds(session, cursor) }

// A Call is where and under what limits one call runs.
type Call struct {
	Session string
	// CursorPrefix ties the call's cursors to its workspace.
	CursorPrefix string
	Root         *mode.Root
	Style        reply.Style
	// Deadline ends the searching. Showing what was found by then may take longer.
	Deadline time.Time
}

// An Outcome is a call's result or its failure, and what it saw, for the log.
type Outcome struct {
	Result  *reply.Result
	Failure *reply.Failure
	Seen    search.Coverage
}

// Fail returns the outcome of a call that failed.
func (c Call) Fail(err error) Outcome { return Outcome{Failure: c.Style.Fail(err)} }

// Signal answers signal_grep.
func (d *Dispatcher) Signal(ctx context.Context, c Call, a request.Args) Outcome {
	a = a.WithoutDefaults()
	if a.Cursor != "" || a.SourceCursor != "" {
		return d.resume(ctx, c, a)
	}
	m := modeNamed(a.ModeName())
	untaken := m.Untaken(a)
	if untaken != nil {
		return c.Fail(refusal(a, untaken))
	}
	return d.start(ctx, c, a, m.Run)
}

// Grep answers grep_search.
func (d *Dispatcher) Grep(ctx context.Context, c Call, a request.Grep) Outcome {
	return d.start(ctx, c, a.Display(), func(ctx context.Context, env *mode.Env) (*mode.Answer, error) {
		return env.Finish(text.Grep(ctx, env, a))
	})
}

// Glob answers glob_search.
func (d *Dispatcher) Glob(ctx context.Context, c Call, a request.Glob) Outcome {
	return d.start(ctx, c, request.Args{Limit: a.Limit}, func(ctx context.Context, env *mode.Env) (*mode.Answer, error) {
		return env.Finish(files.Glob(ctx, env, a))
	})
}

type runFunc = func(context.Context, *mode.Env) (*mode.Answer, error)

// start opens the files that the arguments choose, and runs a mode on them.
func (d *Dispatcher) start(ctx context.Context, c Call, a request.Args, run runFunc) Outcome {
	d.shared.Parser.Expect() // nearly every reply names a symbol
	ctx, end := d.gate.Begin(ctx)
	defer end()
	searching, cancel := context.WithDeadline(ctx, c.Deadline)
	defer cancel()
	opened, err := mode.OpenFiles(searching, c.Root, d.shared.Settings, a)
	if err != nil {
		return d.fail(c, c.Style, err)
	}
	return d.answer(ctx, c, d.pageCall(ctx, c, a, opened), run)
}

// answer runs a mode, and returns the first page of what it finds.
func (d *Dispatcher) answer(ctx context.Context, c Call, paging page.Call, run runFunc) Outcome {
	searching, cancel := context.WithDeadline(ctx, c.Deadline)
	defer cancel()
	answer, err := run(searching, mode.NewEnv(ctx, d.shared, paging.Files, paging.Args, c.Style.Budget))
	if err != nil {
		return d.fail(c, paging.Style, err)
	}
	result, err := d.pager.First(ctx, paging, answer)
	if err != nil {
		return d.fail(c, paging.Style, err)
	}
	return Outcome{Result: result, Seen: answer.Seen}
}

// resume answers a call with a cursor. It never searches.
func (d *Dispatcher) resume(ctx context.Context, c Call, a request.Args) Outcome {
	ctx, end := d.gate.Begin(ctx)
	defer end()
	next, err := d.pager.Resume(c.Session, c.CursorPrefix, a)
	if err != nil {
		return c.Fail(err)
	}
	paging := d.pageCall(ctx, c, next.Origin, next.Files.In(c.Root))
	if !next.Inspects() {
		result, err := next.Page(ctx, paging)
		if err != nil {
			return d.fail(c, paging.Style, err)
		}
		return Outcome{Result: result}
	}
	numbered, err := next.Numbered()
	if err != nil {
		return c.Fail(err)
	}
	return d.answer(ctx, c, paging, func(ctx context.Context, env *mode.Env) (*mode.Answer, error) {
		stored := inspect.Stored{Numbered: numbered, State: next.States()}
		return env.Finish(inspect.RunStored(ctx, env, args.Bind[inspect.Request](next.Args), stored))
	})
}

// pageCall gives a call its reader of quotations, which is where redaction is decided.
func (d *Dispatcher) pageCall(ctx context.Context, c Call, a request.Args, opened mode.Files) page.Call {
	var redactor *redact.Redactor
	if a.Redact || d.shared.Settings.Redact {
		redactor = d.redactor
	}
	style := c.Style
	style.Quotes = quote.NewReader(ctx, opened, redactor, mode.Width(style.Budget))
	return page.Call{Session: c.Session, CursorPrefix: c.CursorPrefix, Args: a, Files: opened, Style: style}
}

// fail adds the remedy to an error that the call's own deadline caused.
func (d *Dispatcher) fail(c Call, style reply.Style, err error) Outcome {
	if errors.Is(err, context.DeadlineExceeded) && !time.Now().Before(c.Deadline) {
		err = message.DeadlinePassed.Err(d.shared.Settings.Timeout.String(), err)
	}
	return Outcome{Failure: style.Fail(err)}
}
