//go:build unix

package forward_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
	"github.com/sigrep/sigrep/internal/toolbox"
	"github.com/sigrep/sigrep/internal/workspaces"
)

var buildDir string

func TestMain(m *testing.M) {
	defer func() { os.RemoveAll(buildDir) }()
	m.Run()
}

var build = sync.OnceValues(func() (binary string, err error) {
	if buildDir, err = os.MkdirTemp("", "sigrep"); err != nil {
		return "", err
	}
	binary = filepath.Join(buildDir, "sigrep")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "../../cmd/sigrep").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return binary, nil
})

// A fixture is an sshd on this machine, and the workspaces that it serves.
type fixture struct {
	*sshd.Server
	t          *testing.T
	binary     string
	workspaces map[string]map[string]any
}

func newFixture(t *testing.T) *fixture {
	binary, err := build() // before the home, and with it Go's cache, is hidden
	if err != nil {
		t.Fatal(err)
	}
	testenv.Isolate(t)
	f := &fixture{sshd.New(t, sshd.Options{}), t, binary, map[string]map[string]any{}}
	t.Setenv(workspaces.SSHConfigVariable, f.ConfigFile)
	return f
}

// add defines a workspace with the standard programs and some more on its PATH,
// and returns the directory that holds them.
func (f *fixture) add(name, target, cwd string, programs ...string) (bin string) {
	bin = f.t.TempDir()
	for _, program := range append(strings.Fields("sh cat chmod find grep head ls mkdir mv printf readlink rm stat uname wc"), programs...) {
		path := f.binary
		if program != "sigrep" {
			path = testenv.Need(f.t, program)
		}
		f.must(os.Symlink(path, filepath.Join(bin, program)))
	}
	f.workspaces[name] = map[string]any{"desc": "The " + name, "target": target, "cwd": cwd, "path": bin}
	return bin
}

// file writes the workspaces down.
func (f *fixture) file() string {
	data, err := json.Marshal(map[string]any{"workspaces": f.workspaces})
	f.must(err)
	return filepath.Join(testenv.Tree(f.t, map[string]string{"workspaces.json": string(data)}), "workspaces.json")
}

func (f *fixture) open(root string, change func(*config.Settings)) *toolbox.Toolbox {
	settings := config.Default()
	if settings.Root, settings.Workspaces = root, f.file(); change != nil {
		change(&settings)
	}
	box, err := toolbox.New(settings)
	f.must(err)
	f.t.Cleanup(func() { _ = box.Close() })
	return box
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// An answer is a reply or an error, and the engine that the log would name.
type answer struct {
	text, engine string
	*toolbox.Reply
}

func call(t *testing.T, box *toolbox.Toolbox, tool, arguments string) (a answer) {
	ctx := toolbox.WithObserver(t.Context(), func(r calllog.Record, _ *toolbox.Reply) { a.engine = r.Seen.Engine })
	var err error
	if a.Reply, err = box.Call(ctx, "", tool, []byte(arguments)); err != nil {
		a.text = "ERROR " + err.Error()
	} else {
		a.text = a.Text
	}
	return a
}

func (a answer) has(t *testing.T, parts ...string) answer {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(a.text, part) {
			t.Fatalf("no %q in:\n%s", part, a.text)
		}
	}
	return a
}

func needles(n int) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("many/file%03d.txt", i)] = strings.Repeat(fmt.Sprintf("needle number %d\n", i), 1+i%3)
	}
	return files
}
