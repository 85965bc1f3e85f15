package edit

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sigrep/sigrep/internal/display"
)

const (
	diffContext   = 2
	diffLines     = 60
	diffLineBytes = 200
	diffLead      = 60 // bytes before the change in a long line
)

// Diff returns the hunks of a unified diff, cut short and safe to show, and
// the number of lines that were cut.
func Diff(before, after string) (text string, more int) {
	// Its only error is for edits that do not fit the text.
	diff, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), diffContext)
	_, hunks, ok := strings.Cut(diff, "\n@@")
	if !ok {
		return "", 0
	}
	lines := strings.Split(strings.TrimSuffix("@@"+hunks, "\n"), "\n")
	first := lines[:min(len(lines), diffLines)]
	var shown []string
	for _, line := range first {
		line = strings.TrimSuffix(fromChange(line, first), "\r")
		shown = append(shown, display.Shorten(display.Escape(line), diffLineBytes))
	}
	return strings.Join(shown, "\n"), len(lines) - len(shown)
}

// fromChange drops the start of a long line that its other version shares, so
// that cutting it short does not hide the change.
func fromChange(line string, lines []string) string {
	if len(line) <= diffLineBytes {
		return line
	}
	shared := 0
	for _, other := range lines {
		signs := line[:1] + other[:1]
		if signs == "-+" || signs == "+-" {
			n := 1
			for n < min(len(line), len(other)) && line[n] == other[n] {
				n++
			}
			shared = max(shared, n)
		}
	}
	if shared <= 2*diffLead {
		return line
	}
	start := shared - diffLead
	for start < shared && !utf8.RuneStart(line[start]) {
		start++
	}
	return line[:1] + "…" + line[start:]
}
