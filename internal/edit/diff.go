package edit

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sigrep/sigrep/internal/reply"
)

const (
	diffContext   = 2
	diffLines     = 60
	diffLineBytes = 200
)

// Diff returns the hunks of a unified diff, cut short and safe to show.
func Diff(before, after string) string {
	// Its only error is for edits that do not fit the text.
	diff, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), diffContext)
	_, hunks, ok := strings.Cut(diff, "\n@@")
	if !ok {
		return ""
	}
	lines := strings.Split(strings.TrimSuffix("@@"+hunks, "\n"), "\n")
	shown := lines[:min(len(lines), diffLines)]
	for i, line := range shown {
		shown[i] = reply.Shorten(reply.Escape(strings.TrimSuffix(line, "\r")), diffLineBytes)
	}
	if more := len(lines) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("[%s of the diff not shown]", reply.Plural(more, "line")))
	}
	return strings.Join(shown, "\n")
}
