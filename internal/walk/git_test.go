//go:build linux

package walk

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) dir() (dir string) {
	for range g.IntN(4) {
		dir += g.pick("a/", "b/", "ab/", "c d/")
	}
	return dir
}

// ignoreFile leaves out rules such as /a**, in which some versions of git let
// the stars cross directories although its manual says that they do not.
func (g generator) ignoreFile() string {
	file, end := g.pick("", "", "\uFEFF"), g.pick("\n", "\n", "\r\n")
	for range 1 + g.IntN(5) {
		var segments []string
		for range g.IntN(5) / 2 {
			segments = append(segments, g.pick("a", "b", "ab", "*", "**", "**", "[ab]", "a*", "c d"))
		}
		segments = append(segments, g.pick("a", "b", "c d", "*", "**", "*.o", "*.c", "x.*", "?.o", "??.o", "[x-y].c", "[!x].?", "[[:upper:]]*",
			"[]x].o", "[x", `\#x`, "#x", `\!x`, `x\ `, `\*`, `\[x]`, "é.o", "{x,y}.o", "*x*", "[a]**", `x\`))
		file += g.pick("", "", "!") + g.pick("", "", "", "/") + strings.Join(segments, "/") + g.pick("", "", "", "", "/", "  ") + end
	}
	return strings.TrimSuffix(file, g.pick("", end))
}

func TestAgreesWithGit(t *testing.T) {
	ignored, forced := 0, 0
	for seed := range uint64(60) {
		g := generator{rand.New(rand.NewPCG(seed, 4))}
		root := tree(t)
		var files []string
		for range 50 {
			files = append(files, g.dir()+g.pick("x.o", "y.o", "x.c", "y.c", "X.c", "é.o", "#x", "!x", "x ", "*", "[x]", "[x", "].o"))
			testenv.Write(t, root, files[len(files)-1], "")
		}
		testenv.Git(t, root, "init", "-q", "--template=")
		testenv.Git(t, root, append([]string{"--literal-pathspecs", "add", "-N", "--"}, files[:g.IntN(6)]...)...)
		rules := map[string]string{root + "/.git/info/exclude": g.ignoreFile(), os.Getenv("HOME") + "/.config/git/ignore": g.ignoreFile()}
		for range 4 {
			rules[root+"/"+g.dir()+".gitignore"] = g.ignoreFile()
		}
		for file, content := range rules {
			testenv.Write(t, "/", file, content)
		}

		want := strings.Split(testenv.Git(t, root, "ls-files", "-zco", "--exclude-standard"), "\x00")
		want = slices.Sorted(slices.Values(want[:len(want)-1]))
		got, seen := look{}.files(t, root)
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d, rules %q\ngot  %q\nwant %q", seed, rules, got, want)
		}
		ignored += seen.Skipped[search.Ignored]
		forced += strings.Count(testenv.Git(t, root, "ls-files", "-zci", "--exclude-standard"), "\x00")
	}
	if ignored < 200 || forced < 20 {
		t.Errorf("only %d entries were ignored, and %d tracked files matched a rule", ignored, forced)
	}
}
