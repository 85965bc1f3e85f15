// Package zoekttest runs real Zoekt servers for tests.
package zoekttest

import (
	"encoding/json"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/testenv"
)

// FileLimit is the size of the largest file whose content is indexed.
const FileLimit = 100_000

// An Index is a directory of shards.
type Index struct {
	t   testing.TB
	dir string
}

// NewIndex returns an empty index.
func NewIndex(t testing.TB) *Index {
	t.Helper()
	for _, program := range []string{"zoekt-index", "zoekt-git-index", "zoekt-webserver"} {
		testenv.Need(t, program)
	}
	return &Index{t, t.TempDir()}
}

// AddDir indexes a plain directory, under its own name.
func (x *Index) AddDir(dir string) { x.index("zoekt-index", dir) }

// Commit makes a git repository of a directory's files, and returns the commit.
func Commit(t testing.TB, dir string) string {
	t.Helper()
	testenv.Git(t, dir, "init", "-q")
	testenv.Git(t, dir, "-c", "core.autocrlf=false", "add", "--force", ".")
	testenv.Git(t, dir, "commit", "-qm", "files")
	return strings.TrimSpace(testenv.Git(t, dir, "rev-parse", "HEAD"))
}

// AddRepo indexes a git repository's HEAD, and any other branches, under a name.
func (x *Index) AddRepo(name, dir string, branches ...string) {
	x.t.Helper()
	testenv.Git(x.t, dir, "config", "zoekt.name", name)
	x.index("zoekt-git-index", "-branches", strings.Join(append([]string{"HEAD"}, branches...), ","), dir)
}

func (x *Index) index(program string, args ...string) {
	x.t.Helper()
	args = append([]string{"-index", x.dir, "-disable_ctags", "-file_limit", strconv.Itoa(FileLimit)}, args...)
	if out, err := exec.CommandContext(x.t.Context(), program, args...).CombinedOutput(); err != nil {
		x.t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

// A Server is a running zoekt-webserver.
type Server struct {
	URL string
	// Stop ends it. The end of the test does too.
	Stop func()
}

// Serve starts a server on loopback, and waits until it has loaded the index.
func (x *Index) Serve() Server {
	x.t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		x.t.Fatal(err)
	}
	free.Close()
	cmd := exec.Command("zoekt-webserver", "-listen", free.Addr().String(), "-rpc", "-index", x.dir)
	if err := cmd.Start(); err != nil {
		x.t.Fatal(err)
	}
	s := Server{"http://" + free.Addr().String(), sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})}
	x.t.Cleanup(s.Stop)
	shards, _ := filepath.Glob(filepath.Join(x.dir, "*.zoekt"))
	for range 1200 {
		if loadedShards(s.URL) == len(shards) {
			return s
		}
		time.Sleep(25 * time.Millisecond)
	}
	x.t.Fatal("zoekt-webserver did not load its index")
	return s
}

func loadedShards(url string) int {
	client := http.Client{Timeout: time.Second}
	resp, err := client.Post(url+"/api/list", "application/json", strings.NewReader("{}"))
	if err != nil {
		return -1
	}
	defer resp.Body.Close()
	var reply struct {
		List struct {
			Crashes int
			Stats   struct{ Shards int }
		}
	}
	if json.NewDecoder(resp.Body).Decode(&reply) != nil || reply.List.Crashes > 0 {
		return -1
	}
	return reply.List.Stats.Shards
}
