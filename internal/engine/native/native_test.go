package native

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

const sizeLimit = 1 << 20

func setup(t *testing.T, files map[string]string) (root string, e *Engine, q search.Query) {
	testenv.Isolate(t)
	root = testenv.Tree(t, files)
	_, w := enginetest.Walker(t, root)
	return root, New(w, sizeLimit), enginetest.Query(t, "needle", match.Options{})
}

func expect(t *testing.T, e *Engine, q search.Query, want ...string) search.Coverage {
	t.Helper()
	got, seen := enginetest.Search(t, e, q)
	if !slices.Equal(got, want) {
		t.Errorf("got %.80q, want %.80q", got, want)
	}
	return seen
}

func manyFiles() map[string]string {
	files := map[string]string{}
	for i := range 400 {
		files[fmt.Sprintf("d%d/e%d/f%d", i%5, i%7, i)] = "needle"
	}
	return files
}

func TestBinaryAndLargeFiles(t *testing.T) {
	root, e, q := setup(t, map[string]string{
		"a.ts": "needle\x00x", "huge.bin": "needle\x00", "large.c": strings.Repeat("needle\n", sizeLimit/3),
		"atLimit": strings.Repeat("x", sizeLimit-7) + "\nneedle", "lateNUL": strings.Repeat("x", 9000) + "\x00\nneedle",
	})
	if err := os.Truncate(filepath.Join(root, "huge.bin"), 64<<30); err != nil {
		t.Skipf("no sparse files here: %v", err)
	}
	seen := expect(t, e, q, "atLimit:2:needle", "lateNUL:2:needle")
	if seen.Skipped[search.Binary] != 2 || seen.Complete() ||
		!slices.Equal(seen.Missed[search.TooLarge], []search.Miss{{Path: "large.c"}}) {
		t.Error(enginetest.Account(seen))
	}
	q.Targets = []guard.Target{{Path: "a.ts"}, {Path: "huge.bin"}}
	if seen := expect(t, e, q, "a.ts:1:needle\x00x"); seen.Skipped[search.TooLarge] != 1 {
		t.Error(enginetest.Account(seen))
	}
	q.Targets, q.Binary = nil, true
	expect(t, e, q, "a.ts:1:needle\x00x", "atLimit:2:needle", "lateNUL:2:needle")
}

func TestEncodings(t *testing.T) {
	_, e, _ := setup(t, map[string]string{
		"bom": "\uFEFFK中\r\n", "le": "\xff\xfeK\x00\x2d\x4e\r\x00\n\x00", "be": "\xfe\xff\x00K\x4e\x2d",
		"gbk": "K\xd6\xd0\n", "bare": "K\x00\x2d\x4e",
	})
	q := enginetest.Query(t, "^K中$", match.Options{})
	expect(t, e, q, "be:1:K中", "bom:1:K中", "le:1:K中")
	q.Encoding = enginetest.Encoding(t, "gbk")
	expect(t, e, q, "be:1:K中", "bom:1:K中", "gbk:1:K中", "le:1:K中")
	q.Encoding = enginetest.Encoding(t, "utf-16le")
	expect(t, e, q, "bare:1:K中", "be:1:K中", "bom:1:K中", "le:1:K中")
}

func TestList(t *testing.T) {
	root, e, _ := setup(t, map[string]string{"a": "\x00bc", "d/b": "", ".env": ""})
	files, seen := enginetest.List(t, e, search.Listing{Stat: true})
	info, err := os.Stat(filepath.Join(root, "a"))
	a := files["a"]
	if err != nil || len(files) != 2 || seen.Scanned != 2 || a.Size != 3 || a.Modified != info.ModTime().UnixNano() {
		t.Errorf("files %v, error %v", files, err)
	}
}

func TestFilesThatVanishAreNotMissed(t *testing.T) {
	root, e, q := setup(t, manyFiles())
	remove := sync.OnceValue(func() error { return os.RemoveAll(root) })
	seen, err := e.Search(t.Context(), q, func(*search.Hit) error { return remove() })
	if err != nil || !seen.Complete() || seen.Matched == 400 {
		t.Errorf("%s, error %v", enginetest.Account(seen), err)
	}
	if _, err := e.Search(t.Context(), q, nil); err == nil {
		t.Error("a root that is gone gives no error")
	}
}

func TestADeadlineGivesAPartialResult(t *testing.T) {
	_, e, q := setup(t, manyFiles())
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if seen, err := e.Search(ctx, q, nil); err != nil || !seen.TimedOut || seen.Complete() {
		t.Errorf("%+v, error %v", seen, err)
	}
}

func TestCancellingIsAnError(t *testing.T) {
	_, e, q := setup(t, manyFiles())
	ctx, cancel := context.WithCancel(t.Context())
	seen, err := e.Search(ctx, q, func(*search.Hit) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) || seen.Matched > 100 {
		t.Errorf("matched %d, error %v", seen.Matched, err)
	}
}
