package walk

import (
	"bytes"
	"context"
	"slices"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/ignore"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	// MaxIgnoreFile is the Limit of a Buffer that reads ignore files.
	MaxIgnoreFile = 16 << 20
	// modules is searched only where it is tracked or named, ignored or not.
	modules = "node_modules"
	// maxViews is enough for a directory that is named or not, with ignored files or not.
	maxViews = 4
	// directoryEnding is a byte that no glob refuses.
	directoryEnding = 0xff
)

// IgnoreFiles are read in each directory; the later one wins.
var IgnoreFiles = [...]string{".gitignore", ".ignore"}

// Contents are all that a walk reads from one directory. They may be kept for
// later walks while the directory and its ignore files are unchanged, and then
// save the work of judging it too. One goroutine may use them at a time.
type Contents struct {
	Entries []dirfd.Entry // with absolute paths

	hasGit      bool
	isBare      bool // the directory is a bare repository
	ignoreFiles [][]byte
	views       []*view // the latest first
}

// A view is how a directory's entries look from one place.
type view struct {
	from     viewpoint
	rules    *ignore.Stack // with the directory's own on top
	verdicts []verdict
	// endings holds the last byte of each name, so that a glob can refuse most
	// files without a load of their paths.
	endings []byte
	dirs    []string // the paths of the entries that are directories, with a trailing slash
	note    message.Message
}

// A verdict is what a walk does with an entry, whatever its scope.
type verdict uint8

const (
	unseen verdict = iota // neither searched nor counted
	visible
	trackedOnly // an ignored directory, entered for the tracked files in it
	skipped     // plus a search.Cause

	skippedLink = skipped + verdict(search.Symlink)
)

// NewContents completes the entries of dir, whose absolute path with a trailing
// slash is prefix, by reading the ignore files among them.
func NewContents(dir dirfd.Dir, prefix string, entries []dirfd.Entry, buf *dirfd.Buffer) *Contents {
	c := &Contents{Entries: entries}
	hasRules := false
	for _, e := range entries {
		name := e.Path[len(prefix):]
		if name == "HEAD" {
			c.isBare = isBare(prefix, entries)
		}
		if name[0] == '.' {
			c.hasGit = c.hasGit || name == ".git"
			hasRules = hasRules || slices.Contains(IgnoreFiles[:], name)
		}
	}
	if hasRules {
		c.ignoreFiles = readIgnoreFiles(dir, buf)
	}
	return c
}

func readIgnoreFiles(dir dirfd.Dir, buf *dirfd.Buffer) (files [][]byte) {
	for _, name := range IgnoreFiles {
		if data, err := dir.Read(name, buf); err == nil {
			files = append(files, bytes.Clone(data))
		}
	}
	return files
}

// view applies the guard and git's rules to a directory at a place.
func (p *Pass) view(ctx context.Context, c *Contents, at *Place) *view {
	from := at.viewpoint()
	for _, v := range c.views {
		if v.from == from {
			return v
		}
	}
	v := &view{from: from, rules: at.rulesWith(c.ignoreFiles), verdicts: make([]verdict, len(c.Entries))}
	v.endings = make([]byte, len(c.Entries))
	for i, e := range c.Entries {
		v.endings[i] = e.Path[len(e.Path)-1]
		if e.Kind != dirfd.Special && (!c.hasGit || !guard.IsGitDir(e.Path)) {
			v.verdicts[i] = p.judge(ctx, v, at, e)
		}
		if e.Kind == dirfd.Symlink {
			v.endings[i] = directoryEnding // it may lead to one
		}
		if e.Kind == dirfd.Directory {
			v.dirs = append(v.dirs, e.Path+"/")
			v.endings[i] = directoryEnding
		}
	}
	// A view from before the repository changed will never be used again.
	c.views = slices.DeleteFunc(c.views, func(old *view) bool { return old.from.repo != from.repo })
	c.views = slices.Insert(c.views[:min(len(c.views), maxViews-1)], 0, v)
	return v
}

func (p *Pass) judge(ctx context.Context, v *view, at *Place, e dirfd.Entry) verdict {
	isDir := e.Kind == dirfd.Directory
	// Protection comes first, so that nothing offers a protected file as merely ignored.
	if p.guard.Hides(e.Path, isDir) {
		return skipped + verdict(search.Protected)
	}
	if isDir && p.excludeDirs.Match(p.guard.Shown(e.Path), true) {
		return skipped + verdict(search.Ignored)
	}
	ignored := at.trackedOnly || v.rules.Ignores(e.Path, isDir) ||
		isDir && !p.searchModules && !at.inModules && e.Path[len(at.path):] == modules
	if ignored {
		tracked, err := at.repo.tracks(ctx, e.Path, isDir)
		if err != nil && ctx.Err() == nil {
			v.note = message.TrackedFilesUnknown.With(err.Error())
		}
		if !tracked {
			return skipped + verdict(search.Ignored)
		}
	}
	switch {
	case e.Kind == dirfd.Symlink:
		return skippedLink
	case isDir && ignored:
		return trackedOnly
	}
	return visible
}
