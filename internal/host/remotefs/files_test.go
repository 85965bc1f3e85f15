//go:build unix

package remotefs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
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

	"github.com/sigrep/sigrep/internal/host/ssh"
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
	testenv.Await(t, "the temporary files to go", func() bool {
		left, _ := filepath.Glob(dir + "/.sigrep-*")
		return len(left) == 0
	})
}

// odd is harmless even if a shell did expand it.
const odd = "a b 'c' \"d\" $(echo e) `echo f` \\ %s * ! 中文\n-g"

func open(t *testing.T, config ssh.Config) FS {
	h := ssh.New(config)
	t.Cleanup(func() { h.Close() })
	return On(h)
}

func dial(t *testing.T, server *sshd.Server, target string) FS {
	return open(t, ssh.Config{Target: target, ConfigFile: server.ConfigFile})
}

// eachMeans runs a test through SFTP, through GNU's programs, and in a container
// with BusyBox's. The directory that f calls there is here on this machine.
func eachMeans(t *testing.T, test func(t *testing.T, f FS, there, here string)) {
	t.Parallel()
	for name, options := range map[string]sshd.Options{"SFTP": {}, "no SFTP": {NoSFTP: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := sshd.New(t, options)
			test(t, dial(t, server, sshd.Direct), server.Home, server.Home)
		})
	}
	t.Run("container", func(t *testing.T) {
		t.Parallel()
		container := sshd.NewContainer(t)
		test(t, open(t, ssh.Config{Exec: container.Exec}), "/app", container.Root+"/app")
	})
}

func TestReadAndWrite(t *testing.T) {
	eachMeans(t, func(t *testing.T, f FS, there, here string) {
		ctx, name := t.Context(), "/new/"+odd+"/file"
		for i, size := range []int{0, 1, 200 << 10, oneTrip, oneTrip + 1, writeChunk + oneTrip + 1} {
			path, data := there+name, noise(byte(i), size)
			written, err := f.WriteFile(ctx, path, data)
			if written != (Written{Path: path, Created: i == 0}) || err != nil || content(t, here+name) != string(data) {
				t.Fatalf("writing %d bytes: %+v, %v", size, written, err)
			}
			if got, err := f.ReadFile(ctx, path, int64(size)); !bytes.Equal(got, data) || err != nil {
				t.Fatalf("read %d of %d bytes, %v", len(got), size, err)
			}
			if _, err := f.ReadFile(ctx, path, int64(size)-1); !errors.Is(err, ErrTooLarge) {
				t.Errorf("over the limit: %v", err)
			}
			end, err := f.ReadSuffix(ctx, path, oneTrip)
			if !bytes.Equal(end.Data, data[max(size-oneTrip, 0):]) || end.Whole != (size <= oneTrip) || end.Size != int64(size) {
				t.Errorf("the end of %d bytes: %d bytes of %d, %v, %v", size, len(end.Data), end.Size, end.Whole, err)
			}
		}
		must(t, syscall.Mkfifo(here+"/pipe", 0o600))
		for name, want := range map[string]error{"/pipe": ErrNotRegular, "/new": ErrDirectory} {
			_, readErr := f.ReadFile(ctx, there+name, 99)
			_, writeErr := f.WriteFile(ctx, there+name, nil)
			if !errors.Is(readErr, want) || !errors.Is(writeErr, want) {
				t.Errorf("%s: %v; %v", name, readErr, writeErr)
			}
		}
		for _, name := range []string{"/missing", "/missing/too"} {
			_, readErr := f.ReadFile(ctx, there+name, 99)
			_, editErr := f.Update(ctx, there+name, 99, nil)
			if !errors.Is(readErr, fs.ErrNotExist) || !errors.Is(editErr, fs.ErrNotExist) {
				t.Errorf("%s: %v; %v", name, readErr, editErr)
			}
		}
		expectNoTemporaries(t, here)
	})
}

func TestReadGetsASecondConnection(t *testing.T) {
	t.Parallel()
	server := sshd.New(t, sshd.Options{})
	f := dial(t, server, sshd.Relayed)
	for range 2 {
		if _, err := f.ReadFile(t.Context(), server.Home+"/missing", 99); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
		server.Relay.CutAfter(1)
	}
}

func TestMountedFileIsWrittenInPlace(t *testing.T) {
	t.Parallel()
	dir := testenv.Tree(t, map[string]string{"real": "old and long", "a b": "", "fixed/file": ""})
	mounts := `mount --bind real "a b" && mount -o bind,ro fixed fixed && mount --bind real fixed/file`
	namespace := strings.Join(sshd.MountNamespace(t), " ")
	shell := fmt.Sprintf("#!/bin/sh\ncd %s\nexec %s /bin/sh -c '%s && exec /bin/sh \"$@\"' sh \"$@\"", dir, namespace, mounts)
	must(t, os.WriteFile(dir+"/shell", []byte(shell), 0o755))
	for _, noSFTP := range []bool{false, true} {
		f := dial(t, sshd.New(t, sshd.Options{Shell: dir + "/shell", NoSFTP: noSFTP}), sshd.Direct)
		for _, name := range []string{"/a b", "/fixed/file"} {
			written, err := f.WriteFile(t.Context(), dir+name, []byte("new"))
			if err != nil || !written.InPlace || content(t, dir+"/real") != "new" {
				t.Errorf("writing %s: %+v, %v", name, written, err)
			}
			written, err = f.Update(t.Context(), dir+name, 99, func(old []byte) ([]byte, error) { return append(old, "er"...), nil })
			if err != nil || !written.InPlace || content(t, dir+"/real") != "newer" {
				t.Errorf("editing %s: %+v, %v", name, written, err)
			}
		}
		expectNoTemporaries(t, dir)
	}
}

func TestWriteKeepsLinksModeAndOwner(t *testing.T) { eachMeans(t, writeKeepsLinksModeAndOwner) }

func writeKeepsLinksModeAndOwner(t *testing.T, h FS, there, home string) {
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
	for link, want := range map[string]string{"chain": "/real/deep/r.md", "dangling": "/made/file"} {
		written, err := h.WriteFile(t.Context(), there+"/"+link, []byte("new"))
		_, notLink := os.Readlink(home + "/" + link)
		if err != nil || notLink != nil || written.Path != there+want || content(t, home+want) != "new" {
			t.Errorf("%s: %+v, %v, %v", link, written, err, notLink)
		}
	}
	info, _ := os.Stat(target)
	if info.Mode() != 0o751|fs.ModeSetuid || int(info.Sys().(*syscall.Stat_t).Uid) != owner {
		t.Errorf("got %v, %+v", info.Mode(), info.Sys())
	}
	if _, err := h.WriteFile(t.Context(), there+"/loop", nil); err == nil {
		t.Error("wrote to a loop of links")
	}
	expectNoTemporaries(t, home)
}

func TestUpdateThatCannotFinishChangesNothing(t *testing.T) { eachMeans(t, updateThatCannotFinish) }

func updateThatCannotFinish(t *testing.T, h FS, there, here string) {
	path := there + "/file"
	testenv.Write(t, here, "file", "before")
	_, err := h.Update(t.Context(), path, 99, func([]byte) ([]byte, error) {
		// The same size, within the same second.
		return []byte("ours"), os.WriteFile(here+"/file", []byte("theirs"), 0o644)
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
	got := content(t, here+"/file")
	if err != nil || got != "theirs!" {
		t.Errorf("got %q, %v", got, err)
	}
	expectNoTemporaries(t, here)
}

func TestWriteWithoutRightsOrRoom(t *testing.T) {
	t.Parallel()
	writeWithoutRightsOrRoom(t, false, "is the disk full")
	writeWithoutRightsOrRoom(t, true, "file too large")
}

func writeWithoutRightsOrRoom(t *testing.T, noSFTP bool, noRoom string) {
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
	h := dial(t, sshd.New(t, sshd.Options{Shell: dir + "/shell", NoSFTP: noSFTP}), sshd.Direct)
	for name, want := range map[string]string{"full": noRoom, "fixed": "permission denied", "shut/file": "permission denied"} {
		_, err := h.WriteFile(t.Context(), dir+"/"+name, noise(1, 1<<20))
		if err == nil || !strings.Contains(err.Error(), want) || content(t, dir+"/"+name) != "old" {
			t.Errorf("%s: %v", name, err)
		}
	}
	expectNoTemporaries(t, dir)
	if os.Chown(dir+"/theirs", 1234, 1234) == nil {
		if written, err := h.WriteFile(t.Context(), dir+"/theirs", []byte("new")); err != nil || !written.NewOwner {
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
	server := sshd.New(t, sshd.Options{NoSFTP: link == 0})
	h, path := dial(t, server, sshd.Relayed), server.Home+"/file"
	r := rand.New(rand.NewPCG(uint64(link), 7))
	write := func(version int) error {
		_, err := h.WriteFile(t.Context(), path, []byte(versions[version]))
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
		case !ssh.IsLost(err):
			t.Fatalf("cut at byte %d: %v", at, err)
		case errors.Is(err, ErrOutcomeUnknown):
			outcome = "unknown"
			// The rename may still be on its way, until the temporary file is gone.
			_, err := h.ReadFile(t.Context(), path, 0)
			if !errors.Is(err, ErrTooLarge) {
				t.Fatalf("reconnecting: %v", err)
			}
			expectNoTemporaries(t, server.Home)
		}
		now := slices.Index(versions, content(t, path))
		if now < 0 || outcome == "written" && now == have || outcome == "unchanged" && now != have {
			t.Fatalf("cut at byte %d: version %d became %d, reported as %s (%v)", at, have, now, outcome, err)
		}
		have = now
		if err != nil {
			cuts++
		}
		outcomes[outcome]++
	}
	t.Log(outcomes)
	must(t, write(0))
	expectNoTemporaries(t, server.Home)
}
