package toolbox_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// largeLog has 15 MB in 15,000 lines, of which each thousandth has an error and then a password.
func largeLog() string {
	var log strings.Builder
	for line := 1; line <= 15_000; line++ {
		text := "ok " + strings.Repeat(".", 1100)
		switch line % 1000 {
		case 500:
			text = "ERROR disk full"
		case 501:
			text = `db_password = "hunter2hunter2"`
		}
		fmt.Fprintf(&log, "%d %s\n", line, text)
	}
	return log.String() + "the last words\n"
}

// expect makes a call, and checks for texts in its reply. One that begins with ! must be absent.
func expect(t *testing.T, box *toolbox.Toolbox, tool, call string, texts ...string) *toolbox.Reply {
	t.Helper()
	answer, err := box.Call(t.Context(), "", tool, []byte(call))
	got := fmt.Sprint("error: ", err)
	if err == nil {
		got = answer.Text
	}
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "!")
		if strings.Contains(got, text) == absent {
			t.Errorf("%s: for %q, absent=%v:\n%.1500s", call, text, absent, got)
		}
	}
	return answer
}

func TestALargeFile(t *testing.T) {
	testenv.Isolate(t)
	log := largeLog()
	root := testenv.Tree(t, map[string]string{
		"app.log": log,
		"data.py": strings.Repeat("x = 1 # "+strings.Repeat(".", 1000)+"\n", 11_000),
		"cart.py": "def total(prices):\n    return sum(prices)\n\nclass Cart: pass\n",
		"shop.py": "from cart import total\n\ndef pay():\n    return total([1])\n",
	})
	box := open(t, root)
	signal := func(call string, texts ...string) *toolbox.Reply {
		t.Helper()
		return expect(t, box, "signal_grep", call, texts...)
	}

	t.Run("without a match leaves every mode complete", func(t *testing.T) {
		needGrammars(t)
		for _, call := range []string{
			`{"pattern":"total"}`, `{"pattern":"total","roles":["call"]}`, `{"allOf":["total","ERROR"]}`,
			`{"mode":"impact","symbol":"total"}`, `{"mode":"callers","symbol":"total"}`, `{"mode":"inspect","symbol":"total"}`,
			`{"mode":"find","pattern":"total of prices"}`, `{"mode":"explore","pattern":"total"}`,
			`{"mode":"implementations","symbol":"Cart"}`, `{"mode":"outline","glob":"!data.py"}`,
			`{"mode":"imports","path":"cart.py"}`, `{"mode":"tests","path":"cart.py"}`, `{"mode":"files"}`,
		} {
			signal(call, "!partial", "!error:")
		}
	})
	t.Run("is searched", func(*testing.T) {
		signal(`{"pattern":"ERROR","context":1}`, "complete: 15 ", "14500 ERROR", "14501 db_password")
		signal(`{"pattern":"ERROR","context":1,"redact":true}`, "14501 db_password", "!hunter2")
		signal(`{"pattern":"hunter2","redact":true}`, "14501 db_password", `!"hunter2hunter2"`)
		signal(`{"allOf":["ERROR","last words"]}`, "complete: 16 ")
		signal(`{"pattern":"full\\n\\d+ db","multiline":true}`, "complete: 30 ")
		signal(`{"mode":"find","pattern":"total of the disk"}`, "partial", "app.log")
		signal(`{"pattern":"ERROR","roles":["call"]}`, "partial", "app.log (it has a match, but is over 10MB)")
	})
	t.Run("is paged", func(t *testing.T) {
		var got []int
		follow(t, box, 8192, "signal_grep", map[string]any{"pattern": `^\d+00 `, "mode": "matches"}, func(r *toolbox.Reply) {
			for _, m := range r.Result.Matches {
				got = append(got, m.Number)
			}
		})
		if len(got) != 150 || !slices.IsSorted(got) || got[149] != 15_000 {
			t.Errorf("lines %v", got)
		}
	})
	t.Run("is read by line", func(t *testing.T) {
		signal(`{"mode":"inspect","path":"app.log","line":14500}`, "complete", "14500: 14500 ERROR")
		signal(`{"mode":"inspect","path":"app.log:7500-7501","redact":true}`, "7500 ERROR", "7501 db_", "!hunter2", "!7502")
		signal(`{"mode":"inspect","path":"app.log","line":15002}`, "error:", "15001")
		signal(`{"mode":"outline","path":"app.log"}`, "too large to parse")
		next := 13_900
		follow(t, box, 8192, "signal_grep", map[string]any{"mode": "inspect", "path": "app.log:13900-16000"}, func(r *toolbox.Reply) {
			for _, line := range r.Result.Excerpts[0].Lines {
				if line.Number != next || next <= 15_000 && !strings.HasPrefix(line.Text, fmt.Sprint(next, " ")) {
					t.Fatalf("line %d is %.20q, want line %d", line.Number, line.Text, next)
				}
				next++
			}
		})
		if next != 15_002 {
			t.Errorf("the range ended before line %d", next)
		}
	})
	t.Run("keeps to a limit", func(t *testing.T) {
		expect(t, box, "grep_search", `{"pattern":"ERROR"}`, "over the 10MB limit")
		limited := open(t, root, "--max-file-size", "10MB")
		expect(t, limited, "signal_grep", `{"pattern":"ERROR","path":"app.log"}`, "over the 10MB limit")
		expect(t, limited, "signal_grep", `{"mode":"inspect","path":"app.log:5"}`, "over the 10MB limit")
	})
	t.Run("is never stale", func(t *testing.T) {
		found := signal(`{"pattern":"ERROR"}`, "complete")
		inspect := fmt.Sprintf(`{"mode":"inspect","cursor":%q,"matchIndex":8}`, found.Result.Cursor)
		testenv.Write(t, root, "app.log", log+"ERROR again\n")
		signal(inspect, "7500: 7500 ERROR")
		signal(`{"pattern":"ERROR"}`, "complete: 16 ")
		// The match has the same offset as before, and another line number.
		testenv.Write(t, root, "app.log", strings.Replace(log, " ", "\n", 1))
		signal(inspect, "error:", "changed")
	})
}

func TestAnEnormousLine(t *testing.T) {
	testenv.Isolate(t)
	filler := strings.Repeat("var é=1;", 1<<20)
	line := "start();" + filler + filler + `needle({password:"hunter2hunter2"});` + filler + "finish();"
	box := open(t, testenv.Tree(t, map[string]string{"bundle.js": "// one\n" + line + "\n// needle\n"}))
	column := 8 + 2*8<<20 + 1
	found := expect(t, box, "signal_grep", `{"pattern":"needle","redact":true}`, "complete: 2 ", "needle({", "!hunter2")
	if m := found.Result.Matches[0]; m.Number != 2 || m.Column != column {
		t.Errorf("the match is at %d:%d, want 2:%d", m.Number, m.Column, column)
	}
	inspect := fmt.Sprintf(`{"mode":"inspect","cursor":%q,"matchIndex":1}`, found.Result.Cursor)
	expect(t, box, "signal_grep", inspect, "needle({", "!hunter2")
	expect(t, box, "signal_grep", `{"anyOf":["start","finish","needle"]}`, "complete: 2 ", "1 `finish`")
	expect(t, box, "signal_grep", `{"pattern":"absent"}`, "complete")
	expect(t, box, "signal_grep", `{"pattern":"start.*finish"}`, "partial", "a match of over 128KB may be missed")
	expect(t, box, "signal_grep", `{"mode":"inspect","path":"bundle.js:3"}`, "3: // needle")
}

func TestAFileOfVeryManySymbols(t *testing.T) {
	testenv.Isolate(t)
	var lock, flat strings.Builder
	lock.WriteString("packages:\n")
	for i := range 7_000 {
		fmt.Fprintf(&lock, "  p%d:\n    version: 1\n    size: 2\n", i)
	}
	for i := range 21_000 {
		fmt.Fprintf(&flat, "k%d = 1\n", i)
	}
	box := open(t, testenv.Tree(t, map[string]string{"lock.yaml": lock.String(), "flat.toml": flat.String()}))
	signal := func(call string, texts ...string) {
		t.Helper()
		expect(t, box, "signal_grep", call, texts...)
	}
	signal(`{"mode":"outline","path":"lock.yaml"}`, "partial: only the outermost 7001 ", "21001 keys", "p1, p2", "!version")
	signal(`{"mode":"outline","path":"flat.toml"}`, "partial: only the outermost 20000 ", "21000 keys")
	signal(`{"mode":"outline","path":"lock.yaml","symbol":"p6999"}`, "complete: 3 keys", "version")
	signal(`{"mode":"outline","path":"lock.yaml","symbol":"version"}`, "complete: 7000 keys")
	signal(`{"mode":"outline","path":"flat.toml","symbol":"k20999"}`, "complete: 1 key")
	signal(`{"mode":"inspect","path":"lock.yaml","symbol":"version"}`, "only the first 5 of 7000 ")
}
