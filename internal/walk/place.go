package walk

import (
	"context"
	"strings"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/ignore"
)

// A Place is a directory, and what it inherits from those above it.
type Place struct {
	start string // the target that the walk came from, as shown
	path  string // absolute, with a trailing slash
	rules *ignore.Stack
	// isStart is the directory that the walk began in.
	isStart bool
	treatment
}

// A treatment is what decides the fate of a directory's entries, besides its rules.
type treatment struct {
	repo        *repo
	withIgnored bool
	trackedOnly bool
	// named is the directory that the caller asked for.
	named bool
	// inModules is anywhere below a named node_modules, where more are no surprise.
	inModules bool
}

// A viewpoint is equal for two places from which a directory looks the same.
type viewpoint struct {
	treatment
	rules uint64
}

// Path returns the directory's absolute path, with a trailing slash.
func (at *Place) Path() string { return at.path }

// Same reports whether a pass would make the same choice at two places of one directory.
func (at *Place) Same(other *Place) bool { return at.viewpoint() == other.viewpoint() }

func (at *Place) viewpoint() viewpoint { return viewpoint{at.treatment, at.rules.ID()} }

// rulesWith returns at's rules with those of its own ignore files on top.
func (at *Place) rulesWith(ignoreFiles [][]byte) *ignore.Stack {
	if at.withIgnored {
		return nil
	}
	rules := at.rules
	for _, data := range ignoreFiles {
		rules = rules.Push(at.path, ignore.Parse(data, at.repo.fold))
	}
	if at.named && rules.Empties(at.path) {
		return nil
	}
	return rules
}

// below returns the place of a subdirectory, under the rules that hold in at.
func (at *Place) below(path string, rules *ignore.Stack, trackedOnly bool) Place {
	inside := *at
	inside.path = path
	inside.rules = rules
	inside.trackedOnly = trackedOnly
	inside.isStart = false
	inside.named = false
	return inside
}

// restart drops the inherited rules, at the top of a repository or of a tree.
func (at *Place) restart(r *repo) {
	at.repo, at.rules, at.trackedOnly = r, nil, false
	if !at.withIgnored {
		at.rules = r.rules
	}
}

// placeOf works out what the shown directory start inherits. Rules that would
// hide the directory itself are dropped, with all others from above it: whoever
// searches an ignored directory wants what is in it.
func (p *Pass) placeOf(ctx context.Context, start string, buf *dirfd.Buffer) Place {
	abs := p.guard.Abs(start)
	top, isGit := p.topOf(abs)
	at := Place{start: start, path: withSlash(top), treatment: treatment{withIgnored: p.withIgnored}}
	at.isStart = true
	at.restart(p.repos.open(ctx, p.machine, at.path, isGit))
	for at.path != withSlash(abs) {
		if dir, err := p.guard.Disk().Open(at.path); err == nil {
			at.rules = at.rulesWith(readIgnoreFiles(dir, buf))
			dir.Close()
		}
		name, _, _ := strings.Cut(abs[len(at.path):], "/")
		if at.rules.Ignores(at.path+name, true) {
			at.rules = nil
		}
		at.path += name + "/"
	}
	at.named = p.named[start]
	at.inModules = strings.Contains(at.path, "/"+modules+"/")
	if at.rules.Empties(at.path) && (at.named || top != abs) {
		at.rules = nil
	}
	return at
}

// topOf returns the repository that holds abs, or else the tree it is part of.
func (p *Pass) topOf(abs string) (top string, isGit bool) {
	for dir := abs; ; dir = p.guard.Parent(dir) {
		if p.hasGit(dir) {
			return dir, true
		}
		if dir == p.guard.Parent(dir) {
			break
		}
	}
	if p.guard.Shown(abs) == abs {
		return abs, false
	}
	return p.guard.Root(), false
}

func withSlash(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }
