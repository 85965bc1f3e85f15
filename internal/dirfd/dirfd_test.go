//go:build linux || darwin || freebsd || netbsd || openbsd

package dirfd

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/testenv"
)

// eachKind runs a test on this system's Dir, and on those of other systems.
func eachKind(t *testing.T, root string, test func(*testing.T, Dir)) {
	kinds := map[string]func(string) (Dir, error){"native": Open, "unix": openUnix, "portable": openPortable}
	for name, open := range kinds {
		t.Run(name, func(t *testing.T) {
			dir, err := open(root)
			if err != nil {
				t.Fatal(err)
			}
			defer dir.Close()
			test(t, dir)
		})
	}
}

func TestReadsAndListsWhatWasWritten(t *testing.T) {
	const limit = 5 * firstRead
	r := rand.New(rand.NewPCG(3, 3))
	sizes := []int{0, 1, firstRead - 1, firstRead, firstRead + 1, 4 * firstRead, limit - 1, limit, limit + 1}
	files := map[string]string{}
	// Enough long names to need more than one call to list them.
	for i := range 1200 {
		content := make([]byte, r.IntN(100))
		if i < len(sizes) {
			content = make([]byte, sizes[i])
		}
		for j := range content {
			content[j] = byte(r.Uint32())
		}
		files[fmt.Sprint(i, " 中\n", strings.Repeat("x", r.IntN(240)))] = string(content)
	}
	root := testenv.Tree(t, files)
	eachKind(t, root, func(t *testing.T, dir Dir) {
		buf := &Buffer{Limit: limit}
		entries, err := dir.Entries("p/", buf)
		if err != nil || len(entries) != len(files) {
			t.Fatalf("%d entries, error %v", len(entries), err)
		}
		for _, e := range entries {
			name := strings.TrimPrefix(e.Path, "p/")
			want := files[name]
			data, err := dir.Read(name, buf)
			if len(want) > limit {
				if !errors.Is(err, ErrTooLarge) || len(data) == 0 || !strings.HasPrefix(want, string(data)) {
					t.Errorf("over the limit: %d bytes, error %v", len(data), err)
				}
			} else if err != nil || string(data) != want || e.Kind != Regular {
				t.Errorf("%q: %d bytes of %d, kind %d, error %v", name, len(data), len(want), e.Kind, err)
			}
			stat, err := dir.Stat(name)
			plain, _ := StatPath(filepath.Join(root, name))
			if _, ok := dir.(portableDir); ok {
				plain.ID, plain.Changed = ID{}, plain.Modified
			}
			if err != nil || stat.Size != int64(len(want)) || stat != plain {
				t.Errorf("%q: stat %+v, want %+v; error %v", name, stat, plain, err)
			}
		}
	})
}

func TestEnoughStopsALongRead(t *testing.T) {
	root := testenv.Tree(t, map[string]string{"long": strings.Repeat("x", 3*firstRead)})
	eachKind(t, root, func(t *testing.T, dir Dir) {
		data, err := dir.Read("long", &Buffer{Limit: 2 * firstRead, Enough: func([]byte) bool { return true }})
		if err != nil || len(data) != firstRead {
			t.Errorf("%d bytes, error %v", len(data), err)
		}
	})
}

func TestOpensNothingButTheKindAskedFor(t *testing.T) {
	root := testenv.Tree(t, map[string]string{"file": "x", "dir/file": "x"})
	at := func(name string) string { return filepath.Join(root, name) }
	if err := errors.Join(os.Symlink("file", at("toFile")), os.Symlink("dir", at("toDir")),
		os.Symlink("loop", at("loop")), syscall.Mkfifo(at("fifo"), 0o600)); err != nil {
		t.Fatal(err)
	}
	want := []Entry{{"dir", Directory}, {"fifo", Special}, {"file", Regular}, {"loop", Symlink}, {"toDir", Symlink}, {"toFile", Symlink}}
	eachKind(t, root, func(t *testing.T, dir Dir) {
		buf := &Buffer{Limit: 10}
		got, err := dir.Entries("", buf)
		slices.SortFunc(got, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("entries %v, error %v", got, err)
		}
		for _, e := range append(got, Entry{Path: "missing"}) {
			if _, err := dir.Read(e.Path, buf); Gone(err) == (e.Kind == Regular) {
				t.Errorf("Read(%s): %v", e.Path, err)
			}
			sub, err := dir.OpenDir(e.Path)
			if Gone(err) == (e.Kind == Directory) {
				t.Errorf("OpenDir(%s): %v", e.Path, err)
			}
			if err == nil {
				sub.Close()
			}
		}
	})
}

// A cache believes a directory's stat only where it is local.
func TestTheUnixDirIsLocalWhereTheNativeOneIs(t *testing.T) {
	root := testenv.Tree(t, map[string]string{"dir/file": ""})
	isLocalThrough := func(open func(string) (Dir, error), parent, name string) bool {
		cursor := Cursor{Top: func() (Dir, error) { return open(parent) }}
		defer cursor.Close()
		dir, err := cursor.Open(name + "/")
		if err != nil {
			t.Fatal(err)
		}
		_, local := dir.Local()
		return local
	}
	// The second crosses into another file system.
	for parent, name := range map[string]string{root: "dir", "/": "dev"} {
		want := isLocalThrough(Open, filepath.Join(parent, name), ".")
		if got := isLocalThrough(openUnix, parent, name); got != want {
			t.Errorf("%s in %s: local is %v, want %v", name, parent, got, want)
		}
	}
}

// A growingFile gains as much again each time that its size is asked for.
type growingFile struct {
	content []byte
	growths int
}

func (f *growingFile) fill(p []byte, offset int) (int, error) {
	return copy(p, f.content[offset:]), nil
}

func (f *growingFile) size() (int64, error) {
	size := len(f.content)
	if f.growths > 0 {
		f.content, f.growths = append(f.content, f.content...), f.growths-1
	}
	return int64(size), nil
}

func TestAFileThatGrowsWhileItIsRead(t *testing.T) {
	f := &growingFile{bytes.Repeat([]byte("abc"), firstRead), 3}
	if data, err := readAll(f, &Buffer{Limit: 1 << 30}); err != nil || !bytes.Equal(data, f.content) {
		t.Errorf("%d bytes of %d, error %v", len(data), len(f.content), err)
	}
	f.growths = 100
	if _, err := readAll(f, &Buffer{Limit: 4 << 20}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a file that never stops growing: %v", err)
	}
}

func TestAStatSettlesAfterATick(t *testing.T) {
	whole, fine := time.Unix(1000, 0), time.Unix(1000, 1234)
	for _, tt := range []struct {
		changed time.Time
		age     time.Duration
		want    bool
	}{{fine, -time.Hour, false}, {fine, 10 * time.Millisecond, false}, {fine, time.Second, true}, {whole, 2 * time.Second, false}, {whole, time.Minute, true}} {
		if got := (Stat{Changed: tt.changed.UnixNano()}).Settled(tt.changed.Add(tt.age)); got != tt.want {
			t.Errorf("%+v: %v", tt, got)
		}
	}
}

func TestCursor(t *testing.T) {
	files := map[string]string{}
	for _, dir := range []string{"", "a/", "a/b/", "a/bc/", "ab/"} {
		files[dir+"f"] = dir
	}
	root := testenv.Tree(t, files)
	cursor := Cursor{Top: func() (Dir, error) { return Open(root) }}
	defer cursor.Close()
	for _, path := range []string{"a/b/", "a/bc/", "a/missing/x/", "a/", "ab/", "a/f/", "", "a/b/", "a/b/"} {
		dir, err := cursor.Open(path)
		if _, exists := files[path+"f"]; exists != (err == nil) {
			t.Fatalf("%q: %v", path, err)
		} else if exists {
			if data, err := dir.Read("f", &Buffer{Limit: 10}); err != nil || string(data) != path {
				t.Errorf("%q led to %q, error %v", path, data, err)
			}
		}
	}
}
