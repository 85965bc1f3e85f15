package rank

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

var vocabulary = strings.Fields("open cache Queue retries token parse Header web socket db 重试 x ID")

func randomText(random *rand.Rand) string {
	var text strings.Builder
	word := func() string { return vocabulary[random.IntN(len(vocabulary))] }
	for range 1 + random.IntN(30) {
		fmt.Fprintf(&text, []string{"func %s%s() {\n", "\t%s_%s()\n", "// %s %s\n", "} // %s, %s\n"}[random.IntN(4)], word(), word())
	}
	return text.String()
}

func randomFiles(seed uint64, n int) map[string]string {
	random, files := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
	for i := range n {
		files[fmt.Sprintf("d%d/f%d.go", i%3, i)] = randomText(random)
	}
	return files
}

// versioned is a tree that vouches at once for some of its files, and counts those it is asked to read.
type versioned struct {
	search.Engine
	root    string
	vouches func(path string) bool
	asked   atomic.Int64
}

func (v *versioned) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	return v.Engine.List(ctx, q, func(f search.File) error {
		text, err := os.ReadFile(filepath.Join(v.root, f.Path))
		if f.Version = 0; err == nil && v.vouches(f.Path) {
			f.Version = xxh3.Hash(text)
		}
		return found(f)
	})
}

func (v *versioned) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	v.asked.Add(int64(len(q.Only)))
	return v.Engine.Search(ctx, q, found)
}

func TestWarmEqualsColdThroughEdits(t *testing.T) {
	for _, capacity := range []int64{8 << 10, 1 << 20} {
		random, root := rand.New(rand.NewPCG(5, 6)), testenv.Tree(t, randomFiles(3, 30))
		tree := &versioned{Engine: open(t, root), root: root, vouches: func(path string) bool { return path[1] != '0' }}
		warm := New(capacity)
		defer warm.Close()
		for range 30 {
			i := random.IntN(12)
			path := fmt.Sprintf("d%d/f%d.go", i%3, i)
			testenv.Write(t, root, path, []string{randomText(random), randomText(random), "", "open\x00"}[random.IntN(4)])
			req := Request{Text: vocabulary[random.IntN(len(vocabulary))] + " open", Want: 30}
			switch random.IntN(6) {
			case 0:
				req.Targets = []guard.Target{{Path: path}}
			case 1:
				_ = os.Remove(filepath.Join(root, path))
			}
			want, wantErr := New(0).Find(t.Context(), tree, req)
			var askers sync.WaitGroup
			for range 2 {
				askers.Go(func() {
					if got, err := warm.Find(t.Context(), tree, req); err != nil || wantErr != nil || !sameRanking(got, want) {
						t.Errorf("%+v:\nwarm %+v, %v\ncold %+v, %v", req, got, err, want, wantErr)
					}
				})
			}
			if askers.Wait(); warm.memory.used > int(capacity) {
				t.Fatalf("%d bytes are held, over the capacity of %d", warm.memory.used, capacity)
			}
		}
	}
}

func sameRanking(a, b *Ranking) bool {
	return reflect.DeepEqual(a.Places, b.Places) && reflect.DeepEqual(a.Absent, b.Absent) && a.Candidates == b.Candidates &&
		a.Seen.Skipped == b.Seen.Skipped && a.Seen.Scanned == b.Seen.Scanned
}

func TestVouchedFilesAreNotReadAgainUntilIdle(t *testing.T) {
	root := testenv.Tree(t, map[string]string{"a": "one", "b": "two", "empty": "", "binary": "\x00"})
	tree := &versioned{Engine: open(t, root), root: root, vouches: func(string) bool { return true }}
	synctest.Test(t, func(t *testing.T) {
		r := New(1 << 20)
		defer r.Close()
		for _, step := range []struct {
			after time.Duration
			read  int64
		}{{0, 3}, {idleLifetime - time.Second, 0}, {idleLifetime - time.Second, 0}, {idleLifetime + time.Second, 3}} {
			time.Sleep(step.after)
			if find(t, r, tree, "absent", 10); tree.asked.Swap(0) != step.read {
				t.Errorf("after %v, want %d files read", step.after, step.read)
			}
		}
	})
}
