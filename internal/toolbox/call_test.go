package toolbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/snapshot"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

func TestCursorsBelongToTheirSession(t *testing.T) {
	testenv.Isolate(t)
	box := open(t, testenv.Tree(t, map[string]string{"a.txt": "needle\n"}))
	found, err := box.Call(t.Context(), "mine", "signal_grep", []byte(`{"pattern":"needle"}`))
	if err != nil {
		t.Fatal(err)
	}
	resume := func(session string) error {
		_, err := box.Call(t.Context(), session, "signal_grep", args.Encode(request.Args{Cursor: found.Result.Cursor, MatchIndex: new(1)}))
		return err
	}
	if err := resume("theirs"); !errors.Is(err, snapshot.ErrUnknownCursor) {
		t.Errorf("another session: %v", err)
	}
	if err := resume("mine"); err != nil {
		t.Errorf("its own session: %v", err)
	}
	box.EndSession("mine")
	if err := resume("mine"); !errors.Is(err, snapshot.ErrUnknownCursor) {
		t.Errorf("after its session: %v", err)
	}
}

func TestADeadlineIsPartialAndACancelIsAnError(t *testing.T) {
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{"a.txt": "needle\n"})
	late, prompt := open(t, root, "--timeout", "1ns"), open(t, root)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, tool := range []string{"signal_grep", "grep_search", "glob_search"} {
		call := []byte(`{"pattern":"needle"}`)
		answer, err := late.Call(t.Context(), "", tool, call)
		if err != nil || answer.Result.Complete || !strings.Contains(answer.Text, "partial: stopped at the 1ns deadline") {
			t.Errorf("%s past its deadline: %+v, %v", tool, answer, err)
		}
		if _, err := prompt.Call(cancelled, "", tool, call); !errors.Is(err, context.Canceled) {
			t.Errorf("%s when cancelled: %v", tool, err)
		}
	}
}

func TestHugeInputGetsAShortError(t *testing.T) {
	testenv.Isolate(t)
	box := open(t, testenv.Tree(t, map[string]string{"a.txt": "x\n"}))
	huge := strings.Repeat("x", 1<<20)
	for want, call := range map[string]any{
		"limit":            request.Args{Pattern: huge},
		"a path of":        request.Args{Pattern: "x", Path: huge},
		"invalid glob":     request.Args{Pattern: "x", Glob: []string{huge}},
		"512 patterns":     request.Args{Pattern: "x", Glob: []string{strings.Repeat("{a,b}", 40)}},
		"unknown cursor":   request.Args{Cursor: huge},
		"pattern's":        request.Args{Pattern: huge, Mode: "files"},
		"unknown argument": map[string]string{"pattern": "x", huge: "x"},
	} {
		_, err := box.Call(t.Context(), "", "signal_grep", args.Encode(call))
		if err == nil || len(err.Error()) > 8192 || !strings.Contains(err.Error(), want) {
			t.Errorf("want a short error with %q, got %.200v", want, err)
		}
	}
}

func TestTheLogHasNamesAndCountsButNoContent(t *testing.T) {
	testenv.Isolate(t)
	log := filepath.Join(t.TempDir(), "log")
	root := testenv.Tree(t, map[string]string{"a.txt": "needle private-words\n", "b.txt": "hay\n", "big.txt": strings.Repeat("x", 200), ".env": ""})
	mustCall(t, open(t, root, "--log", log, "--max-file-size", "100"), request.Args{Pattern: "needle"})

	text, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"tool":"signal_grep"`, `"pattern":"needle"`, `"engine":"native"`, `"filesScanned":2`, `"filesMatched":1`,
		`"skipped":{"protected":1,"tooLarge":1}`, `"oversized":["big.txt"]`, `"durationMs":`,
	} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the log lacks %s: %s", want, text)
		}
	}
	if bytes.Contains(text, []byte("private-words")) {
		t.Errorf("the log quotes a file: %s", text)
	}
}

func TestAWindowNeverShowsPartOfASecret(t *testing.T) {
	testenv.Isolate(t)
	secret := "ghp_" + strings.Repeat("ZqX", 12)
	var text strings.Builder
	for gap := 150; gap < 450; gap += 7 {
		fmt.Fprintf(&text, "%s %s needle %[2]s %[1]s\n", secret, strings.Repeat(".", gap))
	}
	box := open(t, testenv.Tree(t, map[string]string{"a.txt": text.String()}), "--redact")
	masked := 0
	check := func(answer *toolbox.Reply) {
		masked += strings.Count(answer.Text, display.Mask)
		if all := answer.Text + string(args.Encode(answer.Result)); strings.Contains(all, "Zq") || strings.Contains(all, "qX") {
			t.Fatalf("part of the secret shows:\n%s", answer.Text)
		}
	}
	follow(t, box, 8192, "signal_grep", request.Args{Pattern: "needle"}, check)
	follow(t, box, 8192, "grep_search", map[string]string{"pattern": "needle", "output_mode": "content"}, check)
	for line := 1; line < 40; line++ {
		follow(t, box, 8192, "signal_grep", request.Args{Path: "a.txt", Line: line}, check)
	}
	if masked == 0 {
		t.Error("no window reached a secret, so nothing was tested")
	}
}
