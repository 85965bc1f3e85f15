package changes

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

func readAll(r tree, limit int64, ids ...string) []Blob {
	r.Helper()
	blobs := make([]Blob, len(ids))
	r.must(ReadBlobs(r.Context(), r, ids, limit, func(i int, blob Blob) error {
		blobs[i] = blob
		return nil
	}))
	return blobs
}

func TestReadBlobs(t *testing.T) {
	r := committed(t, map[string]string{"a": "a\x00\n", "big": strings.Repeat("x", 1<<20), "empty": ""})
	ids := strings.Fields(r.git("rev-parse", "HEAD:a", "HEAD:big", "HEAD:empty"))
	got := readAll(r, 3, ids[0], ids[1], strings.Repeat("1", 40), ids[2])
	want := []Blob{{Size: 3, Data: []byte("a\x00\n")}, {Size: 1 << 20, Err: ErrTooLarge}, {Err: ErrMissing}, {Data: []byte{}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}

	stop := errors.New("stop")
	visit := func(int, Blob) error { return stop }
	if err := ReadBlobs(t.Context(), r, slices.Repeat(ids, 5000), 3, visit); !errors.Is(err, stop) {
		t.Errorf("stopping early: %v", err)
	}
	if err := ReadBlobs(t.Context(), r, []string{"HEAD:a"}, 3, visit); err == nil || errors.Is(err, stop) {
		t.Errorf("a path for an id: %v", err)
	}
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	needPOSIX(t)
	origin := committed(t, map[string]string{"a": "old\n", "from": strings.Repeat("line\n", 9)})
	origin.write("a", "new\n")
	origin.git("mv", "from", "to")
	origin.write("to", strings.Repeat("line\n", 10))
	origin.commit()
	origin.git("config", "uploadpack.allowFilter", "true")
	clone := tree{t, filepath.Join(testenv.Tree(t, nil), "clone")}
	origin.git("clone", "--filter=blob:none", "file://"+origin.root, clone.root)

	file := clone.expect(Spec{Base: "HEAD~.."}, "modified a", "deleted from", "added to").Files[0]
	got := readAll(clone, 9, file.NewBlob, file.OldBlob, file.NewBlob)
	present := Blob{Size: 4, Data: []byte("new\n")}
	if !reflect.DeepEqual(got, []Blob{present, {Err: ErrMissing}, present}) {
		t.Errorf("got %+v", got)
	}
}
