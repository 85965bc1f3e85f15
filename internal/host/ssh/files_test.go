//go:build unix

package ssh

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func expectNoTemporaries(t *testing.T, dir string) {
	t.Helper()
	var left []string
	for range 200 {
		if left, _ = filepath.Glob(dir + "/.sigrep-*"); len(left) == 0 {
			return
		}
		time.Sleep(25 * time.Millisecond)
	}
	t.Errorf("left behind: %v", left)
}

func TestReadAndWrite(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	h, ctx, home := dial(t, server, sshd.Relayed), t.Context(), server.Home
	for i, size := range []int{0, 1, 32 << 10, 200 << 10, firstRead, firstRead + 1, writeChunk + 1} {
		path, data := home+"/new/"+odd+"/file", noise(byte(i), size)
		written, err := h.WriteFile(ctx, path, data, 0)
		if want := (Written{Path: path, Created: i == 0}); written != want || err != nil || content(t, path) != string(data) {
			t.Fatalf("writing %d bytes: %+v, %v", size, written, err)
		}
		if got, err := h.ReadFile(ctx, path, int64(size)); !bytes.Equal(got, data) || err != nil {
			t.Fatalf("read %d of %d bytes, %v", len(got), size, err)
		}
		if _, err := h.ReadFile(ctx, path, int64(size)-1); !errors.Is(err, ErrTooLarge) {
			t.Errorf("over the limit: %v", err)
		}
	}
	must(t, syscall.Mkfifo(home+"/pipe", 0o600))
	for path, want := range map[string]error{home + "/pipe": ErrNotRegular, home + "/new": ErrDirectory} {
		_, readErr := h.ReadFile(ctx, path, 99)
		_, writeErr := h.WriteFile(ctx, path, nil, 0)
		if !errors.Is(readErr, want) || !errors.Is(writeErr, want) {
			t.Errorf("%s: %v; %v", path, readErr, writeErr)
		}
	}
	server.Relay.CutAfter(1)
	if _, err := h.ReadFile(ctx, home+"/missing", 99); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a read should get through on a second connection: %v", err)
	}
}

func TestWriteKeepsLinksModeAndOwner(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	h, home := dial(t, server, sshd.Direct), server.Home
	testenv.Write(t, home, "real/deep/r.md", "old")
	target, owner := home+"/real/deep/r.md", os.Getuid()
	if owner == 0 {
		owner = 1234
		must(t, os.Chown(target, owner, owner))
	}
	must(t, os.Chmod(target, 0o751|fs.ModeSetuid))
	for link, to := range map[string]string{"dir": "real/deep", "real/l.md": "deep/r.md", "chain": "dir/../l.md", "dangling": "made/file", "loop": "loop"} {
		must(t, os.Symlink(to, home+"/"+link))
	}
	for link, want := range map[string]string{"chain": target, "dangling": home + "/made/file"} {
		written, err := h.WriteFile(t.Context(), home+"/"+link, []byte("new"), 0)
		if _, notLink := os.Readlink(home + "/" + link); err != nil || notLink != nil || written.Path != want || content(t, want) != "new" {
			t.Errorf("%s: %+v, %v, %v", link, written, err, notLink)
		}
	}
	if info, _ := os.Stat(target); info.Mode() != 0o751|fs.ModeSetuid || int(info.Sys().(*syscall.Stat_t).Uid) != owner {
		t.Errorf("got %v, %+v", info.Mode(), info.Sys())
	}
	if _, err := h.WriteFile(t.Context(), home+"/loop", nil, 0); err == nil {
		t.Error("wrote to a loop of links")
	}
}

func TestUpdateThatCannotFinishChangesNothing(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	h, path := dial(t, server, sshd.Direct), server.Home+"/file"
	testenv.Write(t, server.Home, "file", "before")
	_, err := h.Update(t.Context(), path, 99, func([]byte) ([]byte, error) {
		// The same size, within the same second.
		return []byte("ours"), os.WriteFile(path, []byte("theirs"), 0o644)
	})
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = h.Update(ctx, path, 99, func([]byte) ([]byte, error) { cancel(); return []byte("ours"), nil })
	if !errors.Is(err, context.Canceled) || errors.Is(err, ErrOutcomeUnknown) {
		t.Errorf("got %v", err)
	}
	// This waits its turn behind the cancelled one.
	_, err = h.Update(t.Context(), path, 99, func(old []byte) ([]byte, error) { return append(old, '!'), nil })
	if got := content(t, path); err != nil || got != "theirs!" {
		t.Errorf("got %q, %v", got, err)
	}
	expectNoTemporaries(t, server.Home)
}

func TestWriteWithoutRightsOrRoom(t *testing.T) {
	t.Parallel()
	// A limit on file size stands in for a full disk, and root gives up its powers.
	shell := "#!/bin/sh\ntrap '' XFSZ; ulimit -f 100; exec "
	if os.Geteuid() == 0 {
		shell += testenv.Need(t, "setpriv") + " --bounding-set=-all "
	}
	dir := testenv.Tree(t, map[string]string{"shell": shell + `/bin/sh "$@"`, "full": "old", "fixed": "old", "shut/file": "old", "theirs": "old"})
	for name, mode := range map[string]fs.FileMode{"shell": 0o755, "fixed": 0o444, "shut": 0o555, "theirs": 0o666} {
		must(t, os.Chmod(dir+"/"+name, mode))
	}
	t.Cleanup(func() { must(t, os.Chmod(dir+"/shut", 0o755)) })
	h := dial(t, sshd.New(t, sshd.Options{Shell: dir + "/shell"}), sshd.Direct)
	for name, want := range map[string]string{"full": "is the disk full", "fixed": "permission denied", "shut/file": "create a file in " + dir + "/shut: permission denied"} {
		_, err := h.WriteFile(t.Context(), dir+"/"+name, noise(1, 1<<20), 0)
		if err == nil || !strings.Contains(err.Error(), want) || content(t, dir+"/"+name) != "old" {
			t.Errorf("%s: %v", name, err)
		}
	}
	expectNoTemporaries(t, dir)
	if os.Chown(dir+"/theirs", 1234, 1234) == nil {
		if written, err := h.WriteFile(t.Context(), dir+"/theirs", []byte("new"), 0); err != nil || !written.NewOwner {
			t.Errorf("another's file: %+v, %v", written, err)
		}
	}
}

// One cut in five falls among a write's last requests, where it matters most.
func TestCutsDuringLargeWrites(t *testing.T) {
	t.Parallel()
	const links, cutsEach, size = 4, 25, 5_000_000
	versions := []string{string(noise(1, size)), string(noise(2, size))}
	// The links mostly wait, so they all run at once however few the cores.
	var all sync.WaitGroup
	defer all.Wait()
	for link := range links {
		all.Go(func() { t.Run(strconv.Itoa(link), func(t *testing.T) { cutWrites(t, link, cutsEach, versions) }) })
	}
}

func cutWrites(t *testing.T, link, cutsEach int, versions []string) {
	server := sshd.New(t, sshd.Options{})
	h, path := dial(t, server, sshd.Relayed), server.Home+"/file"
	r := rand.New(rand.NewPCG(uint64(link), 7))
	write := func(version int) error {
		_, err := h.WriteFile(t.Context(), path, []byte(versions[version]), 0)
		return err
	}
	must(t, write(1))
	start := server.Relay.Sent()
	must(t, write(0))
	traffic, have := server.Relay.Sent()-start, 0
	outcomes := map[string]int{}
	for cuts := 0; cuts < cutsEach; {
		if _, err := h.ReadFile(t.Context(), path, 0); !errors.Is(err, ErrTooLarge) {
			t.Fatalf("reconnecting: %v", err)
		}
		at := 1 + r.Int64N(traffic)
		if r.IntN(5) == 0 {
			at = traffic - r.Int64N(200)
		}
		server.Relay.CutAfter(at)
		err := write(1 - have)
		server.Relay.CutAfter(0)
		outcome := "unchanged"
		switch {
		case err == nil:
			outcome = "written"
		case !isLost(err):
			t.Fatalf("cut at byte %d: %v", at, err)
		case errors.Is(err, ErrOutcomeUnknown):
			outcome = "unknown"
			time.Sleep(300 * time.Millisecond) // the rename may still be on its way
		}
		now := slices.Index(versions, content(t, path))
		if now < 0 || outcome == "written" && now == have || outcome == "unchanged" && now != have {
			t.Fatalf("cut at byte %d: version %d became %d, reported as %s (%v)", at, have, now, outcome, err)
		}
		if have = now; err != nil {
			cuts++
		}
		outcomes[outcome]++
	}
	t.Log(outcomes)
	must(t, write(0))
	expectNoTemporaries(t, server.Home)
}
