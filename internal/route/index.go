package route

import (
	"context"
	"os"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/engine/zoekt"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// An index is a Zoekt workspace.
type index struct {
	tree *zoekt.Tree
	// err is kept for the calls to this workspace, so that the others still work.
	err error
}

func newIndex(w workspaces.Workspace, s config.Settings) *index {
	tree, err := OpenIndex(w, s)
	return &index{tree, err}
}

// OpenIndex returns the tree of a Zoekt workspace. It contacts no server.
func OpenIndex(w workspaces.Workspace, s config.Settings) (*zoekt.Tree, error) {
	token := os.Getenv(w.TokenEnv)
	if w.TokenEnv != "" && token == "" {
		return nil, message.TokenNotSet.Err(w.TokenEnv)
	}
	return zoekt.New(zoekt.Options{
		URLs: w.Zoekt, Token: token, MaxFileSize: s.MaxFileSize, WholeFiles: !s.StreamLarge,
		ExcludeDirs: s.ExcludeDirs, Guard: local.GuardOptions(s),
	})
}

func (x *index) answer(ctx context.Context, c call, req Request) dispatch.Outcome {
	if x.err != nil {
		return c.Fail(x.err)
	}
	// A search gives its revisions itself. A call that only reads needs room for them.
	tight := c
	tight.Style.Budget -= c.Style.Budget/20 + min(150, c.Style.Budget/4)
	outcome := tight.runHere(ctx, &mode.Root{Tree: x.tree, Guard: x.tree.Guard()}, req)
	if outcome.Failure != nil || outcome.Result.HasNote(message.FromIndex) {
		return outcome
	}
	revisions := x.tree.Revisions(pathsIn(outcome.Result)...)
	if len(revisions) > 0 {
		outcome.Result = outcome.Result.Clone()
		c.Style.Note(outcome.Result, message.FromIndex.With(message.ListOf(revisions)))
	}
	return outcome
}

// pathsIn returns the files that a result shows, or else the root.
func pathsIn(r *reply.Result) (paths []string) {
	for _, f := range r.Files {
		paths = append(paths, string(f.Path))
	}
	if paths == nil {
		return []string{"."}
	}
	return paths
}

func (*index) endSession(string) {}

func (x *index) close() {
	if x.tree != nil {
		x.tree.Close()
	}
}
