// Package gittest builds real repositories for tests.
package gittest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

// MaxFileSize is the size limit of a [Live] tree.
const MaxFileSize = 1 << 20

// A Dir is a directory in which a test runs git.
type Dir struct {
	*testing.T
	Root string
}

// Plain makes a directory that holds files and is no repository. It also hides
// the user's git settings.
func Plain(t *testing.T, files map[string]string) Dir {
	t.Helper()
	testenv.Isolate(t)
	return Dir{t, testenv.Tree(t, files)}
}

// Committed makes a repository with one commit that holds files.
func Committed(t *testing.T, files map[string]string, initOptions ...string) Dir {
	t.Helper()
	return Plain(t, files).Init(initOptions...)
}

// Init makes d a repository, and commits what it holds.
func (d Dir) Init(options ...string) Dir {
	d.Helper()
	d.Git(append([]string{"init", "--template="}, options...)...)
	d.Commit("first")
	return d
}

// At returns the absolute form of a path in d.
func (d Dir) At(path string) string { return filepath.Join(d.Root, path) }

// Sub returns a directory in d.
func (d Dir) Sub(dir string) Dir { return Dir{d.T, d.At(dir)} }

// Write creates or replaces a file.
func (d Dir) Write(path, content string) { testenv.Write(d.T, d.Root, path, content) }

// Remove deletes a file or a directory.
func (d Dir) Remove(path string) { d.Must(os.RemoveAll(d.At(path))) }

// Git runs git and returns what it printed, trimmed.
func (d Dir) Git(args ...string) string {
	d.Helper()
	return strings.TrimSpace(testenv.Git(d.T, d.Root, args...))
}

// Commit commits everything, and returns the commit's id.
func (d Dir) Commit(message string) string {
	d.Helper()
	d.Git("add", "-A")
	d.Git("commit", "--allow-empty", "-m", message)
	return d.Git("rev-parse", "HEAD")
}

// Clone returns a clone of d in a new directory, made as over a network.
func (d Dir) Clone(options ...string) Dir {
	d.Helper()
	clone := Dir{d.T, filepath.Join(testenv.Tree(d.T, nil), "clone")}
	d.Git("config", "uploadpack.allowFilter", "true")
	d.Git(append([]string{"clone", "file://" + filepath.ToSlash(d.Root), clone.Root}, options...)...)
	return clone
}

// Must ends the test if there is an error.
func (d Dir) Must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// NeedPOSIX skips the test where names, modes and symlinks are not those of POSIX.
func NeedPOSIX(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX file names, modes and symlinks")
	}
}

// Lines returns n distinct lines, which git can recognise after a rename.
func Lines(word string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%s number %d\n", word, i+1)
	}
	return text.String()
}

// Live is a directory as a [search.Tree] and a [host.Source].
type Live struct {
	search.Engine
	host.Local
	// Runs counts the programs that were started.
	Runs atomic.Int32
}

// Run implements [host.Source].
func (l *Live) Run(ctx context.Context, cmd host.Command) error {
	l.Runs.Add(1)
	return l.Local.Run(ctx, cmd)
}

// Live returns the tree whose root is d.
func (d Dir) Live() *Live {
	d.Helper()
	g, walker := enginetest.Walker(d.T, d.Root)
	return &Live{Engine: native.New(walker, MaxFileSize), Local: host.Local{Guard: g, MaxFileSize: MaxFileSize}}
}

// Repo returns the repository that holds d, with d as the root.
func (d Dir) Repo() *git.Repo {
	d.Helper()
	repo, err := git.Nearest(d.Context(), d.Live(), ".")
	d.Must(err)
	return repo
}
