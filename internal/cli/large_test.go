package cli_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sigrep/sigrep/internal/testenv"
)

func TestALargeFilePrintsAsIfItWereReadWhole(t *testing.T) {
	testenv.Isolate(t)
	// Long lines put many matches, and their context, across the ends of parts.
	rng := rand.New(rand.NewPCG(1, 2))
	var log strings.Builder
	for i := 0; log.Len() < 11<<20; i++ {
		word := []string{"needle", "hay", "hay", "straw"}[rng.IntN(4)]
		fmt.Fprintf(&log, "%s%d %s\n", word, i, strings.Repeat(".", rng.IntN(30_000)))
	}
	var bundle strings.Builder
	for i := 0; bundle.Len() < 17<<20; i++ {
		fmt.Fprintf(&bundle, "thread%d;%s", i, strings.Repeat(".", rng.IntN(300_000)))
	}
	root := testenv.Tree(t, map[string]string{
		"logs/a.log": log.String(), "logs/b.txt": "hay\n", "bundle.js": "first\n" + bundle.String() + "\nthread9\n",
	})
	for _, flags := range []string{
		"-C3 needle logs", "-A2 needle logs", "-c needle logs", "-l needle logs", "-m200 -A1 needle logs",
		"-v -c hay logs", `-U -c \.\nneedle logs`, `-o -m1 thread\d bundle.js`, "-c thread bundle.js",
	} {
		words := append([]string{"search"}, strings.Fields(flags)...)
		got, err := command(t, root, words...).CombinedOutput()
		want, _ := command(t, root, append(words, "--max-file-size=1GB")...).CombinedOutput()
		short := strings.NewReplacer("..", "")
		if err != nil || string(got) != string(want) {
			difference := diff.Diff("whole", []byte(short.Replace(string(want))), "in parts", []byte(short.Replace(string(got))))
			t.Errorf("%s: %v\n%.2000s", flags, err, difference)
		}
	}
}

func TestInspectPrintsALargeFileOnlyAsARange(t *testing.T) {
	testenv.Isolate(t)
	line := strings.Repeat(".", 99) + "\n"
	root := testenv.Tree(t, map[string]string{"a.log": strings.Repeat(line, 11_000), "b.log": strings.Repeat(line, 500)})
	for operands, want := range map[string]int{"b.log": 500, "a.log:1-999999999": 11_000, "a.log:1-400 b.log:1-500": 900} {
		out, err := command(t, root, strings.Fields("inspect "+operands)...).CombinedOutput()
		got := strings.Count(string(out), line)
		if err != nil || got != want {
			t.Errorf("%s printed %d lines, want %d: %v", operands, got, want, err)
		}
	}
	out, err := command(t, root, "inspect", "a.log").CombinedOutput()
	pages := strings.Count(string(out), "1 place")
	if err != nil || pages != 1 || !strings.HasSuffix(string(out), "all of it: sigrep inspect a.log:1-999999999\n") {
		t.Errorf("the whole file printed %d pages: %v\n%s", pages, err, out[max(0, len(out)-200):])
	}
}
