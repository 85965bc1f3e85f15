package toolbox_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

func needGrammars(t *testing.T) {
	t.Helper()
	if !syntax.HasGrammar("a.py") {
		t.Skip("this build has no grammars")
	}
	testenv.Isolate(t)
}

// callers returns a tree in which lib.py defines target, with every line that names it elsewhere.
func callers(rng *rand.Rand) (files map[string]string, uses, importers, cases []string) {
	files = map[string]string{"lib.py": "def target(): pass\n"}
	for i := range 1 + rng.IntN(40) {
		path := fmt.Sprintf("%s%s%d.py", []string{"", "a b/", "深/"}[rng.IntN(3)], []string{"user", "test_"}[rng.IntN(2)], i)
		var lines []string
		add := func(line string) {
			if lines = append(lines, line); strings.Contains(line, "target") {
				uses = append(uses, path+":"+strconv.Itoa(len(lines)))
			}
		}
		if rng.IntN(3) > 0 {
			add("from lib import target")
			importers = append(importers, path)
		}
		for j := range rng.IntN(12) {
			add(fmt.Sprintf("def test_%d():", j))
			if add("    target()"); strings.Contains(path, "test_") {
				cases = append(cases, path+":"+strconv.Itoa(len(lines)-1))
			}
			for range rng.IntN(1 << rng.IntN(5)) {
				add([]string{"    target(1)", "    # target \x1b", "    x = target", "    pass"}[rng.IntN(4)])
			}
		}
		files[path] = strings.Join(lines, "\n") + "\n"
	}
	return files, uses, importers, cases
}

func TestStructurePagesLoseNothing(t *testing.T) {
	needGrammars(t)
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 2))
		files, uses, importers, cases := callers(rng)
		budget := []int{1024, 2048, 8192}[seed%3]
		box := open(t, testenv.Tree(t, files), "--budget", strconv.Itoa(budget))
		check := func(call request.Args, want []string, listed func(*reply.Result) []string) {
			t.Helper()
			var got []string
			follow(t, box, budget, "signal_grep", call, func(answer *toolbox.Reply) {
				if last := answer.Text[strings.LastIndexByte(answer.Text, '\n')+1:]; !strings.HasPrefix(answer.Text, "complete: ") || !strings.Contains(last, `"`) {
					t.Fatalf("seed %d: no status, or no way to go on:\n%s", seed, answer.Text)
				}
				got = append(got, listed(answer.Result)...)
			})
			if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				t.Fatalf("seed %d, %s:\n got %q\nwant %q", seed, args.Encode(call), got, want)
			}
		}
		// Comments may be only counted, and are then in the view with every line's text.
		isComment := func(place string) bool {
			path, number, _ := strings.Cut(place, ":")
			line, _ := strconv.Atoi(number)
			return strings.Contains(strings.Split(files[path], "\n")[line-1], "#")
		}
		matches := func(r *reply.Result) (places []string) {
			for _, m := range r.Matches {
				places = append(places, fmt.Sprintf("%s:%d", string(m.Path), m.Number))
			}
			return places
		}
		impact := request.Args{Mode: "impact", Symbol: "target", Limit: int(seed % 4 * 5)}
		check(impact, slices.DeleteFunc(slices.Clone(uses), isComment), func(r *reply.Result) []string {
			return slices.DeleteFunc(matches(r), isComment)
		})
		check(withEveryLine(t, box, impact), uses, matches)
		check(request.Args{Mode: "imports", Path: "lib.py"}, importers, func(r *reply.Result) (paths []string) {
			for _, f := range r.Files {
				paths = append(paths, string(f.Path))
			}
			return paths
		})
		check(request.Args{Mode: "tests", Symbol: "target"}, cases, func(r *reply.Result) (places []string) {
			for _, e := range r.Structure.Entries {
				for _, it := range e.Items {
					places = append(places, fmt.Sprintf("%s:%d", string(e.Path), it.Lines[0]))
				}
			}
			return places
		})
	}
}

// withEveryLine returns the call for the view of a result that has the text of every line.
func withEveryLine(t *testing.T, box *toolbox.Toolbox, call request.Args) request.Args {
	for _, hint := range mustCall(t, box, call).Result.Hints {
		if hint.TextCode.Code == message.WithText {
			var detailed request.Args
			if err := args.Decode(hint.Call, &detailed); err != nil {
				t.Fatal(err)
			}
			return detailed
		}
	}
	return call
}

func TestALaterStructurePageCanAskForRedaction(t *testing.T) {
	needGrammars(t)
	const secret = "hunter2hunter2"
	use := "from lib import target\ntarget(password=\"" + secret + "\")\n"
	root := testenv.Tree(t, map[string]string{"lib.py": "def target(): pass\n", "a.py": use, "b.py": use})
	box := open(t, root)
	var pages []string
	detailed := withEveryLine(t, box, request.Args{Mode: "impact", Symbol: "target", Limit: 1})
	testenv.Write(t, root, "b.py", "# moved\n"+use)
	detailed.Redact = true
	follow(t, box, 8192, "signal_grep", detailed, func(answer *toolbox.Reply) {
		pages = append(pages, answer.Text+string(args.Encode(answer.Result)))
	})
	if all := strings.Join(pages, "\n"); strings.Contains(all, secret) || !strings.Contains(all, `2: target(password="[redacted]")`) || !strings.Contains(all, "2: [redacted]") {
		t.Errorf("the pages are:\n%s", all)
	}
}

func TestACutSignatureShowsNoPartOfASecret(t *testing.T) {
	needGrammars(t)
	for padding := 130; padding < 170; padding += 3 {
		source := fmt.Sprintf("def connect(%s, dsn=\"postgres://admin:ZqXZqXZqXZqX@host/app\"):\n    pass\n", strings.Repeat("a", padding))
		box := open(t, testenv.Tree(t, map[string]string{"db.py": source}), "--redact")
		for _, call := range []request.Args{{Mode: "outline", Path: "db.py"}, {Mode: "impact", Symbol: "connect"}} {
			if text := mustCall(t, box, call).Text; strings.Contains(text, "Zq") || !strings.Contains(text, "def connect(") {
				t.Fatalf("want the signature without the password, got:\n%s", text)
			}
		}
	}
}
