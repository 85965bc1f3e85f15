package tools

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/syntax"
)

const outlineSelectors = "path symbol glob exclude hidden ignored maxDepth encoding changes"

// outline answers mode outline: the symbols of a file, or a map of a directory.
func (c *signalCall) outline() (*reply.Result, error) {
	scope, err := c.scope()
	if err != nil {
		return nil, err
	}
	at, p, e := scope.Starts()[0], c.newReport(reply.ViewOutline), c.explorer(c.tree, scope, scope.Starts()[0])
	if at.IsDir && c.args.Symbol != "" {
		return nil, c.outlineNeedsFile(e, at)
	}
	if at.IsDir {
		c.addSurvey(p, at.Path, e.Survey(at.Path, min(c.style.Budget/150, reply.MaxLines/2)))
		return c.finish(p, e)
	}
	f, err := c.parseNamed(e, at.Path)
	if err != nil {
		return nil, err
	}
	if err := c.addOutline(p, f); err != nil {
		return nil, err
	}
	return c.finish(p, e)
}

// outlineNeedsFile refuses a symbol without its file, and gives the call that was meant.
func (c *signalCall) outlineNeedsFile(e *relate.Explorer, dir guard.Target) error {
	const refusal = "the outline of a symbol needs its file"
	symbol := c.args.Symbol
	if len(symbol) <= maxSymbolBytes {
		if targets := e.Find(symbol, dir); len(targets) > 0 {
			return fmt.Errorf("%s, and %s has %s: %s", refusal, symbol, display.Plural(len(targets), "definition"), c.about("outline", targets[0].File.Path, symbol, 0))
		}
	}
	return fmt.Errorf("%s, and no definition was found; to map the directory, call %s", refusal, c.about("outline", dir.Path, "", 0))
}

func (c *signalCall) addOutline(p *report, f *relate.File) error {
	symbols, touched, err := c.chosenSymbols(f)
	if err != nil {
		return err
	}
	name, size := display.Path(f.Path), display.Plural(lineCount(f.Text), "line")
	p.head.TotalFiles, p.head.TotalMatches = 1, len(symbols)
	switch f.Method {
	case syntax.MethodNone:
		p.head.Partial("unsupported language")
		p.found = fmt.Sprintf("no outline of %s (%s): there is no grammar for it, and Universal Ctags is absent or found nothing", name, size)
	case syntax.MethodHeadings:
		p.found = fmt.Sprintf("%s in %s (%s)", display.Plural(len(symbols), "heading"), name, size)
	case syntax.MethodCtags:
		p.found = fmt.Sprintf("%s in %s (%s, by ctags)", display.Plural(len(symbols), "symbol"), name, size)
	default:
		p.found = fmt.Sprintf("%s in %s (%s)", display.Plural(len(symbols), "symbol"), name, size)
	}
	if len(symbols) == 0 {
		p.head.Hint(args.Encode(SignalArgs{Mode: "inspect", Path: name.Input(), Changes: c.args.Changes}), "to read it")
	}
	if len(f.Errors) > 0 {
		var ranges []string
		for _, r := range f.Errors {
			ranges = append(ranges, strings.TrimSuffix(fmt.Sprintf("%d-%d", r.Start, r.End), fmt.Sprintf("-%d", r.Start)))
		}
		p.head.Partial("syntax errors")
		p.head.Note("symbols may be missed or misread near line %s", c.style.Names(ranges, len(ranges)))
	}
	// Where the whole does not fit, fields give way to what holds them.
	if c.addSymbols(p, f, symbols, touched, false); c.args.Limit == 0 && !c.fitsWhole(p, p.rows) {
		p.rows, p.places = nil, nil
		c.addSymbols(p, f, symbols, touched, true)
	}
	return nil
}

// chosenSymbols returns the symbols that the call asks for, and those that its changes touch.
func (c *signalCall) chosenSymbols(f *relate.File) (symbols []*syntax.Symbol, touched map[*syntax.Symbol]bool, err error) {
	for i := range f.Symbols {
		symbols = append(symbols, &f.Symbols[i])
	}
	if c.args.Symbol != "" {
		named, err := c.symbolsAt(place{path: f.Path, symbol: c.args.Symbol}, f.Facts)
		if err != nil {
			return nil, nil, err
		}
		symbols = slices.DeleteFunc(symbols, func(s *syntax.Symbol) bool {
			return !slices.ContainsFunc(named, func(n *syntax.Symbol) bool {
				return n.Start <= s.Start && s.End <= n.End || s.Container == n.Name || s.Kind == syntax.KindImpl && s.Name == n.Name
			})
		})
	}
	tree, ok := c.tree.(*revision.Tree)
	if !ok {
		return symbols, nil, nil
	}
	touched = map[*syntax.Symbol]bool{}
	if tree.Status(f.Path) != "" {
		side, err := tree.ChangedLines(c.deadline, f.Path, f.Text, c.encoding)
		if err != nil {
			return nil, nil, err
		}
		for _, s := range symbols {
			touched[s] = side.Touches(s.StartLine, s.EndLine)
		}
	}
	return slices.DeleteFunc(symbols, func(s *syntax.Symbol) bool { return tree.Lines && !touched[s] }), touched, nil
}

func (c *signalCall) addSymbols(p *report, f *relate.File, symbols []*syntax.Symbol, touched map[*syntax.Symbol]bool, pack bool) {
	isField := func(s *syntax.Symbol) bool {
		return pack && !touched[s] && (s.Kind == syntax.KindField || s.Kind == syntax.KindMember)
	}
	for i := 0; i < len(symbols); i++ {
		s := symbols[i]
		if isField(s) {
			names := []string{s.Name}
			for ; i+1 < len(symbols) && isField(symbols[i+1]) && symbols[i+1].Parent == s.Parent; i++ {
				names = append(names, symbols[i+1].Name)
			}
			p.rows = append(p.rows, c.wrapped(reply.Entry{Type: reply.EntryNames, Name: string(s.Kind) + "s", Depth: s.Depth}, nameItems(names))...)
			continue
		}
		// The names of "int a, b;" share one row.
		if i > 0 && symbols[i-1].Start == s.Start && symbols[i-1].Signature == s.Signature && strings.Contains(s.Signature, s.Name) {
			continue
		}
		e := symbolEntry(reply.EntrySymbol, f, s)
		if e.Index, e.Depth, e.Name = p.number(f, s.Line), s.Depth, shortName(s.Name); touched[s] {
			e.Note = "changed"
		}
		p.addSymbol(e, f, s)
	}
}

func lineCount(text []byte) int {
	n := bytes.Count(text, []byte("\n"))
	if len(text) > 0 && text[len(text)-1] != '\n' {
		n++
	}
	return n
}

// addSurvey lists the directories that hold the product's code, then the files
// that the others refer to most, and then the rest.
func (c *signalCall) addSurvey(p *report, dir string, s relate.Survey) {
	p.head.TotalFiles = s.Total
	p.found = fmt.Sprintf("map of %s, %s", display.Path(dir+"/"), display.Plural(s.Total, "file"))
	// The fewer the rows, the more each can say.
	room := min(max(c.style.Budget*3/4/max(len(s.Dirs)+len(s.Sources), 1)-len(dir)-30, 70), c.rowBytes())
	addDirs := func(aside bool, section string, room int) {
		for _, d := range s.Dirs {
			if note := strings.TrimSuffix(display.Plural(d.Files, "file")+", "+d.Kind, ", "); d.Aside == aside {
				p.add(clipped(reply.Entry{Type: reply.EntryFile, Section: section, Path: display.Path(d.Path + "/"), Note: note}, nameItems(d.Largest), room))
			}
		}
	}
	addDirs(false, "directories, largest first", min(room, 120))
	for _, source := range s.Sources {
		e := reply.Entry{Type: reply.EntryFile, Section: "files and their main symbols, most used first", Path: display.Path(source.Path), Note: "not parsed"}
		if source.File != nil {
			e.Note = display.Plural(lineCount(source.File.Text), "line")
		}
		if status := c.status(source.Path); status != "" {
			e.Note += ", " + status
		}
		var names []string
		for _, sym := range source.Symbols {
			names = append(names, nameIn(source.File, sym))
		}
		p.add(clipped(e, nameItems(names), room))
	}
	addDirs(true, "tests, examples and other directories", 60)
	more := false
	for _, group := range []struct {
		name  string
		paths []string
	}{{"test files", s.Tests}, {"other files", s.Others}} {
		if len(group.paths) > 0 {
			e := clipped(reply.Entry{Type: reply.EntryNames, Name: group.name}, pathItems(group.paths), c.rowBytes())
			p.add(e)
			more = more || e.More > 0
		}
	}
	if more {
		p.head.Hint(c.args.with(func(a *SignalArgs) { a.Mode = "files" }), "every file")
	}
	if i := slices.IndexFunc(p.rows, func(r reportRow) bool { return r.Path != "" && !strings.Contains(string(r.Path), "README") }); i >= 0 {
		p.head.Hint(c.about("outline", strings.TrimSuffix(string(p.rows[i].Path), "/"), "", 0), "outline any directory or file")
	} else if !more {
		p.head.Hint(nil, `to read a file, call {"mode":"inspect","path":…}`)
	}
}
