package search

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

// A Cause is why something in scope was not searched.
type Cause int

// The causes. A directory that is not entered counts once.
const (
	Ignored Cause = iota
	Binary
	Protected
	Symlink
	// Worktree is a linked worktree whose repository has another checkout in scope.
	Worktree
	// Bare is a bare repository, whose files are git's internals.
	Bare
	// The causes from here on make a search partial.
	TooLarge
	Unreadable
	TooDeep
	TooSlow
	// NotParsed is a file that was read, but whose syntax was needed and could not be had.
	NotParsed
	// Absent is a tracked file that a sparse checkout left out.
	Absent
	// Unavailable is a part of the scope that no path names, such as a server.
	Unavailable
	NumCauses
)

func (c Cause) String() string {
	return [NumCauses]string{
		"ignored", "binary", "protected", "symlink", "worktree", "bare",
		"tooLarge", "unreadable", "tooDeep", "tooSlow", "notParsed", "absent", "unavailable",
	}[c]
}

// maxMissed bounds the names kept for each cause; the counts stay exact.
const maxMissed = 100

// Coverage says how much of its scope a search saw.
type Coverage struct {
	Engine   string
	Scanned  int // files searched or listed
	Matched  int // files with a matching line
	Skipped  [NumCauses]int
	Missed   [NumCauses][]Miss // the first by path, for the causes that make a search partial
	TimedOut bool
	// Notes are anything else that the reader should know.
	Notes   []message.Message `json:"-"`
	Entries int               // directory entries looked at, in scope or not
	Cache   CacheUse
	// Revisions says which state of each repository was seen, if that was an
	// index's and not the present one.
	Revisions []string
	// Links are the symlinks in scope, in no order. Skipped counts them too.
	Links []string `json:"-"`
	// Repositories are those at which [Scope.OutsideRepositories] stopped, in no order.
	Repositories []string `json:"-"`
	// Deferred are the large files that [Large.Defer] left to the caller.
	Deferred []string `json:"-"`
	// SizeLimit, unless 0, is the size that the TooLarge files are over, in place of the setting.
	SizeLimit int64 `json:"-"`

	tooLarge []string // all of their paths, where Missed has only the first
}

// CacheUse says what a cache did for one search.
type CacheUse struct {
	Mode     string // watch, sweep or off; empty where there is no cache
	Why      string // the reason for any mode but watch
	RuledOut int    // of the files scanned, those that did not have to be read
	Pending  int    // files in scope that have no fingerprint yet
	Bytes    int64  // memory in use
}

// A Miss is a file or directory that should have been searched and was not.
type Miss struct {
	Path, Why string

	gap error // what Why is the text of, if it was given to Gap
}

// Miss records a skip with its path.
func (c *Coverage) Miss(cause Cause, path, why string) { c.add(cause, Miss{Path: path, Why: why}) }

func (c *Coverage) add(cause Cause, miss Miss) {
	c.Skipped[cause]++
	c.Missed[cause] = append(c.Missed[cause], miss)
	if len(c.Missed[cause]) > 2*maxMissed {
		c.trim(cause)
	}
	if cause == TooLarge {
		c.tooLarge = append(c.tooLarge, miss.Path)
	}
}

// TakeTooLarge forgets the TooLarge files and returns their paths in order, for
// an engine with a higher limit.
func (c *Coverage) TakeTooLarge(limit int64) []string {
	paths := distinct(c.tooLarge)
	c.tooLarge, c.Missed[TooLarge], c.Skipped[TooLarge] = nil, nil, 0
	c.SizeLimit = limit
	return paths
}

// Note adds a note, unless it is there already.
func (c *Coverage) Note(note message.Message) {
	if !slices.ContainsFunc(c.Notes, note.Equal) {
		c.Notes = append(c.Notes, note)
	}
}

// Gap records a reason why the search is partial that no one path accounts for.
func (c *Coverage) Gap(reason error) { c.add(Unavailable, Miss{Why: reason.Error(), gap: reason}) }

// Gaps returns the reasons given to Gap, each once.
func (c *Coverage) Gaps() (reasons []error) {
	byText := map[string]error{}
	for _, miss := range c.Missed[Unavailable] {
		byText[miss.Why] = cmp.Or(miss.gap, errors.New(miss.Why)) // one from another machine is only text
	}
	for _, text := range slices.Sorted(maps.Keys(byText)) {
		reasons = append(reasons, byText[text])
	}
	return reasons
}

func distinct(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

// Add folds in the coverage of another part of the same search.
func (c *Coverage) Add(part *Coverage) {
	c.Engine = cmp.Or(c.Engine, part.Engine)
	c.Scanned += part.Scanned
	c.Matched += part.Matched
	c.Entries += part.Entries
	c.TimedOut = c.TimedOut || part.TimedOut
	c.Revisions = distinct(slices.Concat(c.Revisions, part.Revisions))
	c.Links = append(c.Links, part.Links...)
	c.Repositories = append(c.Repositories, part.Repositories...)
	c.tooLarge = append(c.tooLarge, part.tooLarge...)
	c.Deferred = append(c.Deferred, part.Deferred...)
	c.takeLimit(part)
	for cause := range NumCauses {
		c.Skipped[cause] += part.Skipped[cause]
		c.Missed[cause] = append(c.Missed[cause], part.Missed[cause]...)
		c.trim(cause)
	}
	for _, note := range part.Notes {
		c.Note(note)
	}
}

// Revisit folds in a later pass over files that c has already counted, so that
// what only that pass failed to see still makes the search partial.
func (c *Coverage) Revisit(again *Coverage) {
	c.TimedOut = c.TimedOut || again.TimedOut
	c.takeLimit(again)
	for cause := TooLarge; cause < NumCauses; cause++ {
		for _, miss := range again.Missed[cause] {
			same := func(other Miss) bool { return other.Path == miss.Path && other.Why == miss.Why }
			if !slices.ContainsFunc(c.Missed[cause], same) && len(c.Missed[cause]) == c.Skipped[cause] {
				c.add(cause, miss)
			}
		}
	}
}

// takeLimit keeps the size limit true of the TooLarge files of both c and other.
func (c *Coverage) takeLimit(other *Coverage) {
	switch {
	case other.Skipped[TooLarge] == 0:
	case c.Skipped[TooLarge] == 0:
		c.SizeLimit = other.SizeLimit
	default:
		c.SizeLimit = min(c.SizeLimit, other.SizeLimit)
	}
}

// Absorb turns the passing of the deadline into a partial result, and returns
// any other error as it is.
func (c *Coverage) Absorb(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		c.TimedOut = true
		return nil
	}
	return err
}

// Complete reports whether everything that should have been searched was.
func (c *Coverage) Complete() bool {
	return !c.TimedOut && slices.Max(c.Skipped[TooLarge:]) == 0
}

func (c *Coverage) trim(cause Cause) {
	missed := c.Missed[cause]
	slices.SortFunc(missed, func(a, b Miss) int { return strings.Compare(a.Path, b.Path) })
	c.Missed[cause] = missed[:min(len(missed), maxMissed)]
}

// SkippedByName returns the counts of the paths that were skipped, by the names of their causes.
func (c *Coverage) SkippedByName() map[string]int {
	skipped := map[string]int{}
	for cause := range NumCauses {
		if c.Skipped[cause] > 0 && cause != Unavailable {
			skipped[cause.String()] = c.Skipped[cause]
		}
	}
	return skipped
}
