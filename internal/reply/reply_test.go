package reply_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
)

// pageOf returns a page with the first rows of some lines.
func pageOf(style reply.Style, lines []string, rows int) *reply.Result {
	r := style.New(reply.ViewMatches)
	r.TotalMatches, r.Rows, r.TotalFiles = len(lines), len(lines), 1
	for i, text := range lines[:rows] {
		r.Matches = append(r.Matches, reply.Match{Index: i + 1, Path: "a.txt", Line: reply.Line{Number: i + 1, Text: text}})
	}
	r.Next = style.Call(request.Args{Cursor: "rest"}.Call())
	return r
}

func TestFitGivesTheMostRowsThatFit(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 1))
		style := reply.Style{Budget: 256 << rng.IntN(8)}
		lines := make([]string, 1+rng.IntN(300))
		for i := range lines {
			lines[i] = strings.Repeat("内x", rng.IntN(1<<rng.IntN(8)))
		}
		want := 1
		for want < len(lines) && style.Fits(pageOf(style, lines, want+1)) {
			want++
		}
		if style.Fits(pageOf(style, lines, len(lines))) { // a whole result has a shorter first line
			want = len(lines)
		}
		page := style.Fit(len(lines), func(rows int) *reply.Result { return pageOf(style, lines, rows) })
		text, _ := style.Text(page)
		if len(page.Matches) != want {
			t.Fatalf("seed %d: %d rows, want %d", seed, len(page.Matches), want)
		}
		if len(text) > style.Budget || strings.Count(text, "\n") >= reply.MaxLines || !utf8.ValidString(text) {
			t.Fatalf("seed %d: %d bytes under a budget of %d:\n%s", seed, len(text), style.Budget, text)
		}
		if !strings.HasSuffix(text, `{"cursor":"rest"}`) {
			t.Fatalf("seed %d: the way to go on is lost:\n%s", seed, text)
		}
	}
}

func TestEachReasonHasItsCode(t *testing.T) {
	style := reply.Style{Budget: 8192}
	r := pageOf(style, []string{"x"}, 1)
	style.Partial(r, message.Unreadable.With(2))
	text, _ := style.Text(r)
	if r.Complete || !strings.HasPrefix(text, "partial: "+r.Reasons[0]) {
		t.Errorf("got %s", text)
	}
	if got, want := string(args.Encode(r.ReasonCodes)), `[{"code":"unreadable","values":[2]}]`; got != want {
		t.Errorf("the codes are %s, want %s", got, want)
	}
}

func TestASentenceReadsTheSameAfterJSON(t *testing.T) {
	style := reply.Style{Budget: 8192}
	said := style.Say(message.FindAsText.With(message.TermInFiles.With(message.Term("a("), 1), request.Args{Pattern: "a("}.Call()))
	var sent reply.Sentence
	if err := json.Unmarshal(args.Encode(said), &sent); err != nil {
		t.Fatal(err)
	}
	want := "`a(` in 1 file. To find this text as it is, call " + `{"pattern":"a("}`
	if got := style.Words(sent); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnUnknownCodeStillShowsItsValues(t *testing.T) {
	if got := (reply.Style{}).Words(message.Code("fromNewerSigrep").With(3, "x")); got != "fromNewerSigrep 3 x" {
		t.Errorf("got %s", got)
	}
}

func TestALongListIsCutAndCounted(t *testing.T) {
	var paths []string
	for i := range 500 {
		paths = append(paths, fmt.Sprintf("dir/%03d.go", i))
	}
	if got, want := (reply.Style{Budget: 500}).Words(message.Paths(paths)), "dir/000.go, dir/001.go and 498 more"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAWorkspaceIsAddedToCallsAndNotToQuotedText(t *testing.T) {
	style := reply.Style{Budget: 8192, Workspace: "web"}
	got := style.Error(message.FindAsText.Err(errors.New(`x {"a":1}`), request.Args{Pattern: "a"}.Call()))
	if !strings.Contains(got, ` x {"a":1}. `) || !strings.HasSuffix(got, `{"workspace":"web","pattern":"a"}`) {
		t.Errorf("got %s", got)
	}
}

func TestALongErrorKeepsItsCauseAndRemedy(t *testing.T) {
	style := reply.Style{Budget: 300}
	got := style.Error(errors.New("cause \x1b" + strings.Repeat("内", 1000) + " remedy"))
	if len(got) > style.Budget || !utf8.ValidString(got) || !strings.HasPrefix(got, `cause \x1b`) || !strings.HasSuffix(got, " remedy") {
		t.Errorf("got %d bytes: %s", len(got), got)
	}
}

func TestAShellGetsCommandsAndItsOwnPaths(t *testing.T) {
	style := reply.Style{
		Budget:   8192,
		Shell:    func(call json.RawMessage) string { return "run " + string(call) },
		Relocate: func(path string) string { return "../" + path },
	}
	got := style.Words(message.FindAsText.With(display.Path("a.go"), request.Args{Path: "b.go"}.Call()))
	if want := `../a.go. To find this text as it is, call run {"path":"../b.go"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
