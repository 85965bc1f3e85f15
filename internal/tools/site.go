package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/shell"
	"github.com/sigrep/sigrep/internal/engine/zoekt"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// A site is a workspace as a call that runs in this process sees it.
type site struct {
	search.Tree
	// guard judges paths by their text. Only the Tree may follow one.
	guard *guard.Guard
	// source runs git. An index has none.
	source host.Source
	// confined is the same site, in which no path may lead outside the root.
	confined *site
	// note is something that each of its searches should say.
	note string
}

// confine sets the confined twin of s, and returns s.
func (s *site) confine(twin *site) *site {
	s.confined, twin.confined = twin, twin
	return s
}

func localSite(l *Local) *site {
	of := func(l *Local) *site { return &site{Tree: l, guard: l.Guard, source: l} }
	return of(l).confine(of(l.confined()))
}

func remoteSite(t *shell.Tree) *site {
	of := func(t *shell.Tree) *site { return &site{Tree: t, guard: t.Guard, source: t} }
	return of(t).confine(of(t.Confined()))
}

func guardOptions(s config.Settings) guard.Options {
	return guard.Options{Protect: s.Protect, Unprotect: s.Unprotect, AllowOutside: s.AllowOutside}
}

var errNoHistory = errors.New("changes cannot work on a Zoekt index, which holds no git history; leave it out, or use a workspace with a checkout")

// An index is a Zoekt workspace.
type index struct {
	tree *zoekt.Tree
	// err is kept for the calls to this workspace, so that the others still work.
	err error
}

func newIndex(w workspaces.Workspace, s config.Settings) *index {
	token := os.Getenv(w.TokenEnv)
	if w.TokenEnv != "" && token == "" {
		return &index{err: fmt.Errorf("%s, the variable that should hold its token, is not set", w.TokenEnv)}
	}
	s.AllowOutside = false
	tree, err := zoekt.New(zoekt.Options{URLs: w.Zoekt, Token: token, MaxFileSize: s.MaxFileSize, ExcludeDirs: s.ExcludeDirs, Guard: guardOptions(s)})
	return &index{tree, err}
}

func (x *index) answer(c *call, req request) (*reply.Result, error) {
	if x.err != nil {
		return nil, x.err
	}
	s := &site{Tree: x.tree, guard: x.tree.Guard()}
	c.site = s.confine(s)
	// A search gives its revisions itself. A call that only reads needs room for them.
	whole := c.style
	c.style.Budget -= whole.Budget/20 + min(150, whole.Budget/4)
	r, err := c.runHere(req)
	if c.style.Budget = whole.Budget; err != nil || r.FromIndex() {
		return r, err
	}
	r = r.Clone()
	c.style.Indexed(r, x.tree.Revisions(pathsIn(r)...))
	return r, nil
}

// pathsIn returns the files that a result shows, or else the root.
func pathsIn(r *reply.Result) (paths []string) {
	for _, e := range r.Excerpts {
		paths = append(paths, string(e.Path))
	}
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

// runHere runs a call on a site that may stop answering.
func (c *call) runHere(req request) (*reply.Result, error) {
	bounded := *c
	var cancel context.CancelFunc
	bounded.ctx, cancel = context.WithDeadline(c.ctx, c.giveUp)
	defer cancel()
	r, err := req.run(&bounded)
	c.record = bounded.record
	return r, err
}

// readAhead lets another machine send the files of a page's rows together.
func readAhead[Row any](c *signalCall, rows []Row, pathOf func(Row) string) {
	paths := make([]string, len(rows))
	for i, row := range rows {
		paths[i] = pathOf(row)
	}
	slices.Sort(paths)
	host.ReadAhead(c.ctx, c.site.Tree, slices.Compact(paths))
}
