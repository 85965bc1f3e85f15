package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// The repair of the open bracket blanks its line, and with it the quote that
// ended the heredoc's terminator. The next quote is over 255 bytes away.
func TestHalfTypedHeredoc(t *testing.T) {
	text := "def needle\n  x = <<~'SQL\n  it's (\nend\n"
	for i := range 20 {
		text += fmt.Sprintf("def method%d\n  %d\nend\n", i, i)
	}
	text += "puts 'x'\n"

	facts := mustParse(t, "a.rb", text)
	checkShape(t, facts, []byte(text))
	if len(facts.Errors) == 0 {
		t.Error("no syntax error is reported")
	}
}

// A failure here is the death of the test process.
func TestAnyHeredocIsSurvived(t *testing.T) {
	pieces := []string{
		"<<", "<<~", "<<-", "x = <<~'", `x = <<"`, "x = <<`", "'", `"`, "`", "(", "[", "{", "\n", "\n", "\r\n", "SQL", " ",
		"def a\n", "end\n", strings.Repeat("A", 127), strings.Repeat("é", 127), strings.Repeat("b\n", 127),
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		var text strings.Builder
		for range 16 {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkShape(t, mustParse(t, "a.rb", text.String()), []byte(text.String()))
	}
}
