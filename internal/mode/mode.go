// Package mode is what every mode of the search tools is made of.
//
// A mode is a function from a typed request to an [Answer]:
//
//	type Request struct {
//		mode.Scope
//		Pattern string
//	}
//
//	var Mode = mode.New("files", func(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) { ... })
//
// The request's fields are the arguments that the mode takes, by their names in
// request.Args, and any other is refused. The [Env] is all that the mode can
// reach: files, the parser and some limits. It has no cursor, no toolbox and no
// way to another machine. The answer is data: messages, quotations and counts.
//
// Whatever a mode fails to see through its Env is disclosed in its answer,
// whether or not the mode mentions it (see [Disclose]).
package mode

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// A Mode is one thing that signal_grep can do without a cursor.
type Mode struct {
	Name string
	// Untaken returns the arguments of a call that the mode does not take.
	Untaken func(request.Args) []string
	// Run answers the call that the Env was made for. Its context ends at the deadline.
	Run func(context.Context, *Env) (*Answer, error)
}

// New returns the mode that answers requests of one type.
func New[Request any](name string, run func(context.Context, *Env, Request) (*Answer, error)) Mode {
	return Mode{
		Name:    name,
		Untaken: request.Untaken[Request],
		Run: func(ctx context.Context, env *Env) (*Answer, error) {
			return env.Finish(run(ctx, env, args.Bind[Request](env.asked)))
		},
	}
}

// An Answer is what a mode found out.
type Answer struct {
	// Body is the rows: one of the types in body.go, or a *report.Report. It is
	// nil if there are none.
	Body any
	// View names the way to show it, unless that is the mode's name.
	View                     string
	TotalMatches, TotalFiles int
	// Scope says what was searched, when that is not simply the files named.
	Scope message.Message

	// Seen is the account of the search that the totals come from, if one does.
	Seen search.Coverage
	// Syntax says which files of that search could not be told by their syntax.
	Syntax query.SyntaxGaps

	// Reasons make the answer partial.
	Reasons, Notes []message.Message
	Hints          []Hint
}

// A Hint is a way to go on, with its call if there is one.
type Hint struct {
	Message message.Message
	Call    message.Call
}

// Partial records a reason why the answer is not complete.
func (a *Answer) Partial(reason message.Message) { a.Reasons = appendNew(a.Reasons, reason) }

// Note adds something that the reader should know.
func (a *Answer) Note(note message.Message) { a.Notes = appendNew(a.Notes, note) }

// Suggest adds a call to go on with, and what it is for.
func (a *Answer) Suggest(purpose message.Message, call message.Call) {
	a.Hints = append(a.Hints, Hint{purpose, call})
}

// Advise adds a way to go on that is not one call.
func (a *Answer) Advise(advice message.Message) { a.Hints = append(a.Hints, Hint{Message: advice}) }

func appendNew(list []message.Message, m message.Message) []message.Message {
	if m.IsZero() || slices.ContainsFunc(list, m.Equal) {
		return list
	}
	return append(list, m)
}
