package page

import (
	"cmp"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/syntax"
)

// The first page of a summary is for choosing where to look, so it stays short.
const (
	summaryFiles       = 30
	summaryDirectories = 6
	summarySamples     = 5
)

// A summary is what the first page of a summary has besides its files.
type summary struct {
	definitions, samples *matchRows
	moreDefinitions      bool
}

// summaryPage lists files by their number of matches, from offset. After the
// last of them, the next page is the first of the matches.
func (l *matchListing) summaryPage(b *builder, head *reply.Result, files []*query.File, offset int) (*reply.Result, error) {
	head.Offset, head.Rows = offset, len(files)
	files = files[min(offset, len(files)):]
	most := min(len(files), cmp.Or(b.options.limit, reply.MaxLines))
	s := summary{definitions: newMatchRows(b, l.Plan), samples: newMatchRows(b, l.Plan)}
	if offset == 0 {
		most = min(len(files), cmp.Or(b.options.limit, summaryFiles))
		var err error
		if s, err = l.summarise(b, head, files[:most]); err != nil {
			return nil, err
		}
	}
	return b.Style.Fit(most, func(n int) *reply.Result {
		r := head.Clone()
		for _, f := range files[:n] {
			r.Files = append(r.Files, reply.File{Path: display.Path(f.Path), Count: f.Count, Note: b.status(f.Path)})
		}
		// Under a small budget the other parts shrink with the list of files.
		definitions, samples := len(s.definitions.rows), len(s.samples.rows)
		if n < most {
			r.Directories = r.Directories[:min(len(r.Directories), n/2)]
			definitions, samples = min(definitions, (n+1)/2), min(samples, (n+1)/2)
		}
		s.definitions.addTo(r, definitions)
		s.samples.addTo(r, samples)
		l.continueSummary(b, r, s)
		return r
	}), nil
}

// summarise finds what leads the first page, which lists these files.
func (l *matchListing) summarise(b *builder, head *reply.Result, files []*query.File) (s summary, err error) {
	s = summary{definitions: newMatchRows(b, l.Plan), samples: newMatchRows(b, l.Plan)}
	if b.options.paths == nil {
		head.Directories = clusters(l.Files, l.Total)
		if s.definitions, s.moreDefinitions, err = l.definitions(b); err != nil {
			return s, err
		}
	}
	addSamples(s.samples, files, s.definitions)
	s.samples.quote()
	return s, s.samples.open(func(*query.File) bool { return false })
}

// continueSummary gives a page its ways to go on.
func (l *matchListing) continueSummary(b *builder, r *reply.Result, s summary) {
	end := r.Offset + len(r.Files)
	if end < r.Rows {
		b.continueAt(r, summaryView, end, true)
	} else {
		b.continueAt(r, matchesView, 0, true)
	}
	if s.moreDefinitions {
		declarations := b.Args.With(func(a *request.Args) { a.Roles = []string{syntax.RoleDeclaration.String()} })
		b.Style.Hint(r, message.EveryDefinition.With(), declarations)
	}
	if len(r.Matches) > 0 && r.Matches[0].Defines {
		b.offerInspect(r, r.Matches[0].Index)
	}
	if len(r.Files) > 0 && len(l.Files) > 1 {
		first := request.Args{Cursor: r.Cursor, Paths: []string{r.Files[0].Path.Input()}}.Call()
		if b.Style.Shell != nil {
			first = b.Args.OnlyIn(string(r.Files[0].Path))
		}
		b.Style.Hint(r, message.ListChosen.With(), first)
	}
	if end < r.Rows && b.Style.Shell == nil {
		b.Style.Hint(r, message.MoreOfSummary.With(), message.Call{})
	}
}

// addSamples takes one match from each of the top files, and goes round again if
// there are few files. It prefers code to comments and to prose, and leaves out
// the definitions that are shown already.
func addSamples(samples *matchRows, files []*query.File, definitions *matchRows) {
	type source struct {
		file    *query.File
		indices []int
		worth   int
	}
	var sources []source
	for _, f := range files {
		indices, worth := sampleLines(f, definitions)
		if len(indices) > 0 {
			sources = append(sources, source{f, indices, worth})
		}
	}
	slices.SortStableFunc(sources, func(x, y source) int { return y.worth - x.worth })
	// A minified file says little in much room.
	readable := slices.IndexFunc(sources, func(s source) bool { return s.worth == 0 })
	if readable > 0 {
		sources = sources[:readable]
	}
	sources = sources[:min(len(sources), summarySamples)]
	for rank, s := range sources {
		share := min(len(s.indices), (summarySamples+len(sources)-1-rank)/len(sources))
		for i := range share {
			// From the middle of each part: a file's first match is often an import.
			samples.add(s.file, s.indices[(2*i+1)*len(s.indices)/(2*share)])
			samples.rows[len(samples.rows)-1].shown.Sample = true
		}
	}
}

// sampleLines returns the matches of a file to take samples from, and what they are worth.
func sampleLines(f *query.File, definitions *matchRows) (indices []int, worth int) {
	var all, code []int
	for i := range f.Matches {
		m := &f.Matches[i]
		if slices.ContainsFunc(definitions.rows, func(row matchRow) bool { return row.match == m }) {
			continue
		}
		all = append(all, i)
		if m.LooksLikeCode() {
			code = append(code, i)
		}
	}
	switch {
	case len(all) == 0 || f.Matches[0].IsCut():
		return all, 0
	case code == nil || !lang.IsSource(f.Path):
		return all, 1
	case lang.PurposeOf(f.Path) != 0:
		return code, 2
	}
	return code, 3
}
