package walk

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/search"
)

// arrive does what the top of a repository calls for, and reports whether the
// walk goes on into the directory at a place.
func (p *Pass) arrive(ctx context.Context, c *Contents, at *Place, seen *search.Coverage) bool {
	if !c.hasGit && !c.isBare && !at.isStart {
		return true
	}
	shown := p.guard.Shown(path.Clean(at.path))
	if c.isBare {
		seen.Miss(search.Bare, shown, "")
	}
	if c.hasGit {
		outer := at.repo
		at.restart(p.repos.open(ctx, p.machine, at.path, true))
		// A scope that lists its files has named the worktree as well.
		if !at.isStart && p.scope.Only == nil && p.repeats(at.repo, outer) {
			seen.Miss(search.Worktree, shown, "")
			return false
		}
	}
	if p.scope.OutsideRepositories && !at.isStart {
		seen.Repositories = append(seen.Repositories, shown)
		return c.isBare // which may hold worktrees
	}
	if c.hasGit || at.isStart {
		p.countAbsent(ctx, at, seen)
	}
	return true
}

// repeats reports whether r is a linked worktree that would give the matches of
// another checkout again: the one around it, or the main one if the root holds that.
func (p *Pass) repeats(r, outer *repo) bool {
	if r.store == r.gitDir {
		return false
	}
	if outer.store == r.store && outer.store != outer.gitDir {
		return true
	}
	if r.bare {
		return false
	}
	return outer.store == r.store || !p.guard.IsAbs(p.guard.Shown(filepath.ToSlash(r.store)))
}

// countAbsent counts the files in scope below a place that a sparse checkout left out.
func (p *Pass) countAbsent(ctx context.Context, at *Place, seen *search.Coverage) {
	absent, err := at.repo.absentFiles(ctx)
	if err != nil && ctx.Err() == nil {
		seen.Miss(search.Unreadable, p.guard.Shown(path.Clean(at.path)), "the list of its sparse checkout: "+err.Error())
	}
	below := at.path[len(at.repo.top):]
	first, _ := slices.BinarySearch(absent, below)
	for _, file := range absent[first:] {
		if !strings.HasPrefix(file, below) {
			break
		}
		shown := p.guard.Shown(at.repo.top + file)
		if p.filter.Contains(shown) && p.guard.Check(shown, false) == nil {
			seen.Miss(search.Absent, shown, "")
		}
	}
}

// passLink counts a symlink that is in scope. It names one that leads to a
// directory in which a glob might have matched. judged is its path as the scope sees it.
func (p *Pass) passLink(at *Place, abs, judged string, seen *search.Coverage) {
	if p.filter.Keeps(at.start, judged, false) {
		seen.Skipped[search.Symlink]++
		seen.Links = append(seen.Links, p.guard.Shown(abs))
	} else if p.hasGlobs && p.filter.Keeps(at.start, judged, true) && p.leadsToDir(abs) {
		seen.Miss(search.Symlink, p.guard.Shown(abs)+"/", "")
	}
}

func (p *Pass) leadsToDir(abs string) bool {
	target, err := p.guard.Disk().EvalSymlinks(abs)
	if err != nil {
		return false
	}
	kind, err := p.guard.Disk().Type(target)
	return err == nil && kind.IsDir()
}

// hasGit reports whether the directory at abs is the top of a working tree.
func (p *Pass) hasGit(abs string) bool {
	_, err := p.guard.Disk().Type(withSlash(abs) + ".git")
	return err == nil
}

// isBare reports whether a directory with a HEAD among its entries has the rest
// of what git takes for a repository.
func isBare(prefix string, entries []dirfd.Entry) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e dirfd.Entry) bool { return e.Path[len(prefix):] == name })
	}
	return has("objects") && has("refs")
}
