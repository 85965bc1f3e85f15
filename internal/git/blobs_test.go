package git_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/git/gittest"
)

// readBothWays reads blobs in a batch and one by one, and checks that the two agree.
func readBothWays(d gittest.Dir, limit int64, ids ...string) []git.Blob {
	d.Helper()
	repo := d.Repo()
	blobs := make([]git.Blob, len(ids))
	d.Must(repo.ReadBlobs(d.Context(), ids, limit, func(i int, blob git.Blob) error {
		blobs[i] = blob
		return nil
	}))
	for i, id := range ids {
		blob, err := repo.ReadBlob(d.Context(), id, limit)
		if err != nil || !reflect.DeepEqual(blob, blobs[i]) {
			d.Errorf("blob %d alone: %+v, %v", i, blob, err)
		}
	}
	return blobs
}

func TestReadBlobs(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a": "a\x00\n", "big": strings.Repeat("x", 1<<20), "empty": ""})
	ids := strings.Fields(d.Git("rev-parse", "HEAD:a", "HEAD:big", "HEAD:empty"))
	got := readBothWays(d, 3, ids[0], ids[1], strings.Repeat("1", 40), ids[2])
	want := []git.Blob{
		{Size: 3, Data: []byte("a\x00\n")},
		{Size: 1 << 20, Data: []byte(strings.Repeat("x", 8<<10)), Err: git.ErrTooLarge},
		{Err: git.ErrNotFetched},
		{Data: []byte{}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.200v", got)
	}

	stop := errors.New("stop")
	visit := func(int, git.Blob) error { return stop }
	if err := d.Repo().ReadBlobs(t.Context(), slices.Repeat(ids, 5000), 3, visit); !errors.Is(err, stop) {
		t.Errorf("stopping early: %v", err)
	}
	if err := d.Repo().ReadBlobs(t.Context(), []string{"HEAD:a"}, 3, visit); err == nil || errors.Is(err, stop) {
		t.Errorf("a path for an id: %v", err)
	}
}

func TestReadBlobEndsWithItsContext(t *testing.T) {
	d := gittest.Committed(t, map[string]string{"a": "a"})
	repo, id := d.Repo(), d.Git("rev-parse", "HEAD:a")
	ctx, cancel := context.WithCancel(t.Context())
	_, err := repo.ReadBlob(ctx, id, 9)
	d.Must(err)
	cancel()
	if _, err := repo.ReadBlob(ctx, id, 9); !errors.Is(err, context.Canceled) {
		t.Errorf("after the end: %v", err)
	}
	if blob, err := repo.ReadBlob(t.Context(), id, 9); err != nil || string(blob.Data) != "a" {
		t.Errorf("in a later call: %+v, %v", blob, err)
	}
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	gittest.NeedPOSIX(t)
	origin := gittest.Committed(t, nil)
	for _, age := range []string{"old", "new"} {
		for i := range 20 {
			origin.Write(fmt.Sprint(i), fmt.Sprint(age, i))
		}
		origin.Commit(age)
	}
	clone := origin.Clone("--filter=blob:none")
	var ids []string
	for i := range 20 {
		ids = append(ids, strings.Fields(origin.Git("rev-parse", fmt.Sprint("HEAD:", i), fmt.Sprint("HEAD~:", i)))...)
	}
	for i, blob := range readBothWays(clone, 9, ids[:4]...) {
		if isOld := i%2 == 1; isOld != errors.Is(blob.Err, git.ErrNotFetched) {
			t.Errorf("blob %d: %+v", i, blob)
		}
	}

	live := clone.Live()
	repo, err := git.Nearest(t.Context(), live, ".")
	clone.Must(err)
	clone.Must(repo.ReadBlobs(t.Context(), ids, 9, func(int, git.Blob) error { return nil }))
	if runs := live.Runs.Load(); runs > 4 {
		t.Errorf("git ran %d times", runs)
	}
}
