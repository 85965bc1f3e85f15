package walk

import (
	"context"
	"strings"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// A Pass makes every decision of one walk, and leaves the traversal to its
// user: [Walker.Walk] reads the disk, and a cache goes by what it remembers.
// It is safe for concurrent use.
type Pass struct {
	// Starts are the scope's targets, each once.
	Starts []guard.Target

	*Walker
	filter      *search.Filter
	named       map[string]bool
	withIgnored bool
	hasGlobs    bool
	endings     glob.Endings
	repos       *Repos
	scope       search.Scope
}

// NewPass prepares a walk of scope, which takes what it needs of git from repos.
func (w *Walker) NewPass(scope search.Scope, repos *Repos) (*Pass, error) {
	filter, err := scope.Compile()
	if err != nil {
		return nil, err
	}
	p := &Pass{
		Walker:      w,
		filter:      filter,
		named:       map[string]bool{},
		withIgnored: scope.Ignored,
		hasGlobs:    scope.Globs != nil,
		endings:     filter.Endings(),
		repos:       repos,
		scope:       scope,
	}
	for _, target := range scope.Starts() {
		if !p.named[target.Path] {
			p.Starts = append(p.Starts, target)
			p.named[target.Path] = len(scope.Targets) > 0
		}
	}
	return p, nil
}

// Begin opens the shown directory of a target.
func (p *Pass) Begin(ctx context.Context, start string, buf *dirfd.Buffer) (dirfd.Dir, Place, error) {
	dir, err := p.guard.OpenDir(start)
	if err != nil {
		return nil, Place{}, message.DirectoryUnreadable.Errorf(
			"directory %q cannot be read: %s", start, guard.Cause(err))
	}
	return dir, p.placeOf(ctx, start, buf), nil
}

// VisitNamed visits the shown file of a target, if the scope keeps it.
func (p *Pass) VisitNamed(shown string, seen *search.Coverage, visit Visitor) error {
	if !p.filter.KeepsTarget(shown) {
		return nil
	}
	dir, name, err := p.guard.OpenParent(shown)
	if err != nil {
		seen.Failed(shown, err)
		return nil
	}
	defer dir.Close()
	return visit(File{Path: shown, Named: true, Dir: dir, Name: name})
}

// Failed records a directory that could not be opened or listed.
func (p *Pass) Failed(at *Place, err error, seen *search.Coverage) {
	seen.Failed(p.guard.Shown(strings.TrimSuffix(at.path, "/"))+"/", err)
}

// A Choice is what a walk takes from one directory. Its memory can be reused.
type Choice struct {
	Files []int // indexes of the Entries
	Dirs  []Place
	// Volatile says that the choice rests on more than the contents, the place and
	// the scope. If not, it may be kept for as long as those are the same.
	Volatile bool

	preloaded byte // keeps those loads from being optimised away
}

// Choose finds the entries of the directory at a place that are in scope, and
// counts those that are skipped.
func (p *Pass) Choose(ctx context.Context, c *Contents, at Place, seen *search.Coverage, choice *Choice) {
	choice.Files, choice.Dirs = choice.Files[:0], choice.Dirs[:0]
	choice.Volatile = c.hasGit || c.isBare || at.isStart
	if !p.arrive(ctx, c, &at, seen) {
		return
	}
	v := p.view(ctx, c, &at)
	if !v.note.IsZero() {
		seen.Note(v.note)
	}
	seen.Entries += len(c.Entries)
	// Below a start outside the root, the scope judges absolute paths, even where
	// the walk passes through the root.
	cut := 0
	if !p.guard.IsAbs(at.start) {
		cut = len(p.guard.Root()) + 1
	}
	if p.hasGlobs {
		// Remembered paths have left the processor's cache. In a loop this short
		// the misses overlap, where the globs would wait for each in turn.
		for i, last := range v.endings {
			if p.endings.Allow(last) {
				path := c.Entries[i].Path
				choice.preloaded |= path[len(path)-1]
			}
		}
	}
	dirs := 0
	for i, verdict := range v.verdicts {
		if !p.endings.Allow(v.endings[i]) {
			continue
		}
		e := &c.Entries[i]
		isDir := e.Kind == dirfd.Directory
		if isDir {
			dirs++
		}
		switch {
		case verdict == unseen:
		case c.isBare && (!isDir || !p.hasGit(e.Path)): // only a worktree kept in there is not git's own
		case len(p.Starts) > 1 && p.named[p.guard.Shown(e.Path)]: // it is a start of its own
		case verdict == skippedLink:
			choice.Volatile = choice.Volatile || p.hasGlobs // where it leads may matter
			p.passLink(&at, e.Path, e.Path[cut:], seen)
		case !p.filter.Keeps(at.start, e.Path[cut:], isDir):
		case verdict >= skipped:
			seen.Skipped[verdict-skipped]++
		case !isDir:
			choice.Files = append(choice.Files, i)
		case p.maxDepth > 0 && strings.Count(search.Below(at.start, e.Path[cut:]), "/")+1 >= p.maxDepth:
			seen.Miss(search.TooDeep, p.guard.Shown(e.Path)+"/", "")
		default:
			choice.Dirs = append(choice.Dirs, at.below(v.dirs[dirs-1], v.rules, verdict == trackedOnly))
		}
	}
}
