// Package delta answers what changed: the modes diff and history.
//
// Both show hunks. Each line of one is a quotation of a whole version of its
// file, so redaction sees a secret entire however the hunk cuts it. A commit's
// message is quoted in the same way.
package delta

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/patch"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
)

// defaultContext is one line less than git's, as each hunk names its definition.
const defaultContext = 2

// lineBytes is about what a quoted line takes besides its text.
const lineBytes = 160

// A version is one side of a file, ready to be quoted.
type version struct {
	mode.Parsed
	lines []match.Span
}

func newVersion(path string, text []byte) version {
	return version{mode.Parsed{File: quote.Held(path, text), Text: text}, search.AllLines(text)}
}

func (v version) line(number int) []byte {
	span := v.lines[number-1]
	return v.Text[span.Start:span.End]
}

// A quoter quotes the hunks of one file.
type quoter struct {
	*patch.File
	before, after version
	width         int
}

func newQuoter(f *patch.File, width int) *quoter {
	return &quoter{f, newVersion(cmp.Or(f.OldPath, f.Path), f.Old), newVersion(f.Path, f.New), width}
}

// size is about how many bytes the quotations of some hunks keep in use.
func (q *quoter) size(hunks []mode.Hunk) int {
	size := len(q.Old) + len(q.New)
	for _, hunk := range hunks {
		size += lineBytes * len(hunk.Lines)
	}
	return size
}

// hunks quotes at most room lines of some hunks, and counts the edited lines beyond them.
func (q *quoter) hunks(hunks []patch.Hunk, room int) (quoted []mode.Hunk, more int) {
	for _, hunk := range hunks {
		hunk.Lines = q.trimBlank(hunk.Lines)
		shown := hunk.Lines[:min(room, len(hunk.Lines))]
		room -= len(shown)
		if countEdited(shown) == 0 {
			shown = nil
		}
		more += countEdited(hunk.Lines[len(shown):])
		if len(shown) == 0 {
			continue
		}
		lines := make([]mode.HunkLine, len(shown))
		for i, line := range shown {
			lines[i] = q.line(line)
		}
		quoted = append(quoted, mode.Hunk{Symbol: q.owner(hunk.Owner), Lines: lines})
	}
	return quoted, more
}

// trimBlank drops the blank unchanged lines at a hunk's two ends, which tell nothing.
func (q *quoter) trimBlank(lines []patch.Line) []patch.Line {
	isBlank := func(line patch.Line) bool {
		return line.Op == patch.Kept && len(bytes.TrimSpace(q.after.line(line.New))) == 0
	}
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func countEdited(lines []patch.Line) (n int) {
	for _, line := range lines {
		if line.Op != patch.Kept {
			n++
		}
	}
	return n
}

func (q *quoter) line(line patch.Line) mode.HunkLine {
	here, number := q.after, line.New
	if line.Op == patch.Removed {
		here, number = q.before, line.Old
	}
	span := here.lines[number-1]
	var focus match.Span
	if line.Op != patch.Kept && span.End-span.Start > min(quote.MaxRowChars, q.width) {
		focus.Start = span.Start + q.firstDifference(line)
		focus.End = min(focus.Start+1, span.End)
	}
	source := quote.LineAt(here.File, here.Text, number, span, focus, q.width)
	return mode.HunkLine{Mark: byte(line.Op), Old: line.Old, New: line.New, Source: source}
}

// firstDifference returns where an edited line parts from the one that it
// replaced or was replaced by, so that a window on a long line shows the change.
func (q *quoter) firstDifference(line patch.Line) int {
	for _, e := range q.Edits {
		nth, length := line.New-e.New.First, e.New.Len()
		if line.Op == patch.Removed {
			nth, length = line.Old-e.Old.First, e.Old.Len()
		}
		if nth < 0 || nth >= length || nth >= min(e.Old.Len(), e.New.Len()) {
			continue
		}
		was, is := q.before.line(e.Old.First+nth), q.after.line(e.New.First+nth)
		at := 0
		for at < min(len(was), len(is)) && was[at] == is[at] {
			at++
		}
		return at
	}
	return 0
}

// name quotes the name of a hunk's owner.
func (q *quoter) name(owner patch.Owner) quote.Phrase {
	if owner.InOld {
		return q.before.Qualified(owner.Symbol)
	}
	return q.after.Qualified(owner.Symbol)
}

func (q *quoter) owner(owner patch.Owner) message.Message {
	switch {
	case owner.Symbol == nil:
		return message.Message{}
	case owner.Op == patch.Added:
		return message.Aside.With(q.name(owner), message.Added.With())
	case owner.Op == patch.Removed:
		return message.Aside.With(q.name(owner), message.Deleted.With())
	}
	return message.Of(q.name(owner))
}

// describe returns a file's heading: its counts, and what its hunks cannot show.
func describe(f *patch.File) mode.FilePatch {
	added, removed := f.Counts()
	note := message.Join(message.Commas, statusOf(f.File), modeOf(f.File), whyNoLines(f))
	return mode.FilePatch{Path: f.Path, Note: note, Added: added, Removed: removed}
}

// statusOf says how a file changed, unless it was simply modified.
func statusOf(f changes.File) message.Message {
	switch f.Status {
	case changes.Added:
		return message.Added.With()
	case changes.Deleted:
		return message.Deleted.With()
	case changes.Untracked:
		return message.Untracked.With()
	case changes.Renamed:
		return message.RenamedFrom.With(display.Path(f.OldPath))
	}
	return message.Message{}
}

func modeOf(f changes.File) message.Message {
	switch f.NewMode {
	case "":
		return message.Message{}
	case git.Executable:
		return message.NowExecutable.With()
	}
	return message.NoLongerExecutable.With()
}

func whyNoLines(f *patch.File) message.Message {
	switch {
	case f.Binary:
		return message.BinaryFile.With()
	case errors.Is(f.Err, dirfd.ErrTooLarge):
		return message.TooLargeToCompare.With()
	case f.Err != nil:
		return message.NotCompared.With()
	case len(f.Edits) == 0 && f.Status == changes.Modified && f.Part.New == patch.AllLines(f.New):
		return message.OnlyLineEndings.With().If(!bytes.Equal(f.Old, f.New))
	case len(f.Old) > 0 && len(f.New) > 0 && len(f.Edits) > 0 && endsLine(f.Old) != endsLine(f.New):
		// The last line then shows as removed and added alike.
		reachesEnd := f.Edits[len(f.Edits)-1].New.Last == patch.AllLines(f.New).Last
		return message.FinalNewline.With().If(reachesEnd)
	}
	return message.Message{}
}

func endsLine(text []byte) bool { return text[len(text)-1] == '\n' }

// trailer matches the lines of a message that credit people, and say nothing of the change.
var trailer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^([a-z-]+-by|cc|change-id):`) })

// quoteCommit quotes a commit's subject, and at most bodyLines lines of its body.
func quoteCommit(c *git.Commit, bodyLines, width int) *mode.Commit {
	text := newVersion("", []byte(c.Message))
	quoted := &mode.Commit{ID: c.ID, Date: c.Date, Author: c.Author}
	for i, span := range text.lines {
		line := text.line(i + 1)
		if i > 0 && (strings.Trim(string(line), " \t-") == "" || trailer().Match(line)) {
			continue
		}
		if len(quoted.Message) > bodyLines {
			quoted.IsCut = true
			break
		}
		quoted.Message = append(quoted.Message, quote.LineAt(text.File, text.Text, i+1, span, match.Span{}, width))
	}
	return quoted
}
