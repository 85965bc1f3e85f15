package git_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/git/gittest"
)

func TestNearest(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a/b/c/file": "", "a/b/other/file": ""})
	d.Sub("a/b/other").Init()
	d.Git("worktree", "add", "a/tree")
	d.Git("clone", "--bare", ".", "a/mirror.git")
	for dir, want := range map[string]string{
		".":          ". a/",
		"b/c":        ". a/",
		"b/other":    "b/other ",
		"tree/a/b":   "tree  linked",
		"mirror.git": "mirror.git  bare",
	} {
		repo, err := git.Nearest(t.Context(), d.Sub("a").Live(), dir)
		d.Must(err)
		got := repo.Dir + " " + repo.Prefix
		if repo.Linked && repo.Store == d.Repo().Store {
			got += " linked"
		}
		if repo.Bare {
			got += " bare"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}

func TestRefusalsNameTheRemedy(t *testing.T) {
	origin := gittest.Committed(t, map[string]string{"dir/a": "1"})
	first := origin.Git("rev-parse", "HEAD")
	origin.Git("branch", "topic")
	origin.Write("dir/a", "2")
	origin.Commit("second")
	check := func(err error, kind error, words string) {
		t.Helper()
		if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	_, err := origin.Clone("--depth=1").Repo().Resolve(t.Context(), "HEAD~")
	check(err, git.ErrUnknownRef, "git fetch --unshallow")
	_, err = origin.Clone().Repo().Resolve(t.Context(), "topic")
	check(err, git.ErrUnknownRef, `"origin/topic"`)
	_, err = origin.Repo().Resolve(t.Context(), "@{upstream}")
	check(err, git.ErrUnknownRef, "upstream")
	_, err = origin.Clone("--filter=tree:0").Repo().Files(t.Context(), first)
	check(err, git.ErrNotFetched, "git fetch --refetch")
}

func TestLogReadsNoSettings(t *testing.T) {
	gittest.NeedPOSIX(t)
	d := gittest.Committed(t, map[string]string{"old": gittest.Lines("x", 9), ".gitattributes": "* diff=x\n"})
	d.Git("mv", "old", "new")
	d.Write(":odd\nname", "--output=x")
	d.Commit("Rename it\n\n:100644 is only text here")
	// A signature makes git start the program that checks it.
	const signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n\n"
	object := strings.Replace(d.Git("cat-file", "commit", "HEAD"), "\n\n", signature, 1)
	d.Write(".git/signed", object)
	d.Git("reset", d.Git("hash-object", "-t", "commit", "-w", ".git/signed"))
	d.Git("notes", "add", "-m", "a note")
	d.Write(".git/program", "#!/bin/sh\necho >'"+d.At(".git/marker")+"'\n")
	d.Must(os.Chmod(d.At(".git/program"), 0o755))
	for key, value := range map[string]string{
		"log.showSignature": "true", "gpg.program": d.At(".git/program"), "diff.x.textconv": d.At(".git/program"),
		"log.showRoot": "false", "log.follow": "true", "diff.renames": "copies", "diff.orderFile": "nowhere",
		"color.ui": "always", "i18n.logOutputEncoding": "UTF-16", "format.pretty": "oneline",
	} {
		d.Git("config", key, value)
	}

	read := func(q git.LogQuery) (got []string) {
		for c, err := range d.Repo().Log(t.Context(), q) {
			d.Must(err)
			got = append(got, c.Author+": "+c.Subject())
			for _, e := range c.Entries {
				got = append(got, e.Old.Path+">"+e.New.Path)
			}
		}
		return got
	}
	got := read(git.LogQuery{Entries: true, Renames: true})
	want := []string{
		"test: Rename it", ":odd\nname>:odd\nname", "old>new",
		"test: first", ".gitattributes>.gitattributes", "old>old",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, q := range []git.LogQuery{{Entries: true, Counting: "--output=x"}, {Entries: true, Touching: "--output=x"}} {
		if got := read(q); !slices.Equal(got, want[:2]) {
			t.Errorf("%+v: got %q", q, got)
		}
	}
	if _, err := os.Stat(d.At(".git/marker")); err == nil {
		t.Fatal("the program ran")
	}
	d.Git("config", "--unset", "diff.orderFile")
	d.Git("log")
	if _, err := os.Stat(d.At(".git/marker")); err != nil {
		t.Fatal("plain git does not run the program either, so the test shows nothing")
	}
}

func TestFormerNames(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"a", "staged", "plain"} {
		files[name] = gittest.Lines(name, 9)
	}
	d := gittest.Committed(t, files)
	since := d.Git("rev-parse", "HEAD")
	for i, move := range [][2]string{{"a", "b"}, {"plain", "plain2"}, {"b", "c.secret"}} {
		d.Git("mv", move[0], move[1])
		d.Commit(fmt.Sprint("move ", i))
	}
	d.Remove("c.secret")
	d.Commit("untrack it")
	d.Git("mv", "staged", "d.secret")

	isSecret := func(path string) bool { return strings.HasSuffix(path, ".secret") }
	former, err := d.Repo().FormerNames(t.Context(), since, isSecret)
	d.Must(err)
	if got := slices.Sorted(maps.Keys(former)); !slices.Equal(got, []string{"a", "b", "staged"}) {
		t.Errorf("got %q", got)
	}
}
