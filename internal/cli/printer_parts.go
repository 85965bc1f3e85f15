package cli

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
)

// A partPrinter makes one block of the hits of a large file, which come a part at
// a time, after those of all other files.
type partPrinter struct {
	*printer
	maxCount int // of lines in a file, unless negative

	file  *block // nil between files
	lines int    // that matched, so far
	count int    // what -c prints
}

// A heldLine is a line of context from a part's margin. It waits, as it may turn out to be a match.
type heldLine struct {
	number int
	out    []byte
}

func (p *partPrinter) print(path display.Path, hit *search.Hit) error {
	if !hit.SameFile {
		if err := p.endFile(); err != nil {
			return err
		}
		p.file = &block{printer: p.printer, path: p.paint(pathColour, path.String())}
		p.lines, p.count = 0, 0
	}
	if hit.SameLine {
		p.lines-- // it is about to be counted again
	}
	room := len(hit.Lines)
	if p.maxCount >= 0 {
		room = min(room, p.maxCount-p.lines)
	}
	p.lines += len(hit.Lines)
	if room <= 0 {
		return nil
	}
	hit.Lines = hit.Lines[:room]

	b := p.file
	b.text = hit.Text
	switch p.form {
	case countsOnly:
		p.count += b.count(hit)
	case everyLine:
		b.source = quote.NewText(hit.Path, hit.Text, p.redactor, 0)
		b.part = hit.Part
		b.addLines(hit, nil)
		b.flush()
	}
	return b.err
}

// endFile prints what was waiting for the end of the latest file.
func (p *partPrinter) endFile() error {
	b := p.file
	if b == nil || p.form == nothing {
		return nil
	}
	p.file = nil
	switch p.form {
	case namesOnly:
		b.addName()
	case countsOnly:
		b.addCount(p.count)
	default:
		b.release(b.printed + len(b.held) + 1)
	}
	b.flush()
	p.mu.Unlock()
	return b.err
}

// hold is addLine for a line of context that the next part owns.
func (b *block) hold(number int, line match.Span) {
	waiting := &block{printer: b.printer, path: b.path, text: b.text, source: b.source}
	waiting.appendLine(number, '-', line, nil)
	b.held = append(b.held, heldLine{number, waiting.out})
}

// release prints the held lines that come before a line, and drops the others.
func (b *block) release(before int) {
	for _, line := range b.held {
		if line.number < before {
			b.out = append(b.out, line.out...)
			b.printed = line.number
		}
	}
	b.held = nil
}

// addPiece prints the part's own piece of an enormous line, and the rest of a match that starts in it.
func (b *block) addPiece(number int, hit *search.Hit) {
	line := hit.Lines[0]
	found, err := b.part.Occurrences(hit.Matcher, b.text, hit.Lines, maxHighlights)
	b.err = cmp.Or(b.err, err)
	shown := match.Span{Start: b.part.Own.Start, End: min(b.part.Own.End, line.End)}
	// A match that runs to the end of the text may be cut in a secret.
	matches := slices.DeleteFunc(found[0], func(m match.Span) bool { return m.End == len(b.text) && b.part.EndsMidLine })
	if len(matches) > 0 {
		shown.End = max(shown.End, matches[len(matches)-1].End)
	}
	if !b.coloured {
		matches = nil
	}
	b.addPrefix(number, ':')
	if b.part.CharsBefore > 0 {
		b.out = append(b.out, display.Ellipsis...)
	}
	b.addText(shown, matches)
	if shown.End < line.End {
		b.out = append(b.out, display.Ellipsis...)
	}
	b.out = append(b.out, '\n')
}
