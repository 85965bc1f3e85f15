package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/git/gittest"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
)

const plenty = 1000

func readerOf(d gittest.Dir) Reader {
	live := d.Live()
	return Reader{
		Workspace: revision.Repository{Live: live, Source: live, Guard: live.Guard, MaxFileSize: gittest.MaxFileSize},
		Parser:    syntax.NewParser(syntax.DefaultCacheBytes),
	}
}

func trace(d gittest.Dir, subject Subject) *Result {
	d.Helper()
	result, err := readerOf(d).Trace(d.Context(), subject, Query{Limit: plenty})
	d.Must(err)
	return result
}

func patternOf(d gittest.Dir, text string, opts match.Options) *Pattern {
	d.Helper()
	compiled, err := match.Compile([]string{text}, opts)
	d.Must(err)
	if opts.Literal {
		return &Pattern{Pattern: compiled, Text: text}
	}
	return &Pattern{Pattern: compiled}
}

func searchFor(d gittest.Dir, text string, opts match.Options) *Result {
	d.Helper()
	result, err := readerOf(d).Search(d.Context(), search.Scope{}, Query{Pattern: patternOf(d, text, opts), Limit: plenty})
	d.Must(err)
	return result
}

func lines(first, last int) changes.Range { return changes.Range{First: first, Last: last} }

func subjects(r *Result) []string {
	var all []string
	for _, entry := range r.Entries {
		if entry.Commit == nil {
			all = append(all, "uncommitted")
		} else {
			all = append(all, entry.Commit.Subject())
		}
	}
	return all
}

func expect(t *testing.T, r *Result, want string) *Result {
	t.Helper()
	if got := strings.Join(subjects(r), " "); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
	return r
}

func TestSymbolThroughRenamesAndMoves(t *testing.T) {
	if !syntax.HasRoles("a.py") {
		t.Skip("this build does not read Python")
	}
	function := func(name, step string) string {
		return "def " + name + "(items):\n    total = sum(i.price for i in items)\n    " + step + "\n    return total\n\n"
	}
	other := "def other():\n" + gittest.Lines("    # note", 20) + "    pass\n\n"
	d := gittest.Committed(t, map[string]string{"a.py": other, "b.py": "import os\n\n"})
	commit := func(message, path, text string) {
		d.Write(path, text)
		d.Commit(message)
	}
	commit("born", "a.py", other+function("add", "log(total)"))
	commit("neighbour", "a.py", "import sys\n"+other+function("add", "log(total)"))
	commit("edited", "a.py", "import sys\n"+other+function("add", "check(total)"))
	commit("reordered", "a.py", "import sys\n"+function("add", "check(total)")+other)
	commit("renamed", "a.py", "import sys\n"+function("price", "check(total)")+other)
	d.Write("a.py", "import sys\n"+other)
	commit("moved", "b.py", "import os\n\n"+function("price", "check(total, 0)"))
	d.Git("mv", "b.py", "c.py")
	d.Commit("file-renamed")
	d.Write("c.py", "import re\nimport os\n\n"+function("price", "check(total, 1)"))

	r := trace(d, Subject{Path: "c.py", Lines: lines(4, 7), Symbol: "price"})
	expect(t, r, "uncommitted file-renamed moved renamed reordered edited born")
	moved, renamed, born := r.Entries[2].Files[0], r.Entries[3].Files[0], r.Entries[6].Files[0]
	if added, removed := moved.Counts(); !moved.Moved || moved.OldPath != "a.py" || added != 1 || removed != 1 {
		t.Errorf("moved from %q with +%d -%d", moved.OldPath, added, removed)
	}
	if renamed.OldSymbol == nil || renamed.OldSymbol.Name != "add" || born.Status != changes.Added {
		t.Errorf("renamed from %+v, and born as %q", renamed.OldSymbol, born.Status)
	}
	expect(t, trace(d, Subject{Path: "c.py", Lines: lines(5, 5)}), "file-renamed moved reordered born")
	// A line this short is known only by the lines that moved with it.
	expect(t, trace(d, Subject{Path: "c.py", Lines: lines(7, 7)}), "file-renamed moved reordered born")
}

func TestBranchThatKeptTheOldName(t *testing.T) {
	text := gittest.Lines("line", 20)
	d := gittest.Committed(t, map[string]string{"old": text})
	d.Git("switch", "-c", "topic")
	d.Write("old", strings.Replace(text, "number 3\n", "three\n", 1))
	d.Commit("edit")
	d.Git("switch", "main")
	d.Git("mv", "old", "new")
	d.Commit("rename")
	d.Git("merge", "topic", "-m", "merge")
	expect(t, trace(d, Subject{Path: "new", Lines: lines(2, 4)}), "rename edit first")
	expect(t, trace(d, Subject{Path: "new"}), "rename edit first")
}

func TestMergeWithLinesOfItsOwn(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a": "one\n"})
	d.Git("switch", "-c", "topic")
	d.Write("b", "b")
	d.Commit("side")
	d.Git("switch", "main")
	d.Git("merge", "--no-ff", "--no-commit", "topic")
	d.Write("a", "two\n")
	d.Commit("merge")
	expect(t, trace(d, Subject{Path: "a", Lines: lines(1, 1)}), "merge first")
}

func TestDeletedAndRestored(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"dir/a": "one\n"})
	d.Remove("dir")
	d.Commit("deleted")
	expect(t, trace(d, Subject{Path: "dir/a"}), "deleted first")
	d.Write("dir/a", "two\n")
	expect(t, trace(d, Subject{Path: "dir/a"}), "uncommitted")
	d.Commit("restored")
	expect(t, trace(d, Subject{Path: "dir/a"}), "restored deleted first")
}

func TestProtectedUnderAnyName(t *testing.T) {
	secret := gittest.Lines("secret", 9)
	d := gittest.Committed(t, map[string]string{"settings": secret, ".env": gittest.Lines("token", 9)})
	d.Git("mv", "settings", "server.key")
	d.Git("mv", ".env", "plain")
	expect(t, trace(d, Subject{Path: "settings"}), "")
	expect(t, trace(d, Subject{Path: "plain"}), "")
	d.Write("plain", gittest.Lines("token", 8))
	d.Commit("rename")
	d.Remove("server.key")
	d.Commit("untrack")
	for _, r := range []*Result{
		trace(d, Subject{Path: "settings"}),
		trace(d, Subject{Path: "plain"}),
		trace(d, Subject{Path: "plain", Lines: lines(1, 8)}),
	} {
		if expect(t, r, ""); r.Seen.Skipped[search.Protected] == 0 {
			t.Error("nothing was counted as protected")
		}
	}
	absent := searchFor(d, "nowhere", match.Options{})
	for _, r := range []*Result{searchFor(d, "secret", match.Options{Literal: true}), searchFor(d, "token", match.Options{})} {
		if expect(t, r, ""); r.Seen.Skipped != absent.Seen.Skipped {
			t.Errorf("the counts %v tell that a protected file holds the pattern", r.Seen.Skipped)
		}
	}
}

func TestRegexFindsAChangedValue(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a": "x\nlimit[0] = 30\n"})
	d.Write("a", "limit[0] = 30\nx\n")
	d.Commit("reordered")
	d.Write("a", "limit[0] = 60\nx\n")
	d.Commit("raised")
	r := expect(t, searchFor(d, `limit\[0\] = \d+`, match.Options{}), "raised first")
	if c := r.Entries[0].Files[0]; !slices.Equal(c.Came, []int{1}) || !slices.Equal(c.Went, []int{1}) {
		t.Errorf("came on %v, went on %v", c.Came, c.Went)
	}
	expect(t, searchFor(d, `\d\d`, match.Options{}), "raised first")
}

func TestClonesThatLackHistory(t *testing.T) {
	origin := gittest.Committed(t, map[string]string{"a": "1\n"})
	for i := range 3 {
		origin.Write("a", fmt.Sprintln(i+2))
		origin.Commit(fmt.Sprint("edit", i))
	}
	shallow := origin.Clone("--depth=2")
	for _, r := range []*Result{trace(shallow, Subject{Path: "a"}), searchFor(shallow, `\d`, match.Options{})} {
		if expect(t, r, "edit2 edit1"); !r.Shallow || !r.Entries[1].CutOff {
			t.Errorf("Shallow = %v, CutOff = %v", r.Shallow, r.Entries[1].CutOff)
		}
	}
	if r := trace(origin.Clone("--depth=4"), Subject{Path: "a"}); r.Shallow {
		t.Error("a clone that has the first commit lacks history")
	}

	partial := origin.Clone("--filter=blob:none")
	if r := expect(t, trace(partial, Subject{Path: "a"}), "edit2 edit1 edit0 first"); r.Seen.Complete() {
		t.Error("a file's history is complete without its blobs")
	}
	if r := expect(t, trace(partial, Subject{Path: "a", Lines: lines(1, 1)}), ""); r.Seen.Complete() {
		t.Error("a line's history is complete without its blobs")
	}
}

func TestDeadlineGivesAPartialResult(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a": "1\n"})
	for i := range 5 {
		d.Write("a", fmt.Sprintln(i+2))
		d.Commit("edit")
	}
	partial := 0
	for checks := int64(1); ; checks++ {
		r, err := readerOf(d).Trace(testenv.ExpireAfter(checks), Subject{Path: "a"}, Query{Ref: "HEAD", Limit: plenty})
		if err != nil {
			continue // Time ran out before the repository was found.
		}
		if r.Seen.Complete() {
			expect(t, r, "edit edit edit edit edit first")
			break
		}
		partial += min(1, len(r.Entries))
	}
	if partial == 0 {
		t.Error("no result was partial and had entries")
	}
}

func TestSeveralRepositories(t *testing.T) {
	d := gittest.Plain(t, map[string]string{"api/a": "", "web/b": ""})
	d.Sub("api").Init()
	d.Sub("web").Init()
	for i, dir := range []string{"api", "web", "api"} {
		t.Setenv("GIT_AUTHOR_DATE", fmt.Sprintf("2020-01-0%dT00:00:00Z", i+1))
		d.Write(dir+"/x", strings.Repeat("needle\n", i+1))
		d.Sub(dir).Commit(fmt.Sprint(dir, i))
	}
	expect(t, searchFor(d, "needle", match.Options{}), "api2 web1 api0")
	expect(t, trace(d, Subject{Path: "api/x"}), "api2 api0")

	q := Query{Pattern: patternOf(d, "needle", match.Options{}), Limit: 2}
	page, err := readerOf(d).Search(t.Context(), search.Scope{}, q)
	d.Must(err)
	if expect(t, page, "api2 web1"); !page.More {
		t.Error("no more after the second of three")
	}
}
