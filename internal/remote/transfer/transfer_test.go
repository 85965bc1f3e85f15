//go:build unix

package transfer

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/testenv"
)

// An offer is a directory that lists whatever entries it likes.
type offer struct {
	Files
	entries []remotefs.Entry
}

func (*offer) Open(context.Context, string) (*remotefs.File, error) {
	return nil, remotefs.ErrDirectory
}

func (o *offer) ReadTree(context.Context, string) remotefs.Tree {
	return func(visit func(remotefs.Entry) error) error {
		for _, e := range o.entries {
			if err := visit(e); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestNoNameOrLinkLeadsOutside(t *testing.T) {
	file := func(path string) remotefs.Entry {
		return remotefs.Entry{Path: path, Mode: 0o644, Size: 1, Body: strings.NewReader("x")}
	}
	dir := func(path string) remotefs.Entry { return remotefs.Entry{Path: path, Mode: fs.ModeDir | 0o755} }
	link := func(path, to string) remotefs.Entry {
		return remotefs.Entry{Path: path, Mode: fs.ModeSymlink, Link: to}
	}
	top := testenv.Tree(t, map[string]string{"root/.env": "ours"})
	source := &offer{entries: []remotefs.Entry{
		dir("."), file("ok"), dir("sub"), link("sub/fine", "../ok"), link("self", "."),
		file("../a"), file("../../a"), file(top + "/a"), file("sub/../../a"), file(""), file("."), dir(".."), file("orphan/a"),
		link("up", ".."), file("up/a"), link("abs", top), dir("abs"), file("abs/a"), link("sly", "self/.."), link("none", ""),
		file("self/a"), dir("self"), link("sub", ".."), link("sub/far", "../.."),
		{Path: "hard", Same: "../.env"}, {Path: "harder", Same: "sub/fine"}, {Path: "device", Mode: fs.ModeIrregular},
		dir(".git"), file(".git/config"), dir("sub/.ssh"), file("sub/.ssh/authorized_keys"), file("id_rsa"),
	}}
	g, err := guard.New(top+"/root", guard.Options{AllowOutside: true})
	if err != nil {
		t.Fatal(err)
	}
	local, err := OpenLocal(g)
	if err != nil {
		t.Fatal(err)
	}
	defer local.Close()
	result, err := Copy(t.Context(), End{Files: source, Path: "/d"}, End{Files: local, Path: "in"}, new(atomic.Int64))
	if err != nil || result.Files != 3 {
		t.Fatalf("got %+v, %v", result, err)
	}
	var got []string
	err = filepath.WalkDir(top, func(path string, _ os.DirEntry, err error) error {
		got = append(got, strings.TrimPrefix(path, top))
		return err
	})
	want := []string{"", "/root", "/root/.env", "/root/in", "/root/in/ok", "/root/in/self", "/root/in/sub", "/root/in/sub/fine"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Copy(t.Context(), End{Files: source, Path: "/d"}, End{Files: local, Path: top}, new(atomic.Int64)); err == nil {
		t.Error("a setting let a copy leave the root")
	}
}
