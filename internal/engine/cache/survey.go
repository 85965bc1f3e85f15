package cache

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// maxSurveys is how many scopes are remembered.
const maxSurveys = 8

// A survey is what one scope holds. It is kept between calls, so that a traversal
// visits only the directories that have changed.
type survey struct {
	key string
	// ofContent says that the records of its files are kept true, as a search needs.
	// Otherwise only the listings are.
	ofContent bool
	starts    []*region
	total     tally
}

// A region is a directory as one survey sees it.
type region struct {
	node  *node
	place walk.Place
	files []int32 // those in scope, as indexes of the node's listing
	// fingerprints has that of each of the files, or 0. It spares a search their records, which are far apart.
	fingerprints []fingerprint.ID
	children     []*region
	// named is the directory's coverage if that has more than counts, such as a symlink's path.
	named *search.Coverage

	own, total tally // for the directory, and with those below it
	// chosen is the generation that made files, children and own, and summed the one that made total.
	chosen, summed uint64
	// pending says that it is out of date, and the traversal has not got to it.
	pending bool
}

// A tally counts what a part of a survey holds.
type tally struct {
	entries int32
	skipped [search.NumCauses]int32 // by the walk's rules

	// The files in scope, by what is known of their content.
	files [numContents]int32
	// named counts the regions that have such a coverage.
	named int32
	// volatile counts what may change with no event, and so is looked at in every call.
	volatile int32
	// unmarked counts the records that only a sweep can vouch for after a new hard link.
	unmarked int32

	bytes int64
}

func (t *tally) add(part *tally) {
	t.entries += part.entries
	for cause, n := range part.skipped {
		t.skipped[cause] += n
	}
	for content, n := range part.files {
		t.files[content] += n
	}
	t.named += part.named
	t.volatile += part.volatile
	t.unmarked += part.unmarked
	t.bytes += part.bytes
}

// survey returns what is remembered of a scope, which may be nothing yet.
func (t *tree) survey(scope search.Scope, ofContent bool) *survey {
	if scope.Only != nil { // a list of files seldom comes twice
		return &survey{ofContent: ofContent}
	}
	depth := "any"
	if scope.MaxDepth != nil {
		depth = fmt.Sprint(*scope.MaxDepth)
	}
	scope.MaxDepth = nil
	s := &survey{key: fmt.Sprintf("%#v %s %v", scope, depth, ofContent), ofContent: ofContent}
	i := slices.IndexFunc(t.surveys, func(old *survey) bool { return old.key == s.key })
	if i >= 0 {
		s = t.surveys[i]
		t.surveys = slices.Delete(t.surveys, i, i+1)
	}
	t.keepSurveys(maxSurveys - 1)
	t.surveys = slices.Insert(t.surveys, 0, s)
	return s
}

// keepSurveys drops all but the latest n.
func (t *tree) keepSurveys(n int) {
	t.surveys = slices.Delete(t.surveys, min(n, len(t.surveys)), len(t.surveys))
}

// holds reports whether a tally that was made in one generation is still true, given
// that of the last change to what it counts. A change may follow it within a generation.
func (t *tree) holds(counts *tally, made, changed uint64) bool {
	return made > changed && counts.volatile == 0 && (counts.unmarked == 0 || made >= t.validSince)
}

// isCurrent reports whether nothing at or below r needs a visit.
func (t *tree) isCurrent(r *region) bool {
	return t.holds(&r.total, r.summed, r.node.changedBelow.Load())
}

// moveTo gives r a place, which puts it out of date if the directory looks different from there.
func (r *region) moveTo(place walk.Place) {
	if !r.place.Same(&place) {
		r.chosen, r.summed = 0, 0
	}
	r.place = place
}

// setChildren gives r a region for each subdirectory in scope, and keeps those that it has.
// Both lists are in the order of the listing.
func (r *region) setChildren(places []walk.Place) {
	old := r.children
	r.children = make([]*region, len(places))
	for i, place := range places {
		n := r.node.child(place.Path())
		for len(old) > 0 && old[0].node.dirName() < n.dirName() {
			old = old[1:]
		}
		if len(old) > 0 && old[0].node == n {
			r.children[i] = old[0]
		} else {
			r.children[i] = &region{node: n}
		}
		r.children[i].moveTo(place)
	}
}

// dirName is n's path with no trailing slash, which sorts as its entry does.
func (n *node) dirName() string { return n.path[:len(n.path)-1] }

// setCoverage begins r's own tally with what the walk's rules have counted.
func (r *region) setCoverage(seen *search.Coverage) {
	r.own = tally{bytes: int64(unsafe.Sizeof(*r)) + 8*int64(cap(r.files))}
	r.named = nil
	hasMiss := slices.ContainsFunc(seen.Missed[:], func(missed []search.Miss) bool { return missed != nil })
	if hasMiss || seen.Notes != nil || seen.Links != nil || seen.Repositories != nil {
		r.named = new(*seen)
		r.own.named = 1
		r.own.bytes += int64(unsafe.Sizeof(*seen))
		return
	}
	r.own.entries = int32(seen.Entries)
	for cause, n := range seen.Skipped {
		r.own.skipped[cause] = int32(n)
	}
}

// sum makes the totals of the regions that the traversal has visited, and appends
// the places of those that it has not got to.
func (t *tree) sum(r *region, unvisited []walk.Place) []walk.Place {
	switch {
	case r.pending:
		r.total = tally{volatile: 1, bytes: r.total.bytes}
		return append(unvisited, r.place)
	case r.summed != t.generation:
		return unvisited
	}
	r.total = r.own
	for _, child := range r.children {
		unvisited = t.sum(child, unvisited)
		r.total.add(&child.total)
	}
	return unvisited
}

// each calls do for the regions that are up to date, and goes below one only if
// enter says so. It adds the coverage of the walk's rules, for all of them, to seen.
func (s *survey) each(seen *search.Coverage, enter func(*region) bool, do func(*region)) {
	seen.Entries += int(s.total.entries)
	for cause, n := range s.total.skipped {
		seen.Skipped[cause] += int(n)
	}
	var descend func(regions []*region)
	descend = func(regions []*region) {
		for _, r := range regions {
			if r.pending || r.total.named == 0 && !enter(r) {
				continue
			}
			if r.named != nil {
				seen.Add(r.named)
			}
			if r.node.contents != nil { // it may have gone since its visit
				do(r)
			}
			descend(r.children)
		}
	}
	descend(s.starts)
}
