// Package overview answers the mode outline: the symbols of a file, or a map of a
// directory. An outline lists every symbol, up to a limit; a map lists the main ones.
package overview

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Request names a file, perhaps with one of its types, or a directory.
type Request struct {
	mode.Filter
	Encoding     string
	Path, Symbol string
	MaxDepth     *int
	Limit        int
}

// Mode is the mode outline.
var Mode = mode.New("outline", run)

func run(ctx context.Context, env *mode.Env, req Request) (*mode.Answer, error) {
	scope, err := env.Scope(mode.Scope{Filter: req.Filter, Path: req.Path, MaxDepth: req.MaxDepth})
	if err != nil {
		return nil, err
	}
	at := scope.Starts()[0]
	explorer := env.Explorer(ctx, env.Tree, scope, at)
	switch {
	case at.IsDir && req.Symbol != "":
		return nil, needsFile(env, explorer, at, req.Symbol)
	case at.IsDir:
		return mapOf(env, at.Path, explorer.Survey(at.Path, min(env.Budget/150, mode.MaxRows/2))), nil
	}
	f, err := subject.ParseNamed(env, explorer, at.Path)
	if err != nil {
		return nil, err
	}
	return outlineOf(ctx, env, req, f)
}

// needsFile refuses a symbol without its file, and gives the call that was meant.
func needsFile(env *mode.Env, explorer *relate.Explorer, dir guard.Target, symbol string) error {
	if len(symbol) > subject.MaxSymbolBytes {
		return message.SymbolTooLong.Err(len(symbol), subject.MaxSymbolBytes)
	}
	targets := explorer.Find(symbol, dir)
	if len(targets) == 0 {
		return mode.NothingFound(message.OutlineFoundNoFile.Err(env.About("outline", dir.Path, "", 0)))
	}
	return message.OutlineNeedsFile.Err(symbol, len(targets), env.About("outline", targets[0].File.Path, symbol, 0))
}

// An outline is the symbols of one file that a call asks for.
type outline struct {
	file    *relate.File
	total   int
	symbols []*syntax.Symbol        // those of the total that are listed
	touched map[*syntax.Symbol]bool // by the call's changes
}

func outlineOf(ctx context.Context, env *mode.Env, req Request, f *relate.File) (*mode.Answer, error) {
	b := report.New(env)
	symbols, err := chosenSymbols(env, b.Parsed(f), req.Symbol)
	if err != nil {
		return nil, err
	}
	touched, err := touchedSymbols(ctx, env.Files, f, symbols)
	if err != nil {
		return nil, err
	}
	changes := env.Files.Changes
	if changes != nil && changes.Comparison().Lines {
		symbols = slices.DeleteFunc(symbols, func(s *syntax.Symbol) bool { return !touched[s] })
	}
	o := outline{file: f, total: len(symbols), symbols: outermost(symbols), touched: touched}

	b.TotalFiles, b.TotalMatches = 1, o.total
	if len(o.symbols) < o.total {
		b.Partial(message.OnlyOutermost.With(len(o.symbols)))
	}
	if !f.HasSymbols() {
		b.Partial(message.UnsupportedLanguage.With())
	}
	if len(symbols) == 0 {
		b.Suggest(message.ReadIt.With(), env.Fresh(request.Args{Mode: "inspect", Path: display.Path(f.Path).Input()}))
	}
	if len(f.Errors) > 0 {
		b.Partial(message.SyntaxErrors.With())
		b.Note(message.SymbolsNearErrors.With(lineRanges(f.Errors)))
	}
	layouts := []report.Layout{o.layout(b, false)}
	if req.Limit == 0 {
		// Where the whole does not fit, fields give way to what holds them.
		layouts = append(layouts, o.layout(b, true))
	}
	return b.Done(o.headline(), layouts...), nil
}

func (o outline) headline() message.Message {
	path, lines := display.Path(o.file.Path), search.CountLines(o.file.Text)
	switch o.file.Method {
	case syntax.MethodNone:
		return message.NoOutline.With(path, lines)
	case syntax.MethodHeadings:
		return message.HeadingsIn.With(o.total, path, lines)
	case syntax.MethodKeys:
		return message.KeysIn.With(o.total, path, lines)
	case syntax.MethodLexer:
		return message.SymbolsByLexerIn.With(o.total, path, lines)
	case syntax.MethodCtags:
		return message.SymbolsByCtagsIn.With(o.total, path, lines)
	}
	return message.SymbolsIn.With(o.total, path, lines)
}

func lineRanges(ranges []syntax.LineRange) message.List {
	var spelled []string
	for _, r := range ranges {
		if r.Start == r.End {
			spelled = append(spelled, strconv.Itoa(r.Start))
		} else {
			spelled = append(spelled, fmt.Sprintf("%d-%d", r.Start, r.End))
		}
	}
	return message.ListOf(spelled)
}

// touchedSymbols marks the symbols that a call's changes touch.
func touchedSymbols(
	ctx context.Context, files mode.Files, f *relate.File, symbols []*syntax.Symbol,
) (map[*syntax.Symbol]bool, error) {
	if files.Status(f.Path).IsZero() {
		return nil, nil
	}
	side, err := files.Changes.ChangedLines(ctx, f.Path, f.Text, files.Encoding)
	if err != nil {
		return nil, err
	}
	touched := map[*syntax.Symbol]bool{}
	for _, s := range symbols {
		if side.Touches(s.StartLine, s.EndLine) {
			touched[s] = true
		}
	}
	return touched, nil
}

// layout gives each symbol a row. With pack, the fields of a type share rows,
// and so do the keys that hold no others.
func (o outline) layout(b *report.Builder, pack bool) report.Layout {
	holders := map[*syntax.Symbol]bool{}
	for _, s := range o.symbols {
		if s.Parent >= 0 {
			holders[&o.file.Symbols[s.Parent]] = true
		}
	}
	isPacked := func(s *syntax.Symbol) bool {
		isField := s.Kind == syntax.KindField || s.Kind == syntax.KindMember || s.Kind == syntax.KindKey && !holders[s]
		return pack && !o.touched[s] && isField
	}
	b.Rows, b.Places = nil, []mode.Place{}
	for i := 0; i < len(o.symbols); {
		s := o.symbols[i]
		end := i + 1
		for isPacked(s) && end < len(o.symbols) && isPacked(o.symbols[end]) && o.symbols[end].Parent == s.Parent {
			end++
		}
		switch {
		case isPacked(s):
			o.addFields(b, o.symbols[i:end])
		case i == 0 || !sharesRow(o.symbols[i-1], s):
			row := b.SymbolRow(report.Symbol, o.file, s)
			row.Index, row.Depth = b.Number(o.file, s.Line), s.Depth
			row.Name = message.Of(b.Parsed(o.file).Name(s))
			row.Note = message.Changed.With().If(o.touched[s])
			b.Add(row)
		}
		i = end
	}
	return report.Layout{Rows: b.Rows, Places: b.Places}
}

// sharesRow reports whether s is a later name of one declaration, as in "int a, b;".
func sharesRow(previous, s *syntax.Symbol) bool {
	return previous.Start == s.Start && previous.Signature == s.Signature && strings.Contains(s.Signature, s.Name)
}

func (o outline) addFields(b *report.Builder, fields []*syntax.Symbol) {
	row := report.Row{Type: report.Names, Name: message.Fields.With(), Depth: fields[0].Depth}
	switch fields[0].Kind {
	case syntax.KindMember:
		row.Name = message.Members.With()
	case syntax.KindKey:
		row.Name = message.Keys.With()
	}
	var items []report.Item
	for _, s := range fields {
		items = append(items, report.Item{Name: message.Of(b.Parsed(o.file).Name(s))})
	}
	b.Add(report.Wrap(row, items, b.RowBytes())...)
}
