package relate

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// This file finds and parses the files that may use some targets.

// uses finds the uses of each target, in the files that pass a sieve. If those do
// not fit in memory at once, it takes them in rounds.
func (e *Explorer) uses(targets []*Target, keep sieve) [][]Use {
	all := make([][]Use, len(targets))
	if len(targets) == 0 {
		return all
	}
	e.resolver() // while there is time
	e.seekTargets(targets)
	paths := e.holdingInScope(orRenaming(keep, targets), wordsOf(targets)...)
	for {
		judged := e.addUsesAmong(all, paths, targets, keep)
		count := len(paths)
		paths = slices.DeleteFunc(paths, func(path string) bool { return judged[path] != nil })
		isStuck := len(paths) == count || !slices.ContainsFunc(paths, e.isPending)
		if isStuck || !e.mayTakeRounds(targets) {
			break
		}
		e.dropScopes(paths)
	}
	for _, path := range paths {
		if e.isPending(path) {
			e.unparsed[path] = true
		}
	}
	for _, uses := range all {
		slices.SortStableFunc(uses, func(a, b Use) int { return strings.Compare(a.File.Path, b.File.Path) })
	}
	return all
}

// wordsOf returns the distinct words by which some targets are used, sorted.
func wordsOf(targets []*Target) (words []string) {
	for _, t := range targets {
		words = append(words, t.word())
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// isPending reports whether a file has not failed to be read or parsed.
func (e *Explorer) isPending(path string) bool {
	f, wasTried := e.files[path]
	return f != nil || !wasTried
}

// mayTakeRounds reports whether there is one target, as many would take too long, and each file's
// uses of it can be told without the others. They cannot where one may offer it under another name.
func (e *Explorer) mayTakeRounds(targets []*Target) bool {
	t := targets[0]
	mayBeRenamed := !t.Member() && (t.rules().Renames != "" || t.rules().ModuleValues)
	return e.opts.MaxFiles == 0 && len(targets) == 1 && !mayBeRenamed
}

// addUsesAmong appends to each target's uses those in as many of some files as fit, and returns these files.
func (e *Explorer) addUsesAmong(all [][]Use, paths []string, targets []*Target, keep sieve) map[string]*File {
	e.unfold(paths)
	loaded := e.loadUsers(paths, targets)
	seekers := make([]*seeker, len(targets))
	for i, t := range targets {
		seekers[i] = e.newSeeker(t)
	}
	files := e.withUsersOfAliases(loaded, seekers, orRenaming(keep, targets))
	for _, s := range seekers {
		e.seek(s.words...)
		for _, own := range s.aliases {
			e.seek(own...)
		}
	}
	if e.unfold(slices.Sorted(maps.Keys(files))) {
		return e.addUsesAmong(all, paths, targets, keep) // the resolver has started again
	}
	e.tagKin(targets, files)
	hasLaterRound := false
	for _, f := range sortedFiles(files) {
		if hasLaterRound {
			delete(files, f.Path)
			continue
		}
		offsets := e.sought.offsetsIn(f.Text)
		for i, s := range seekers {
			if keep.pair == nil || keep.pair(s.target, f.Path) {
				all[i] = append(all[i], s.usesIn(f, offsets)...)
			}
		}
		// The resolver must not run out of room while a file that has been judged still holds some.
		hasLaterRound = e.mayTakeRounds(targets) && e.room(tenth/2) == 0 && freeable(files, f.Path) > e.maxBytes()/8
	}
	return files
}

// freeable returns the memory of the scopes of some files, up to one path.
func freeable(files map[string]*File, last string) (bytes int64) {
	for path, f := range files {
		if path <= last {
			bytes += int64(f.Scopes.Bytes())
		}
	}
	return bytes
}

// withUsersOfAliases returns some files, and those that use a target under another
// name that one of them exports, and so may never spell the first.
func (e *Explorer) withUsersOfAliases(loaded []*File, seekers []*seeker, keep sieve) map[string]*File {
	var targets []*Target
	for _, s := range seekers {
		targets = append(targets, s.target)
	}
	files, words, searched := map[string]*File{}, wordsOf(targets), map[string]bool{}
	for len(loaded) > 0 {
		for _, f := range loaded {
			files[f.Path] = f
		}
		var paths []string
		sorted := sortedFiles(files)
		for _, s := range seekers {
			for _, offer := range s.findAliases(sorted) {
				switch {
				case offer.name == syntax.Default && !searched[offer.path]:
					searched[offer.path] = true
					paths = append(paths, e.matchingClues([]string{offer.path}, keep)...)
				case offer.name != syntax.Default && !slices.Contains(words, offer.name):
					words = append(words, offer.name)
					paths = append(paths, e.holdingInScope(keep, offer.name)...)
				}
			}
		}
		slices.Sort(paths)
		loaded = e.loadUsers(slices.Compact(paths), targets)
	}
	return files
}

// loadUsers parses the files that may use any of the targets, the likeliest first.
func (e *Explorer) loadUsers(paths []string, targets []*Target) []*File {
	paths = slices.Clone(paths)
	nearestFirst(paths, targets[0].File.Path)
	if len(paths) > e.room(0) {
		likely, rest := e.sift(paths, e.mayLink(targets))
		paths = slices.Concat(likely, rest)
	}
	reserve := tenth
	if e.mayTakeRounds(targets) && e.room(0.3) > 0 {
		reserve = 0.25 // for the resolver, as another round can take the rest
	}
	fresh := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return e.files[path] != nil })
	files := e.loadLeaving(reserve, paths, func(ctx context.Context, file string, text []byte) (*syntax.Facts, error) {
		family := lang.FamilyOf(file)
		isKin := family == "" || slices.ContainsFunc(targets, func(t *Target) bool { return t.File.Family() == family })
		switch {
		case !isKin && len(targets) == 1:
			return e.parseForeign(ctx, file, text)
		case e.isLarge && e.isForOneName && isToldByNameAlone(targets[0], file, text):
			return e.parser.ParseScopesAround(ctx, file, text, e.sought.placesIn(text))
		}
		return e.parseSought(ctx, file, text, isKin)
	})
	for _, path := range fresh {
		f := e.files[path]
		if f != nil {
			f.unfoldedFor = e.sought.len()
		}
	}
	return files
}

// tagKin runs ctags on the files that are in the language of a target that only it can read.
func (e *Explorer) tagKin(targets []*Target, files map[string]*File) {
	for _, t := range targets {
		if t.File.Method != syntax.MethodCtags {
			continue
		}
		isOther := func(file string) bool { return path.Ext(file) != path.Ext(t.File.Path) }
		for _, f := range e.loadTagged(slices.DeleteFunc(slices.Sorted(maps.Keys(files)), isOther)) {
			files[f.Path] = f
		}
	}
}

func sortedFiles(files map[string]*File) []*File {
	return slices.SortedFunc(maps.Values(files), func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
}
