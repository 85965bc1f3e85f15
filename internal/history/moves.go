package history

import (
	"bytes"
	"context"
	"path"
	"slices"
	"unicode"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

const (
	// maxSources bounds the files of one commit in which moved lines are looked for.
	maxSources = 500
	// movedShare is how many of a subject's lines must have been removed at one
	// place for it to count as moved from there.
	movedShare = 0.5
	// minMovedBytes keeps a short common line from passing for a move.
	minMovedBytes = 24
	// neighbours is how many lines on each side help to recognise a few short ones.
	neighbours = 3
)

// findMove looks for the subject among the lines that one step removed from its
// own file and from others of its kind. The place has no file if there is none.
func (t *tracer) findMove(ctx context.Context, file *patch.File, subject Subject, siblings []changes.File) (place, error) {
	sources := slices.DeleteFunc(slices.Clone(siblings), func(f changes.File) bool {
		return isAddition(f) || f.Path == file.Path || f.OldBlob == f.NewBlob || f.Repo.Dir != t.repo.Dir ||
			path.Ext(f.OldPath) != path.Ext(file.Path) ||
			t.Workspace.Protects(f.Repo, f.Path) || t.Workspace.Protects(f.Repo, f.OldPath)
	})
	wanted := tally(tellingLines(patch.Slice(file.New, subject.Lines)))
	var best place
	bestShare := 0.0
	consider := func(source *patch.File) {
		lines, share := densestRemoval(source, wanted, subject.Lines.Len())
		if share >= movedShare && share > bestShare {
			best, bestShare = place{file: source, lines: lines}, share
		}
	}
	consider(file)
	err := t.Workspace.ReadPairs(ctx, sources[:min(len(sources), maxSources)], func(pair revision.Pair) error {
		consider(patch.Of(pair, t.Encoding))
		return nil
	})
	if err != nil || best.file == nil {
		return place{}, err
	}
	if subject.Symbol != "" {
		best.symbol = symbolAround(t.facts(ctx, best.file.OldPath, best.file.Old), best.lines, subject)
	}
	if best.symbol != nil {
		best.lines = linesOf(best.symbol)
	}
	return best, nil
}

// findMoveWithNeighbours is findMove for a subject that is too short to be known
// by itself. It must be unchanged among the lines that moved with it.
func (t *tracer) findMoveWithNeighbours(
	ctx context.Context, file *patch.File, subject Subject, siblings []changes.File,
) (place, error) {
	around := func(lines changes.Range, text []byte) changes.Range {
		last := search.CountLines(text)
		return changes.Range{First: max(1, lines.First-neighbours), Last: min(last, lines.Last+neighbours)}
	}
	wider := Subject{Path: subject.Path, Lines: around(subject.Lines, file.New)}
	block, err := t.findMove(ctx, file, wider, siblings)
	if block.file == nil {
		return place{}, err
	}
	both := &patch.File{Old: block.file.Old, New: file.New}
	both.Compare(changes.Edit{Old: around(block.lines, both.Old), New: wider.Lines})
	if keptShare(both, subject.Lines) < 1 {
		return place{}, nil
	}
	return place{file: block.file, lines: mapBack(both, subject.Lines)}, nil
}

// densestRemoval returns the stretch of a file's removed lines that has the most
// of the wanted lines, and what share of them that is. The wanted lines come
// from a text of length lines.
func densestRemoval(f *patch.File, wanted map[string]int, length int) (changes.Range, float64) {
	type hit struct {
		line int
		text string
	}
	var hits []hit
	old := slices.Collect(bytes.Lines(f.Old))
	for _, e := range f.Edits {
		for line := e.Old.First; line <= e.Old.Last; line++ {
			text := bytes.TrimSpace(old[line-1])
			if wanted[string(text)] > 0 {
				hits = append(hits, hit{line, string(text)})
			}
		}
	}

	var best changes.Range
	bestCount, bestBytes := 0, 0
	held := map[string]int{} // by the window from first to the current hit
	first, count, size := 0, 0, 0
	dropFirst := func() {
		text := hits[first].text
		if held[text] <= wanted[text] {
			count--
			size -= len(text)
		}
		held[text]--
		first++
	}
	for _, h := range hits {
		held[h.text]++
		if held[h.text] <= wanted[h.text] {
			count++
			size += len(h.text)
		}
		for h.line-hits[first].line >= 2*length || held[hits[first].text] > wanted[hits[first].text] {
			dropFirst()
		}
		if count > bestCount {
			best = changes.Range{First: hits[first].line, Last: h.line}
			bestCount, bestBytes = count, size
		}
	}
	if bestBytes < minMovedBytes {
		return best, 0
	}
	total := 0
	for _, n := range wanted {
		total += n
	}
	return best, float64(bestCount) / float64(total)
}

// symbolAround returns the definition that some lines make up most of, or nil.
func symbolAround(facts *syntax.Facts, lines changes.Range, subject Subject) *syntax.Symbol {
	var best *syntax.Symbol
	bestShare := movedShare
	for i := range facts.Symbols {
		symbol := &facts.Symbols[i]
		own := linesOf(symbol)
		common := min(own.Last, lines.Last) - max(own.First, lines.First) + 1
		share := float64(common) / float64(max(own.Len(), lines.Len()))
		if common > 0 && symbol.Qualified() == subject.Symbol {
			return symbol
		}
		if share >= bestShare {
			best, bestShare = symbol, share
		}
	}
	return best
}

// tellingLines returns the lines of a text that are more than punctuation, trimmed.
func tellingLines(text []byte) []string {
	var lines []string
	for line := range bytes.Lines(text) {
		if bytes.ContainsFunc(line, isWordRune) {
			lines = append(lines, string(bytes.TrimSpace(line)))
		}
	}
	return lines
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func tally(items []string) map[string]int {
	counts := map[string]int{}
	for _, item := range items {
		counts[item]++
	}
	return counts
}

// keptShare returns what share of the telling lines among some new lines the old text has too.
func keptShare(f *patch.File, lines changes.Range) float64 {
	kept, all := 0, 0
	number := lines.First
	for line := range bytes.Lines(patch.Slice(f.New, lines)) {
		if bytes.ContainsFunc(line, isWordRune) {
			all++
			if !isNew(f, number) {
				kept++
			}
		}
		number++
	}
	if all == 0 {
		return 1
	}
	return float64(kept) / float64(all)
}

// likeness returns what share of their words two texts have in common.
func likeness(a, b []byte) float64 {
	isGap := func(r rune) bool { return !isWordRune(r) }
	wordsA, wordsB := bytes.FieldsFunc(a, isGap), bytes.FieldsFunc(b, isGap)
	unused := map[string]int{}
	for _, word := range wordsA {
		unused[string(word)]++
	}
	common := 0
	for _, word := range wordsB {
		if unused[string(word)] > 0 {
			unused[string(word)]--
			common++
		}
	}
	return 2 * float64(common) / float64(max(1, len(wordsA)+len(wordsB)))
}

// counterpart returns the old lines of an edit that stand for those of its new
// lines that are among lines. That is all of them, unless the edit is much
// larger: the history of one line must not become that of a rewritten file.
func counterpart(f *patch.File, e changes.Edit, lines changes.Range) changes.Range {
	const slack, enoughAlike, maxCompared = 4, 0.4, 20_000
	covered := changes.Range{First: max(e.New.First, lines.First), Last: min(e.New.Last, lines.Last)}
	if covered == e.New || e.Old.Len() <= covered.Len()+slack || e.Old.Len()*covered.Len() > maxCompared {
		return e.Old
	}
	text := patch.Slice(f.New, covered)
	old := patch.Slice(f.Old, e.Old)
	var best changes.Range
	bestScore := enoughAlike
	for first := e.Old.First; first+covered.Len()-1 <= e.Old.Last; first++ {
		score := likeness(patch.Slice(old, changes.Range{First: 1, Last: covered.Len()}), text)
		if score > bestScore {
			best, bestScore = changes.Range{First: first, Last: first + covered.Len() - 1}, score
		}
		_, old, _ = bytes.Cut(old, []byte{'\n'})
	}
	switch {
	case bestScore > enoughAlike:
		return best
	case lines.Last > e.New.Last: // The subject goes on below the edit.
		return changes.Range{First: e.Old.Last + 1, Last: e.Old.Last}
	}
	return changes.Range{First: e.Old.First, Last: e.Old.First - 1}
}
