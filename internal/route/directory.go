package route

import (
	"context"
	"sync"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// A directory is a workspace on this machine, with a guard and a cache of its own.
// It is opened by its first call, so one that is missing fails only its own calls.
type directory struct {
	settings config.Settings

	mu   sync.Mutex
	tree *local.Tree
}

// DirectoryMemory returns the part of a cache's memory that the workspaces on this machine share.
func DirectoryMemory(memory int64, known *workspaces.Config) int64 {
	if known.CountDirs() == 0 {
		return 0
	}
	return memory / 3
}

func newDirectory(w workspaces.Workspace, s config.Settings, known *workspaces.Config) *directory {
	s.Root = w.Dir
	s.CacheMemory = new(DirectoryMemory(s.Shares().Cache, known) / int64(known.CountDirs()))
	return &directory{settings: s}
}

func (d *directory) open() (tree *local.Tree, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.tree == nil {
		d.tree, err = local.OpenCached(d.settings)
	}
	return d.tree, err
}

func (d *directory) answer(ctx context.Context, c call, req Request) dispatch.Outcome {
	tree, err := d.open()
	if err != nil {
		return c.Fail(err)
	}
	c.Root = LocalRoot(tree)
	return req.Run(ctx, c.Call)
}

func (*directory) endSession(string) {}

func (d *directory) close() {
	if d.tree != nil {
		d.tree.Close()
	}
}
