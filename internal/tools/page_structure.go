package tools

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A report is the stored result of outline, imports, tests or impact.
type report struct {
	head  *reply.Result
	found string
	rows  []reportRow
	// detailed, if there is one, is the same result with every line's text.
	detailed []reportRow
	places   []place
	// firstPage, unless 0, is how many rows are worth showing unasked.
	firstPage int
	// digests is needed only while the report is made.
	digests map[*relate.File]quote.Digest
}

const (
	briefView = iota
	detailedView
)

// A reportRow is an entry, not yet redacted.
type reportRow struct {
	reply.Entry
	// A line of source can be redacted only with the text around it.
	digest      quote.Digest
	span, focus match.Span
	// isSignature says that span is the head of a definition, and not a line.
	isSignature bool
}

func (c *signalCall) newReport(view string) *report {
	return &report{head: c.newResult(view), digests: map[*relate.File]quote.Digest{}}
}

func (p *report) add(e reply.Entry) { p.rows = append(p.rows, reportRow{Entry: e}) }

// addSymbol adds an entry whose text is the signature of s.
func (p *report) addSymbol(e reply.Entry, f *relate.File, s *syntax.Symbol) {
	head := match.Span{Start: s.HeadStart, End: s.HeadEnd}
	p.rows = append(p.rows, reportRow{Entry: e, digest: p.digest(f), span: head, isSignature: true})
}

func (p *report) digest(f *relate.File) quote.Digest {
	if _, ok := p.digests[f]; !ok {
		p.digests[f] = quote.DigestOf(f.Text)
	}
	return p.digests[f]
}

// number makes a line one that can be inspected, and returns its number.
func (p *report) number(f *relate.File, line int) int {
	p.places = append(p.places, place{path: f.Path, line: line, digest: p.digest(f), index: len(p.places) + 1})
	return len(p.places)
}

// symbolEntry returns the entry of a symbol, without a number.
func symbolEntry(as reply.EntryType, f *relate.File, s *syntax.Symbol) reply.Entry {
	text := cmp.Or(s.Signature, s.Name)
	if !strings.Contains(text, s.Name) && s.Kind != syntax.KindTest && s.Kind != syntax.KindHeading {
		text = s.Name + ": " + text
	}
	return reply.Entry{
		Type: as, Path: display.Path(f.Path), Line: reply.Line{Number: s.Line, Text: text}, EndLine: s.EndLine,
		Name: shortName(s.Qualified()), Kind: string(s.Kind),
	}
}

// define adds a definition and returns its entry, to be changed.
func (p *report) define(section string, d relate.Definition) *reply.Entry {
	e := symbolEntry(reply.EntryDefinition, d.File, d.Symbol)
	e.Section, e.Index = section, p.number(d.File, d.Symbol.Line)
	if !strings.Contains(e.Text, d.Symbol.Container) {
		e.Note = "in " + shortName(d.Symbol.Container)
	}
	p.addSymbol(e, d.File, d.Symbol)
	return &p.rows[len(p.rows)-1].Entry
}

// defineAll adds a target's definitions. Signatures with no body are only counted.
func (p *report) defineAll(t *relate.Target) {
	all := t.All()
	bodies := slices.DeleteFunc(slices.Clone(all), func(d relate.Definition) bool { return d.Symbol.Prototype && d != t.Definition })
	for i, d := range bodies {
		if e := p.define("", d); i == 0 && len(bodies) < len(all) {
			e.Note = strings.TrimPrefix(e.Note+", also declared by "+display.Plural(len(all)-len(bodies), "signature"), ", ")
		}
	}
}

// maxNameBytes is longer than a name shown in full needs, so that cutting one
// seldom hides from redaction the start of a secret in it.
const maxNameBytes = 160

func shortName(name string) string { return display.Shorten(name, maxNameBytes) }

// reportLine gives an entry the line of f that holds focus, without its indent.
func (c *signalCall) reportLine(p *report, e reply.Entry, f *relate.File, focus match.Span) reportRow {
	span := search.LineAt(f.Text, focus.Start)
	for span.Start < focus.Start && (f.Text[span.Start] == ' ' || f.Text[span.Start] == '\t') {
		span.Start++
	}
	e.Path, e.Line = display.Path(f.Path), reply.Style{Budget: c.style.Budget}.Source(f.Path, f.Text).Line(e.Number, span, focus)
	e.Column = 0
	return reportRow{Entry: e, digest: p.digest(f), span: span, focus: focus}
}

// rowBytes is about how long a row of items may grow.
func (c *signalCall) rowBytes() int { return min(c.style.Budget/5, reply.MaxLineChars) }

// wrapped returns as many copies of an entry as its items need.
func (c *signalCall) wrapped(e reply.Entry, items []reply.Item) (rows []reportRow) {
	for len(items) > 0 || rows == nil {
		n := fitting(items, c.rowBytes())
		e.Items, items = items[:n], items[n:]
		rows = append(rows, reportRow{Entry: e})
		e.Note = ""
	}
	return rows
}

// clipped gives an entry the items that fit in some bytes, and counts the rest.
func clipped(e reply.Entry, items []reply.Item, room int) reply.Entry {
	n := fitting(items, room)
	e.Items, e.More = slices.Clone(items[:n]), len(items)-n
	return e
}

// fitting counts the items that fit in some bytes, which is at least one.
func fitting(items []reply.Item, room int) (n int) {
	for ; n < len(items); n++ {
		if room -= len(items[n].String()) + len(", "); room < 0 && n > 0 {
			break
		}
	}
	return n
}

func nameItems(names []string) (items []reply.Item) {
	for _, name := range names {
		items = append(items, reply.Item{Name: shortName(name)})
	}
	return items
}

func pathItems(paths []string) (items []reply.Item) {
	for _, path := range paths {
		items = append(items, reply.Item{Path: display.Path(path)})
	}
	return items
}

// discloseGaps adds to a report what its explorer left out.
func (c *signalCall) discloseGaps(p *report, e *relate.Explorer) error {
	gaps, err := e.Gaps()
	if err != nil {
		return err
	}
	c.disclose(p.head, &gaps.Coverage)
	if gaps.Unparsed > 0 && gaps.TimedOut {
		p.head.Partial("%s not parsed", display.Plural(gaps.Unparsed, "file"))
	} else if gaps.Unparsed > 0 {
		p.head.Partial("%s not parsed (maxFilesToParse)", display.Plural(gaps.Unparsed, "file"))
	}
	if gaps.Unparsed > 0 {
		p.head.Note("the nearest files were parsed first; narrow with glob or exclude, or raise maxFilesToParse")
	}
	if n := len(gaps.Unsupported); n > 0 {
		p.head.Partial("%s in an unsupported language", display.Plural(n, "file"))
		p.head.Note("no grammar, so imports and links are unknown in: %s", c.pathList(gaps.Unsupported))
	}
	var broken []string
	for _, path := range slices.Sorted(maps.Keys(gaps.Broken)) {
		broken = append(broken, fmt.Sprintf("%s:%d", display.Path(path), gaps.Broken[path]))
	}
	if len(broken) > 0 {
		p.head.Partial("syntax errors in %s", display.Plural(len(broken), "file"))
		p.head.Note("what is near these errors may be missed or misread: %s", c.style.Names(broken, len(broken)))
	}
	return nil
}

// finish stores a report and returns its first page.
func (c *signalCall) finish(p *report, e *relate.Explorer) (*reply.Result, error) {
	if err := c.discloseGaps(p, e); err != nil {
		return nil, err
	}
	return c.present(p)
}

// present is finish for a report whose gaps are disclosed.
func (c *signalCall) present(p *report) (*reply.Result, error) {
	p.digests = nil
	c.keep(p, 700*(len(p.rows)+len(p.detailed))+100*len(p.places))
	return p.page(c, snapshot.Mark{})
}

// fitsWhole reports whether some rows would make one page, with room for the hints to come.
func (c *signalCall) fitsWhole(p *report, rows []reportRow) bool {
	if len(rows) >= reply.MaxLines || c.args.Limit > 0 && len(rows) > c.args.Limit {
		return false
	}
	entries := make([]reply.Entry, len(rows))
	for i, row := range rows {
		entries[i] = row.Entry
	}
	r := p.head.Clone()
	r.SetEntries(p.found, entries)
	r.Hints = append(r.Hints, slices.Repeat([]reply.Hint{{Text: strings.Repeat(" ", 90)}}, 2)...)
	return c.style.Fits(r)
}

func (p *report) page(c *signalCall, at snapshot.Mark) (*reply.Result, error) {
	all := p.rows
	if at.View == detailedView {
		all = p.detailed
	}
	rest := all[min(at.Offset, len(all)):]
	limit := min(len(rest), cmp.Or(c.args.Limit, reply.MaxLines))
	if at.View == briefView && at.Offset < p.firstPage {
		limit = min(limit, p.firstPage-at.Offset)
	}
	entries := c.redacted(rest[:limit])
	found := c.style.Phrase("", p.found)
	return c.style.Fit(len(entries), func(n int) *reply.Result {
		r := p.head.Clone()
		if r.Offset, r.Rows = at.Offset, len(all); at.Offset > 0 {
			r.Notes, r.Skipped = nil, map[string]int{}
		}
		if at.Offset > 0 && firstNumber(entries[:n]) > 0 {
			r.Hints = nil
		}
		r.SetEntries(found, entries[:n])
		c.continueAt(r, at.View, at.Offset+n, n < len(rest))
		if p.detailed != nil && at.View == briefView {
			r.Hint(args.Encode(SignalArgs{Cursor: c.cursor(detailedView, 0)}), "with the text of each line")
		}
		if index := firstNumber(entries[:n]); index > 0 {
			r.Hint(args.Encode(SignalArgs{Cursor: r.Cursor, MatchIndices: []int{index}}), "inspect up to 5 by number")
		}
		return r
	}), nil
}

func firstNumber(entries []reply.Entry) int {
	for _, e := range entries {
		if e.Index > 0 {
			return e.Index
		}
		if len(e.Items) > 0 && e.Items[0].Index > 0 {
			return e.Items[0].Index
		}
	}
	return 0
}

// redacted returns the entries of some rows, masked if the call asks for that.
func (c *signalCall) redacted(rows []reportRow) []reply.Entry {
	entries := make([]reply.Entry, len(rows))
	sources := map[display.Path]*reply.Source{}
	if c.style.Redactor != nil {
		quoting := slices.DeleteFunc(slices.Clone(rows), func(row reportRow) bool { return row.digest == 0 })
		readAhead(c, quoting, func(row reportRow) string { return string(row.Path) })
	}
	for i, row := range rows {
		e := &entries[i]
		if *e = row.Entry; c.style.Redactor == nil {
			continue
		}
		path := string(e.Path)
		e.Section, e.Name, e.Note = c.style.Phrase(path, e.Section), c.style.Phrase(path, e.Name), c.style.Phrase(path, e.Note)
		e.Items = slices.Clone(e.Items)
		for j := range e.Items {
			e.Items[j].Name = c.style.Phrase(path, e.Items[j].Name)
		}
		if row.digest == 0 {
			e.Text = c.style.Phrase(path, e.Text)
			continue
		}
		if _, tried := sources[e.Path]; !tried {
			sources[e.Path] = nil
			if text, err := c.readText(path); err == nil && quote.DigestOf(text) == row.digest {
				sources[e.Path] = new(c.style.Source(path, text))
			}
		}
		if source := sources[e.Path]; source != nil && row.isSignature {
			e.Text = source.Signature(row.span, e.Text)
			continue
		}
		// Secrets are told from the whole text, so a changed file's lines cannot be shown.
		if e.Line = (reply.Line{Number: e.Number, Text: display.Mask}); sources[e.Path] != nil {
			e.Line = sources[e.Path].Line(e.Number, row.span, row.focus)
			e.Column = 0
		}
	}
	return entries
}

func (p *report) place(index int) (place, error) {
	switch {
	case len(p.places) == 0:
		return place{}, fmt.Errorf(`this %s has no numbered places; to read a file, call {"mode":"inspect","path":…}`, p.head.View)
	case index < 1 || index > len(p.places):
		return place{}, fmt.Errorf("#%d is out of range: this result has places 1 to %d", index, len(p.places))
	}
	return p.places[index-1], nil
}
