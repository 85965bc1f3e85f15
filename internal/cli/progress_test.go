package cli

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// visible returns what a terminal shows after some text.
func visible(text string) string {
	var rows []string
	for line := range strings.SplitSeq(text, "\n") {
		var row []rune
		for part := range strings.SplitSeq(line, "\r") {
			over := []rune(part)
			row = append(over, row[min(len(over), len(row)):]...)
		}
		rows = append(rows, strings.TrimRight(string(row), " "))
	}
	return strings.Join(rows, "\n")
}

func TestProgressAppearsInSilenceAndLeavesNoTrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen bytes.Buffer
		p := startProgress("searching", &screen, &screen)
		expect := func(after time.Duration, want string) {
			t.Helper()
			time.Sleep(after)
			p.mu.Lock()
			defer p.mu.Unlock()
			if got := visible(screen.String()); got != want {
				t.Errorf("the screen shows %q, want %q", got, want)
			}
		}
		expect(900*time.Millisecond, "")
		expect(1200*time.Millisecond, "searching… 2s")
		fmt.Fprintln(p, "a:1")
		expect(950*time.Millisecond, "a:1\n")
		expect(70*time.Second, "a:1\nsearching… 1m12s")
		p.stop()
		expect(time.Minute, "a:1\n")
	})
}
