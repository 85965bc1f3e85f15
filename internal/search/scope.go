package search

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/ignore"
	"github.com/sigrep/sigrep/internal/message"
)

// maxGlobs bounds the work that a scope can ask for on each path.
const maxGlobs = 256

// A Scope chooses files. The zero value is everything visible under the root.
type Scope struct {
	// Targets are the places that the caller named, which are searched even if
	// they are ignored.
	Targets []guard.Target
	// Globs keep the files that match any of them, from the root or from the
	// target. One with no slash matches at any depth, and one that begins with
	// ! excludes.
	Globs []string
	// Types narrow further: a file's name must match one of these too.
	Types []string
	// Anchored reads each glob from the target only, so that *.md is the
	// target's own files.
	Anchored bool
	// Excludes drop files and whole directories.
	Excludes   []string
	SkipHidden bool
	Ignored    bool // search ignored files too
	MaxDepth   *int // 1 is a target's own files
	// Only, unless nil, keeps no file but these.
	Only []string
	// OutsideRepositories stops at the top of each repository below a target,
	// and lists it in the Coverage.
	OutsideRepositories bool
}

// Starts returns the places to start from: the targets, or else the root.
func (s *Scope) Starts() []guard.Target {
	if len(s.Targets) == 0 {
		return []guard.Target{{Path: ".", IsDir: true}}
	}
	return s.Targets
}

// Names reports whether a file is one of the targets.
func (s *Scope) Names(file string) bool { return slices.Contains(s.Targets, guard.Target{Path: file}) }

// Narrows reports whether the scope asks for less than the whole tree.
func (s *Scope) Narrows() bool {
	lists := len(s.Targets) + len(s.Globs) + len(s.Excludes) + len(s.Types)
	return lists > 0 || s.SkipHidden || s.MaxDepth != nil
}

// WithoutDirs returns the scope less the directories that the user's settings exclude,
// for a tree that is not walked. A pattern that begins with ! excludes nothing.
func (s Scope) WithoutDirs(patterns []string) Scope {
	s.Excludes = slices.Clip(s.Excludes)
	for _, dir := range patterns {
		if !strings.HasPrefix(dir, "!") {
			s.Excludes = append(s.Excludes, strings.TrimSuffix(dir, "/")+"/")
		}
	}
	return s
}

// A Filter is a Scope ready to judge paths, in the guard's shown form. It
// knows nothing of ignore rules or the guard, and is safe for concurrent use.
type Filter struct {
	scope    Scope
	globs    []*glob.Glob
	types    *ignore.Rules
	excludes *ignore.Rules
	only     map[string]bool // the files of Only and the directories above them
	keepsAll bool
}

// Compile checks the scope's globs.
func (s Scope) Compile() (f *Filter, err error) {
	n := len(s.Globs) + len(s.Excludes)
	if n > maxGlobs {
		return nil, message.TooManyGlobs.Errorf("%d globs is over the limit of %d", n, maxGlobs)
	}
	f = &Filter{scope: s}
	var excludes []string
	for _, pattern := range s.Excludes {
		excludes = append(excludes, strings.TrimPrefix(pattern, "!"))
	}
	for _, pattern := range s.Globs {
		if err := glob.RefuseExtended(pattern); err != nil {
			return nil, err
		}
		rest, negated := strings.CutPrefix(pattern, "!")
		if negated {
			excludes = append(excludes, rest)
		} else if err := f.addGlob(pattern); err != nil {
			return nil, err
		}
	}
	if f.excludes, err = ignore.Compile(excludes, false); err != nil {
		return nil, err
	}
	if f.types, err = ignore.Compile(s.Types, false); err != nil {
		return nil, err
	}
	if s.Only != nil {
		f.only = make(map[string]bool, len(s.Only))
		for _, p := range s.Only {
			for ; !f.only[p]; p = path.Dir(p) {
				f.only[p] = true
			}
		}
	}
	hasPatterns := f.globs != nil || f.types != nil || f.excludes != nil
	f.keepsAll = !hasPatterns && f.only == nil && !s.SkipHidden && s.MaxDepth == nil
	return f, nil
}

func (f *Filter) addGlob(pattern string) error {
	// Checked as typed, so that an error quotes what the caller wrote.
	if _, err := glob.Compile(pattern); err != nil {
		return err
	}
	pattern, isDir := strings.CutSuffix(pattern, "/")
	if !f.scope.Anchored && !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	switch {
	case isDir:
		pattern += "/**"
	case !f.scope.Anchored && !glob.HasWildcard(strings.TrimPrefix(pattern, "**/")):
		pattern += "{,/**}" // a plain name may be a directory's
	}
	g, err := glob.Compile(pattern)
	f.globs = append(f.globs, g)
	return err
}

// Keeps judges one entry below the directory start, given that the directories
// between them were kept. For a directory, it says whether to go in.
func (f *Filter) Keeps(start, shown string, isDir bool) bool {
	if f.keepsAll {
		return true
	}
	rel := Below(start, shown)
	if f.scope.SkipHidden && rel[strings.LastIndexByte(rel, '/')+1] == '.' {
		return false
	}
	limit := f.scope.MaxDepth
	if limit != nil {
		depth := strings.Count(rel, "/") + 1
		if depth > *limit || isDir && depth == *limit {
			return false
		}
	}
	return f.selects(shown, rel, isDir)
}

// Endings returns the bytes that the name of a kept file may end with.
func (f *Filter) Endings() (endings glob.Endings) {
	if f.globs == nil {
		return glob.AnyEnding
	}
	for _, g := range f.globs {
		endings |= g.Endings()
	}
	return endings
}

// KeepsTarget judges a file that the scope names.
func (f *Filter) KeepsTarget(shown string) bool {
	return f.selects(shown, path.Base(shown), false)
}

// Contains judges any file, such as one from git history, without a walk.
func (f *Filter) Contains(shown string) bool {
	for _, start := range f.scope.Starts() {
		if start.Path == shown && f.KeepsTarget(shown) {
			return true
		}
		inside := start.Path != shown && guard.Within(start.Path, shown)
		if start.IsDir && inside && f.reaches(start.Path, shown) {
			return true
		}
	}
	return false
}

// reaches reports whether a walk from start would keep shown, and each directory on the way.
func (f *Filter) reaches(start, shown string) bool {
	for i := len(shown) - len(Below(start, shown)); i < len(shown); i++ {
		if shown[i] == '/' && !f.Keeps(start, shown[:i], true) {
			return false
		}
	}
	return f.Keeps(start, shown, false)
}

// selects applies the patterns to a path, given both from the root and from its start.
func (f *Filter) selects(shown, rel string, isDir bool) bool {
	switch {
	case f.only != nil && !f.only[shown],
		f.types != nil && !isDir && !f.types.Match(rel, false),
		f.excludes.Match(rel, isDir),
		rel != shown && f.excludes.Match(shown, isDir):
		return false
	}
	matches := (*glob.Glob).Match
	if isDir {
		matches = (*glob.Glob).MayMatchUnder
	}
	for _, g := range f.globs {
		if matches(g, rel) || rel != shown && !f.scope.Anchored && matches(g, shown) {
			return true
		}
	}
	return f.globs == nil
}

// Below returns the part of a shown path that lies below the directory start.
func Below(start, shown string) string {
	if start == "." {
		return shown
	}
	return shown[len(start)+1:]
}
