package report

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Builder gathers one answer's rows, and numbers its places.
type Builder struct {
	mode.Answer
	// Rows are those so far. They make the one layout, unless Done is given others.
	Rows   []Row
	Places []mode.Place

	budget int
	parsed map[*relate.File]mode.Parsed
}

// New returns an empty builder for a call.
func New(env *mode.Env) *Builder {
	return &Builder{budget: env.Budget, parsed: map[*relate.File]mode.Parsed{}}
}

// Add appends rows.
func (b *Builder) Add(rows ...Row) { b.Rows = append(b.Rows, rows...) }

// RowBytes is about how long a row of items may grow.
func (b *Builder) RowBytes() int { return min(b.budget/5, quote.MaxRowChars) }

// Done returns the answer. A layout that has no places of its own has the builder's.
func (b *Builder) Done(found message.Message, layouts ...Layout) *mode.Answer {
	if layouts == nil {
		layouts = []Layout{{Rows: b.Rows}}
	}
	for i := range layouts {
		if layouts[i].Places == nil {
			layouts[i].Places = b.Places
		}
	}
	answer := b.Answer
	answer.Body = &Report{Found: found, Layouts: layouts}
	return &answer
}

// Parsed returns a file of the call's tree, to quote from.
func (b *Builder) Parsed(f *relate.File) mode.Parsed {
	p, ok := b.parsed[f]
	if !ok {
		p = mode.Parsed{File: quote.FileOf(f.Path, f.Text), Text: f.Text, Facts: f.Facts}
		b.parsed[f] = p
	}
	return p
}

// Hold says that a file is not in the call's tree, so that what is quoted from
// it has to carry its text.
func (b *Builder) Hold(f *relate.File) {
	b.parsed[f] = mode.Parsed{File: quote.Held(f.Path, f.Text), Text: f.Text, Facts: f.Facts}
}

// Number makes a line one that can be inspected, and returns its number.
func (b *Builder) Number(f *relate.File, line int) int {
	index := len(b.Places) + 1
	b.Places = append(b.Places, mode.Place{File: b.Parsed(f).File, Line: line, Index: index})
	return index
}

// Quote returns a row with the text of a line, which holds the span focus.
func (b *Builder) Quote(row Row, f *relate.File, line int, focus match.Span) Row {
	row.Path, row.Line = f.Path, line
	row.Source = new(quote.Around(b.Parsed(f).File, f.Text, line, focus, mode.Width(b.budget)))
	return row
}

// SourceRows returns a row for each line of a definition.
func (b *Builder) SourceRows(section message.Message, d relate.Definition) (rows []Row) {
	f := d.File
	for i, span := range search.AllLines(f.Text)[d.Symbol.Line-1 : d.Symbol.EndLine] {
		number := d.Symbol.Line + i
		line := quote.LineAt(b.Parsed(f).File, f.Text, number, span, match.Span{}, mode.Width(b.budget))
		rows = append(rows, Row{Type: Use, Section: section, Path: f.Path, Line: number, Source: &line})
	}
	return rows
}

// SymbolRow returns the row of a symbol's signature, without a number.
func (b *Builder) SymbolRow(as Type, f *relate.File, s *syntax.Symbol) Row {
	p := b.Parsed(f)
	return Row{
		Type: as, Path: f.Path, Line: s.Line, EndLine: s.EndLine,
		Text: message.Of(p.Signature(s)), Name: message.Of(p.Qualified(s)), Kind: string(s.Kind),
	}
}

// DefinitionRow returns the numbered row of a definition.
func (b *Builder) DefinitionRow(section message.Message, d relate.Definition) Row {
	s := d.Symbol
	row := b.SymbolRow(Definition, d.File, s)
	row.Section, row.Index = section, b.Number(d.File, s.Line)
	if !namesOwner(s) {
		row.Note = message.InContainer.With(b.Parsed(d.File).Container(s))
	}
	return row
}

// AddTarget adds a target's definitions. Signatures with no body are only counted.
func (b *Builder) AddTarget(t *relate.Target) {
	all := t.All()
	bodies := slices.DeleteFunc(slices.Clone(all), func(d relate.Definition) bool {
		return d.Symbol.Prototype && d != t.Definition
	})
	for i, d := range bodies {
		row := b.DefinitionRow(message.Message{}, d)
		if i == 0 && len(bodies) < len(all) {
			row.Note = message.Join(message.Commas, row.Note, message.AlsoDeclared.With(len(all)-len(bodies)))
		}
		b.Add(row)
	}
}

// Describe names a definition with its kind: "method Store.List".
func (b *Builder) Describe(d relate.Definition) message.Message {
	return message.Definition.With(string(d.Symbol.Kind), b.Parsed(d.File).Qualified(d.Symbol))
}

// NameIn names a symbol in a list after its file's path, without what that path
// says already. It returns the zero message for no symbol.
func (b *Builder) NameIn(f *relate.File, s *syntax.Symbol) message.Message {
	if s == nil {
		return message.Message{}
	}
	p := b.Parsed(f)
	if s.Kind == syntax.KindTest || s.Kind == syntax.KindHeading {
		return message.Title.With(p.Name(s))
	}
	// Where a type's methods are written outside it, the file says nothing of their owner.
	nested := s.Parent >= 0
	inModule := nested && f.Symbols[s.Parent].Kind == syntax.KindModule && f.Symbols[s.Parent].Name == s.Container
	if inModule || nested && s.Container == lang.Stem(f.Path) {
		return message.Of(p.Name(s))
	}
	return message.Of(p.Qualified(s))
}

// namesOwner reports whether a symbol's signature says what it belongs to, as a
// receiver or a qualifier before its name does. A result's type does not.
func namesOwner(s *syntax.Symbol) bool {
	if s.Container == "" || s.Container == s.Name {
		return true
	}
	for _, spelling := range []string{"::" + s.Name, "." + s.Name, ") " + s.Name} {
		before, _, found := strings.Cut(s.Signature, spelling)
		before, _, _ = strings.Cut(before, "[") // a receiver's type parameters
		lead, endsWithOwner := strings.CutSuffix(before, s.Container)
		if found && endsWithOwner && (lead == "" || strings.ContainsAny(lead[len(lead)-1:], " *&(:.")) {
			return true
		}
	}
	return false
}
