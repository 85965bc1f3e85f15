package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A patchListing is a stored diff or history.
type patchListing struct {
	*mode.Patches
	answer *mode.Answer
	view   string
	rows   []patchRow
}

// A patchRow is the least that a page can show: a line of a hunk, a file that
// has no hunks, or a group that has no files. A page adds the headings above it.
type patchRow struct {
	group *mode.PatchGroup // nil in the overview
	nth   int              // the group's number among the commits, from 1
	file  *mode.FilePatch
	hunk  *mode.Hunk
	line  *mode.HunkLine
}

func newPatchListing(body *mode.Patches, answer *mode.Answer, view string) *patchListing {
	l := &patchListing{Patches: body, answer: answer, view: view}
	for i := range body.Overview {
		l.rows = append(l.rows, patchRow{file: &body.Overview[i]})
	}
	commits := 0
	for i := range body.Groups {
		row := patchRow{group: &body.Groups[i]}
		if row.group.Commit != nil {
			commits++
		}
		row.nth = max(commits, 1)
		if len(row.group.Files) == 0 && row.group.Commit != nil {
			l.rows = append(l.rows, row)
		}
		for j := range row.group.Files {
			l.addFile(row, &row.group.Files[j])
		}
	}
	return l
}

func (l *patchListing) addFile(row patchRow, file *mode.FilePatch) {
	row.file = file
	if len(file.Hunks) == 0 {
		l.rows = append(l.rows, row)
	}
	for i := range file.Hunks {
		row.hunk = &file.Hunks[i]
		for j := range row.hunk.Lines {
			row.line = &row.hunk.Lines[j]
			l.rows = append(l.rows, row)
		}
	}
}

func (l *patchListing) page(b *builder, at snapshot.Mark) (*reply.Result, error) {
	first := min(at.Offset, len(l.rows))
	head := b.headAt(l.answer, l.view, first)
	head.Rows = len(l.rows)
	lines := make([]reply.Line, l.most(b, first))
	for i := range lines {
		line := l.rows[first+i].line
		if line != nil {
			lines[i] = b.Style.Quotes.Line(&line.Source)
		}
	}
	shown := 0
	build := func(n int) *reply.Result {
		shown = n
		r := head.Clone()
		l.fill(b, r, first, lines[:n])
		b.continueAt(r, 0, first+n, first+n < len(l.rows))
		return r
	}
	r := b.Style.Fit(len(lines), build)
	// Fit builds the page that it returns last.
	n := l.breakBefore(first, first+shown) - first
	if n < shown {
		r = b.Style.Fit(n, build)
	}
	return r, nil
}

// most returns how many rows the limit lets a page have. In a history it counts commits.
func (l *patchListing) most(b *builder, first int) int {
	rows := l.rows[first:min(len(l.rows), first+reply.MaxLines)]
	if l.PageSize == 0 || len(rows) == 0 {
		return min(len(rows), cmp.Or(b.options.limit, len(rows)))
	}
	end := rows[0].nth + cmp.Or(b.options.limit, l.PageSize)
	i := slices.IndexFunc(rows, func(row patchRow) bool { return row.nth >= end })
	if i >= 0 {
		return i
	}
	return len(rows)
}

// breakBefore returns where a page that could reach end had better stop: between
// two commits or two hunks, if that loses little of it.
func (l *patchListing) breakBefore(first, end int) int {
	if end == len(l.rows) {
		return end
	}
	for at := end; at > first+(end-first)*3/4; at-- {
		above, below := l.rows[at-1], l.rows[at]
		if above.group != below.group || l.PageSize == 0 && (below.hunk == nil || above.hunk != below.hunk) {
			return at
		}
	}
	return end
}

// fill puts the rows from first on in a result, under their headings. lines has
// the text of each.
func (l *patchListing) fill(b *builder, r *reply.Result, first int, lines []reply.Line) {
	end := first + len(lines)
	r.Diff = &reply.Diff{Found: b.Style.Say(l.Found), Shown: b.Style.Say(l.shown(first, end))}
	if l.view == reply.ViewHistory {
		r.Commits = []reply.Commit{}
	}
	var above patchRow
	changes := &r.Diff.Changes
	for i, row := range l.rows[first:end] {
		var below patchRow
		next := first + i + 1
		if next < len(l.rows) {
			below = l.rows[next]
		}
		if row.group == nil {
			r.Diff.Overview = append(r.Diff.Overview, b.fileDiff(row.file))
			continue
		}
		if row.group != above.group {
			isContinued := i == 0 && first > 0 && l.rows[first-1].group == row.group
			changes = b.openGroup(r, row.group, isContinued)
		}
		if row.group != below.group {
			changes.MoreFiles = row.group.MoreFiles
		}
		if row.file != nil && row.file != above.file {
			changes.Files = append(changes.Files, b.fileDiff(row.file))
			listFile(r, row.file)
		}
		if row.line != nil {
			file := &changes.Files[len(changes.Files)-1]
			b.addHunkLine(file, row, row.hunk != above.hunk, lines[i])
			if row.file != below.file {
				file.MoreLines = row.file.MoreLines
			}
		}
		above = row
	}
}

// shown says which commits of a history, or which rows of a diff, are on a page.
func (l *patchListing) shown(first, end int) message.Message {
	switch {
	case first == 0 && end == len(l.rows):
		return message.Message{}
	case first == end:
		return message.NoMoreToShow.With()
	case l.PageSize > 0:
		return message.Showing.With(l.rows[first].nth, l.rows[end-1].nth, l.rows[len(l.rows)-1].nth)
	}
	return message.ShowingHunks.With(first+1, end, len(l.rows))
}

// openGroup starts a group on a page, and returns where its files go.
func (b *builder) openGroup(r *reply.Result, group *mode.PatchGroup, isContinued bool) *reply.Changes {
	changes := &r.Diff.Changes
	if group.Commit != nil {
		r.Commits = append(r.Commits, b.commit(group.Commit, !isContinued))
		changes = &r.Commits[len(r.Commits)-1].Changes
	}
	changes.Note = b.Style.Words(group.Note)
	return changes
}

func (b *builder) commit(c *mode.Commit, withBody bool) reply.Commit {
	const maxAuthorBytes = 60
	commit := reply.Commit{
		Hash: c.ID, Date: c.Date.Format(time.RFC3339),
		Author: display.Escape(display.Shorten(b.Style.Quotes.Loose(c.Author), maxAuthorBytes)),
	}
	room := b.Style.Budget / 4
	isCut := c.IsCut
	for i := range c.Message {
		text := b.Style.Quotes.Line(&c.Message[i]).Text
		room -= len(text)
		switch {
		case i == 0:
			commit.Subject = text
		case room > 0 && withBody:
			commit.Body = append(commit.Body, text)
		default:
			isCut = true
		}
	}
	if isCut && len(commit.Body) > 0 {
		commit.Body[len(commit.Body)-1] += " " + display.Ellipsis
	}
	return commit
}

func (b *builder) fileDiff(file *mode.FilePatch) reply.FileDiff {
	return reply.FileDiff{
		Path: display.Path(file.Path), Note: b.Style.Words(file.Note), Added: file.Added, Removed: file.Removed,
	}
}

// listFile counts a patch among the files of the page, which may have several patches each.
func listFile(r *reply.Result, file *mode.FilePatch) {
	path := display.Path(file.Path)
	i := slices.IndexFunc(r.Files, func(f reply.File) bool { return f.Path == path })
	if i < 0 {
		i = len(r.Files)
		r.Files = append(r.Files, reply.File{Path: path})
	}
	r.Files[i].Count += file.Added + file.Removed
}

func (b *builder) addHunkLine(file *reply.FileDiff, row patchRow, startsHunk bool, text reply.Line) {
	if startsHunk {
		file.Hunks = append(file.Hunks, reply.Hunk{
			Line: row.line.New, OldLine: row.line.Old, Symbol: b.Style.Words(row.hunk.Symbol),
		})
	}
	hunk := &file.Hunks[len(file.Hunks)-1]
	hunk.Lines = append(hunk.Lines, reply.HunkLine{Mark: string(row.line.Mark), Line: text})
}

func (l *patchListing) place(int) (mode.Place, error) {
	return mode.Place{}, message.NoNumberedPlaces.Err(l.view)
}
