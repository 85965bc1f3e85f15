package revision

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/git/gittest"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

func repositoryOf(d gittest.Dir) Repository {
	live := d.Live()
	return Repository{Live: live, Source: live, Guard: live.Guard, MaxFileSize: gittest.MaxFileSize}
}

func open(d gittest.Dir, sel Selection) *Tree {
	d.Helper()
	tree, err := repositoryOf(d).Open(d.Context(), sel)
	d.Must(err)
	return tree
}

func at(d gittest.Dir, ref string, paths ...string) *Snapshot {
	d.Helper()
	snapshot, err := repositoryOf(d).At(d.Context(), ref, paths)
	d.Must(err)
	return snapshot
}

// grep returns the lines that match a regex, each as path:number:text, in order.
func grep(t *testing.T, tree search.Tree, pattern string, paths ...string) ([]string, search.Coverage) {
	t.Helper()
	q := enginetest.Query(t, pattern, match.Options{})
	for _, path := range paths {
		target, err := tree.Resolve(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		q.Targets = append(q.Targets, target)
	}
	var mu sync.Mutex
	var lines []string
	seen, err := tree.Search(t.Context(), q, func(hit *search.Hit) error {
		mu.Lock()
		defer mu.Unlock()
		counter := search.LineCounter{Text: hit.Text}
		for _, line := range hit.Lines {
			lines = append(lines, fmt.Sprintf("%s:%d:%s", hit.Path, counter.Number(line.Start), hit.Text[line.Start:line.End]))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(lines)
	return lines, seen
}

// expect checks every line that a tree holds under some paths.
func expect(t *testing.T, tree search.Tree, want string, paths ...string) search.Coverage {
	t.Helper()
	lines, seen := grep(t, tree, ".", paths...)
	if got := strings.Join(lines, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	return seen
}

func TestSides(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a": "1\n2\n", "gone/b": "b\n", "same": "s\n", "from": "moved\n"})
	d.Write("a", "1\nx\n")
	d.Write("new", "n\n")
	d.Remove("gone")
	d.Git("mv", "from", "to")
	for _, spec := range []changes.Spec{{}, changes.OfCommit("HEAD")} {
		tree := open(d, Selection{Spec: spec})
		expect(t, tree, "a:1:1 a:2:x new:1:n to:1:moved")
		expect(t, tree, "", "gone")
		expect(t, tree.OtherSide(), "a:1:1 a:2:2 from:1:moved gone/b:1:b")
		expect(t, tree.OtherSide(), "gone/b:1:b", "gone")
		lines := open(d, Selection{Spec: spec, Lines: true})
		expect(t, lines, "a:2:x new:1:n")
		expect(t, lines.OtherSide(), "a:2:2 gone/b:1:b")

		want := Change{Kind: changes.Renamed, From: "from", To: "to"}
		if tree.Change("to") != want || tree.OtherSide().Change("from") != want || tree.Change("same") != (Change{}) {
			t.Errorf("Change = %+v", tree.Change("to"))
		}
		whole, err := tree.OtherSide().Whole(t.Context())
		d.Must(err)
		expect(t, whole, "a:1:1 a:2:2 from:1:moved gone/b:1:b same:1:s")
		if _, err := tree.OtherSide().ReadFile(t.Context(), "new"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a new file on the old side: %v", err)
		}
		d.Commit("second")
	}
}

func TestProtectedUnderAnyName(t *testing.T) {
	secret := gittest.Lines("secret", 9)
	d := gittest.Committed(t, map[string]string{".env": "A=secret\n", "settings": secret, "ok": "ok\n"})
	d.Write("settings", secret+"secret too\n")
	d.Commit("edit")
	check := func(tree search.Tree, name string) {
		t.Helper()
		if lines, seen := grep(t, tree, "secret"); len(lines) > 0 || seen.Skipped[search.Protected] == 0 {
			t.Errorf("found %q, and counted %v", lines, seen.Skipped)
		}
		_, err := tree.ReadFile(t.Context(), name)
		if _, ok := errors.AsType[*guard.RefusedError](err); !ok {
			t.Errorf("reading %s: %v", name, err)
		}
	}
	d.Remove("settings")
	d.Write("server.key", secret+"secret too\n")
	check(open(d, Selection{Old: true}), "settings")
	d.Commit("rename")
	d.Remove("server.key")
	d.Commit("untrack")

	check(at(d, "HEAD~2"), "settings")
	check(at(d, "HEAD~3"), ".env")
	edit := open(d, Selection{Spec: changes.OfCommit("HEAD~2")})
	check(edit, "settings")
	check(edit.OtherSide(), "settings")
	check(open(d, Selection{Spec: changes.Spec{Base: "HEAD~2"}, Old: true}), "settings")
	if files, _, err := edit.Changed(t.Context(), search.Scope{}); len(files) > 0 || err != nil {
		t.Errorf("Changed = %+v, %v", files, err)
	}
}

func TestNamedWorktreeHasItsOwnChanges(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a": "1\n", ".gitignore": "trees\n"})
	d.Git("worktree", "add", "trees/w")
	d.Write("trees/w/a", "2\n")
	expect(t, open(d, Selection{}), "")
	for _, path := range []string{"trees/w", "trees/w/a"} {
		tree := open(d, Selection{Paths: []string{path}})
		expect(t, tree, "trees/w/a:1:2", path)
		expect(t, tree.OtherSide(), "trees/w/a:1:1", path)
		if got := repositoryOf(d).Worktree(t.Context(), path); got != "trees/w" {
			t.Errorf("Worktree(%q) = %q", path, got)
		}
	}
}

func TestFolderOfRepositories(t *testing.T) {
	d := gittest.Plain(t, map[string]string{"api/a": "1\n", "team/web/b": "1\n", "notes": "n\n"})
	d.Sub("api").Init().Git("tag", "v1")
	d.Sub("team/web").Init()
	d.Write("api/a", "2\n")
	d.Write("team/web/b", "3\n")

	expect(t, open(d, Selection{Paths: []string{"api"}}), "api/a:1:2", "api")
	all := open(d, Selection{})
	expect(t, all, "api/a:1:2 team/web/b:1:3")
	expect(t, all.OtherSide(), "api/a:1:1 team/web/b:1:1")
	if got, want := all.Comparison(), (Comparison{Base: "HEAD", Repositories: 2}); got != want {
		t.Errorf("Comparison = %+v", got)
	}
	expect(t, at(d, "HEAD"), "api/a:1:1 team/web/b:1:1")
	for tree, want := range map[search.Tree]string{
		at(d, "v1"): "api/a:1:1",
		open(d, Selection{Spec: changes.Spec{Base: "v1"}}): "api/a:1:2",
	} {
		if seen := expect(t, tree, want); seen.Complete() || seen.Missed[search.Unreadable][0].Path != "team/web/" {
			t.Errorf("a repository without the ref: %+v", seen.Missed)
		}
	}
	if _, err := repositoryOf(d).At(t.Context(), "v2", nil); !errors.Is(err, git.ErrUnknownRef) {
		t.Errorf("a ref that none has: %v", err)
	}
	if _, err := repositoryOf(gittest.Plain(t, nil)).Open(t.Context(), Selection{}); !errors.Is(err, git.ErrNotRepository) {
		t.Errorf("no repository: %v", err)
	}
}

func TestRefSearchesABareRepositorysCode(t *testing.T) {
	d := gittest.Plain(t, nil)
	gittest.Committed(t, map[string]string{"config/app": "code\n"}).Git("clone", "--bare", ".", d.At("mirror.git"))
	expect(t, at(d, "HEAD"), "mirror.git/config/app:1:code")
	expect(t, at(d, "HEAD", "mirror.git/config/app"), "mirror.git/config/app:1:code", "mirror.git/config/app")
	expect(t, at(d.Sub("mirror.git"), "main"), "config/app:1:code")

	d.Init() // which commits the internals as files
	expect(t, at(d, "HEAD"), "")
}

func TestSparseCheckoutComparesBlobs(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"in/a": "a\n", "out/b": "1\n2\n"})
	d.Write("out/b", "1\n2\n3\n")
	d.Commit("second")
	d.Git("sparse-checkout", "set", "in")
	tree := open(d, Selection{Spec: changes.Spec{Base: "HEAD~"}, Lines: true})
	if seen := expect(t, tree, "out/b:3:3"); !seen.Complete() {
		t.Errorf("partial: %+v", seen.Missed)
	}
	expect(t, tree, "out/b:3:3", "out")
	expect(t, tree.OtherSide(), "")
}

func TestWorkingTreeEncoding(t *testing.T) {
	encode := func(text string) string {
		var raw []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			raw = append(raw, byte(unit), byte(unit>>8))
		}
		return string(raw)
	}
	d := gittest.Committed(t, map[string]string{
		".gitattributes": "bare working-tree-encoding=UTF-16LE\nmarked working-tree-encoding=UTF-16\n" +
			"latin working-tree-encoding=ISO-8859-1\n",
		"bare": encode("é\n"), "marked": encode("\uFEFFé\n"), "latin": "\xe9\n",
	})
	d.Write("bare", encode("é\nü\n"))
	d.Write("marked", encode("\uFEFFé\nü\n"))
	d.Write("latin", "\xe9\n\xfc\n")
	tree := open(d, Selection{Lines: true})
	expect(t, tree, "bare:2:ü latin:2:ü marked:2:ü")
	expect(t, tree.OtherSide(), "")
}

func TestPartialCloneSaysWhatIsAbsent(t *testing.T) {
	origin := gittest.Committed(t, map[string]string{"a": "old\n", "same": "s\n"})
	origin.Write("a", "new\n")
	origin.Commit("second")
	seen := expect(t, at(origin.Clone("--filter=blob:none"), "HEAD~"), "same:1:s")
	if missed := seen.Missed[search.Unreadable]; len(missed) != 1 || !strings.Contains(missed[0].Why, "partial clone") {
		t.Errorf("Missed = %+v", missed)
	}
}

func TestManyReadsShareAProcess(t *testing.T) {
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprint(i)] = fmt.Sprint(i)
	}
	repo := repositoryOf(gittest.Committed(t, files))
	snapshot, err := repo.At(t.Context(), "HEAD", nil)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, err := snapshot.ReadFile(t.Context(), path); string(got) != want {
			t.Fatalf("%s: %q, %v", path, got, err)
		}
	}
	if runs := repo.Source.(*gittest.Live).Runs.Load(); runs > 20 {
		t.Errorf("git ran %d times", runs)
	}
}

func TestSnapshotAgreesWithGitGrep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(words ...string) string { return words[random.IntN(len(words))] }
	d := gittest.Committed(t, map[string]string{"a/kept": "red\n"})
	for range 8 {
		for range 4 {
			text := ""
			for range 1 + random.IntN(6) {
				text += word("red", "green", "blue") + word(" ", "\n")
			}
			d.Write(word("", "a/", "a/b/", "c/")+word("x", "y", "z.go"), text+"end\n")
		}
		d.Remove(word("c", "a/b", "x"))
		d.Commit("more")
	}
	for back := range 9 {
		ref, pattern, dir := fmt.Sprint("HEAD~", back), word("red", "red|blue"), word(".", "a")
		want := strings.Split(strings.ReplaceAll(d.Sub(dir).Git("grep", "-nE", pattern, ref), ref+":", ""), "\n")
		slices.Sort(want)
		if got, _ := grep(t, at(d.Sub(dir), ref), pattern); !slices.Equal(got, want) {
			t.Errorf("%s at %s in %s:\ngot  %q\nwant %q", pattern, ref, dir, got, want)
		}
	}
}

func TestALargeBlobWithoutAMatchIsNoLoss(t *testing.T) {
	large := strings.Repeat("some hay\n", gittest.MaxFileSize/4) + "needle"
	repo := repositoryOf(gittest.Committed(t, map[string]string{"large": large, "small": "thread\n"}))
	repo.StreamLarge = true
	snapshot, err := repo.At(t.Context(), "HEAD", nil)
	if err != nil {
		t.Fatal(err)
	}
	if lines, seen := grep(t, snapshot, "thread"); len(lines) != 1 || !seen.Complete() || seen.Scanned != 2 {
		t.Errorf("without a match: %q, %+v", lines, seen)
	}
	if _, seen := grep(t, snapshot, "needle"); seen.Skipped[search.TooLarge] != 1 {
		t.Errorf("with a match on its last line: %+v", seen)
	}
}
