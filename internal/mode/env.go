package mode

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Shared is what all calls of one server have in common.
type Shared struct {
	Settings *config.Settings
	Parser   *syntax.Parser
	Ranker   *rank.Ranker
}

// An Env is all that a mode can reach in one call. A mode must not change it.
type Env struct {
	Shared
	// Tree is the files to search. Whatever it fails to see is disclosed.
	Tree search.Tree
	// Files.Tree is the same with no account kept, for a look that could only
	// explain the answer and is no part of it.
	Files Files
	// Budget is the bytes in one reply, for choosing how much is worth finding.
	Budget int

	asked request.Args
	// patient outlasts the deadline, so that a file that is named can be read.
	patient context.Context
	started time.Time
	ledger  *ledger
}

// NewEnv returns the environment of one call, whose context has no deadline for searching.
func NewEnv(ctx context.Context, shared Shared, files Files, asked request.Args, budget int) *Env {
	env := &Env{Shared: shared, Files: files, Budget: budget, asked: asked, patient: ctx, started: time.Now(), ledger: &ledger{}}
	env.Tree = env.Watch(files.Tree)
	return env
}

// Again returns the call that is being answered, with a change, to suggest.
func (e *Env) Again(change func(*request.Args)) message.Call { return e.asked.With(change) }

// Same returns the call that is being answered, to suggest.
func (e *Env) Same() message.Call { return e.asked.Call() }

// OnlyIn returns the same search in one place, to suggest.
func (e *Env) OnlyIn(path string) message.Call { return e.asked.OnlyIn(path) }

// Fresh returns another call to suggest, on the same version of the files and as discreet.
func (e *Env) Fresh(a request.Args) message.Call { return e.asked.SameFiles(a).Call() }

// Anew returns a call to suggest that shares nothing with this one but its discretion.
func (e *Env) Anew(a request.Args) message.Call {
	a.Redact = e.asked.Redact
	return a.Call()
}

// About returns a call in the same scope and on the same side, with a new subject.
func (e *Env) About(mode, path, symbol string, line int) message.Call {
	a := e.asked
	a.Paths, a.Pattern, a.MaxDepth = nil, "", nil
	if mode != a.Mode {
		a.Depth, a.To = 0, ""
	}
	a.EndLine, a.Offset = 0, 0
	a.Mode, a.Path, a.Symbol, a.Line = mode, display.Path(path).Input(), symbol, line
	return a.Call()
}

// OtherSide returns the same call for the other side of its changes.
func (e *Env) OtherSide() message.Call {
	other := *e.asked.Changes
	other.Side = "old"
	if e.asked.Changes.Side == "old" {
		other.Side = ""
	}
	return e.Again(func(a *request.Args) { a.Changes = &other })
}

// Refuse returns an error if any of the named arguments is given, as what cannot take them.
func (e *Env) Refuse(what message.Message, names ...string) error {
	given := slices.DeleteFunc(args.Given(e.asked), func(name string) bool { return !slices.Contains(names, name) })
	if len(given) == 0 {
		return nil
	}
	return message.NotTaken.Err(what, request.Either(given))
}

// ReadText reads a file that the call names. The caller must report a failure.
func (e *Env) ReadText(path string) ([]byte, error) { return e.Files.ReadText(e.patient, path) }

// Cancelled returns the error of a call that has been given up, as against one
// whose deadline has passed.
func (e *Env) Cancelled() error { return e.patient.Err() }

// SpareTime returns the time that all the extra looks after an empty result share.
func (e *Env) SpareTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(e.Settings.Timeout/30, 2*time.Since(e.started)))
}

// Width returns the most bytes of source in one row.
func (e *Env) Width() int { return Width(e.Budget) }

// Width returns the most bytes of source in one row of a reply with some budget.
func Width(budget int) int { return budget / 4 }

// Query returns what running a query takes.
func (e *Env) Query() query.Env {
	return query.Env{
		Parser: e.Parser, MaxFilesToParse: e.asked.MaxFilesToParse,
		Capacity: query.MaxMatches, Width: e.Width(),
	}
}

// WholeTree is Tree with the files that did not change too, as names lead through those.
func (e *Env) WholeTree(ctx context.Context) (search.Tree, error) {
	if e.Files.Changes == nil {
		return e.Tree, nil
	}
	whole, err := e.Files.Changes.Whole(ctx)
	if err != nil {
		return nil, err
	}
	return e.Watch(whole), nil
}

// Explorer returns an explorer of a watched tree. Whatever it leaves out is disclosed.
func (e *Env) Explorer(ctx context.Context, tree search.Tree, scope search.Scope, named guard.Target) *relate.Explorer {
	explorer := relate.New(ctx, tree, e.Parser, relate.Options{
		Scope: scope, Named: named, Encoding: e.Files.Encoding,
		MaxFiles: e.asked.MaxFilesToParse, MaxBytes: e.Settings.Shares().Call,
		Resolves: slices.Contains([]string{"impact", "implementations", "tests", "callers", "callees"}, e.asked.Mode),
	})
	e.ledger.addExplorer(explorer)
	return explorer
}

// Parse returns the facts of a file's text. If it cannot be parsed, that is
// disclosed, and the facts are nil.
func (e *Env) Parse(ctx context.Context, path string, text []byte) *syntax.Facts {
	facts, err := e.Parser.Parse(ctx, path, text)
	if err != nil {
		e.ledger.miss(search.NotParsed, path, WhyNotParsed(err).Error())
		return nil
	}
	return facts
}

// WhyNotParsed says in a few words why a parse failed.
func WhyNotParsed(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return message.OutOfTime.Errorf("the deadline passed")
	}
	return err
}
