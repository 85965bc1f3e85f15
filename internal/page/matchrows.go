package page

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/syntax"
)

const (
	// parseAllowance is how many bytes one reply parses to name symbols. It is
	// bytes and not time, so that the same call always gives the same reply.
	parseAllowance = 160 << 10
	// definitionAllowance is for the few matches that come with their definitions,
	// which saves a whole call.
	definitionAllowance = 512 << 10
	// maxOccurrences bounds the look at one line, which may be a minified file.
	maxOccurrences = 16
)

// matchRows are the stored matches that one reply shows. Their lines are stored,
// but what is around them comes from the files, and only from unchanged ones.
type matchRows struct {
	builder *builder
	plan    *query.Plan
	rows    []matchRow

	opened  map[*query.File]*quote.Text
	changed map[*query.File]bool
	// unnamed holds the files that the allowance left unparsed.
	unnamed map[*query.File]bool
}

type matchRow struct {
	file  *query.File
	match *query.Match
	shown reply.Match
	// symbol is the definition around the match, and listed the same as a result lists it.
	symbol *syntax.Symbol
	listed reply.Symbol
	// call holds the lines of the call around the match, if it spans several.
	call syntax.LineRange
}

func newMatchRows(b *builder, plan *query.Plan) *matchRows {
	return &matchRows{
		builder: b, plan: plan,
		opened: map[*query.File]*quote.Text{}, changed: map[*query.File]bool{}, unnamed: map[*query.File]bool{},
	}
}

// add appends a file's i-th kept match, without its text.
func (m *matchRows) add(f *query.File, i int) {
	found := &f.Matches[i]
	row := matchRow{file: f, match: found, shown: reply.Match{Index: f.First + i, Path: display.Path(f.Path)}}
	if m.plan.Terms != nil {
		row.shown.Term = m.plan.Terms[found.Term]
	}
	row.setRole(found.Tag)
	m.rows = append(m.rows, row)
}

// quote gives every row its text.
func (m *matchRows) quote() {
	quotes := m.builder.Style.Quotes
	if quotes.Masks() {
		readAhead(m.builder, m.rows, func(row matchRow) string { return row.file.Path })
	}
	for i := range m.rows {
		m.rows[i].shown.Line = quotes.Line(&m.rows[i].match.Line)
	}
}

func (r *matchRow) setRole(tag query.Tag) {
	r.shown.Role, r.shown.Candidate = "", false
	if tag.Role != 0 {
		r.shown.Role, r.shown.Candidate = tag.Role.String(), tag.Candidate
	}
}

// load opens the files that the reply needs, and names roles and symbols in as
// many as the allowance covers. For definitions, it opens every file.
func (m *matchRows) load(definitions bool) error {
	room := parseAllowance
	if definitions {
		room = definitionAllowance
	}
	parse := m.chooseToParse(room)
	needsAll := definitions || m.builder.options.hasContext() || m.plan.Shape != ""
	if err := m.open(func(f *query.File) bool { return needsAll || parse[f] }); err != nil {
		return err
	}
	groups := slices.DeleteFunc(byFile(m.rows), func(rows []matchRow) bool {
		return !parse[rows[0].file] || m.opened[rows[0].file] == nil
	})
	return pool.Each(len(groups), func(_, i int) error { return m.name(groups[i], definitions) })
}

// chooseToParse returns the files that fit in an allowance of bytes, and marks the others.
func (m *matchRows) chooseToParse(room int) map[*query.File]bool {
	parse := map[*query.File]bool{}
	most := cmp.Or(m.builder.Args.MaxFilesToParse, len(m.rows))
	for _, rows := range byFile(m.rows) {
		f := rows[0].file
		cost := lang.ParseCost(f.Path, f.Size)
		switch {
		case f.Part != nil, !syntax.InProcess(f.Path) && !lang.MayBeScript(f.Path):
		case m.plan.Parses(): // the search has spent more than this on it
			parse[f] = true
		case cost <= room && len(parse) < most:
			parse[f] = true
			room -= cost
		default:
			m.unnamed[f] = true
		}
	}
	return parse
}

// open reads the wanted files. On a later page it reads all of them, to tell
// whether they have changed.
func (m *matchRows) open(wanted func(*query.File) bool) error {
	b := m.builder
	var files []*query.File
	for _, rows := range byFile(m.rows) {
		f := rows[0].file
		switch {
		case !b.later && !b.Style.Quotes.Masks() && !wanted(f):
		case f.Part != nil:
			m.changed[f] = slices.ContainsFunc(rows, func(row matchRow) bool { return m.textOf(&row) == nil })
		default:
			files = append(files, f)
		}
	}
	readAhead(b, files, func(f *query.File) string { return f.Path })
	texts := make([]*quote.Text, len(files))
	err := pool.Each(len(files), func(_, i int) error {
		texts[i], _ = b.Style.Quotes.Open(files[i].File) // nil if it has changed
		return b.ctx.Err()
	})
	for i, f := range files {
		m.opened[f], m.changed[f] = texts[i], texts[i] == nil
	}
	return err
}

// textOf returns the opened text that holds a row, or nil. The parts of a large
// file are opened one at a time, as they are too many to hold.
func (m *matchRows) textOf(row *matchRow) *quote.Text {
	if row.file.Part == nil {
		return m.opened[row.file]
	}
	text, _ := m.builder.Style.Quotes.Open(row.match.File) // nil if it has changed
	return text
}

// name gives the rows of one file their roles and enclosing symbols.
func (m *matchRows) name(rows []matchRow, definitions bool) error {
	b, f := m.builder, rows[0].file
	text := m.opened[f].Bytes()
	spans := make([]match.Span, len(rows))
	for i, row := range rows {
		spans[i] = row.match.Span
	}
	facts, err := factsAround(b.ctx, b.pager.parser, f.Path, text, spans, definitions)
	if err != nil {
		return b.ctx.Err() // a file too complex to parse just goes unnamed
	}
	parsed := mode.Parsed{File: f.File, Text: text, Facts: facts}
	occurrences, _ := m.plan.Lines().NewMatcher(b.ctx).Occurrences(text, spans, maxOccurrences)
	for i, found := range occurrences {
		row := &rows[i]
		if row.match.Role == 0 && m.plan.Shape == "" && facts.HasRoles() {
			row.setRole(query.RoleOfLine(facts, found))
		}
		row.symbol = facts.EnclosingLine(row.shown.Number)
		if len(found) > 0 {
			// On a line that holds several definitions, the match's own.
			row.symbol = cmp.Or(facts.Enclosing(found[0].Start), row.symbol)
			row.call = facts.CallAround(text, found[0].End-1, row.shown.Number)
		}
		if row.symbol != nil {
			row.listed = b.symbol(f.Path, parsed.Symbol(row.symbol))
			row.shown.Symbol = row.listed.Name
			row.shown.Defines = row.shown.Role == syntax.RoleDeclaration.String() && touchesName(found, row.symbol)
		}
	}
	return nil
}

func touchesName(spans []match.Span, s *syntax.Symbol) bool {
	return slices.ContainsFunc(spans, func(span match.Span) bool {
		return span.Start < s.NameOffset+len(s.Name) && s.NameOffset < span.End
	})
}

// dropSyntax takes back what load added.
func (m *matchRows) dropSyntax() {
	clear(m.unnamed)
	for i := range m.rows {
		row := &m.rows[i]
		row.symbol, row.shown.Symbol, row.shown.Defines = nil, "", false
		row.call = syntax.LineRange{}
		row.setRole(row.match.Tag)
	}
}

// addTo puts the first n rows in a result, with what must be said about them.
func (m *matchRows) addTo(r *reply.Result, n int) {
	changed, unnamed := 0, 0
	for _, rows := range byFile(m.rows[:n]) {
		for i, row := range rows {
			r.Matches = append(r.Matches, row.shown)
			if row.symbol != nil && (i == 0 || row.symbol != rows[i-1].symbol) {
				r.Symbols = append(r.Symbols, row.listed)
			}
		}
		if m.changed[rows[0].file] {
			changed++
		} else if m.unnamed[rows[0].file] {
			unnamed++
		}
	}
	style := m.builder.Style
	if unnamed > 0 {
		style.Note(r, message.SymbolsNotNamed.With(unnamed))
	}
	if changed > 0 {
		style.Hint(r, message.ChangedSinceSearch.With(changed), m.builder.Args.Call())
	}
}

// byFile splits rows, which stay shared, into the runs that are of one file.
func byFile(rows []matchRow) (groups [][]matchRow) {
	start := 0
	for i := range rows {
		if i+1 == len(rows) || rows[i+1].file != rows[i].file {
			groups = append(groups, rows[start:i+1])
			start = i + 1
		}
	}
	return groups
}
