package toolbox_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// randomTree returns files of a few words, with some long lines, odd names and
// characters that take more room when shown.
func randomTree(rng *rand.Rand) map[string]string {
	words := []string{"ab", "abc", "Ab", "cd", "x", "内存", "\x1b", "\xff", strings.Repeat("long", 150)}
	dirs := []string{"", "a/", "a/b/", "c d/", "深/"}
	files := map[string]string{}
	for i := range 1 + rng.IntN(25) {
		var text strings.Builder
		for range rng.IntN(1 << rng.IntN(8)) {
			for range rng.IntN(4) {
				text.WriteString(words[min(rng.IntN(len(words)), rng.IntN(2*len(words)))] + " ")
			}
			text.WriteString([]string{"\n", "\n", "\r\n"}[rng.IntN(3)])
		}
		// A first byte of 0xff could begin a byte-order mark.
		files[fmt.Sprintf("%sf%d%s.txt", dirs[rng.IntN(len(dirs))], i, []string{"", "", "\n", ":1"}[rng.IntN(4)])] = "\n" + text.String()
	}
	return files
}

// plainMatches is the twin of a search: path:line for each line with any of the
// terms, in order.
func plainMatches(files map[string]string, terms ...string) (places []string) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for i, line := range strings.Split(files[path], "\n") {
			if slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(line, term) }) {
				places = append(places, fmt.Sprintf("%s:%d", path, i+1))
			}
		}
	}
	return places
}

// follow makes a call and each next one, checking that every reply fits.
func follow(t *testing.T, box *toolbox.Toolbox, budget int, tool string, call any, each func(*toolbox.Reply)) {
	t.Helper()
	for next := args.Encode(call); next != nil; {
		answer, err := box.Call(t.Context(), "", tool, next)
		if err != nil {
			t.Fatalf("%s: %v", next, err)
		}
		if lines := strings.Count(answer.Text, "\n") + 1; len(answer.Text) > budget || lines > reply.MaxLines || !utf8.ValidString(answer.Text) {
			t.Fatalf("%s: %d bytes in %d lines under a budget of %d:\n%s", next, len(answer.Text), lines, budget, answer.Text)
		}
		for _, m := range answer.Result.Matches {
			if utf8.RuneCountInString(m.Text) > quote.MaxRowChars {
				t.Fatalf("%s: a line of %d characters", next, utf8.RuneCountInString(m.Text))
			}
			if budget >= 512 && !strings.Contains(answer.Text, m.Text) {
				t.Fatalf("%s: the text lacks %q:\n%s", next, m.Text, answer.Text)
			}
		}
		each(answer)
		next = answer.Result.Next
	}
}

func TestFollowingNextYieldsEveryMatchOnce(t *testing.T) {
	testenv.Isolate(t)
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 1))
		files := randomTree(rng)
		budget := []int{config.MinBudget, 512, 700, 2000, 8192, 100_000}[rng.IntN(6)]
		box := open(t, testenv.Tree(t, files), "--budget", strconv.Itoa(budget))
		terms := [][]string{{"ab"}, {"内存"}, {"glo"}, {"abc", "cd"}}[rng.IntN(4)]
		want := plainMatches(files, terms...)

		call := request.Args{Mode: []string{"", "summary", "matches"}[rng.IntN(3)], IgnoreCase: new(false), Limit: rng.IntN(2) * rng.IntN(100)}
		if call.Pattern = terms[0]; len(terms) > 1 {
			call.Pattern, call.AnyOf = "", terms
		}
		if rng.IntN(3) == 0 {
			call.Context = new(rng.IntN(21))
		}
		var got []string
		counted := 0
		follow(t, box, budget, "signal_grep", call, func(answer *toolbox.Reply) {
			r := answer.Result
			if r.TotalMatches != len(want) || !r.Complete {
				t.Fatalf("seed %d: total %d, want %d:\n%s", seed, r.TotalMatches, len(want), answer.Text)
			}
			for _, m := range r.Matches {
				place := fmt.Sprintf("%s:%d", string(m.Path), m.Number)
				if want[m.Index-1] != place {
					t.Fatalf("seed %d: #%d is %q, want %q", seed, m.Index, place, want[m.Index-1])
				}
				if !m.Sample {
					got = append(got, place)
				}
			}
			for _, f := range r.Files {
				if r.View == reply.ViewSummary {
					counted += f.Count
				}
			}
		})
		if !slices.Equal(got, want) || counted != 0 && counted != len(want) {
			t.Fatalf("seed %d: signal_grep gave %d matches and summarised %d, want %d", seed, len(got), counted, len(want))
		}

		got = nil
		grep := map[string]any{"pattern": strings.Join(terms, "|"), "output_mode": "content"}
		follow(t, box, budget, "grep_search", grep, func(answer *toolbox.Reply) {
			for _, m := range answer.Result.Matches {
				got = append(got, fmt.Sprintf("%s:%d", string(m.Path), m.Number))
			}
		})
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: grep_search gave %d matches, want %d", seed, len(got), len(want))
		}
	}
}

func TestFollowingNextListsEveryFileOnce(t *testing.T) {
	testenv.Isolate(t)
	files := map[string]string{}
	for i := range 900 {
		files[fmt.Sprintf("d%d/f%d.txt", i%7, i)] = "x\n"
	}
	box := open(t, testenv.Tree(t, files))
	for tool, call := range map[string]any{
		"glob_search": map[string]any{"pattern": "**/*.txt"},
		"grep_search": map[string]any{"pattern": "x"},
		"signal_grep": request.Args{Mode: "files"},
	} {
		var got []string
		follow(t, box, 8192, tool, call, func(answer *toolbox.Reply) {
			for _, f := range answer.Result.Files {
				got = append(got, string(f.Path))
			}
		})
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(maps.Keys(files))) {
			t.Errorf("%s listed %d files, want each of %d once", tool, len(got), len(files))
		}
	}
}

func TestFollowingSourceCursorsYieldsTheWholeLine(t *testing.T) {
	testenv.Isolate(t)
	line := strings.Repeat("minified 内存 ", 40_000) + "needle" + strings.Repeat(";", 500)
	box := open(t, testenv.Tree(t, map[string]string{"min.txt": "first\n" + line + "\r\nlast\n"}))

	follow(t, box, 8192, "signal_grep", request.Args{Pattern: "needle"}, func(answer *toolbox.Reply) {
		m := answer.Result.Matches[0]
		if want := utf8.RuneCountInString(line) - 505; !m.Cut || m.Column != want || !strings.Contains(m.Text, "内存 needle;;") {
			t.Errorf("want a window on column %d, got:\n%s", want, answer.Text)
		}
	})
	var got strings.Builder
	follow(t, box, 8192, "signal_grep", request.Args{Path: "min.txt", Line: 2}, func(answer *toolbox.Reply) {
		for _, piece := range answer.Result.Excerpts[0].Lines {
			got.WriteString(piece.Text)
		}
	})
	if got.String() != line {
		t.Errorf("the pieces make %d bytes, want the line's %d", got.Len(), len(line))
	}
}

func TestAResultPastTheStoreKeepsExactTotals(t *testing.T) {
	testenv.Isolate(t)
	box := open(t, testenv.Tree(t, map[string]string{
		"a.txt": strings.Repeat("x\n", 40_000), "b.txt": strings.Repeat("x\n", 30_000), "c.txt": "x\n",
	}))
	summary := mustCall(t, box, request.Args{Pattern: "x"})
	if r := summary.Result; r.Complete || r.TotalMatches != 70_001 || !strings.HasPrefix(summary.Text, "partial: only 50000 matches are stored") {
		t.Fatalf("got:\n%s", summary.Text)
	}
	page := mustCall(t, box, request.Args{Cursor: summary.Result.Cursor, Path: "b.txt"})
	if !strings.Contains(page.Text, "b.txt (first 24999 of 30000)") {
		t.Fatalf("got:\n%s", page.Text)
	}
	narrower := mustCall(t, box, page.Result.Hints[0].Call).Result
	if !narrower.Complete || narrower.Rows != 30_000 {
		t.Errorf("the narrower search lists %d matches, want 30000", narrower.Rows)
	}
}

func mustCall(t *testing.T, box *toolbox.Toolbox, call any) *toolbox.Reply {
	t.Helper()
	answer, err := box.Call(t.Context(), "", "signal_grep", args.Encode(call))
	if err != nil {
		t.Fatal(err)
	}
	return answer
}
