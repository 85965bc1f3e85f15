// Package explore answers the mode explore: how does this work, or where do I start?
//
// The answer is a small graph. Its nodes are the definitions that a ranking puts
// first, or those that the pattern names, with what they call and what joins
// them. Its edges are calls. Each node has a weight, which says how much of the
// reply its source deserves.
//
// An exploration is a selection, and never claims to hold every call or test.
// A call that the resolver cannot prove is marked as possible.
package explore

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/find"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/request"
)

// Mode is the mode explore. It takes what find takes.
var Mode = mode.New("explore", run)

// What a reply has room for, by the bytes of its budget that each takes.
const (
	bytesPerDefinition = 1150
	bytesPerCall       = 600
	bytesPerTest       = 2000
	// maxShown is the most definitions on a page without a limit.
	maxShown = 12
	// maxLater is how many more of the ranking's places are kept for later pages.
	maxLater = 14
)

func run(ctx context.Context, env *mode.Env, req find.Request) (*mode.Answer, error) {
	if req.Pattern == "" {
		return nil, message.ExploreNeedsPattern.Err()
	}
	if hasNoSubject(req.Pattern) {
		return introduce(ctx, env, req)
	}
	ranked, err := find.Rank(ctx, env, "explore", req)
	if err != nil {
		return nil, err
	}
	if len(ranked.Places) == 0 {
		return ranked.Answer, nil
	}
	g, err := newGraph(ctx, env, ranked.Scope)
	if err != nil {
		return nil, err
	}
	shown, rest := g.choose(req, ranked)
	answer := ranked.Answer
	if err := g.present(answer, shown, rest); err != nil {
		return nil, err
	}
	asFind := env.Repeat(message.RankInstead.With(), func(a *request.Args) { a.Mode, a.Limit = "find", 0 })
	answer.Hints = append(answer.Hints, asFind)
	return answer, nil
}

// roomFor returns the most definitions whose source a page shows.
func roomFor(env *mode.Env, req find.Request) int {
	return cmp.Or(req.Limit, min(max(env.Budget/bytesPerDefinition, 1), maxShown))
}

// present gives an answer the source of some nodes, their calls and tests, and the
// next steps. The rest are for later pages.
func (g *graph) present(answer *mode.Answer, shown, rest []*node) error {
	if err := g.env.Cancelled(); err != nil {
		return err
	}
	if len(shown) == 0 {
		return message.ChangedWhileExploring.Err()
	}
	calls, called := g.flow(shown, g.env.Budget/bytesPerCall)
	tests, err := g.testsOf(shown, g.env.Budget/bytesPerTest)
	if err != nil {
		return err
	}
	answer.Body = g.describe(shown, called, rest, calls, tests)
	suggest(g.env, answer, shown[0], len(tests) > 0)
	return nil
}

// describe numbers the nodes, and makes the body of the answer.
func (g *graph) describe(shown, called, rest []*node, calls []step, tests []test) *mode.Exploration {
	body := &mode.Exploration{PageSize: len(shown)}
	indices := map[*node]int{}
	nodes := slices.Concat(shown, called)
	for _, t := range tests {
		nodes = append(nodes, t.node)
	}
	for _, n := range append(nodes, rest...) {
		if _, ok := indices[n]; !ok {
			indices[n] = len(body.Definitions)
			body.Definitions = append(body.Definitions, g.definition(n))
		}
	}
	for _, s := range calls {
		call := mode.Call{From: indices[s.from], To: indices[s.to], Line: s.line, Depth: s.depth, Class: s.class}
		body.Calls = append(body.Calls, call)
	}
	for _, t := range tests {
		body.Tests = append(body.Tests, mode.Test{Definition: indices[t.node], Why: t.why})
	}
	return body
}

func (g *graph) definition(n *node) mode.Definition {
	d := mode.Definition{
		File: n.file, Line: n.head, Why: n.why,
		Symbol: mode.Symbol{Name: quote.Word(n.name).Within(mode.MaxNameBytes), Kind: n.kind},
	}
	if n.Symbol != nil {
		d.Symbol = *mode.Parsed{File: n.file, Text: n.text, Facts: n.File.Facts}.Symbol(n.Symbol)
	}
	d.Symbol.Line, d.Symbol.EndLine = n.first, n.last
	// A definition that is ten times as likely gets a few more lines around each that matters.
	share := math.Pow(cmp.Or(n.weight, minWeight), 0.5)
	for _, line := range trim(g.outlineOf(n), n, g.isQuestion || n.weight >= rivalWeight) {
		line.Worth *= share
		d.Lines = append(d.Lines, line)
	}
	return d
}

// suggest adds the next steps that concern the first definition.
func suggest(env *mode.Env, answer *mode.Answer, first *node, hasTests bool) {
	if first.Symbol == nil {
		return
	}
	about := func(modeName string) message.Call {
		return env.Fresh(request.Args{Mode: modeName, Path: display.Path(first.file.Path).Input(), Line: first.head})
	}
	answer.Suggest(message.UsesOfFirst.With(), about("impact"))
	if hasTests {
		answer.Suggest(message.TestsOfFirst.With(), about("tests"))
	}
}
