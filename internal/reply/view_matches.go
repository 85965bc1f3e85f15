package reply

import (
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// viewMatches lists matches under their files:
//
//	store/store.go
//	   11- // List returns every item.
//	#2 12: func (s *Store) List() []Item {  [declaration of Store.List]
func viewMatches(w *writer, r *Result) message.Message {
	writeCounts(w, r)
	notes := map[display.Path]string{}
	for _, f := range r.Files {
		notes[f.Path] = f.Note
	}
	for i, m := range r.Matches {
		if i == 0 || m.Path != r.Matches[i-1].Path {
			w.line("%s%s", m.Path, aside(notes[m.Path]))
		}
		index := fmt.Sprintf("#%d ", m.Index)
		writeContext(w, len(index), m.Before)
		w.source(fmt.Sprintf("%s%d: ", index, m.Number), m.Line, describe(m))
		writeContext(w, len(index), m.After)
		if m.Trimmed {
			w.say(message.NoteLine.With(message.ContextCut.With()))
		}
	}
	switch {
	case r.TotalMatches == 0:
		return message.NoMatches.With()
	case r.Rows == r.TotalMatches:
		return message.Join(message.Commas, totals(r), showing(r, len(r.Matches)))
	}
	return message.PartOfListing.With(totals(r), r.Rows, showing(r, len(r.Matches)))
}

// viewSummary says where a broad result lies, without listing it.
func viewSummary(w *writer, r *Result) message.Message {
	writeCounts(w, r)
	if r.TotalMatches == 0 {
		return message.NoMatches.With()
	}
	// The definitions of a name that was searched for come first among the samples.
	samples := r.Matches
	for len(samples) > 0 && samples[0].Defines {
		samples = samples[1:]
	}
	writeSamples(w, message.DefinedAtHeading, r.Matches[:len(r.Matches)-len(samples)])
	if len(r.Directories) > 0 {
		w.say(message.DirectoriesHeading.With())
	}
	for _, d := range r.Directories {
		w.line("  %d %s (%s)", d.Count, d.Path, display.Plural(d.Files, "file"))
	}
	w.say(message.FilesHeading.With())
	for _, f := range r.Files {
		w.line("  %d %s%s", f.Count, f.Path, aside(f.Note))
	}
	writeSamples(w, message.SamplesHeading, samples)
	return message.Summarised.With(totals(r), showingAs(r, len(r.Files), message.AllFilesShown, message.ShowingFiles))
}

func writeSamples(w *writer, heading message.Code, samples []Match) {
	if len(samples) > 0 {
		w.say(heading.With())
	}
	for _, m := range samples {
		w.source(fmt.Sprintf("#%d %s:%d: ", m.Index, m.Path, m.Number), m.Line, describe(m))
	}
}

func viewFiles(w *writer, r *Result) message.Message {
	for _, f := range r.Files {
		w.line("%s%s", f.Path, aside(f.Note))
	}
	if r.TotalFiles == 0 {
		return message.NoFiles.With()
	}
	return message.Join(message.Commas, message.Files.With(r.TotalFiles), showing(r, len(r.Files)))
}

func totals(r *Result) message.Message {
	return message.MatchesInFiles.With(r.TotalMatches, r.TotalFiles)
}

func writeContext(w *writer, indent int, lines []Line) {
	for _, l := range lines {
		w.source(fmt.Sprintf("%*s%d- ", indent, "", l.Number), l)
	}
}

func writeCounts(w *writer, r *Result) {
	if len(r.Terms) > 0 {
		w.say(message.TermsHeading.With())
	}
	var absent []string
	for _, t := range r.Terms {
		if t.Count == 0 {
			absent = append(absent, quoteTerm(t.Name))
		} else {
			w.line("  %d %s (%s)", t.Count, quoteTerm(t.Name), display.Plural(t.Files, "file"))
		}
	}
	if len(absent) > 0 {
		w.line("  0 %s", strings.Join(absent, ", "))
	}
	var roles []string
	for _, role := range r.Roles {
		roles = append(roles, fmt.Sprintf("%s %d", role.Name, role.Count))
	}
	if len(roles) > 0 {
		w.say(message.RolesLine.With(strings.Join(roles, ", ")))
	}
}

// describe gives a match's role and symbol: "call in Store.List".
func describe(m Match) string {
	role := m.Role
	switch {
	case m.Candidate:
		role += " candidate"
	case role == "code":
		role = ""
	}
	switch {
	case m.Symbol == "":
		return role
	case m.Defines:
		return role + " of " + m.Symbol
	}
	return strings.TrimSpace(role + " in " + m.Symbol)
}

func aside(note string) string {
	if note == "" {
		return ""
	}
	return " (" + note + ")"
}
