package zoekt

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/engine/zoekt/zoekttest"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

const maxFileSize = 1 << 20

// words hold what Zoekt's query language, its case folding or JSON could misread.
var words = []string{
	"needle", "Needle", "NEEDLE", "needles", "hay", "a", "ab", "or", "-x", "(", ")", "( a )", `"`, `\`, `\"`, "a.b", "a+b",
	"file:go", "repo:web", "case:yes", "type:repo", "Straße", "ſtraße", "İstanbul", "\u212Aelvin", "kelvin", "Σίσυφος",
	"検索", "🙂", "42", "٤٢", "\t",
}

func corpus() map[string]string {
	files := map[string]string{
		"host/acme/api/main.go":              "package main\n\nfunc needle() {}\n",
		"host/acme/api/crlf.txt":             "one needle\r\ntwo needle\r\nthree\r\n",
		"host/acme/api/bom.txt":              "\uFEFFneedle first\n",
		"host/acme/api/latin1.txt":           "caf\xe9 needle\n\xff\xfe\xfd hay needle\n",
		"host/acme/api/empty.txt":            "",
		"host/acme/api/image.dat":            "needle\x00needle",
		"host/acme/api/.env":                 "needle=hunter2\n",
		"host/acme/api/.aws/config":          "needle=hunter2\n",
		"host/acme/api/.hidden/x.go":         "needle\n",
		`host/acme/api/odd (a|b) "q" [x].go`: "needle\n",
		"host/acme/api/dir.go/inner.txt":     "needle\n",
		"host/acme/api2/Main.go":             "// needle\n",
		"host/acme/api2/main.go":             "// no Needle\n",
		"web/src/app.ts":                     "needle()",
		"web/src/検索.tsx":                     "検索 needle\n",
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 150 {
		var text strings.Builder
		for range 1 + rng.IntN(12) {
			text.WriteString(words[rng.IntN(len(words))] + []string{" ", " ", "", "\n", "\r\n"}[rng.IntN(5)])
		}
		files[fmt.Sprintf("%s/gen/%d/f%d.txt", []string{"host/acme/api", "web"}[i%2], i%3, i)] = text.String() + "end\n"
	}
	return files
}

func open(t *testing.T, opts Options) *Tree {
	t.Helper()
	if opts.MaxFileSize == 0 {
		opts.MaxFileSize = maxFileSize
	}
	tree, err := New(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(tree.Close)
	return tree
}

func TestTwoServers(t *testing.T) {
	testenv.Isolate(t)
	files := corpus()
	_, walker := enginetest.Walker(t, testenv.Tree(t, files))
	disk := native.New(walker, maxFileSize)

	source := testenv.Tree(t, files)
	first, second := zoekttest.NewIndex(t), zoekttest.NewIndex(t)
	api, api2 := filepath.Join(source, "host/acme/api"), filepath.Join(source, "host/acme/api2")
	commit := zoekttest.Commit(t, api)
	testenv.Git(t, api, "switch", "-qc", "other")
	testenv.Write(t, api, "main.go", "needle on another branch\n")
	testenv.Write(t, api, "only.go", "needle on another branch\n")
	zoekttest.Commit(t, api)
	testenv.Git(t, api, "switch", "-q", "main")
	zoekttest.Commit(t, api2)
	first.AddRepo("host/acme/api", api, "other")
	first.AddRepo("host/acme/api2", api2)
	second.AddRepo("host/acme/api2", api2) // a replica
	second.AddDir(filepath.Join(source, "web"))
	a, b := first.Serve(), second.Serve()
	tree := open(t, Options{URLs: []string{a.URL, b.URL}})

	agree := func(t *testing.T, what string, q search.Query) int {
		t.Helper()
		want, _ := enginetest.Search(t, disk, q)
		got, seen := enginetest.Search(t, tree, q)
		if !slices.Equal(got, want) || !seen.Complete() {
			t.Errorf("%s:\n got %q\nwant %q\n%+v", what, got, want, seen)
		}
		// The same, as a broad search that makes do with lines.
		broad := *tree
		broad.broadFiles = 1
		q.LinesOnly = true
		got, seen = enginetest.Search(t, &broad, q)
		if !slices.Equal(got, want) || !seen.Complete() {
			t.Errorf("%s, by lines:\n got %q\nwant %q\n%+v", what, got, want, seen)
		}
		return len(want)
	}
	needle := enginetest.Query(t, "needle", match.Options{})

	t.Run("patterns", func(t *testing.T) {
		for _, c := range []struct {
			pattern string
			opts    match.Options
		}{
			{"needle$", match.Options{}}, {"^needle", match.Options{}}, {`\d\d`, match.Options{}}, {`^\w+$`, match.Options{}},
			{"", match.Options{}},
			{"needle", match.Options{Word: true}}, {`needle\ntwo`, match.Options{Multiline: true}},
			{`needle(?!s)`, match.Options{}},
			{`(?<=func )\w+`, match.Options{}}, {`(e)\1dle`, match.Options{}}, {`\p{Greek}+|検索`, match.Options{}},
			{"caf. needle", match.Options{}},
			{"STRAßE|kelvin", match.Options{Case: match.Insensitive}}, {"hay needle", match.Options{}},
		} {
			if agree(t, c.pattern, enginetest.Query(t, c.pattern, c.opts)) == 0 {
				t.Errorf("%q matches nothing, and so shows nothing", c.pattern)
			}
		}
		rng := rand.New(rand.NewPCG(3, 4))
		for i := range 2 * len(words) {
			pattern := words[i/2] + []string{"", "", " " + words[rng.IntN(len(words))]}[rng.IntN(3)]
			agree(t, pattern, enginetest.Query(t, pattern, match.Options{Literal: true, Case: match.Case(i % 2)}))
		}
		many := []string{"needle"}
		for i := range 2 * maxAtoms {
			many = append(many, fmt.Sprintf("w%dq", i))
		}
		agree(t, "more literals than fit", enginetest.Query(t, strings.Join(many, "|"), match.Options{}))
		latin1 := enginetest.Query(t, "café needle", match.Options{})
		latin1.Encoding = enginetest.Encoding(t, "latin1")
		latin1.Globs = []string{"*.txt"}
		if agree(t, "latin1", latin1) != 1 {
			t.Error("latin1 was not decoded")
		}
	})

	t.Run("scopes", func(t *testing.T) {
		at := func(paths ...string) (targets []guard.Target) {
			for _, path := range paths {
				target, err := tree.Resolve(t.Context(), path)
				if err != nil {
					t.Fatal(err)
				}
				targets = append(targets, target)
			}
			return targets
		}
		for _, scope := range []search.Scope{
			{}, {Targets: at("host")}, {Targets: at("host/acme/api")}, {Targets: at("/web/src/", "host/acme/api/gen/1")},
			{Targets: at(`host/acme/api/odd (a|b) "q" [x].go`, "host/acme/api2/Main.go")},
			{Globs: []string{"*.go"}}, {Globs: []string{"*.{ts,tsx}", "!app.*"}}, {Globs: []string{"dir.go"}},
			{Globs: []string{"*.go/"}},
			{Globs: []string{"web/**/f1*"}}, {Globs: []string{"{*.go,src/**}"}},
			{Globs: []string{"*.{go,}"}, Excludes: []string{"api2"}},
			{SkipHidden: true}, {Targets: at("host/acme/api"), MaxDepth: new(1)}, {Only: []string{"web/src/app.ts"}},
			{Only: []string{}},
		} {
			q := needle
			q.Scope = scope
			agree(t, fmt.Sprintf("%+v", scope), q)
			want, _ := enginetest.List(t, disk, search.Listing{Scope: scope})
			got, seen := enginetest.List(t, tree, search.Listing{Scope: scope})
			if !maps.Equal(got, want) || !seen.Complete() {
				t.Errorf("List %+v:\n got %v\nwant %v", scope, got, want)
			}
		}
	})

	t.Run("files", func(t *testing.T) {
		for _, path := range []string{
			"host/acme/api/main.go", "host/acme/api/latin1.txt", "host/acme/api/empty.txt", "host/acme/api2/Main.go",
			"web/src/検索.tsx",
		} {
			if got, err := tree.ReadFile(t.Context(), path); err != nil || string(got) != files[path] {
				t.Errorf("ReadFile(%q) = %q, %v", path, got, err)
			}
		}
		for path, want := range map[string]string{
			"main.go":               `/main.go"`,
			"host/acme/apy":         `the nearest that does is "host/acme/api"`,
			"nothing/here":          "paths begin with the repository",
			"host/acme/api/only.go": "does not exist",
			"WEB/src":               "does not exist",
			"../x":                  "outside",
			"host/acme/api/.env":    "protected",
		} {
			if _, err := tree.Resolve(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Resolve(%q) = %v, want %q", path, err, want)
			}
		}
		if _, err := tree.ReadFile(t.Context(), "host/acme/api/only.go"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a file of another branch: %v", err)
		}
	})

	t.Run("protected", func(t *testing.T) {
		_, holds := enginetest.Search(t, tree, enginetest.Query(t, "hunter2", match.Options{}))
		_, lacks := enginetest.Search(t, tree, enginetest.Query(t, "hunter3", match.Options{}))
		if a, b := fmt.Sprint(holds), fmt.Sprint(lacks); a != b {
			t.Errorf("the account tells what a protected file holds:\n%s\n%s", a, b)
		}
		stricter := open(t, Options{
			URLs:        []string{a.URL, b.URL},
			Guard:       guard.Options{Protect: []string{"src/app.ts"}},
			ExcludeDirs: []string{"gen"},
		})
		rows, _ := enginetest.Search(t, stricter, needle)
		all := strings.Join(rows, "\n")
		if strings.Contains(all, "app.ts") || strings.Contains(all, "/gen/") || !strings.Contains(all, "main.go") {
			t.Errorf("got %q", rows)
		}
		for _, path := range []string{"web/src/app.ts", "host/acme/api/.env", "host/acme/api/.aws/config"} {
			if _, err := stricter.ReadFile(t.Context(), path); !errors.As(err, new(*guard.RefusedError)) {
				t.Errorf("ReadFile(%q) = %v", path, err)
			}
		}
	})

	t.Run("revisions", func(t *testing.T) {
		_, seen := enginetest.Search(t, tree, enginetest.Query(t, `func needle|needle\(\)`, match.Options{}))
		if len(seen.Revisions) != 2 || seen.Revisions[0] != "host/acme/api at "+commit[:10] ||
			!strings.HasPrefix(seen.Revisions[1], "web as of 20") {
			t.Errorf("got %q", seen.Revisions)
		}
		if _, seen := enginetest.Search(t, tree, enginetest.Query(t, "absent", match.Options{})); len(seen.Revisions) != 3 {
			t.Errorf("with no match, got %q", seen.Revisions)
		}
	})

	t.Run("limit", func(t *testing.T) {
		limited := open(t, Options{URLs: []string{a.URL}})
		limited.maxNames = 5
		rows, seen := enginetest.Search(t, limited, needle)
		if len(rows) == 0 || !strings.Contains(fmt.Sprint(seen.Gaps()), "at 5 files") {
			t.Errorf("got %d rows, %+v", len(rows), seen)
		}
	})

	b.Stop()
	want, _ := enginetest.Search(t, disk, needle)
	want = slices.DeleteFunc(want, func(row string) bool { return strings.HasPrefix(row, "web/") })
	down := "the Zoekt server " + strings.TrimPrefix(b.URL, "http://") + " is unreachable"
	got, seen := enginetest.Search(t, tree, needle)
	if !slices.Equal(got, want) || len(seen.Gaps()) != 1 || !strings.HasPrefix(seen.Gaps()[0].Error(), down) {
		t.Errorf("with one server stopped: %d of %d rows, %q", len(got), len(want), seen.Gaps())
	}
	if _, err := tree.ReadFile(t.Context(), "host/acme/api/main.go"); err != nil {
		t.Errorf("a file of the other server: %v", err)
	}
	_, err := tree.Resolve(t.Context(), "web/src")
	if errors.Is(err, fs.ErrNotExist) || !strings.Contains(fmt.Sprint(err), down) {
		t.Errorf("a path of the stopped server: %v", err)
	}
}

func TestFilesThatAreNotIndexed(t *testing.T) {
	root := testenv.Tree(t, map[string]string{
		"r/fine.txt":  "needle\n",
		"r/huge.txt":  strings.Repeat("needle\n", zoekttest.FileLimit),
		"r/large.txt": strings.Repeat("needle\n", 1000),
		"r/wide.cs":   "\xff\xfen\x00e\x00e\x00d\x00l\x00e\x00",
		"r/logo.png":  "\x89PNG\x00needle",
		"r/tiny.txt":  "ne",
		"r/huge.pem":  strings.Repeat("needle\n", zoekttest.FileLimit),
	})
	index := zoekttest.NewIndex(t)
	index.AddDir(filepath.Join(root, "r"))
	tree := open(t, Options{URLs: []string{index.Serve().URL}, MaxFileSize: 1000})

	const missed = "{r/huge.txt too large for Zoekt to index} %s{r/wide.cs not indexed: Zoekt takes it for binary}"
	for pattern, want := range map[string]string{
		"needle":      fmt.Sprintf(missed, ""),
		"NOT-INDEXED": fmt.Sprintf(missed, ""),
		"ne":          fmt.Sprintf(missed, "{r/tiny.txt too short for Zoekt to index} "),
	} {
		rows, seen := enginetest.Search(t, tree, enginetest.Query(t, pattern, match.Options{}))
		var got []string
		for _, miss := range seen.Missed[search.Unreadable] {
			got = append(got, "{"+miss.Path+" "+miss.Why+"}")
		}
		if strings.Join(got, " ") != want || seen.Skipped[search.Binary] != 1 {
			t.Errorf("%s: missed %s, skipped %v", pattern, got, seen.Skipped)
		}
		n := len(rows)
		if n != seen.Skipped[search.TooLarge] || (n == 0) != (pattern == "NOT-INDEXED") {
			t.Errorf("%s: rows %q, skipped %v", pattern, rows, seen.Skipped)
		}
	}
	q := enginetest.Query(t, "needle", match.Options{})
	q.Globs = []string{"fine.txt", "*.png"}
	_, seen := enginetest.Search(t, tree, q)
	if !seen.Complete() {
		t.Errorf("files out of scope made it partial: %+v", seen)
	}
	if _, err := tree.ReadFile(t.Context(), "r/huge.txt"); err == nil ||
		!strings.Contains(err.Error(), "too large for Zoekt") {
		t.Errorf("ReadFile = %v", err)
	}
	if _, err := tree.ReadFile(t.Context(), "r/large.txt"); !errors.Is(err, dirfd.ErrTooLarge) {
		t.Errorf("ReadFile = %v", err)
	}
}
