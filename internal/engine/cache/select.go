package cache

import (
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/cache/fingerprint"
	"github.com/sigrep/sigrep/internal/search"
)

// A batch ends at so many files or bytes, which lets idle workers share one large directory.
const (
	batchFiles = 64
	batchBytes = 1 << 20
)

// A batch is files of one directory that have to be read.
type batch struct {
	node        *node    // only its path may be read without the lock
	version     uint64   // the node's, when the files were selected
	id          dirfd.ID // the directory's, at that time
	newlyListed bool     // the directory is new to the cache
	files       []candidate
	bytes       int64 // of the files, as far as is known
}

// A candidate is a file that could not be ruled out.
type candidate struct {
	path string // as shown
	size int64
	// index is its place in the node's listing.
	index int32
	// indexable says that the cache knows nothing of its content, and could keep that.
	indexable bool
	// chosen says that this call has the time to fingerprint it.
	chosen bool
}

// A selection finds the candidates of one search, in a survey that is up to date.
type selection struct {
	visitor
	survey *survey
	query  *search.Query
	seen   *search.Coverage
	began  uint64 // the generation in which the call began

	// withBinary says that binary files are candidates: they are to be searched, or some not to be counted.
	withBinary bool

	passing fingerprint.Set
	// everywhere says that the nodes do not say where the passing fingerprints are.
	everywhere bool
	batches    []batch
	missed     search.Coverage
}

// selectCandidates returns the files that have to be read, and counts the others in seen.
// It goes only into the directories that hold one.
func (tr *traversal) selectCandidates(q *search.Query, seen *search.Coverage) []batch {
	t, total := tr.tree, &tr.survey.total
	s := selection{visitor: visitor{tree: t}, survey: tr.survey, query: q, seen: seen, began: tr.began}
	s.withBinary = q.Binary || q.Wants != nil
	if total.files[text] > 0 {
		s.passing = t.fingerprints.Match(fingerprint.NewFilter(q.Pattern.Requires(), q.Need))
		s.everywhere = s.passing.Len() >= int(total.files[text])
	}
	if !s.everywhere {
		for n := range t.fingerprints.Owners(s.passing) {
			t.notePassed(n)
		}
	}
	// Every text counts as ruled out, until it is found to be a candidate.
	seen.Cache.RuledOut = int(total.files[text])
	if !s.withBinary {
		seen.Skipped[search.Binary] += int(total.files[binary])
	}
	s.survey.each(seen, func(r *region) bool { return s.mayHold(&r.total, r.node.passedBelow) }, s.selectIn)
	seen.Scanned += seen.Cache.RuledOut
	seen.Add(&s.missed)
	return s.batches
}

func (t *tree) notePassed(n *node) {
	n.passed = t.generation
	for ; n != nil && n.passedBelow != t.generation; n = n.parent {
		n.passedBelow = t.generation
	}
}

// mayHold reports whether the files of a tally may need more than to be counted.
func (s *selection) mayHold(counts *tally, passed uint64) bool {
	return counts.files[unread] > 0 || counts.files[tooLarge] > 0 || counts.files[binary] > 0 && s.withBinary ||
		counts.files[text] > 0 && (s.everywhere || passed == s.tree.generation)
}

func (s *selection) selectIn(in *region) {
	n := in.node
	if !s.mayHold(&in.own, n.passed) {
		return
	}
	s.node = n
	var files []candidate
	isUnchanged := s.survey.ofContent && in.chosen > n.changed
	for k, i := range in.files {
		if isUnchanged && in.fingerprints[k] != 0 && !s.passing.Has(in.fingerprints[k]) {
			continue
		}
		r := &n.records[i]
		c := candidate{index: i, size: r.stat.Size}
		switch {
		case !s.survey.ofContent:
		case r.content == text && !s.passing.Has(r.fingerprint), r.content == binary && !s.withBinary:
			continue
		case r.content == text:
			s.seen.Cache.RuledOut--
		case r.content == tooLarge && s.query.Wants == nil:
			s.missed.Miss(search.TooLarge, s.tree.shown(n, int(i)), "")
			continue
		case r.content == unread:
			s.seen.Cache.Pending++
			c.indexable = r.settled || s.watched(r)
		}
		c.path = s.tree.shown(n, int(i))
		files = append(files, c)
	}
	for len(files) > 0 {
		end, bytes := nextBatch(files)
		s.batches = append(s.batches, batch{n, n.version, n.stat.ID, n.firstListed >= s.began, files[:end], bytes})
		files = files[end:]
	}
}

// nextBatch returns how many of some files go in the next batch, and their size.
func nextBatch(files []candidate) (end int, bytes int64) {
	for ; end < min(len(files), batchFiles) && bytes < batchBytes; end++ {
		bytes += files[end].size
	}
	return end, bytes
}
