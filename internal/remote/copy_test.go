//go:build unix

package remote

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
	"github.com/sigrep/sigrep/internal/workspaces"
)

func (b *box) copy(from, to string) string {
	return b.show(Copy(b.t.Context(), b.machines, CopyArgs{From: from, To: to}, nil))
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// describe lists a tree with its modes, links and contents.
func describe(t *testing.T, top string) string {
	var lines strings.Builder
	must(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		link, _ := os.Readlink(path)
		data, _ := os.ReadFile(path)
		fmt.Fprintf(&lines, "%q %v %q %q\n", path[len(top):], info.Mode(), link, data)
		return nil
	}))
	return lines.String()
}

func TestCopyThereAndBack(t *testing.T) {
	eachBox(t, func(t *testing.T, b *box) {
		src := b.local + "/src"
		long := strings.Repeat("long/", 30) + "name"
		for _, name := range []string{"run", "-a 'b' $(c) *\n中文", "..dots", ".hidden/x", "not utf-8 \xff", long} {
			testenv.Write(t, src, name, "\x00\xff\r\n"+name)
		}
		testenv.Write(t, src, "nothing", "")
		must(t, os.Chmod(src+"/run", 0o751), os.Mkdir(src+"/empty", 0o700), os.Symlink("../run", src+"/.hidden/link"), os.Chmod(src, 0o750))
		want := describe(t, src)

		b.expect(b.copy("local:src", "box:new/dst"), "Copied local:src to box:…/app/new/dst (8 files, … bytes)")
		b.expect(describe(t, b.cwd+"/new/dst"), want)
		testenv.Write(t, b.cwd, "new/dst/.hidden/x", "stale")
		b.expect(b.copy("local:src", "box:new/dst"), "Copied …")
		b.expect(b.copy("box:new/dst", "box:twin"), "Copied …")
		b.expect(b.copy("box:twin", "local:back/"), "Copied box:…/app/twin to local:back/twin (8 files, …")
		b.expect(describe(t, b.local+"/back/twin"), want)

		b.expect(b.copy("local:src/run", "box:new"), "Copied local:src/run to box:…/app/new/run (7 bytes)")
		b.expect(b.copy("box:new/run", "local:bin/"), "Copied box:…/app/new/run to local:bin/run (7 bytes)")
		b.expect(describe(t, b.local+"/bin/run"), describe(t, src+"/run"))
		b.expect(b.copy("local:src/nothing", "box:new/run"), "Copied …(0 bytes)")
		b.expect(b.file("new/run"), "")

		must(t, os.Link(b.cwd+"/twin/run", b.cwd+"/twin/same"))
		b.expect(b.copy("box:twin", "box:third"), "Copied …(9 files, …")
		b.expect(b.copy("box:third", "local:third"), "Copied …(9 files, …")
		b.expect(describe(t, b.local+"/third"), describe(t, b.cwd+"/twin"))

		b.expect(b.copy("box:twin", "box:twin/inner"), "error: …cannot be copied into itself…")
		b.expect(b.copy("box:missing", "local:x"), "error: …file does not exist. Nothing was written")
		b.expect(b.copy("box:twin", "local:bin/run"), "error: …is not a directory. Nothing was written")
		b.expect(b.copy("local:src", "box:new/run"), "error: …is not a directory. Nothing was written")
	})
}

func TestCopyKeepsToTheGuard(t *testing.T) {
	t.Parallel()
	b := newBox(t, map[string]string{"x": "theirs", "d/ok": "", "d/.env": "theirs", "d/.GIT/config": "", "d/.git/hooks/a": "", "d/hooks/a": ""})
	outside := testenv.Tree(t, map[string]string{"secret": "s"})
	for name, content := range map[string]string{".env": "ours", ".git/config": "ours", ".git/hooks/keep": "", "a.txt": "a"} {
		testenv.Write(t, b.local, name, content)
	}
	must(t, os.Symlink(outside, b.local+"/out"), os.Symlink(".git/hooks", b.local+"/hooks"), os.Symlink(".env", b.local+"/alias"),
		os.Symlink(outside+"/new", b.local+"/dangling"))
	before := describe(t, b.local) + describe(t, outside)
	for _, name := range []string{".env", "alias", "k.pem", ".git/config", ".Git/x", "hooks/x", "hooks/", "../x", outside + "/x", "out/x", "out/a/b", "dangling"} {
		b.expect(b.copy("box:x", "local:"+name), "error: …Nothing was written")
		b.expect(b.copy("box:d", "local:"+name), "error: …Nothing was written")
	}
	for _, name := range []string{".env", "alias", ".git", ".git/config", "hooks", "out/secret", outside} {
		b.expect(b.copy("local:"+name, "box:got"), "error: …Nothing was written")
	}
	b.expect(describe(t, b.local)+describe(t, outside), before)

	b.expect(b.copy("local:.", "box:all"), "Copied …(3 files, 1 byte)\n[2 paths left out (protected…)]\n[2 paths left out (a link…): dangling, out]")
	b.expect(b.file("all/.env")+b.file("all/alias")+b.file("all/.git/config"), "(missing)(missing)(missing)")

	must(t, os.Symlink("/", b.cwd+"/d/up"), os.Symlink(".git/config", b.cwd+"/d/config"), syscall.Mkfifo(b.cwd+"/d/pipe", 0o600))
	b.expect(b.copy("box:d/", "local:"), "Copied …(1 file, 0 bytes)\n[4 paths left out (protected…\n[1 path …: up]\n[1 path …: hooks]\n[1 path …: pipe]")
	must(t, os.Remove(b.local+"/ok"))
	b.expect(describe(t, b.local)+describe(t, outside), before)
}

func TestCopyBetweenMachines(t *testing.T) {
	t.Parallel()
	b := newBox(t, map[string]string{"d/a": "a"})
	container := sshd.NewContainer(t)
	b.ReadOnly = true
	b.start(b.Workspace.Workspace, workspaces.Workspace{Name: "ctr", Exec: container.Exec}, workspaces.Workspace{Name: "near", Dir: "/"})
	b.expect(b.copy("box:d", "ctr:/app/"), "Copied box:HOME/app/d to ctr:/app/d (1 file, 1 byte)")
	b.expect(describe(t, container.Root+"/app/d"), describe(t, b.cwd+"/d"))
	b.expect(b.copy("ctr:/app/d/a", "box:a"), "error: the workspace box is read-only…")
	b.expect(b.copy("near:a", "ctr:a"), "error: from: near is a directory on this machine, which can only be searched…")
	b.expect(b.copy("a", "ctr:a"), `error: from must be WORKSPACE:PATH, as in "local:a"`)
	b.expect(b.copy("local:a", "local:b"), "error: from and to are both local…")
}

func TestFiftyCutCopiesTearNoFile(t *testing.T) {
	t.Parallel()
	var versions []string
	for seed := range byte(2) {
		data := make([]byte, 3<<20)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
		versions = append(versions, string(data))
	}
	for i, c := range []struct {
		from, to string
		cuts     int
	}{
		{"local:d/a", "box:d/a", 13}, {"local:d", "box:d", 13}, {"box:d/a", "local:d/a", 12}, {"box:d", "local:d", 12},
	} {
		t.Run(c.from+" to "+c.to, func(t *testing.T) {
			t.Parallel()
			b := newBox(t, nil)
			source, destination := b.local, b.cwd
			relay := b.server.Relay
			count, cutAfter := relay.Sent, relay.CutAfter
			if strings.HasPrefix(c.from, "box:") {
				source, destination = destination, source
				count, cutAfter = relay.Received, relay.CutAfterReceiving
			}
			random := rand.New(rand.NewPCG(uint64(i), 5))
			var traffic int64
			for cuts := 0; cuts < c.cuts; {
				for _, name := range []string{"d/a", "d/b"} {
					testenv.Write(t, source, name, versions[1])
					testenv.Write(t, destination, name, versions[0])
				}
				b.expect(call(b, Read, `"path": ".keep"`), "…is empty]") // this connects again
				before := count()
				if traffic > 0 {
					cutAfter(1 + random.Int64N(traffic))
				}
				answer := b.copy(c.from, c.to)
				cutAfter(0)
				if traffic == 0 {
					traffic = count() - before
				}
				b.expect(call(b, Read, `"path": ".keep"`), "…is empty]")
				testenv.Await(t, "the temporary files to go", func() bool {
					left, _ := filepath.Glob(destination + "/d/.sigrep-*")
					return left == nil
				})
				for _, name := range []string{"d/a", "d/b"} {
					data, _ := os.ReadFile(destination + "/" + name)
					version := slices.Index(versions, string(data))
					lied := version == 1 && strings.HasSuffix(answer, "Nothing was written") ||
						version == 0 && name == "d/a" && strings.HasPrefix(answer, "Copied")
					if version < 0 || lied {
						t.Fatalf("%s is version %d after: %s", name, version, answer)
					}
				}
				if strings.HasPrefix(answer, "error") {
					b.expect(answer, "…lost the connection…")
					cuts++
				}
			}
		})
	}
}
