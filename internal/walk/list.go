package walk

import (
	"context"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/ignore"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	maxIgnoreFile = 16 << 20
	// modules is searched only where it is tracked or named, ignored or not.
	modules = "node_modules"
)

// ignoreFiles are read in each directory; the later one wins.
var ignoreFiles = [...]string{".gitignore", ".ignore"}

// A place is a directory, and what it inherits from those above it.
type place struct {
	path  string // absolute, with a trailing slash
	repo  *repo
	rules *ignore.Stack
	// trackedOnly is an ignored directory, entered for the tracked files in it.
	trackedOnly bool
	// named is the directory that the caller asked for.
	named bool
	// inModules is anywhere below a named node_modules, where more are no surprise.
	inModules bool
}

// An entry is an item of a directory, judged by the guard and the ignore rules.
type entry struct {
	path    string // absolute
	isDir   bool
	skipped bool
	cause   search.Cause // why it is skipped
	inside  *place       // of a directory that is not skipped
}

// A lister applies the guard and git's view to one directory at a time.
type lister struct {
	*Walker
	withIgnored bool

	mu    sync.Mutex
	repos map[string]func() *repo
}

// list judges the entries of dir, which is open at the place at.
func (l *lister) list(ctx context.Context, dir dirfd.Dir, at place, buf *dirfd.Buffer, seen *search.Coverage) ([]entry, error) {
	items, err := dir.Entries(at.path, buf)
	if err != nil {
		return nil, err
	}
	var hasGit, hasRules bool
	for _, item := range items {
		name := item.Path[len(at.path):]
		hasGit = hasGit || name == ".git"
		hasRules = hasRules || name == ignoreFiles[0] || name == ignoreFiles[1]
	}
	if hasGit {
		at = l.restart(ctx, at, true)
	}
	if hasRules {
		at.rules = l.withOwnRules(dir, at, buf)
	}

	entries := make([]entry, 0, len(items))
	for _, item := range items {
		if item.Kind != dirfd.Special && (!hasGit || !guard.IsGitDir(item.Path)) {
			entries = append(entries, l.judge(ctx, &at, item, seen))
		}
	}
	return entries, nil
}

func (l *lister) judge(ctx context.Context, at *place, item dirfd.Entry, seen *search.Coverage) entry {
	e := entry{path: item.Path, isDir: item.Kind == dirfd.Directory}
	skip := func(cause search.Cause) entry {
		e.skipped, e.cause = true, cause
		return e
	}
	// Protection comes first, so that nothing offers a protected file as merely ignored.
	if l.guard.Hides(e.path, e.isDir) {
		return skip(search.Protected)
	}
	if e.isDir && l.excludeDirs.Match(l.guard.Shown(e.path), true) {
		return skip(search.Ignored)
	}
	ignored := at.trackedOnly || at.rules.Ignores(e.path, e.isDir) ||
		e.isDir && !l.searchModules && !at.inModules && e.path[len(at.path):] == modules
	if ignored {
		tracked, err := at.repo.tracks(ctx, e.path, e.isDir)
		if err != nil && ctx.Err() == nil {
			seen.Note("tracked files that match an ignore rule were skipped too, as git could not list them: " + err.Error())
		}
		if !tracked {
			return skip(search.Ignored)
		}
	}
	if item.Kind == dirfd.Symlink {
		return skip(search.Symlink)
	}
	if e.isDir {
		e.inside = &place{path: e.path + "/", repo: at.repo, rules: at.rules, trackedOnly: ignored, inModules: at.inModules}
	}
	return e
}

// restart drops the inherited rules, at the top of a repository or of a tree.
func (l *lister) restart(ctx context.Context, at place, isGit bool) place {
	l.mu.Lock()
	open, ok := l.repos[at.path]
	if !ok {
		top := at.path
		open = sync.OnceValue(func() *repo { return openRepo(ctx, top, isGit) })
		l.repos[top] = open
	}
	l.mu.Unlock()
	at.repo, at.rules, at.trackedOnly = open(), nil, false
	if !l.withIgnored {
		at.rules = at.repo.rules
	}
	return at
}

// withOwnRules returns at's rules with those of dir's ignore files on top.
func (l *lister) withOwnRules(dir dirfd.Dir, at place, buf *dirfd.Buffer) *ignore.Stack {
	if l.withIgnored {
		return nil
	}
	rules := at.rules
	for _, name := range ignoreFiles {
		if data, err := dir.Read(name, buf); err == nil {
			rules = rules.Push(at.path, ignore.Parse(data, at.repo.fold))
		}
	}
	if at.named && rules.Empties(at.path) {
		return nil
	}
	return rules
}

// start works out what the directory abs inherits. Rules that would hide the
// directory itself are dropped, with all others from above it: whoever searches
// an ignored directory wants what is in it.
func (l *lister) start(ctx context.Context, abs string, named bool, buf *dirfd.Buffer) place {
	top, isGit := l.topOf(abs)
	at := l.restart(ctx, place{path: withSlash(top)}, isGit)
	for at.path != withSlash(abs) {
		if dir, err := dirfd.Open(at.path); err == nil {
			at.rules = l.withOwnRules(dir, at, buf)
			dir.Close()
		}
		name, _, _ := strings.Cut(abs[len(at.path):], "/")
		if at.rules.Ignores(at.path+name, true) {
			at.rules = nil
		}
		at.path += name + "/"
	}
	if at.rules.Empties(at.path) && (named || top != abs) {
		at.rules = nil
	}
	at.named, at.inModules = named, strings.Contains(at.path, "/"+modules+"/")
	return at
}

// topOf returns the repository that holds abs, or else the tree it is part of.
func (l *lister) topOf(abs string) (top string, isGit bool) {
	for dir := abs; strings.Contains(dir, "/"); dir = path.Dir(dir) {
		if _, err := os.Lstat(path.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == "/" {
			break
		}
	}
	if l.guard.Shown(abs) == abs {
		return abs, false
	}
	return l.guard.Root(), false
}

func withSlash(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }
