package history

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/git/gittest"
	"github.com/sigrep/sigrep/internal/match"
)

// An author makes random commits to one file, in which no line is ever repeated.
type author struct {
	gittest.Dir
	random  *rand.Rand
	path    string
	commits int
}

var colours = []string{"red", "green", "blue", "cyan", "pink", "grey"}

func (a *author) read() []string {
	text, err := os.ReadFile(a.At(a.path))
	a.Must(err)
	return slices.Collect(strings.Lines(string(text)))
}

// edit commits a small change to the first or the second half of the file.
func (a *author) edit(half int) {
	lines := a.read()
	const margin = 4 // keeps the halves from conflicting
	at := a.random.IntN(len(lines)/2-margin) + half*(len(lines)/2+margin)
	var added []string
	for i := range a.random.IntN(4) {
		added = append(added, fmt.Sprintf("%s from commit %d, %d\n", colours[a.random.IntN(len(colours))], a.commits, i))
	}
	lines = slices.Replace(lines, at, min(len(lines), at+a.random.IntN(3)), added...)
	a.Write(a.path, strings.Join(lines, ""))
	a.commit()
}

func (a *author) commit() {
	a.commits++
	a.Setenv("GIT_COMMITTER_DATE", fmt.Sprint(1_600_000_000+a.commits, " +0000"))
	a.Commit(fmt.Sprint("c", a.commits))
}

// randomHistory has edits and merges, and then renames and more edits.
func randomHistory(t *testing.T, seed uint64) *author {
	t.Setenv("GIT_COMMITTER_DATE", "1600000000 +0000")
	a := &author{random: rand.New(rand.NewPCG(seed, 9)), path: "file"}
	a.Dir = gittest.Committed(t, map[string]string{a.path: gittest.Lines("line", 40)})
	for range 8 {
		if a.random.IntN(3) > 0 {
			a.edit(a.random.IntN(2))
			continue
		}
		a.Git("switch", "-C", "topic")
		a.edit(0)
		a.Git("switch", "main")
		a.edit(1)
		a.Git("merge", "topic", "-m", "merge")
	}
	for i := range 2 {
		a.Git("mv", a.path, fmt.Sprint("name", i))
		a.path = fmt.Sprint("name", i)
		a.edit(i)
		a.edit(i)
	}
	return a
}

// logged returns the subjects of the commits that git lists, but for merges.
func (a *author) logged(args ...string) []string {
	out := a.Git(append([]string{"log", "--format=%s", "-s"}, args...)...)
	return slices.DeleteFunc(strings.Fields(out), func(subject string) bool { return subject == "merge" })
}

func TestAgreesWithGit(t *testing.T) {
	for seed := range uint64(4) {
		a := randomHistory(t, seed)
		check := func(what string, got, want []string) {
			t.Helper()
			if !slices.Equal(got, want) {
				t.Errorf("seed %d, %s:\ngot  %q\nwant %q", seed, what, got, want)
			}
		}
		check("the file", subjects(trace(a.Dir, Subject{Path: a.path})), a.logged("--follow", "--", a.path))

		for range 5 {
			first := 1 + a.random.IntN(len(a.read()))
			last := min(len(a.read()), first+a.random.IntN(12))
			r := trace(a.Dir, Subject{Path: a.path, Lines: lines(first, last)})
			// Git leaves out a rename that does not change the lines, and lists branch by branch.
			r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool {
				return e.Files[0].Status == changes.Renamed && len(e.Files[0].Edits) == 0
			})
			option := fmt.Sprintf("-L%d,%d:%s", first, last, a.path)
			check(option, slices.Sorted(slices.Values(subjects(r))), slices.Sorted(slices.Values(a.logged(option))))
		}

		for _, colour := range colours[:3] {
			want := a.logged("-S" + colour)
			check("the text "+colour, subjects(searchFor(a.Dir, colour, match.Options{Literal: true})), want)
			check("the word "+colour, subjects(searchFor(a.Dir, colour, match.Options{Word: true})), want)
			// Look-ahead gives git nothing to propose by, so this is the plain twin.
			check("unproposed "+colour, subjects(searchFor(a.Dir, "(?="+colour+").", match.Options{})), want)
		}
	}
}
