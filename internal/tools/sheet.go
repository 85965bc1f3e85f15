package tools

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/syntax"
)

const (
	// parseAllowance is how many bytes one reply parses to name symbols. It is
	// bytes and not time, so that the same call always gives the same reply.
	parseAllowance = 160 << 10
	// definitionAllowance is for the few matches that come with their definitions,
	// which saves a whole call.
	definitionAllowance = 512 << 10
	// nearbyLines stand in for a definition that is unknown or too long.
	nearbyLines = 3
)

// A sheet is the stored matches that one reply shows. Their lines are stored,
// but what is around them comes from the files, and only from unchanged ones.
type sheet struct {
	call *signalCall
	plan *query.Plan
	rows []row

	opened  map[*snapshot.File]*openFile
	changed map[*snapshot.File]bool
	// unnamed holds the files that the allowance left unparsed.
	unnamed map[*snapshot.File]bool
}

type row struct {
	file   *snapshot.File
	match  *snapshot.Match
	symbol *syntax.Symbol
	shown  reply.Match
}

type openFile struct {
	text   []byte
	source reply.Source
}

func (l *matchListing) newSheet(c *signalCall) *sheet {
	return &sheet{
		call: c, plan: l.plan,
		opened: map[*snapshot.File]*openFile{}, changed: map[*snapshot.File]bool{}, unnamed: map[*snapshot.File]bool{},
	}
}

// add puts a file's i-th kept match on the sheet.
func (s *sheet) add(f *snapshot.File, i int) {
	m := &f.Matches[i]
	r := row{file: f, match: m, shown: reply.Match{Index: f.First + i, Path: display.Path(f.Path), Line: m.Line}}
	if s.plan.Terms != nil {
		r.shown.Term = s.plan.Terms[m.Term]
	}
	r.setRole(m.Tag)
	s.rows = append(s.rows, r)
}

func (r *row) setRole(tag snapshot.Tag) {
	if r.shown.Role, r.shown.Candidate = "", false; tag.Role != 0 {
		r.shown.Role, r.shown.Candidate = tag.Role.String(), tag.Candidate
	}
}

// load opens the files that the reply needs, and names roles and symbols in as
// many as the allowance covers. For definitions, it opens every file.
func (s *sheet) load(definitions bool) error {
	parse, room, files := map[*snapshot.File]bool{}, parseAllowance, cmp.Or(s.call.args.MaxFilesToParse, defaultFilesToParse)
	if definitions {
		room = definitionAllowance
	}
	for _, group := range s.byFile() {
		switch f := group[0].file; {
		case !syntax.InProcess(f.Path):
		case s.plan.Parses(): // the search has parsed it, and the facts are at hand
			parse[f] = true
		case lang.ParseCost(f.Path, f.Size) <= room && len(parse) < files:
			parse[f], room = true, room-lang.ParseCost(f.Path, f.Size)
		default:
			s.unnamed[f] = true
		}
	}
	if err := s.read(func(f *snapshot.File) bool { return definitions || parse[f] || s.call.contextLines() > 0 }); err != nil {
		return err
	}
	groups := slices.DeleteFunc(s.byFile(), func(group []row) bool { return !parse[group[0].file] || s.opened[group[0].file] == nil })
	return pool.Each(len(groups), func(_, i int) error { return s.name(groups[i]) })
}

// read opens the wanted files. It also opens any that must be redacted, and on
// a later page all of them, to tell whether they have changed.
func (s *sheet) read(wanted func(*snapshot.File) bool) error {
	c := s.call
	redacts := c.style.Redactor != nil
	groups := slices.DeleteFunc(s.byFile(), func(group []row) bool { return !redacts && c.args.Cursor == "" && !wanted(group[0].file) })
	readAhead(c, groups, func(group []row) string { return group[0].file.Path })
	var mu sync.Mutex
	return pool.Each(len(groups), func(_, i int) error {
		f := groups[i][0].file
		text, err := c.readText(f.Path)
		if c.ctx.Err() != nil {
			return c.ctx.Err()
		}
		var open *openFile
		if err == nil && quote.DigestOf(text) == f.Digest {
			open = &openFile{text, c.style.Source(f.Path, text)}
		}
		if redacts {
			if err := s.redact(groups[i], open); err != nil {
				return err
			}
		}
		mu.Lock()
		defer mu.Unlock()
		if s.changed[f] = open == nil; wanted(f) {
			s.opened[f] = open
		}
		return nil
	})
}

// redact shows a file's rows anew. Secrets are told from the whole text, so the
// lines of a file that has changed cannot be shown.
func (s *sheet) redact(rows []row, open *openFile) error {
	if open == nil {
		for i := range rows {
			rows[i].shown.Line = reply.Line{Number: rows[i].shown.Number, Text: display.Mask}
		}
		return nil
	}
	lines, err := open.source.Matches(spansOf(rows), s.plan.Lines().NewMatcher(s.call.ctx))
	for i, line := range lines {
		rows[i].shown.Line = line
	}
	return err
}

// name gives the rows of one file their roles and enclosing symbols.
func (s *sheet) name(rows []row) error {
	c, f := s.call, rows[0].file
	text := s.opened[f].text
	facts, err := c.parser.ParseInProcess(c.ctx, f.Path, text)
	if err != nil {
		return c.ctx.Err() // a file too complex to parse just goes unnamed
	}
	occurrences, _ := s.plan.Lines().NewMatcher(c.ctx).Occurrences(text, spansOf(rows), maxOccurrences)
	for i, found := range occurrences {
		r := &rows[i]
		if r.match.Role == 0 && facts.Method == syntax.MethodTreeSitter {
			r.setRole(query.RoleOfLine(facts, found))
		}
		r.symbol = facts.EnclosingLine(r.shown.Number)
		if len(found) > 0 {
			// On a line that holds several definitions, the match's own.
			r.symbol = cmp.Or(facts.Enclosing(found[0].Start), r.symbol)
		}
		if sym := r.symbol; sym != nil {
			r.shown.Symbol = c.symbolName(f.Path, sym)
			r.shown.Defines = r.shown.Role == syntax.RoleDeclaration.String() && slices.ContainsFunc(found, func(o match.Span) bool {
				return o.Start < sym.NameOffset+len(sym.Name) && sym.NameOffset < o.End
			})
		}
	}
	return nil
}

// maxOccurrences bounds the look at one line, which may be a minified file.
const maxOccurrences = 16

func (c *call) symbolName(path string, sym *syntax.Symbol) string {
	return display.Shorten(c.style.Phrase(path, sym.Qualified()), 100)
}

func (c *call) symbolOf(path string, sym *syntax.Symbol) reply.Symbol {
	return reply.Symbol{Name: c.symbolName(path, sym), Kind: string(sym.Kind), Path: display.Path(path), Line: sym.Line, EndLine: sym.EndLine}
}

// dropSyntax takes back what load added.
func (s *sheet) dropSyntax() {
	clear(s.unnamed)
	for i := range s.rows {
		r := &s.rows[i]
		r.symbol, r.shown.Symbol, r.shown.Defines = nil, "", false
		r.setRole(r.match.Tag)
	}
}

// addTo puts the first n rows in a result, with what must be said about them.
func (s *sheet) addTo(r *reply.Result, n int) {
	changed, unnamed := 0, 0
	for i, row := range s.rows[:n] {
		r.Matches = append(r.Matches, row.shown)
		if row.symbol != nil && (i == 0 || row.symbol != s.rows[i-1].symbol || row.file != s.rows[i-1].file) {
			r.Symbols = append(r.Symbols, s.call.symbolOf(row.file.Path, row.symbol))
		}
		if i > 0 && row.file == s.rows[i-1].file {
			continue
		}
		if s.changed[row.file] {
			changed++
		} else if s.unnamed[row.file] {
			unnamed++
		}
	}
	if unnamed > 0 {
		r.Note("symbols are not named in %s, to keep the reply quick", display.Plural(unnamed, "file"))
	}
	if changed > 0 {
		r.Hint(s.call.searchAgain(), "%s here changed since the search, and the lines are as they were then; search again", display.Plural(changed, "file"))
	}
}

// byFile splits the rows, which stay shared, into those of each file.
func (s *sheet) byFile() (groups [][]row) {
	start := 0
	for i := range s.rows {
		if i+1 == len(s.rows) || s.rows[i+1].file != s.rows[i].file {
			groups, start = append(groups, s.rows[start:i+1]), i+1
		}
	}
	return groups
}

func spansOf(rows []row) []match.Span {
	spans := make([]match.Span, len(rows))
	for i, r := range rows {
		spans[i] = r.match.Span
	}
	return spans
}
