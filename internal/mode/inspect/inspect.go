// Package inspect answers the mode inspect: the source of a definition, of the
// lines around a place, or of a whole file.
//
// A place that cannot be opened is named and makes the answer partial, and the
// others still come back.
package inspect

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/request"
)

// A Request names places to read.
type Request struct {
	mode.Version
	Encoding string

	Path, Symbol  string
	Line, EndLine int
	Targets       []request.Target
	// These need a cursor, and are taken only to say so.
	MatchIndex   *int
	MatchIndices []int
}

// Mode is the mode inspect without a cursor.
var Mode = mode.New("inspect", run)

// MaxPlaces is how many places share one reply.
const MaxPlaces = 5

// A place is somewhere to inspect.
type place struct {
	// Line is 0 for the whole file. Only a place from a stored result has a
	// digest and a number.
	mode.Place
	// name, unless empty, picks the definitions in the file.
	name string
	// nameOffset, unless 0, picks the one definition that was found by name.
	nameOffset int
	// unresolved is why the place is in no file.
	unresolved error
}

func placeAt(path string, line int) place {
	return place{Place: mode.Place{File: quote.File{Path: path}, Line: line}}
}

// rangeAt is placeAt with a last line, which may be 0.
func rangeAt(path string, line, endLine int) place {
	if endLine == 0 {
		return placeAt(path, line)
	}
	p := placeAt(path, 0)
	p.First, p.Last = max(line, 1), endLine
	if p.Last < p.First {
		p.unresolved = message.RangeBackwards.Err(endLine, line)
	}
	return p
}

func run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	if req.MatchIndex != nil || req.MatchIndices != nil {
		return nil, message.NumberNeedsCursor.Err()
	}
	places, err := namedPlaces(ctx, env, req)
	if err != nil {
		return nil, err
	}
	if len(places) == 0 {
		return nil, message.InspectNeedsPlace.Err()
	}
	return open(ctx, env, places)
}

// Stored is what a stored result knows about the places that a call names.
type Stored struct {
	// Numbered are the places that it names by number.
	Numbered []mode.Place
	// State, unless nil, gives the state in which the result saw a file. A line
	// taken from the result is as bound to that state as a number is.
	State func(path string, line int) (quote.File, bool)
}

// RunStored is the mode with a cursor. The Env is that of the call that made the result.
func RunStored(ctx context.Context, env *mode.Env, req Request, stored Stored) (*mode.Answer, error) {
	places, err := namedPlaces(ctx, env, req)
	if err != nil {
		return nil, err
	}
	for i, p := range places {
		if stored.State == nil || p.unresolved != nil {
			continue
		}
		file, found := stored.State(p.File.Path, max(p.Line, p.First))
		if found {
			places[i].File = file
		} else {
			places[i].unresolved = message.NotInThisResult.Err(display.Path(p.File.Path))
		}
	}
	for _, numbered := range stored.Numbered {
		places = append(places, place{Place: numbered})
	}
	return open(ctx, env, places)
}

// namedPlaces resolves path, line, symbol and targets.
func namedPlaces(ctx context.Context, env *mode.Env, req Request) (places []place, err error) {
	req.Path, req.Line, req.EndLine = env.SplitRange(req.Path, req.Line, req.EndLine)
	if req.Line+req.EndLine > 0 && req.Path == "" {
		return nil, message.LineNeedsPath.Err()
	}
	if req.EndLine > 0 && req.Symbol != "" {
		return nil, message.RangeOrSymbol.Err()
	}
	if req.Path != "" || req.Symbol != "" {
		if places, err = placesOfEach(ctx, env, req); err != nil {
			return nil, err
		}
	}
	for _, t := range req.Targets {
		target, err := env.Resolve(t.Path)
		p := rangeAt(target.Path, t.Line, t.EndLine)
		p.unresolved = cmp.Or(err, p.unresolved)
		places = append(places, p)
	}
	return places, nil
}

// placesOfEach resolves a symbol that may be several names with commas between
// them. One that is not found does not cost the others.
func placesOfEach(ctx context.Context, env *mode.Env, req Request) (places []place, err error) {
	names := strings.Split(strings.ReplaceAll(req.Symbol, ", ", ","), ",")
	// A title or a type's parameters may hold commas too.
	if len(names) == 1 || slices.Contains(names, "") || strings.ContainsAny(strings.Join(names, ""), " <([") {
		return mainPlaces(ctx, env, req)
	}
	if len(names) > MaxPlaces {
		return nil, message.TooManyPlaces.Err(len(names), MaxPlaces)
	}
	for _, req.Symbol = range names {
		found, err := mainPlaces(ctx, env, req)
		if missing, ok := errors.AsType[mode.NotFound](err); ok {
			err = missing.Unwrap() // the answer itself says what was not seen
		}
		if err != nil {
			found = []place{{unresolved: err}}
		}
		places = append(places, found...)
	}
	return places, nil
}

// mainPlaces resolves path, line and symbol.
func mainPlaces(ctx context.Context, env *mode.Env, req Request) ([]place, error) {
	target, err := env.Resolve(req.Path)
	switch {
	case err != nil:
		return nil, err
	case target.IsDir && (req.Symbol == "" || req.Line > 0):
		return nil, message.IsDirectory.Err(display.Path(target.Path), env.Fresh(request.Args{Mode: "files", Path: req.Path}))
	case req.Symbol == "":
		return []place{rangeAt(target.Path, req.Line, req.EndLine)}, nil
	}
	s, err := subject.New(ctx, env, "inspect", subject.Request{Path: req.Path, Line: req.Line, Symbol: req.Symbol})
	if err != nil {
		return nil, err
	}
	// A file's own symbols include tests and headings, which no definition finder lists.
	if !target.IsDir {
		f, err := subject.ParseNamed(env, s.Explorer, target.Path)
		if err != nil {
			return nil, err
		}
		own := placeAt(target.Path, req.Line)
		own.name = req.Symbol
		if len(f.Find(req.Symbol)) > 0 {
			return []place{own}, nil
		}
	}
	return definitionPlaces(s)
}

// definitionPlaces returns the definitions of a name, unless they are too many to show.
func definitionPlaces(s *subject.Subject) ([]place, error) {
	targets, err := s.Definitions()
	if err != nil {
		return nil, err
	}
	var places []place
	var listed []message.Message
	for _, t := range targets {
		for _, d := range t.All() {
			if d.Symbol.Prototype && d != t.Definition {
				continue
			}
			p := placeAt(d.File.Path, d.Symbol.Line)
			p.nameOffset = d.Symbol.NameOffset
			places = append(places, p)
			listed = append(listed, message.AtLine.With(display.Path(d.File.Path), d.Symbol.Line))
		}
	}
	if len(targets) > MaxPlaces {
		first := s.Env.Again(func(a *request.Args) { a.Path = display.Path(places[0].File.Path).Input() })
		return nil, message.TooManyDefinitions.Err(s.Name, len(places), message.ListOf(listed), first)
	}
	return places, nil
}

// open reads the places.
func open(ctx context.Context, env *mode.Env, places []place) (*mode.Answer, error) {
	asked := slices.DeleteFunc(slices.Clone(places), func(p place) bool { return p.nameOffset > 0 })
	if len(asked) > MaxPlaces {
		return nil, message.TooManyPlaces.Err(len(asked), MaxPlaces)
	}
	answer := &mode.Answer{}
	o := &opening{answer: answer, places: len(places)}
	var excerpts mode.Excerpts
	var failures []any
	for _, p := range places {
		if p.nameOffset > 0 && len(excerpts) >= MaxPlaces {
			o.unopened++
			continue
		}
		found, err := o.excerptsAt(ctx, env, p)
		if err != nil && !slices.ContainsFunc(failures, func(f any) bool { return reflect.DeepEqual(f, err) }) {
			failures = append(failures, err)
		}
		for _, e := range found {
			excerpts = merge(excerpts, e)
		}
	}
	if len(excerpts) == 0 {
		return nil, message.Semicolons.Err(failures...)
	}
	for _, failure := range failures {
		answer.Partial(message.SomePlacesFailed.With())
		answer.Advise(message.Of(failure))
	}
	total := len(excerpts) + o.unopened
	excerpts = excerpts[:min(len(excerpts), MaxPlaces)]
	if len(excerpts) < total {
		answer.Partial(message.OnlyFirstDefinitions.With(len(excerpts), total))
	}
	for _, e := range excerpts {
		if e.Window.Start > 0 {
			whole := request.Args{Mode: "inspect", Path: display.Path(e.File.Path).Input(), Line: e.Line, EndLine: e.EndLine}
			answer.Suggest(message.AllOfIt.With(e.Symbol.Name), env.Fresh(whole))
		}
	}
	answer.Body = excerpts
	return answer, nil
}

// merge adds an excerpt, unless the same lines are there already.
func merge(excerpts mode.Excerpts, e mode.Excerpt) mode.Excerpts {
	for i := range excerpts {
		same := &excerpts[i]
		if same.File == e.File && same.From == e.From && same.EndLine == e.EndLine && same.Window == e.Window {
			same.Focus, same.Indices = union(same.Focus, e.Focus), union(same.Indices, e.Indices)
			return excerpts
		}
	}
	return append(excerpts, e)
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
