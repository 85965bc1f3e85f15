package reply

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
)

// ViewWorkspaces holds a reply from every workspace.
const ViewWorkspaces = "workspaces"

// A Part is one workspace's result, or its error.
type Part struct {
	Name  string `json:"workspace"`
	Error string `json:"error,omitempty"`
	*Result

	text string
}

// Label returns r as a result from s's workspace: it says so, and so does every
// call that it offers. Rendering does this too, so the label counts in the budget.
func (s Style) Label(r *Result) *Result {
	if s.Workspace == "" || r.Workspace == s.Workspace {
		return r
	}
	r = r.Clone()
	r.Workspace, r.Next = s.Workspace, callIn(s.Workspace, r.Next)
	r.Hints = slices.Clone(r.Hints)
	for i := range r.Hints {
		r.Hints[i].Call = callIn(s.Workspace, r.Hints[i].Call)
	}
	if r.Structure != nil {
		r.Structure = new(*r.Structure)
		r.Structure.Entries = slices.Clone(r.Structure.Entries)
		for i := range r.Structure.Entries {
			r.Structure.Entries[i].Call = callIn(s.Workspace, r.Structure.Entries[i].Call)
		}
	}
	return r
}

// callIn adds a workspace to a call's arguments, if there are both.
func callIn(workspace string, call json.RawMessage) json.RawMessage {
	if workspace == "" || len(call) == 0 || strings.HasPrefix(string(call), `{"workspace":`) {
		return call
	}
	comma := ","
	if string(call) == "{}" {
		comma = ""
	}
	return fmt.Appendf(nil, `{"workspace":%q%s%s`, workspace, comma, call[1:])
}

// labelMessage does for an error what Label does for a result. The calls that an
// error offers are the JSON objects that follow a space.
func (s Style) labelMessage(message string) string {
	if s.Workspace == "" {
		return message
	}
	var out strings.Builder
	out.WriteString(tagOf(s.Workspace) + " ")
	for {
		i := strings.Index(message, ` {"`)
		if i < 0 {
			return out.String() + message
		}
		out.WriteString(message[:i+1])
		message = message[i+1:]
		var call json.RawMessage
		if json.NewDecoder(strings.NewReader(message)).Decode(&call) == nil {
			out.Write(callIn(s.Workspace, call))
			message = message[len(call):]
		}
	}
}

func tagOf(workspace string) string { return "[workspace " + workspace + "]" }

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
	p := Part{Name: s.Workspace}
	if err != nil {
		p.Error = strings.TrimPrefix(s.Error(err), tagOf(s.Workspace)+" ")
		p.text = "error: " + p.Error
		return p
	}
	p.Result = s.Label(r)
	// The part's heading says what the label would.
	bare := *p.Result
	bare.Workspace, s.Workspace = "", ""
	p.text = s.Text(&bare)
	return p
}

// Everywhere joins the parts of a call to every workspace.
func Everywhere(parts []Part) *Result {
	r := New(ViewWorkspaces)
	r.Parts = parts
	var failed, partial []string
	for _, p := range parts {
		if p.Result == nil {
			failed = append(failed, p.Name)
			continue
		}
		r.TotalMatches, r.TotalFiles = r.TotalMatches+p.TotalMatches, r.TotalFiles+p.TotalFiles
		if !p.Complete {
			partial = append(partial, p.Name)
		}
	}
	if failed != nil {
		r.Partial("no result from %s", strings.Join(failed, ", "))
	}
	if partial != nil {
		r.Partial("incomplete in %s", strings.Join(partial, ", "))
	}
	return r
}

func viewWorkspaces(w *writer, r *Result) string {
	answered := 0
	for _, p := range r.Parts {
		w.lines = append(append(w.lines, "", tagOf(p.Name)), strings.Split(p.text, "\n")...)
		if p.Result != nil {
			answered++
		}
	}
	found := display.Plural(r.TotalFiles, "file")
	if r.TotalMatches > 0 {
		found = display.Plural(r.TotalMatches, "match") + " in " + found
	}
	return fmt.Sprintf("%s across %s", found, display.Plural(answered, "workspace"))
}

func (s Style) lines() int { return cmp.Or(s.Lines, MaxLines) }
