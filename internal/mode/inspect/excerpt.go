package inspect

import (
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// windowLines are shown on each side of a line that is in no known definition.
const windowLines = 15

// A source is the file of one place, ready to take excerpts from.
type source struct {
	place
	text  []byte
	lines []match.Span
	// sharing is how many places share the reply.
	sharing int
}

// An opening is the places of one call.
type opening struct {
	answer *mode.Answer
	places int
	// unopened counts the definitions that were found after enough others of their name.
	unopened int
}

// excerptsAt opens a place: the definitions of its name, the definition around
// its line or else a window, or the whole file.
func (o *opening) excerptsAt(ctx context.Context, env *mode.Env, p place) ([]mode.Excerpt, error) {
	s, err := read(env, p)
	if mode.OnlyInParts(err) && p.name == "" {
		return excerptInParts(env, o.answer, p)
	}
	if err != nil {
		return nil, err
	}
	s.sharing = o.places
	byLine := p.name == "" && p.nameOffset == 0
	switch {
	case byLine && len(s.lines) == 0:
		return []mode.Excerpt{s.excerpt(1, 0, message.EmptyFile.With())}, nil
	case p.First > 0 && (p.Line == 0 || s.rangeFits(env)):
		return []mode.Excerpt{s.exactly(ctx, env)}, nil
	case byLine && p.Line == 0:
		return []mode.Excerpt{s.excerpt(1, len(s.lines), message.WholeFile.With())}, nil
	case byLine && s.lines[p.Line-1].End-s.lines[p.Line-1].Start > env.Budget/2:
		return []mode.Excerpt{s.longLine()}, nil
	}
	facts := env.Parse(ctx, p.File.Path, s.text)
	if facts == nil {
		return []mode.Excerpt{s.window(message.WindowNotParsed.With())}, nil
	}
	parsed := mode.Parsed{File: s.File, Text: s.text, Facts: facts}
	symbols, err := s.symbols(env, parsed)
	if err != nil {
		return nil, err
	}
	symbols = slices.CompactFunc(symbols, func(a, b *syntax.Symbol) bool {
		return a.StartLine == b.StartLine && a.EndLine == b.EndLine
	})
	opened := min(len(symbols), MaxPlaces)
	o.unopened += len(symbols) - opened
	excerpts := s.definitions(env, parsed, symbols[:opened])
	for _, e := range excerpts {
		overlaps := func(r syntax.LineRange) bool { return r.Start <= e.EndLine && e.Line <= r.End }
		i := slices.IndexFunc(facts.Errors, overlaps)
		if i >= 0 {
			o.answer.Note(message.BoundsMayBeOff.With(display.Path(p.File.Path), facts.Errors[i].Start, facts.Errors[i].End))
		}
	}
	return excerpts, nil
}

// read reads a place's file, which must still be in the state that the place is bound to.
func read(env *mode.Env, p place) (*source, error) {
	if p.unresolved != nil {
		return nil, p.unresolved
	}
	path := p.File.Path
	text, err := env.ReadText(path)
	if err := env.Cancelled(); err != nil {
		return nil, err
	}
	if mode.OnlyInParts(err) {
		return nil, err
	}
	if p.File.Digest != 0 && (err != nil || !p.File.Has(text)) {
		return nil, message.ChangedSinceResult.Err(display.Path(path), env.Same())
	}
	if err != nil {
		return nil, err
	}
	p.File = quote.FileOf(path, text)
	lines := search.AllLines(text)
	// Line 1 of an empty file is its start.
	first := max(p.Line, p.First)
	if first > max(len(lines), 1) {
		return nil, message.LinePastEnd.Err(first, display.Path(path), len(lines))
	}
	return &source{place: p, text: text, lines: lines}, nil
}

// definitions returns an excerpt for each of some symbols, or a window if there are none.
func (s *source) definitions(env *mode.Env, parsed mode.Parsed, symbols []*syntax.Symbol) (excerpts []mode.Excerpt) {
	for _, sym := range symbols {
		symbol := parsed.Symbol(sym)
		what := message.Definition.With(symbol.Kind, symbol.Name)
		switch parsed.Facts.Method {
		case syntax.MethodCtags:
			what = message.ByCtags.With(what)
		case syntax.MethodLexer:
			what = message.ByLexer.With(what)
		}
		e := s.excerpt(sym.StartLine, sym.EndLine, what)
		e.Symbol = symbol
		s.narrow(&e, env, parsed.Facts, sym)
		excerpts = append(excerpts, e)
	}
	switch {
	case excerpts != nil:
		return excerpts
	case parsed.Facts.Method == syntax.MethodNone:
		return []mode.Excerpt{s.window(message.WindowWithoutParser.With())}
	}
	return []mode.Excerpt{s.window(message.WindowOutsideDefinitions.With())}
}

func (s *source) symbols(env *mode.Env, parsed mode.Parsed) ([]*syntax.Symbol, error) {
	all := parsed.Facts.Symbols
	if s.nameOffset > 0 {
		i := slices.IndexFunc(all, func(sym syntax.Symbol) bool { return sym.NameOffset == s.nameOffset })
		if i >= 0 {
			return []*syntax.Symbol{&all[i]}, nil
		}
	}
	if s.name == "" {
		sym := parsed.Facts.EnclosingLine(s.Line)
		if mode.IsDefinition(sym) {
			return []*syntax.Symbol{sym}, nil
		}
		return nil, nil
	}
	named, err := subject.InFile(env, parsed, s.name)
	if err != nil || s.Line == 0 {
		return named, err
	}
	named = slices.DeleteFunc(named, func(sym *syntax.Symbol) bool { return s.Line < sym.StartLine || sym.EndLine < s.Line })
	if len(named) == 0 {
		return nil, message.NoDefinitionAtLine.Err(display.Path(s.File.Path), s.name, s.Line)
	}
	return named, nil
}

// excerpt returns the lines from first to last, as far as the file has them.
func (s *source) excerpt(first, last int, what message.Message) mode.Excerpt {
	e := mode.Excerpt{File: s.File, Line: max(first, 1), EndLine: min(last, len(s.lines)), What: what}
	if len(s.lines) > 0 {
		e.From = s.lines[e.Line-1].Start
	}
	if s.Line > 0 && len(s.lines) > 0 {
		e.Focus = []int{s.Line}
	}
	if s.Index > 0 {
		e.Indices = []int{s.Index}
	}
	return e
}

func (s *source) window(what message.Message) mode.Excerpt {
	return s.excerpt(s.Line-windowLines, s.Line+windowLines, what)
}

// longLine starts a long line near its match, which may be pages away.
func (s *source) longLine() mode.Excerpt {
	e := s.excerpt(s.Line, s.Line, message.OneLongLine.With())
	column := s.Column - quote.MaxRowChars
	if column > 1 {
		e.What = message.FromColumn.With(column)
	}
	e.From += bytesOf(s.text[e.From:], column-1)
	return e
}
