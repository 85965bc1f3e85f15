package delta

import (
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/patch"
)

// maxOverviewFiles is how many files an overview lists.
const maxOverviewFiles = 60

// overview lists the files of a long diff and the definitions that change in
// them, for a reader to choose among before paging.
func (d *differ) overview() (rows []mode.FilePatch) {
	files := d.files[:min(len(d.files), maxOverviewFiles)]
	most := namesThatFit(files, d.env.Budget/3)
	for _, file := range files {
		touched := file.touchedCode()
		names := message.Join(message.Commas, touched[:min(len(touched), most)]...)
		if len(touched) > most {
			names = message.AndMore.With(names, len(touched)-most)
		}
		note := message.Join(message.Semicolons, file.Note, names)
		rows = append(rows, mode.FilePatch{Path: file.Path, Note: note, Added: file.Added, Removed: file.Removed})
	}
	return rows
}

// touchedCode leaves out the headings of a document and the keys of data.
func (f *changedFile) touchedCode() []message.Message {
	if !lang.IsSource(f.Path) {
		return nil
	}
	return f.touched
}

// namesThatFit returns how many names each file may list in some bytes, which is at least one.
func namesThatFit(files []*changedFile, room int) int {
	for n := 0; ; n++ {
		width := 0
		for _, file := range files {
			names := file.touchedCode()
			if n < len(names) {
				width += message.Width(names[n]) + len(", ")
			}
		}
		room -= width
		if width == 0 || room < 0 {
			return max(n, 1)
		}
	}
}

// names lists definitions in short: + marks one that is new and - one that is
// gone, and a member of the same type as the one before it is just ".name".
func (q *quoter) names(owners []patch.Owner) (names []message.Message) {
	for i, owner := range owners {
		side := q.after
		if owner.InOld {
			side = q.before
		}
		mark, name := "", side.Qualified(owner.Symbol)
		if owner.Op != patch.Kept {
			mark = string(rune(owner.Op))
		}
		if i > 0 && owner.Container != "" && owner.Container == owners[i-1].Container {
			mark, name = mark+".", side.Name(owner.Symbol)
		}
		names = append(names, message.Join[any](message.Joined, mark, name))
	}
	return names
}
