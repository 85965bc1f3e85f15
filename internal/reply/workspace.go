package reply

import (
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

// ViewWorkspaces holds a reply from every workspace.
const ViewWorkspaces = "workspaces"

// A Part is one workspace's result, or its error.
type Part struct {
	Name      string   `json:"workspace"`
	Error     string   `json:"error,omitempty"`
	ErrorCode Sentence `json:"errorCode,omitzero"`
	*Result

	text string
	own  []OwnLine
}

// Share returns the style of one part of a reply from all these workspaces.
func (s Style) Share(names []string) Style {
	// The status line may name each, and so does its heading.
	room := s.Budget - 130
	for _, name := range names {
		room -= 2*len(name) + len(", \n\n[workspace ]\n")
	}
	s.Budget, s.Lines = room/len(names), (s.lines()-1)/len(names)-2
	return s
}

// Part renders the outcome of a call in s's workspace, as a part of a larger reply.
func (s Style) Part(r *Result, err error) Part {
	p := Part{Name: s.Workspace, Result: r}
	// The part's heading names the workspace, so its text need not.
	if err != nil {
		bare := *s.Fail(err)
		bare.Workspace = ""
		p.Error, p.ErrorCode = s.Error(&bare), bare.Sentence
		p.text = s.Words(message.ErrorLine.With(Sentence{Text: p.Error}))
		p.own = []OwnLine{{0, s.Say(message.ErrorLine.With(p.ErrorCode))}}
		return p
	}
	bare := *r
	bare.Workspace = ""
	p.text, p.own = s.Text(&bare)
	return p
}

// Everywhere joins the parts of a call to every workspace.
func (s Style) Everywhere(parts []Part) *Result {
	r := s.New(ViewWorkspaces)
	r.Parts = parts
	var failed, partial []string
	for _, p := range parts {
		if p.Result == nil {
			failed = append(failed, p.Name)
			continue
		}
		r.TotalMatches += p.TotalMatches
		r.TotalFiles += p.TotalFiles
		if !p.Complete {
			partial = append(partial, p.Name)
		}
	}
	if failed != nil {
		s.Partial(r, message.NoResultFrom.With(message.Join(message.Commas, failed...)))
	}
	if partial != nil {
		s.Partial(r, message.IncompleteIn.With(message.Join(message.Commas, partial...)))
	}
	return r
}

func viewWorkspaces(w *writer, r *Result) message.Message {
	answered := 0
	for _, p := range r.Parts {
		w.line("")
		w.say(message.InWorkspace.With(p.Name))
		w.include(strings.Split(p.text, "\n"), p.own)
		if p.Result != nil {
			answered++
		}
	}
	found := message.Files.With(r.TotalFiles)
	if r.TotalMatches > 0 {
		found = totals(r)
	}
	return message.AcrossWorkspaces.With(found, answered)
}
