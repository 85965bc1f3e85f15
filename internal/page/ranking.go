package page

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
)

const (
	// mostPlaces is the largest limit.
	mostPlaces = 100
	// excerptBytes is the most that is shown of a line. It keeps a page near 1,000 tokens.
	excerptBytes = 140
	// excerptLines is the most lines of a place.
	excerptLines = 3
)

// A rankingListing is the stored result of mode find.
type rankingListing struct {
	*mode.Ranking
	answer *mode.Answer
}

func (l *rankingListing) page(b *builder, at snapshot.Mark) (*reply.Result, error) {
	places := l.Places[min(at.Offset, len(l.Places)):]
	places = places[:min(len(places), cmp.Or(b.options.limit, l.PageSize))]
	readAhead(b, places, func(p rank.Place) string { return p.Path })
	rows := make([]reply.Ranked, len(places))
	for i := range places {
		// The places that fill up a page without a limit get one line each.
		lines := excerptLines
		if at.Offset == 0 && b.options.limit == 0 && i >= rank.Leaders {
			lines = 1
		}
		rows[i] = b.ranked(&places[i], at.Offset+i+1, lines)
	}
	if err := b.ctx.Err(); err != nil {
		return nil, err
	}
	head := b.headAt(l.answer, reply.ViewFind, at.Offset)
	head.Rows = len(l.Places)
	build := func(n int) *reply.Result {
		r := head.Clone()
		l.fill(b, r, rows[:n])
		return r
	}
	// Under a small budget, a place without its lines is better than lines cut anyhow.
	for len(rows) > 0 && len(rows[0].Lines) > 1 && !b.Style.Fits(build(1)) {
		rows[0].Lines = rows[0].Lines[:len(rows[0].Lines)-1]
	}
	return b.Style.Fit(len(rows), build), nil
}

// ranked gives the place of some rank an excerpt of some lines.
func (b *builder) ranked(p *rank.Place, index, lines int) reply.Ranked {
	row := reply.Ranked{
		Index: index, Path: display.Path(p.Path), Line: p.Line, EndLine: p.EndLine,
		Why: b.Style.Words(mode.Clues(p.Why)), Words: append([]string{}, p.Why.Words...),
		Lines: []reply.Line{}, Note: b.status(p.Path),
	}
	text, err := b.Style.Quotes.Open(quote.File{Path: p.Path, Digest: p.Digest})
	if err != nil {
		row.Note = b.Style.Words(message.ChangedSince.With())
		return row
	}
	row.Symbol = b.Style.Words(quote.Word(p.Symbol).Within(100))
	narrow := text.Narrowed(excerptBytes)
	for _, line := range excerptOf(p, lines) {
		span := line.Span
		span.Start = span.End - len(bytes.TrimLeft(text.Bytes()[span.Start:span.End], " \t"))
		shown := narrow.Line(line.Number, span, line.Focus)
		shown.Column = 0
		row.Lines = append(row.Lines, shown)
	}
	slices.SortFunc(row.Lines, func(a, b reply.Line) int { return a.Number - b.Number })
	return row
}

// excerptOf returns the n most telling lines of a place. If there are several, one
// is the head, which says what the others belong to.
func excerptOf(p *rank.Place, n int) []rank.Line {
	lines := slices.Clone(p.Excerpt[:min(n, len(p.Excerpt))])
	hasHead := slices.ContainsFunc(lines, func(line rank.Line) bool { return line.Number == p.Head.Number })
	if n == 1 || hasHead || p.Head.Number == 0 {
		return lines
	}
	return append(lines[:min(n-1, len(lines))], p.Head)
}

// files returns the files of some rows, best first. The first page also has the
// best files of all, as many as it has rows, though their places may come later.
func (l *rankingListing) files(b *builder, rows []reply.Ranked, offset int) (files []reply.File) {
	for i, path := range l.Files {
		file := reply.File{Path: display.Path(path), Note: b.status(path)}
		for _, row := range rows {
			if row.Path == file.Path {
				file.Count++
				file.Note = row.Note
			}
		}
		if file.Count > 0 || offset == 0 && i < min(len(rows), rank.Leaders) {
			files = append(files, file)
		}
	}
	return files
}

// fill puts rows in a result, with the ways to go on.
func (l *rankingListing) fill(b *builder, r *reply.Result, rows []reply.Ranked) {
	r.Ranking = rows
	r.Files = append(r.Files, l.files(b, rows, r.Offset)...)
	changed := map[display.Path]bool{}
	for _, row := range rows {
		p := &l.Places[row.Index-1]
		if len(row.Lines) == 0 {
			changed[row.Path] = true
			continue
		}
		isBest := func(line reply.Line) bool { return line.Number == p.Excerpt[0].Number }
		best := max(slices.IndexFunc(row.Lines, isBest), 0)
		r.Matches = append(r.Matches, reply.Match{
			Index: row.Index, Path: row.Path, Line: row.Lines[best], Term: strings.Join(row.Words, " "), Symbol: row.Symbol,
		})
		if row.Symbol != "" {
			symbol := reply.Symbol{Name: row.Symbol, Kind: p.Kind, Path: row.Path, Line: p.Line, EndLine: p.EndLine}
			r.Symbols = append(r.Symbols, symbol)
		}
	}
	end := r.Offset + len(rows)
	b.continueAt(r, 0, end, end < len(l.Places))
	if len(changed) > 0 {
		hint := mode.Repeat(message.ChangedSinceRanking.With(len(changed)), b.Args)
		b.Style.Hint(r, hint.Message, hint.Call)
	}
	if len(rows) > 0 {
		b.offerInspect(r, rows[0].Index)
	}
	if end == len(l.Places) && len(l.Files) < min(r.TotalFiles, mostPlaces) {
		longer := b.Args
		longer.Limit = mostPlaces
		hint := mode.Repeat(message.LongerRanking.With(), longer)
		b.Style.Hint(r, hint.Message, hint.Call)
	}
}

func (l *rankingListing) place(index int) (mode.Place, error) {
	if index < 1 || index > len(l.Places) {
		return mode.Place{}, message.RankOutOfRange.Err(index, len(l.Places))
	}
	p := &l.Places[index-1]
	file := quote.File{Path: p.Path, Digest: p.Digest}
	return mode.Place{File: file, Line: p.Excerpt[0].Number, First: p.Line, Last: p.EndLine, Index: index}, nil
}
