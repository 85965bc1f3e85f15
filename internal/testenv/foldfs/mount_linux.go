package foldfs

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hanwen/go-fuse/v2/fuse"
	"github.com/hanwen/go-fuse/v2/fuse/nodefs"
	"github.com/hanwen/go-fuse/v2/fuse/pathfs"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/sigrep/sigrep/internal/testenv"
)

// serverName is the name under which the test binary runs as the file system's
// server. In the test's own process, the server would deadlock with a fork.
const serverName = "foldfs-server"

func init() {
	if os.Args[0] != serverName {
		return
	}
	if err := serve(os.Args[1], os.Args[2]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(0)
}

// mount shows the directory backing at a new path, until the test ends.
func mount(t *testing.T, backing string) string {
	t.Helper()
	if os.Geteuid() != 0 {
		testenv.Need(t, "fusermount3")
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	point := testenv.Tree(t, nil)
	server := &exec.Cmd{Path: self, Args: []string{serverName, backing, point}, Stderr: os.Stderr}
	stop, _ := server.StdinPipe()
	said, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		stop.Close()
		_ = server.Wait()
	})
	line, _ := bufio.NewReader(said).ReadString('\n')
	if line != "mounted\n" {
		testenv.Lacks(t, "FUSE", line)
	}
	return point
}

// serve runs the file system until its input ends.
func serve(backing, point string) error {
	folding := foldingFS{pathfs.NewReadonlyFileSystem(pathfs.NewLoopbackFileSystem(backing)), backing}
	// With no timeouts the kernel caches nothing, and a write to backing shows at once.
	connector := nodefs.NewFileSystemConnector(pathfs.NewPathNodeFs(folding, nil).Root(), &nodefs.Options{})
	server, err := fuse.NewServer(connector.RawFS(), point, &fuse.MountOptions{DirectMount: true, Name: "foldfs"})
	if err != nil {
		return err
	}
	go server.Serve()
	if err := server.WaitMount(); err != nil {
		return err
	}
	fmt.Println("mounted")
	_, _ = io.Copy(io.Discard, os.Stdin)
	return server.Unmount()
}

// A foldingFS passes each read to the backing directory, under the stored spelling.
type foldingFS struct {
	pathfs.FileSystem
	backing string
}

func (f foldingFS) GetAttr(path string, c *fuse.Context) (*fuse.Attr, fuse.Status) {
	return f.FileSystem.GetAttr(f.stored(path), c)
}

func (f foldingFS) Access(path string, mode uint32, c *fuse.Context) fuse.Status {
	return f.FileSystem.Access(f.stored(path), mode, c)
}

func (f foldingFS) Open(path string, flags uint32, c *fuse.Context) (nodefs.File, fuse.Status) {
	return f.FileSystem.Open(f.stored(path), flags, c)
}

func (f foldingFS) OpenDir(path string, c *fuse.Context) ([]fuse.DirEntry, fuse.Status) {
	return f.FileSystem.OpenDir(f.stored(path), c)
}

func (f foldingFS) Readlink(path string, c *fuse.Context) (string, fuse.Status) {
	return f.FileSystem.Readlink(f.stored(path), c)
}

func (f foldingFS) stored(path string) (stored string) {
	for name := range strings.SplitSeq(path, "/") {
		entries, _ := os.ReadDir(filepath.Join(f.backing, stored))
		for _, e := range entries {
			if fold(e.Name()) == fold(name) {
				name = e.Name()
			}
		}
		stored = filepath.Join(stored, name)
	}
	return stored
}

func fold(name string) string { return norm.NFD.String(cases.Fold().String(norm.NFD.String(name))) }
