package tools

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/cache"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/snapshot"
)

const (
	// findSelectors lets literal and ignoreCase through, as that is how words are always read.
	findSelectors = scopeSelectors + "pattern encoding literal ignoreCase"
	// FindPageSize is how many places a ranking shows without a limit.
	FindPageSize = 10
	// mostPlaces is the largest limit.
	mostPlaces = 100
	// excerptBytes is the most that is shown of a line. It keeps a page near 1,000 tokens.
	excerptBytes = 140
)

// newRanker takes the ranker's share out of the settings' cache memory.
func newRanker(s *config.Settings) *rank.Ranker {
	if s.Cache == cache.Off {
		return rank.New(0)
	}
	share := s.CacheMemory / 8
	s.CacheMemory -= share
	return rank.New(share)
}

// find answers mode find: the places that best fit a description.
func (c *signalCall) find() (*reply.Result, error) {
	if c.args.Pattern == "" {
		return nil, errors.New(`find needs a pattern: plain words, as in {"mode":"find","pattern":"where retries back off"}`)
	}
	if c.args.IgnoreCase != nil && !*c.args.IgnoreCase {
		return nil, c.args.refuseOthers("mode find", strings.TrimSuffix(findSelectors, "ignoreCase"))
	}
	scope, err := c.scope()
	if err != nil {
		return nil, err
	}
	found, err := c.ranker.Find(c.deadline, c.tree, rank.Request{
		Scope: scope, Encoding: c.encoding, Text: c.args.Pattern, Want: cmp.Or(c.args.Limit, FindPageSize),
	})
	if errors.Is(err, rank.ErrNoWords) {
		return nil, fmt.Errorf("%w; to find it as it is, call %s", err, c.args.with(func(a *SignalArgs) { a.Mode, a.Literal = "", true }))
	} else if err != nil {
		return nil, err
	}

	head := c.newResult(reply.ViewFind)
	head.TotalMatches, head.TotalFiles, head.Rows = found.Files, found.Files, len(found.Places)
	c.disclose(head, &found.Seen)
	if list := found.Shortlist; list != nil {
		head.Partial("the scope is too large to rank every file")
		head.Note("candidates had to hold %s, and a quick count chose %d of them to rank; a narrower path or glob is ranked in full",
			c.wordList(list.Words, "one of "), list.Ranked)
	}
	if len(found.Places) == 0 {
		c.explainNoPlaces(head, &found.Seen)
		return c.style.Fit(0, func(int) *reply.Result { return head.Clone() }), nil
	}
	if len(found.Absent) > 0 {
		head.Note("no file has %s", c.wordList(found.Absent, "any of "))
	}
	l := &findListing{head: head, places: found.Places}
	c.keep(l, 600*len(l.places))
	return l.page(c, snapshot.Mark{})
}

// wordList quotes some words, after a prefix if there are several.
func (c *call) wordList(words []string, several string) string {
	if len(words) == 1 {
		return reply.Quote(words[0])
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = reply.Quote(word)
	}
	return several + c.style.Names(quoted, len(words))
}

func (c *signalCall) explainNoPlaces(r *reply.Result, seen *search.Coverage) {
	a := c.args
	r.Hint(nil, "looked at %s; words are matched in any form but not by meaning, so try those that the code might use", display.Plural(seen.Scanned, "file"))
	wider := []string{"path", "paths", "glob", "exclude", "hidden", "maxDepth", "changes"}
	if slices.ContainsFunc(args.Given(a), func(name string) bool { return slices.Contains(wider, name) }) {
		r.Hint(a.with(func(a *SignalArgs) { args.Clear(a, wider...) }), "to rank the whole tree")
	} else if seen.Skipped[search.Ignored] > 0 {
		r.Hint(a.with(func(a *SignalArgs) { a.Ignored = true }), "to rank ignored files too")
	}
}

// A findListing is the stored result of mode find. It holds no text: a page
// reads its files again, and shows lines only of those that are unchanged.
type findListing struct {
	head   *reply.Result
	places []rank.Place
}

func (l *findListing) page(c *signalCall, at snapshot.Mark) (*reply.Result, error) {
	places := l.places[min(at.Offset, len(l.places)):]
	places = places[:min(len(places), cmp.Or(c.args.Limit, FindPageSize))]
	rows := make([]reply.Ranked, len(places))
	readAhead(c, places, func(p rank.Place) string { return p.Path })
	err := pool.Each(len(places), func(_, i int) error {
		rows[i] = c.showPlace(&places[i], at.Offset+i+1)
		return c.ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	build := func(n int) *reply.Result {
		r := l.head.Clone()
		if r.Offset = at.Offset; at.Offset > 0 {
			r.Notes, r.Skipped = nil, map[string]int{}
		}
		l.fill(c, r, rows[:n])
		return r
	}
	// Under a small budget, a place without its lines is better than lines cut anyhow.
	for len(rows) > 0 && len(rows[0].Lines) > 1 && !c.style.Fits(build(1)) {
		rows[0].Lines = rows[0].Lines[:len(rows[0].Lines)-1]
	}
	return c.style.Fit(len(rows), build), nil
}

// showPlace gives the place of some rank its excerpt.
func (c *signalCall) showPlace(p *rank.Place, index int) reply.Ranked {
	row := reply.Ranked{Index: index, Path: display.Path(p.Path), Line: p.Line, EndLine: p.EndLine, Words: p.Words, Lines: []reply.Line{}, Note: c.status(p.Path)}
	text, err := c.readText(p.Path)
	if err != nil || quote.DigestOf(text) != p.Digest {
		row.Note = "changed since"
		return row
	}
	narrow := c.style
	narrow.Budget = min(narrow.Budget, 4*excerptBytes) // a row takes a quarter of it
	source := narrow.Source(p.Path, text)
	row.Symbol = display.Shorten(c.style.Phrase(p.Path, p.Symbol), 100)
	for _, line := range p.Excerpt {
		span := line.Span
		span.Start = span.End - len(bytes.TrimLeft(text[span.Start:span.End], " \t"))
		shown := source.Line(line.Number, span, line.Focus)
		shown.Column = 0
		row.Lines = append(row.Lines, shown)
	}
	slices.SortFunc(row.Lines, func(a, b reply.Line) int { return a.Number - b.Number })
	return row
}

// fill puts rows in a result, with the ways to go on.
func (l *findListing) fill(c *signalCall, r *reply.Result, rows []reply.Ranked) {
	r.Ranking = rows
	changed := 0
	for _, row := range rows {
		p := &l.places[row.Index-1]
		r.Files = append(r.Files, reply.File{Path: row.Path, Count: 1, Note: row.Note})
		if len(row.Lines) == 0 {
			changed++
			continue
		}
		best := max(slices.IndexFunc(row.Lines, func(line reply.Line) bool { return line.Number == p.Excerpt[0].Number }), 0)
		r.Matches = append(r.Matches, reply.Match{Index: row.Index, Path: row.Path, Line: row.Lines[best], Term: strings.Join(row.Words, " "), Symbol: row.Symbol})
		if row.Symbol != "" {
			r.Symbols = append(r.Symbols, reply.Symbol{Name: row.Symbol, Kind: p.Kind, Path: row.Path, Line: p.Line, EndLine: p.EndLine})
		}
	}
	end := r.Offset + len(rows)
	c.continueAt(r, 0, end, end < len(l.places))
	if changed > 0 {
		r.Hint(c.searchAgain(), "%s here changed since the ranking; search again", display.Plural(changed, "file"))
	}
	if len(rows) > 0 {
		r.Hint(args.Encode(SignalArgs{Cursor: r.Cursor, MatchIndices: []int{rows[0].Index}}), "inspect up to 5 by number")
	}
	if end == len(l.places) && end < min(r.TotalFiles, mostPlaces) {
		r.Hint(c.kept.origin.with(func(a *SignalArgs) { a.Limit = mostPlaces }), "for a longer ranking")
	}
}

func (l *findListing) place(index int) (place, error) {
	if index < 1 || index > len(l.places) {
		return place{}, fmt.Errorf("place %d is out of range: this ranking has places 1 to %d", index, len(l.places))
	}
	p := &l.places[index-1]
	return place{path: p.Path, digest: p.Digest, line: p.Excerpt[0].Number, index: index}, nil
}
