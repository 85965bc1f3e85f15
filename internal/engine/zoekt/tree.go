// Package zoekt searches the index of one or more zoekt-webservers through
// their JSON API. A path is the repository's name, a slash and the file's name.
//
// Zoekt only proposes: it is asked for the names of the files that hold the
// literals a pattern needs. Those that pass the scope and the guard are then
// fetched, and sigrep's own matcher decides, so a pattern means what it does on
// disk and a protected file's content is never asked for. A broad search fetches
// only the lines that hold those literals.
//
// A server's catalog lists its repositories and its omissions, the files whose
// content Zoekt left out. An omission in scope, or a server that does not answer
// in full, makes the search partial.
package zoekt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/pool"
)

// Name is how logs refer to this engine.
const Name = "zoekt"

const (
	// maxNames bounds the files that one server may name in one reply.
	maxNames = 200_000
	// maxVersions is more than the branches on which one path can differ.
	maxVersions = 100
)

// Options describe an index.
type Options struct {
	// URLs are the servers. Each may hold other repositories, or the same ones.
	URLs []string
	// Token, unless empty, is sent to each as a bearer token.
	Token       string
	MaxFileSize int64
	// WholeFiles never makes do with a file's lines, which do not tell its size.
	WholeFiles  bool
	ExcludeDirs []string
	Guard       guard.Options
}

// A Tree is a [search.Tree] of the default branch of every indexed repository.
// It is safe for concurrent use.
type Tree struct {
	guard       *guard.Guard
	servers     []*server
	maxFileSize int64
	excludeDirs []string
	maxNames    int
	broadFiles  int
}

// New checks the options and returns their tree. It contacts no server.
func New(opts Options) (*Tree, error) {
	if len(opts.URLs) == 0 {
		return nil, errors.New("zoekt: no server given")
	}
	g, err := newGuard(opts.Guard)
	if err != nil {
		return nil, err
	}
	t := &Tree{guard: g, maxFileSize: opts.MaxFileSize, excludeDirs: opts.ExcludeDirs, maxNames: maxNames}
	t.broadFiles = broadFiles
	if opts.WholeFiles {
		t.broadFiles = math.MaxInt
	}
	for _, address := range opts.URLs {
		c, err := newClient(address, opts.Token, opts.MaxFileSize)
		if err != nil {
			return nil, fmt.Errorf("zoekt: %w", err)
		}
		t.servers = append(t.servers, newServer(c))
	}
	return t, nil
}

// Close drops the connections that are kept open between calls.
func (t *Tree) Close() {
	for _, s := range t.servers {
		s.http.CloseIdleConnections()
	}
}

// Check asks every server for its repositories, and counts them. The error names
// each server that cannot answer in full.
func (t *Tree) Check(ctx context.Context) (repositories int, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	var mu sync.Mutex
	all, failures := map[string]repository{}, make([]error, len(t.servers))
	err = t.eachServer(func(s *server) error {
		repos, crashes, err := s.list(ctx)
		if err == nil && crashes > 0 {
			err = errCrashed
		}
		mu.Lock()
		defer mu.Unlock()
		maps.Copy(all, repos)
		if err != nil {
			failures[slices.Index(t.servers, s)] = s.describe(err)
		}
		return nil
	})
	return len(all), errors.Join(append(failures, err)...)
}

// eachServer runs do for all the servers at once, so that none waits for another.
func (t *Tree) eachServer(do func(*server) error) error {
	var jobs pool.Stack[*server]
	jobs.Push(t.servers...)
	return jobs.Drain(len(t.servers), func(_ int, s *server) error { return do(s) }, nil)
}

// Resolve implements [search.Tree]. A repository is a directory, and so is any
// leading part of its name.
func (t *Tree) Resolve(ctx context.Context, name string) (guard.Target, error) {
	shown, err := t.locate(name)
	if err != nil {
		return guard.Target{}, err
	}
	if shown == "." {
		return guard.Target{Path: shown, IsDir: true}, nil
	}
	f, err := t.first(ctx, request{query: or(isFile(shown), isBelow(shown)), limit: maxVersions}, func(f *file) bool {
		return guard.Within(shown, f.path())
	})
	switch {
	case err != nil:
		return guard.Target{}, message.PathNotLookedUp.Errorf("path %q cannot be looked up: %w", name, err)
	case f == nil:
		return guard.Target{}, t.notFound(ctx, name, shown)
	case f.path() == shown:
		return guard.Target{Path: shown}, t.check(f)
	}
	return guard.Target{Path: shown, IsDir: true}, t.guard.Check(shown, true)
}

// notFound makes the error for a missing path. It suggests a correction if the
// repository was left out or mistyped.
func (t *Tree) notFound(ctx context.Context, name, shown string) error {
	missing := &guard.NotFoundError{Path: name}
	f, _ := t.first(ctx, request{query: beginsWith(shown), limit: maxVersions}, func(f *file) bool {
		return guard.Within(shown, f.FileName) && t.check(f) == nil
	})
	repos := slices.Sorted(maps.Keys(t.repositories()))
	holdsPath := func(repo string) bool { return strings.HasPrefix(shown, repo+"/") }
	switch near, ok := fuzzy.Nearest(shown, repos); {
	case f != nil:
		missing.Nearest = path.Join(f.Repository, shown)
	case ok:
		missing.Nearest = near
	case len(repos) > 0 && !slices.ContainsFunc(repos, holdsPath):
		return message.NotFoundInIndex.Errorf(
			"%w in the index, whose paths begin with the repository, such as %q", missing, repos[0])
	}
	return missing
}

// ReadFile implements [search.Tree].
func (t *Tree) ReadFile(ctx context.Context, path string) ([]byte, error) {
	if err := t.guard.Check(path, false); err != nil {
		return nil, err
	}
	for repo := range t.repositories() {
		if name, ok := strings.CutPrefix(path, repo+"/"); ok {
			if err := t.guard.Check(name, false); err != nil {
				return nil, err
			}
		}
	}
	req := request{query: isFile(path), limit: maxVersions, whole: true}
	f, err := t.first(ctx, req, func(f *file) bool { return f.path() == path })
	switch {
	case err != nil:
		return nil, err
	case f == nil:
		return nil, message.NotInIndex.Errorf("it is not in the index: %w", fs.ErrNotExist)
	}
	if err := t.check(f); err != nil {
		return nil, err
	}
	if omitted, ok := parseOmission(f, f.Content); ok {
		return nil, errors.New(omitted.why)
	}
	if int64(len(f.Content)) > t.maxFileSize {
		return nil, dirfd.ErrTooLarge
	}
	return f.Content, nil
}

// first returns a wanted file from whichever server answers first. If there is
// none, an error says that some server might have had it.
func (t *Tree) first(ctx context.Context, req request, wanted func(*file) bool) (found *file, failure error) {
	ctx, stop := context.WithTimeout(ctx, lookupTimeout)
	defer stop()
	var mu sync.Mutex
	bug := t.eachServer(func(s *server) error {
		stats, err := s.files(ctx, req, func(f *file) error {
			mu.Lock()
			defer mu.Unlock()
			if found == nil && wanted(f) {
				found = f
			}
			return nil
		})
		if err == nil && stats.Crashes > 0 {
			err = errCrashed
		}
		mu.Lock()
		defer mu.Unlock()
		if found != nil {
			stop()
		} else if err != nil {
			failure = s.describe(err)
		}
		return nil
	})
	if found != nil || bug != nil {
		return found, bug
	}
	return nil, failure
}

// Revisions describes the indexed state of the repositories that hold the
// paths, or lie below them, as the servers last reported it.
func (t *Tree) Revisions(paths ...string) (revisions []string) {
	named, above := map[string]bool{}, map[string]bool{}
	for _, p := range paths {
		for named[p] = true; !above[p]; p = path.Dir(p) {
			above[p] = true
		}
	}
	for name, repo := range t.repositories() {
		concerned := above[name] || named["."]
		for dir := name; !concerned && dir != "."; dir = path.Dir(dir) {
			concerned = named[dir]
		}
		if concerned {
			revisions = append(revisions, name+" "+repo.describe())
		}
	}
	slices.Sort(revisions)
	return revisions
}

// repositories returns what the servers last said that they hold.
func (t *Tree) repositories() map[string]repository {
	all := map[string]repository{}
	for _, s := range slices.Backward(t.servers) {
		known := s.known.Load()
		if known != nil {
			maps.Copy(all, known.repos)
		}
	}
	return all
}
