package page

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
)

// The first page of a summary is for choosing where to look, so it stays short.
const (
	summaryFiles       = 30
	summaryDirectories = 6
	summarySamples     = 5
)

// summaryPage lists files by their number of matches, from offset. After the
// last of them, the next page is the first of the matches.
func (l *matchListing) summaryPage(b *builder, head *reply.Result, files []*query.File, offset int) (*reply.Result, error) {
	head.Offset, head.Rows = offset, len(files)
	files = files[min(offset, len(files)):]
	limit := cmp.Or(b.options.limit, reply.MaxLines)
	samples := newMatchRows(b, l.Plan)
	if offset == 0 {
		limit = cmp.Or(b.options.limit, summaryFiles)
		if b.options.paths == nil {
			head.Directories = clusters(l.Files, l.Total)
		}
		addSamples(samples, files[:min(len(files), limit)])
		samples.quote()
		if err := samples.open(func(*query.File) bool { return false }); err != nil {
			return nil, err
		}
	}
	return b.Style.Fit(min(len(files), limit), func(n int) *reply.Result {
		r := head.Clone()
		for _, f := range files[:n] {
			r.Files = append(r.Files, reply.File{Path: display.Path(f.Path), Count: f.Count, Note: b.status(f.Path)})
		}
		// Under a small budget the other parts shrink with the list of files.
		if n < min(len(files), limit) {
			r.Directories = r.Directories[:min(len(r.Directories), n/2)]
			samples.addTo(r, min(len(samples.rows), (n+1)/2))
		} else {
			samples.addTo(r, len(samples.rows))
		}
		more := offset+n < r.Rows
		if more {
			b.continueAt(r, summaryView, offset+n, true)
		} else {
			b.continueAt(r, matchesView, 0, true)
		}
		if n > 0 && len(l.Files) > 1 {
			first := request.Args{Cursor: r.Cursor, Paths: []string{r.Files[0].Path.Input()}}
			b.Style.Hint(r, message.ListChosen.With(), first.Call())
		}
		if more {
			b.Style.Hint(r, message.MoreOfSummary.With(), message.Call{})
		}
		return r
	}), nil
}

// addSamples takes one match from each of the top files, and goes round again if
// there are few files.
func addSamples(s *matchRows, files []*query.File) {
	// A minified file says little in much room.
	readable := slices.DeleteFunc(slices.Clone(files), func(f *query.File) bool { return len(f.Matches) == 0 || f.Matches[0].IsCut() })
	if len(readable) > 0 {
		files = readable
	}
	files = files[:min(len(files), summarySamples)]
	for rank, f := range files {
		share := min(len(f.Matches), (summarySamples+len(files)-1-rank)/len(files))
		for i := range share {
			// From the middle of each part: a file's first match is often an import.
			s.add(f, (2*i+1)*len(f.Matches)/(2*share))
			s.rows[len(s.rows)-1].shown.Sample = true
		}
	}
}
