package page

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

const (
	// coreLines is the fewest lines that are shown of a definition that has as many.
	coreLines = 7
	// minWorth is the least worth of any further line. A page is not filled for its own sake.
	minWorth = 0.02
)

// An explorationListing is the stored result of mode explore. A mark's offset counts definitions.
type explorationListing struct {
	*mode.Exploration
	answer *mode.Answer
}

func (l *explorationListing) size() (size int) {
	for _, d := range l.Definitions {
		size += 400 + 16*len(d.Lines)
	}
	return size
}

// A portion is some more lines of one definition. A page shows the first few portions.
type portion struct {
	definition int // counted from the page's first
	lines      int // that it then has
	worth      float64
}

// portionsOf gives each definition its core, and then one line at a time to whichever has the worthiest.
func portionsOf(definitions []mode.Definition) []portion {
	var cores, more []portion
	for i, d := range definitions {
		cores = append(cores, portion{definition: i, lines: min(coreLines, len(d.Lines))})
		for n := coreLines; n < min(len(d.Lines), reply.MaxLines) && d.Lines[n].Worth >= minWorth; n++ {
			more = append(more, portion{i, n + 1, d.Lines[n].Worth})
		}
	}
	slices.SortStableFunc(more, func(a, b portion) int { return cmp.Compare(b.worth, a.worth) })
	return append(cores, more...)
}

func (l *explorationListing) page(b *builder, at snapshot.Mark) (*reply.Result, error) {
	definitions := l.Definitions[min(at.Offset, len(l.Definitions)):]
	definitions = definitions[:min(len(definitions), cmp.Or(b.options.limit, l.PageSize))]
	readAhead(b, definitions, func(d mode.Definition) string { return d.File.Path })
	var sources []*trimmed
	for i := range definitions {
		source, err := b.openTrimmed(&definitions[i], at.Offset+i+1)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	// The hints are numbered, together with those that depend on the page.
	bare := *l.answer
	bare.Hints = nil
	head := b.headAt(&bare, reply.ViewExplore, at.Offset)
	head.View, head.Rows = reply.ViewExplore, len(l.Definitions)
	portions := portionsOf(definitions)
	withLinks := at.Offset == 0
	build := func(n int) *reply.Result {
		r := head.Clone()
		l.fill(b, r, sources, portions[:n])
		if withLinks {
			l.addLinks(b, r)
		}
		return r
	}
	// Under a small budget, the source of the first definition comes before all else.
	if len(portions) > 0 && !b.Style.Fits(build(1)) {
		withLinks = false
	}
	for len(portions) > 0 && portions[0].lines > 1 && !b.Style.Fits(withoutHints(build(1))) {
		portions[0].lines--
	}
	return b.Style.Fit(len(portions), build), nil
}

func withoutHints(r *reply.Result) *reply.Result {
	r.Hints = nil
	return r
}

// fill puts the source of some portions in a result, with the ways to go on.
func (l *explorationListing) fill(b *builder, r *reply.Result, sources []*trimmed, portions []portion) {
	var counts []int
	for _, p := range portions {
		if p.definition == len(counts) {
			counts = append(counts, 0)
		}
		counts[p.definition] = p.lines
	}
	var cut []int
	for i, count := range counts {
		e := sources[i].excerpt(count)
		r.Excerpts = append(r.Excerpts, e)
		if sources[i].Symbol.Kind != "" {
			r.Symbols = append(r.Symbols, b.symbol(sources[i].File.Path, &sources[i].Symbol))
		}
		file := reply.File{Path: e.Path, Note: b.status(sources[i].File.Path)}
		if !slices.Contains(r.Files, file) {
			r.Files = append(r.Files, file)
		}
		if len(e.Lines) <= e.EndLine-e.Line {
			cut = append(cut, e.Indices[0])
		}
	}
	end := r.Offset + len(counts)
	b.continueAt(r, 0, end, end < len(l.Definitions))

	// The example is of definitions that were cut, or else of the next one.
	const wholeAtOnce = 2
	open := request.Args{Cursor: r.Cursor, MatchIndices: cut[:min(len(cut), wholeAtOnce)]}
	if len(cut) == 0 && end < len(l.Definitions) {
		open.MatchIndices = []int{end + 1}
	}
	var hints []mode.Hint
	if r.Offset == 0 {
		hints = append(hints, l.answer.Hints...)
	}
	// A shell has no cursor and leaves this step out, so it is numbered last.
	if len(open.MatchIndices) > 0 {
		hints = append(hints, mode.Hint{Message: message.ReadWhole.With(), Call: open.Call()})
	}
	for _, hint := range hints {
		b.Style.Hint(r, message.NextStep.With(len(r.Hints)+1, hint.Message), hint.Call)
	}
}

// addLinks adds the calls and the tests.
func (l *explorationListing) addLinks(b *builder, r *reply.Result) {
	numbered := func(index int) reply.Numbered {
		d := &l.Definitions[index]
		return reply.Numbered{Index: index + 1, Name: b.Style.Words(d.Symbol.Name), Path: display.Path(d.File.Path), Line: d.Line}
	}
	r.Links = &reply.Links{Calls: []reply.Link{}, Tests: []reply.RelatedTest{}}
	for _, c := range l.Calls {
		link := reply.Link{From: numbered(c.From), To: numbered(c.To), Line: c.Line, Depth: c.Depth, Use: c.Class.String()}
		r.Links.Calls = append(r.Links.Calls, link)
	}
	for _, t := range l.Tests {
		test := reply.RelatedTest{Numbered: numbered(t.Definition), Why: b.Style.Words(t.Why)}
		r.Links.Tests = append(r.Links.Tests, test)
	}
}

func (l *explorationListing) place(index int) (mode.Place, error) {
	if index < 1 || index > len(l.Definitions) {
		return mode.Place{}, message.RankOutOfRange.Err(index, len(l.Definitions))
	}
	d := &l.Definitions[index-1]
	return mode.Place{File: d.File, Line: d.Line, Index: index}, nil
}

// A trimmed is a definition whose file is open, to show some of its lines.
type trimmed struct {
	*mode.Definition
	heading reply.Excerpt // with no lines
	text    quote.Text
	spans   []match.Span // of the file's lines
	rows    map[int]reply.Line
}

func (b *builder) openTrimmed(d *mode.Definition, index int) (*trimmed, error) {
	text, err := b.Style.Quotes.Open(d.File)
	if errors.Is(err, quote.ErrChanged) {
		return nil, message.ChangedSinceExploring.Err(display.Path(d.File.Path))
	}
	if err != nil {
		return nil, err
	}
	heading := reply.Excerpt{
		Path: display.Path(d.File.Path), Line: d.Symbol.Line, EndLine: d.Symbol.EndLine,
		Why: b.Style.Words(d.Why), Indices: []int{index},
	}
	if d.Symbol.Kind != "" {
		heading.What = b.Style.Words(message.Definition.With(d.Symbol.Kind, d.Symbol.Name))
	}
	const widestLine = 200
	return &trimmed{d, heading, text.Narrowed(widestLine), search.AllLines(text.Bytes()), map[int]reply.Line{}}, nil
}

// excerpt returns the n worthiest lines, less those that would be mere scraps.
func (t *trimmed) excerpt(n int) reply.Excerpt {
	e := t.heading
	e.Lines = []reply.Line{}
	for _, run := range t.runs(n) {
		isScrap := run.first > t.Line
		for number := run.first; number <= run.last; number++ {
			isScrap = isScrap && t.saysNothing(number)
		}
		for number := run.first; number <= run.last && !isScrap; number++ {
			e.Lines = append(e.Lines, t.row(number))
		}
	}
	return e
}

// A lineRun is some lines in a row.
type lineRun struct{ first, last int }

// runs returns the n worthiest lines. A gap of one line is filled, as marking it would save little.
func (t *trimmed) runs(n int) (runs []lineRun) {
	var numbers []int
	for _, line := range t.Lines[:n] {
		numbers = append(numbers, line.Number)
	}
	slices.Sort(numbers)
	end := min(t.Symbol.EndLine, len(t.spans))
	if n > 1 && numbers[n-1] == end-1 {
		numbers = append(numbers, end)
	}
	for i, number := range numbers {
		if i == 0 || number > numbers[i-1]+2 {
			runs = append(runs, lineRun{first: number})
		}
		runs[len(runs)-1].last = number
	}
	return runs
}

// saysNothing reports whether a line has no more than brackets and a short word, as "} else {" has.
func (t *trimmed) saysNothing(number int) bool {
	const shortWord = 4
	span := t.spans[number-1]
	return len(bytes.Trim(t.text.Bytes()[span.Start:span.End], " \t\r()[]{},;:")) <= shortWord
}

func (t *trimmed) row(number int) reply.Line {
	_, made := t.rows[number]
	if !made {
		t.rows[number] = t.text.Line(number, t.spans[number-1], match.Span{})
	}
	return t.rows[number]
}
