package tools

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A place is somewhere to inspect.
type place struct {
	path   string
	line   int    // 0 is the whole file, or the symbol
	column int    // of a match on a long line
	symbol string // a definition in the file
	// A place from a stored result has its number, and is good for one text only.
	index  int
	digest quote.Digest
	// unresolved is why the path names no file.
	unresolved error
}

// maxPlaces is how many places share one reply.
const maxPlaces = 5

// inspect answers mode inspect without a cursor.
func (c *signalCall) inspect() (*reply.Result, error) {
	a := &c.args
	if a.MatchIndex != nil || a.MatchIndices != nil {
		return nil, errors.New("matchIndex needs the cursor of the search that numbered the matches; without one, give path and line")
	}
	places, err := c.namedPlaces()
	if err != nil {
		return nil, err
	}
	if len(places) == 0 {
		return nil, errors.New(`inspect needs a place: path and line, symbol, targets, or a cursor and matchIndex`)
	}
	return c.show(places)
}

// inspectNumbered answers mode inspect with a cursor.
func (c *signalCall) inspectNumbered() (*reply.Result, error) {
	indices := c.args.MatchIndices
	if c.args.MatchIndex != nil {
		indices = append([]int{*c.args.MatchIndex}, indices...)
	}
	places, err := c.namedPlaces()
	if err != nil {
		return nil, err
	}
	// A line taken from the result is as bound to its text as a number is.
	if l, ok := c.kept.listing.(*matchListing); ok {
		for i, p := range places {
			at, found := slices.BinarySearchFunc(l.Files, p.path, func(f *snapshot.File, path string) int { return strings.Compare(f.Path, path) })
			if found {
				places[i].digest = l.Files[at].Digest
			} else if p.unresolved == nil {
				places[i].unresolved = fmt.Errorf("%s has no match in this result; to inspect it, leave out the cursor", display.Path(p.path))
			}
		}
	}
	for _, index := range indices {
		p, err := c.kept.place(index)
		if err != nil {
			return nil, err
		}
		places = append(places, p)
	}
	if len(places) == 0 {
		return nil, fmt.Errorf("inspect needs the number of a match, as in %s", args.Encode(SignalArgs{Cursor: c.args.Cursor, MatchIndex: new(1)}))
	}
	return c.show(places)
}

// splitPlace reads a path as replies and compilers print one: path:line, perhaps with more after it.
func (c *signalCall) splitPlace() {
	a := &c.args
	if file, rest, ok := strings.Cut(a.Path, ":"); ok && a.Line == 0 {
		if _, err := c.resolve(a.Path); err != nil {
			if _, err := fmt.Sscanf(rest, "%d", &a.Line); err == nil && a.Line > 0 {
				a.Path = file
			}
		}
	}
}

// namedPlaces resolves path, line, symbol and targets.
func (c *signalCall) namedPlaces() (places []place, err error) {
	a := &c.args
	c.splitPlace()
	if a.Line > 0 && a.Path == "" {
		return nil, errors.New("line needs a path")
	}
	if a.Path != "" || a.Symbol != "" {
		target, err := c.resolve(a.Path)
		switch {
		case err != nil:
			return nil, err
		case !target.IsDir:
			places = []place{{path: target.Path, line: a.Line, symbol: a.Symbol}}
		case a.Symbol == "" || a.Line > 0:
			return nil, fmt.Errorf("%s is a directory; to list its files, call %s", display.Path(target.Path), args.Encode(SignalArgs{Mode: "files", Path: a.Path}))
		default:
			if places, err = c.findDefinitions(target, a.Symbol); err != nil {
				return nil, err
			}
		}
	}
	for _, t := range a.Targets {
		// One wrong path should not cost the others: it fails when it is read.
		p := place{path: t.Path, line: t.Line}
		target, err := c.resolve(t.Path)
		if p.unresolved = err; err == nil {
			p.path = target.Path
		}
		places = append(places, p)
	}
	return places, nil
}

// findDefinitions finds the files under a directory that define a symbol.
func (c *signalCall) findDefinitions(dir guard.Target, symbol string) (places []place, err error) {
	names := syntax.SplitName(symbol)
	if len(names) == 0 {
		return nil, fmt.Errorf("symbol %q is not a name", symbol)
	}
	spec := query.Spec{Pattern: names[len(names)-1], Options: match.Options{Literal: true, Word: true}, Roles: syntax.RoleDeclaration}
	plan, err := spec.Compile()
	if err != nil {
		return nil, err
	}
	q := search.Query{Encoding: c.encoding}
	if dir.Path != "." {
		q.Targets = []guard.Target{dir}
	}
	found, err := plan.Run(c.deadline, c.tree, q, c.queryEnv(c.args.MaxFilesToParse))
	if err != nil {
		return nil, err
	}
	c.record.Seen = found.Seen
	var prototypes, byModule []place
	for _, f := range found.Files {
		text, err := c.readText(f.Path)
		if err != nil {
			continue // it has just gone
		}
		facts := c.factsOf(f.Path, text)
		for _, sym := range facts.FindByModule(f.Path, symbol) {
			if !sym.Prototype {
				byModule = append(byModule, place{path: f.Path, line: sym.Line, symbol: sym.Name})
			}
		}
		for _, sym := range facts.Find(symbol) {
			if p := (place{path: f.Path, line: sym.Line, symbol: symbol}); sym.Prototype {
				prototypes = append(prototypes, p)
			} else {
				places = append(places, p)
			}
		}
	}
	if places == nil {
		places = prototypes
	}
	if places == nil {
		places = byModule
	}
	return places, c.checkDefinitions(places, found, spec.Pattern)
}

// checkDefinitions refuses a name with no definition, or with too many to show.
func (c *signalCall) checkDefinitions(places []place, found *query.Outcome, name string) error {
	a := c.args
	uses := args.Encode(SignalArgs{Pattern: name, Word: true, Path: a.Path, Changes: a.Changes, Redact: a.Redact})
	switch {
	case found.Seen.TimedOut || len(found.Syntax.OverLimit) > 0:
		return fmt.Errorf("too many files mention %s to parse them all; give a path, or see where it is used: %s", name, uses)
	case len(places) == 0:
		return fmt.Errorf("no definition of %s was found in the files that could be parsed; to see its uses, call %s", a.Symbol, uses)
	case len(places) > fewMatches:
		names := make([]string, len(places))
		for i, p := range places {
			names[i] = fmt.Sprintf("%s:%d", display.Path(p.path), p.line)
		}
		return fmt.Errorf("%s has %d definitions: %s. Qualify it (Type.Method), or choose one: %s", a.Symbol, len(places), c.style.Names(names, len(names)),
			a.with(func(a *SignalArgs) { a.Path = display.Path(places[0].path).Input() }))
	}
	return nil
}

// factsOf parses a file, and settles for no facts if it cannot.
func (c *signalCall) factsOf(path string, text []byte) *syntax.Facts {
	facts, err := c.parser.Parse(c.deadline, path, text)
	if err != nil {
		return &syntax.Facts{Method: syntax.MethodNone}
	}
	return facts
}

// show opens the places. Those that fail are named, and the rest still come back.
func (c *signalCall) show(places []place) (*reply.Result, error) {
	if len(places) > maxPlaces {
		return nil, fmt.Errorf("%d places is over the limit of %d in one call", len(places), maxPlaces)
	}
	head := c.newResult(reply.ViewInspect)
	var open []*openStretch
	var failures []error
	for _, p := range places {
		found, err := c.stretchesAt(p)
		if err != nil && !slices.ContainsFunc(failures, func(e error) bool { return e.Error() == err.Error() }) {
			failures = append(failures, err)
		}
		for _, s := range found {
			if i := slices.IndexFunc(open, s.sameAs); i >= 0 {
				open[i].merge(s)
			} else {
				open = append(open, s)
			}
		}
	}
	if len(open) == 0 {
		return nil, joinErrors(failures)
	}
	if len(failures) > 0 {
		head.Partial("some places could not be opened")
	}
	for _, err := range failures {
		head.Hint(nil, "%v", err)
	}
	if len(open) > maxPlaces {
		head.Partial("only the first %d of %d definitions are shown; add line for another", maxPlaces, len(open))
		open = open[:maxPlaces]
	}
	return c.fitStretches(head, open), nil
}

func joinErrors(errs []error) error {
	err := errs[0]
	for _, next := range errs[1:] {
		err = fmt.Errorf("%w; %w", err, next)
	}
	return err
}
