//go:build unix

package ripgrep

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

const sizeLimit = 200 << 10

func setup(t *testing.T, files map[string]string) Engine {
	testenv.Isolate(t)
	g, w := enginetest.Walker(t, testenv.Tree(t, files))
	return Engine{Base: native.New(w, sizeLimit), Source: host.Local{Guard: g, MaxFileSize: sizeLimit}}
}

// standIn puts a shell script first on the PATH as rg.
func standIn(t *testing.T, script string) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "rg"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func compare(t *testing.T, e Engine, label string, q search.Query) (matches int) {
	t.Helper()
	want, wantSeen := enginetest.Search(t, e.Base, q)
	got, seen := enginetest.Search(t, e, q)
	if !slices.Equal(got, want) || enginetest.Account(seen) != enginetest.Account(wantSeen) || seen.Engine != Name {
		t.Fatalf("%s\n%s: %s %q\nnative: %s %q", label, seen.Engine, enginetest.Account(seen), got,
			enginetest.Account(wantSeen), want)
	}
	return len(want)
}

func TestAgreesWithNative(t *testing.T) {
	testenv.Need(t, "rg")
	r := rand.New(rand.NewPCG(5, 5))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	files := map[string]string{
		".gitignore": "*.o", ".env": "foo", "large": strings.Repeat("foo\n", sizeLimit), "binary": "foo\x00\nbar",
		"-": "foo", "--force": "bar --force",
		"new\nline": "foo", "utf16": "\xff\xfef\x00o\x00o\x00\r\x00\n\x00\xe9\x00", "bom": "\uFEFFfoo\n", "empty": "",
	}
	for i := range 30 {
		var text strings.Builder
		for range r.IntN(30) {
			text.WriteString(pick("foo", "Foo", "bar", "é", "中", "_", "7", "(", " ", " ", "\n", "\n", "\r\n"))
		}
		files[fmt.Sprint(pick("", "a/", "a/b/", ".h/"), i, pick(".c", ".go", ".o"))] = text.String()
	}
	e := setup(t, files)
	matches := 0
	for range 150 {
		opts := match.Options{Case: match.Case(r.IntN(3)), Word: r.IntN(5) == 0, Multiline: r.IntN(4) == 0}
		pattern := pick("foo", "^foo", "bar$", "--force", `\bFoo\b`, `é|中`, `\w{4}\d`, `o\s+b`, `\(.*r`, `(?<=foo)bar`,
			`(o)\1`, `[^a-z ]{2}`)
		if opts.Multiline && r.IntN(2) == 0 {
			pattern = pick(`foo\n`, `o\n+b`, `(?s)7.*?\(`)
		}
		opts.Word = opts.Word && !opts.Multiline // rg 15 panics on some of these
		q := enginetest.Query(t, pattern, opts)
		q.FirstLine = r.IntN(4) == 0
		q.Binary = r.IntN(4) == 0
		q.Ignored = r.IntN(4) == 0
		q.SkipHidden = r.IntN(4) == 0
		switch r.IntN(6) {
		case 0:
			q.Globs = []string{"*.go"}
		case 1:
			q.Targets = []guard.Target{{Path: "a", IsDir: true}, {Path: "binary"}, {Path: "-"}}
		case 2:
			q.Encoding = enginetest.Encoding(t, pick("latin1", "gbk"))
		}
		matches += compare(t, e, fmt.Sprintf("%q %+v %+v", pattern, opts, q), q)
	}
	if matches < 1000 {
		t.Errorf("only %d matches", matches)
	}
}

func TestMoreFilesThanFitOneCommandLine(t *testing.T) {
	testenv.Need(t, "rg")
	files := map[string]string{}
	for i := range 1000 {
		files[fmt.Sprint(strings.Repeat("x", 200), i)] = "foo \xff"
	}
	n := compare(t, setup(t, files), "foo", enginetest.Query(t, "foo", match.Options{}))
	if n != len(files) {
		t.Errorf("%d matches", n)
	}
}

func TestFallsBackWhenRipgrepIsMissing(t *testing.T) {
	e := setup(t, map[string]string{"a": "foo\nfoo"})
	t.Setenv("PATH", t.TempDir())
	rows, seen := enginetest.Search(t, e, enginetest.Query(t, "foo", match.Options{}))
	if len(rows) != 2 || seen.Engine != native.Name || len(seen.Notes) != 1 ||
		seen.Notes[0].Code != message.RipgrepMissing {
		t.Errorf("rows %q, %+v", rows, seen)
	}
}

const summary = `echo '{"type":"summary"}'` + "\n"

func TestAFailureIsNeverNoMatches(t *testing.T) {
	e := setup(t, map[string]string{"a": "foo"})
	for script, want := range map[string]string{
		"kill -KILL $$":                  "ended by a signal",
		summary + "kill -KILL $$":        "ended by a signal",
		"exit 1":                         "status 1",
		"exit 0":                         "without its summary",
		"echo bad page size >&2; exit 2": "bad page size",
		"echo a:1:foo":                   "not JSON",
	} {
		standIn(t, script)
		_, err := e.Search(t.Context(), enginetest.Query(t, "foo", match.Options{}), nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", script, err, want)
		}
	}
}

func TestWhatRipgrepReportsIsChecked(t *testing.T) {
	e := setup(t, map[string]string{"moved": "new\nfoo", ".env": "foo", "b": "", "c": ""})
	var script string
	for _, path := range []string{"moved", ".env"} {
		script += `echo '{"type":"begin"}
{"type":"match","data":{"lines":{"text":"foo"},"line_number":1}}
{"type":"end","data":{"path":{"text":"./` + path + `"}}}'` + "\n"
	}
	standIn(t, script+summary+"echo 'rg: ./b: Input/output error (os error 5)\nrg: ./c: No such file (os error 2)' >&2; exit 2")
	rows, seen := enginetest.Search(t, e, enginetest.Query(t, "foo", match.Options{}))
	missed := seen.Missed[search.Unreadable]
	if !slices.Equal(rows, []string{"moved:2:foo"}) || missed[len(missed)-1].Path != "b" {
		t.Errorf("rows %q, %s", rows, enginetest.Account(seen))
	}
}

func TestDeadlineAndCallbackErrors(t *testing.T) {
	testenv.Need(t, "rg")
	e, q := setup(t, map[string]string{"a": "foo"}), enginetest.Query(t, "foo", match.Options{})
	stop := errors.New("stop")
	if _, err := e.Search(t.Context(), q, func(*search.Hit) error { return stop }); !errors.Is(err, stop) {
		t.Errorf("error %v", err)
	}
	standIn(t, "exec sleep 60")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if seen, err := e.Search(ctx, q, nil); err != nil || !seen.TimedOut {
		t.Errorf("%+v, error %v", seen, err)
	}
}
