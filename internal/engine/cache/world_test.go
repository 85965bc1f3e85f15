//go:build unix

package cache

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

// A world is a repository that changes at random. A change that does not fit the
// tree, such as moving a directory into itself, fails and is part of the test.
type world struct {
	*rand.Rand
	*fixture
	home    string
	outside string // another name of one of the files
}

// The words have one length, so that one can replace another in a file of the same size.
var words = []string{"alpha_one", "Bravo_two", "gamma_six", "delta_ten", "OMEGA_end", "内存管"}

func (w *world) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *world) content() string {
	word := w.pick(words...)
	switch w.IntN(20) {
	case 0:
		return word + "\x00"
	case 1:
		return strings.Repeat(word+"\n", sizeLimit/5)
	case 2:
		return "\xff\xfe" + strings.Join(strings.Split(words[w.IntN(5)], ""), "\x00") + "\x00"
	case 3:
		return "\xc4\xda\xb4\xe6\xb9\xdc" // the last word, in GBK
	case 4:
		return ""
	}
	return word + "\n" + w.pick("", "", w.pick(words...))
}

func (w *world) rules() string {
	return w.pick("", "*.o", "a/", "b/*", "*.c", "/c") + "\n" + w.pick("", "", "!x.o", "y.*", "!a/")
}

// paths returns the absolute paths of the files, or of the directories.
func (w *world) paths(dirs bool) (paths []string) {
	_ = filepath.WalkDir(w.root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil, d.Name() == ".git":
			return fs.SkipDir
		case dirs && d.IsDir(), !dirs && d.Type().IsRegular():
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (w *world) file() string   { return w.pick(append(w.paths(false), w.root+"/x.c")...) }
func (w *world) dir() string    { return w.pick(w.paths(true)...) }
func (w *world) newDir() string { return w.dir() + "/" + w.pick("a", "b", "c") }
func (w *world) newFile() string {
	return w.dir() + "/" + w.pick("x", "y", "z", ".h") + w.pick(".c", ".o", ".md", ".key")
}

func (w *world) subdir() string {
	dir := w.dir()
	if dir != w.root {
		return dir
	}
	return w.root + "/a"
}

func write(path, content string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	_ = os.WriteFile(path, []byte(content), 0o644)
}

func (w *world) git(args ...string) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "gc.auto=0"},
		args...)...)
	cmd.Dir = w.root
	_ = cmd.Run()
}

// rewrite changes a word of a file, and puts its time back.
func (w *world) rewrite(path string) {
	info, err := os.Stat(path)
	if err != nil || info.Size() < int64(len(words[0])) {
		return
	}
	if f, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		_, _ = f.WriteString(w.pick(words...))
		_ = f.Close()
		_ = os.Chtimes(path, info.ModTime(), info.ModTime())
	}
}

func (w *world) link() {
	old, link := w.file(), w.pick(w.newFile(), w.newFile(), w.newDir()+"/link")
	_ = os.MkdirAll(filepath.Dir(link), 0o755)
	_ = os.Link(old, link)
	w.rewrite(link)
	switch w.IntN(5) {
	case 0:
		_ = os.Remove(link)
	case 1:
		_ = os.Rename(link, w.newFile())
	case 2:
		_ = os.Rename(w.file(), link)
	}
}

func (w *world) replaceRoot() {
	old := w.t.TempDir() + "/old"
	_ = os.Rename(w.root, old)
	_ = os.Mkdir(w.root, 0o755)
	for _, name := range []string{".git", "a", "c"} {
		_ = os.Rename(old+"/"+name, w.root+"/"+name)
	}
	w.grow(10)
}

func (w *world) grow(files int) {
	for i := range files {
		if i%5 == 0 {
			_ = os.Mkdir(w.newDir(), 0o755)
		}
		write(w.newFile(), w.content())
	}
}

// change makes one change, and says of which kind.
func (w *world) change() string {
	kinds := []struct {
		name   string
		weight int
		do     func()
	}{
		{"create", 12, func() { write(w.newFile(), w.content()) }},
		{"grow", 4, func() { w.grow(5) }},
		{"overwrite", 10, func() { write(w.file(), w.content()) }},
		{"same size and time", 15, func() { w.rewrite(w.file()) }},
		{"atomic save", 8, func() {
			path := w.file()
			write(path+"~", w.content())
			_ = os.Rename(path+"~", path)
		}},
		{"delete", 4, func() { _ = os.Remove(w.file()) }},
		{"delete directory", 1, func() { _ = os.RemoveAll(w.subdir()) }},
		{"rename", 5, func() { _ = os.Rename(w.file(), w.pick(w.newFile(), w.file(), w.newDir())) }},
		{"rename directory", 4, func() { _ = os.Rename(w.subdir(), w.newDir()) }},
		{"swap directories", 2, func() {
			a, b, spare := w.subdir(), w.subdir(), w.root+"/spare"
			_, _, _ = os.Rename(a, spare), os.Rename(b, a), os.Rename(spare, b)
		}},
		{"symlink", 1, func() {
			path := w.pick(w.file(), w.subdir())
			_, _ = os.RemoveAll(path), os.Symlink("no/where", path)
		}},
		{"hard link", 6, w.link},
		{"write from outside", 4, func() { w.rewrite(w.outside) }},
		{"ignore file", 6, func() { write(w.pick(w.root, w.dir())+w.pick("/.gitignore", "/.ignore"), w.rules()) }},
		{"outer ignore file", 3, func() {
			write(w.pick(w.root+"/.git/info/exclude", w.home+"/.config/git/ignore", w.home+"/other"), w.rules())
		}},
		{"git config", 2, func() {
			write(w.pick(w.home+"/.gitconfig", w.home+"/included"),
				w.pick("", "[core]\nexcludesFile=~/other", "[include]\npath=missing"))
		}},
		{"git add -f", 3, func() { w.git("add", "-f", w.pick(w.file(), w.dir())) }},
		{"git rm --cached", 1, func() { w.git("rm", "-rf", "--cached", w.dir()) }},
		{"switch branch", 2, func() {
			w.git("add", ".")
			w.git("commit", "-m", "work")
			w.git("checkout", "-f", w.pick("main", "other"))
		}},
		{"nested repository", 1, func() { w.git("init", "--template=", w.subdir()) }},
		{"replace root", 1, w.replaceRoot},
	}
	total := 0
	for _, kind := range kinds {
		total += kind.weight
	}
	i := 0
	for n := w.IntN(total); n >= kinds[i].weight; i++ {
		n -= kinds[i].weight
	}
	kinds[i].do()
	return kinds[i].name
}

func newWorld(t *testing.T, seed uint64, opts Options) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 6)), fixture: newFixture(t, opts, map[string]string{"linked": words[0]})}
	w.home = os.Getenv("HOME")
	w.outside = t.TempDir() + "/linked"
	w.grow(50)
	testenv.Git(t, w.root, "init", "-q", "--template=")
	testenv.Git(t, w.root, "config", "include.path", "~/included")
	testenv.Git(t, w.root, "add", "linked", w.file())
	testenv.Git(t, w.root, "commit", "-qm", "start")
	testenv.Git(t, w.root, "branch", "other")
	must(t, os.Link(w.root+"/linked", w.outside))
	return w
}

func (w *world) scope() (s search.Scope) {
	s.Ignored = w.IntN(6) == 0
	s.SkipHidden = w.IntN(10) == 0
	shown := w.cached.walker.Guard().Shown
	switch w.IntN(12) {
	case 0, 1:
		for range 1 + w.IntN(3) {
			s.Targets = append(s.Targets, guard.Target{Path: shown(w.dir()), IsDir: true})
		}
	case 2:
		s.Targets = []guard.Target{{Path: shown(w.file())}}
	case 3:
		s.Globs = []string{w.pick("*.c", "a/**", "!b")}
	case 4:
		s.MaxDepth = new(1 + w.IntN(2))
	case 5:
		s.Only = []string{shown(w.file()), shown(w.file())}
	}
	return s
}

func (w *world) query() search.Query {
	word := w.pick(words...)
	pattern := w.pick(word, word, word, word+"|"+w.pick(words...), `\w+_t\w+`, word+`\n`+w.pick(words...),
		fmt.Sprintf("^%.5s.*$", word))
	q := enginetest.Query(w.t, pattern, match.Options{Case: match.Case(w.IntN(3)), Multiline: true})
	q.Scope = w.scope()
	q.Binary = w.IntN(8) == 0
	q.FirstLine = w.IntN(8) == 0
	if w.IntN(8) == 0 {
		q.Wants = func(path string) bool { return len(path)%2 == 0 }
	}
	if w.IntN(10) == 0 {
		q.Encoding = enginetest.Encoding(w.t, w.pick("gbk", "utf-16le"))
	}
	return q
}
