package grammar

import (
	"bytes"
	"strings"
)

// prepareAny does the preparing that suits every language.
func prepareAny(d *draft) {
	convertLineEnds(d)
	blankLongTables(d)
}

// EndsLinesWithCarriageReturns reports whether at least half of a text's lines end in "\r" alone.
func EndsLinesWithCarriageReturns(text []byte) bool {
	returns := bytes.Count(text, []byte("\r"))
	if returns == 0 {
		return false
	}
	lone := returns - bytes.Count(text, []byte("\r\n"))
	return lone >= bytes.Count(text, []byte("\n"))
}

// convertLineEnds gives line feeds to a text whose lines end in a lone carriage return.
func convertLineEnds(d *draft) {
	if !EndsLinesWithCarriageReturns(d.text) {
		return
	}
	for at := range d.occurrences("\r") {
		if !bytes.HasPrefix(d.text[at:], []byte("\r\n")) {
			d.put(at, '\n')
		}
	}
}

// longestTable is the size of the longest list of plain numbers that is parsed in full.
const longestTable = 64 << 10

// blankLongTables keeps only the first and last items of a very long list of
// numbers, such as a file embedded as an array. The list holds no facts, and its
// tree would take two hundred times its size.
func blankLongTables(d *draft) {
	inTable := func(b byte) bool { return strings.IndexByte("0123456789abcdefABCDEFxXuUL-., \t\r\n", b) >= 0 }
	// A run of that length must cover one of these offsets.
	for probe := longestTable; probe < len(d.text); probe += longestTable {
		run := Span{Start: probe, End: probe}
		for run.Start > 0 && inTable(d.text[run.Start-1]) {
			run.Start--
		}
		for run.End < len(d.text) && inTable(d.text[run.End]) {
			run.End++
		}
		first, last := bytes.IndexByte(d.at(run), ','), bytes.LastIndexByte(d.at(run), ',')
		if last-first > longestTable {
			d.blank(Span{Start: run.Start + first + 1, End: run.Start + last + 1})
		}
		probe = run.End
	}
}

// joinComments makes a few comments of a long run of comment lines. At each
// comment, some scanners read on to the end of the run, which takes quadratic time.
func joinComments(d *draft, marker string) {
	var run []Span // each from its marker to the end of its line
	for line := range d.lines() {
		text := bytes.TrimLeft(d.at(line), " \t")
		switch {
		case bytes.HasPrefix(text, []byte(marker)):
			run = append(run, Span{Start: line.End - len(text), End: line.End})
		case len(bytes.TrimSpace(text)) > 0:
			joinRun(d, run)
			run = run[:0]
		}
	}
	joinRun(d, run)
}

// joinRun keeps the last break at which the comments' spacing changes, since
// only those after it can belong to the definition that follows.
func joinRun(d *draft, run []Span) {
	const longestRun = 32
	if len(run) <= longestRun {
		return
	}
	kept := len(run) - 1
	indent := run[kept].Start - d.lineStart(run[kept].Start)
	for kept > 0 && run[kept].Start-run[kept-1].End == indent {
		kept--
	}
	for i := 1; i < len(run); i++ {
		if i == kept {
			continue
		}
		for at := run[i-1].End - len("\r\n"); at < run[i].Start; at++ {
			if d.text[at] == '\r' || d.text[at] == '\n' {
				d.put(at, ' ')
			}
		}
	}
}
