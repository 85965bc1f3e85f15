// Package reply is the only place where results become text, so the budget and
// the escaping are each enforced once.
//
// A [Result] is one page of an answer, as the structured form gives it. A
// [Style] is the rules of one call: it turns a message into a [Sentence], chooses
// with [Style.Fit] how many rows a page may hold, and renders it. A view is the
// way to set out one kind of result.
//
// The text is rendered from the Result alone, so the structured form has the
// same rows, and a result from another machine reads like one from this.
package reply

import (
	"encoding/json"
	"slices"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
)

// The views of signal_grep. The other tools' views are in rows.go.
const (
	ViewMatches = "matches"
	ViewSummary = "summary"
	ViewFiles   = "files"
	ViewInspect = "inspect"
)

// A Result is what a search tool answers.
type Result struct {
	// Complete says that the totals cover the whole scope and nothing was dropped.
	Complete bool     `json:"complete"`
	Reasons  []string `json:"reasons"`
	// ReasonCodes has an item for each of Reasons, as NoteCodes has for Notes.
	ReasonCodes []Sentence `json:"reasonCodes"`
	// Status is the first line of the text, but for the workspace.
	Status Sentence `json:"status,omitzero"`
	View   string   `json:"view"`
	// TimedOut says that the deadline is among the reasons.
	TimedOut bool `json:"timedOut,omitempty"`
	// Workspace is where the result is from, unless that is simply this machine.
	Workspace string `json:"workspace,omitempty"`
	// Parts are the results of a call to every workspace.
	Parts []Part `json:"workspaces,omitempty"`
	// Plain marks the bare rows of glob_search and grep_search.
	Plain bool `json:"plain,omitempty"`

	TotalMatches int `json:"totalMatches"`
	TotalFiles   int `json:"totalFiles"`
	// The rows shown are those from Offset, counting from 0, of Rows in all.
	Offset int `json:"offset,omitempty"`
	Rows   int `json:"rows,omitempty"`
	// Scope says what was searched, when that is not simply the files named.
	Scope     string   `json:"scope,omitempty"`
	ScopeCode Sentence `json:"scopeCode,omitzero"`

	Terms       []Count     `json:"terms,omitempty"`
	Roles       []Count     `json:"roles,omitempty"`
	Directories []Directory `json:"directories,omitempty"`
	Files       []File      `json:"files"`
	Matches     []Match     `json:"matches"`
	Symbols     []Symbol    `json:"symbols"`
	Excerpts    []Excerpt   `json:"excerpts,omitempty"`
	Structure   *Structure  `json:"structure,omitempty"`
	Diff        *Diff       `json:"diff,omitempty"`
	Commits     []Commit    `json:"commits,omitzero"`
	Ranking     []Ranked    `json:"ranking,omitempty"`
	Links       *Links      `json:"links,omitempty"`

	Skipped   map[string]int `json:"skipped"`
	Repair    *Repair        `json:"repair,omitempty"`
	Notes     []string       `json:"notes,omitempty"`
	NoteCodes []Sentence     `json:"noteCodes,omitempty"`
	Hints     []Hint         `json:"hints,omitempty"`

	Cursor string          `json:"cursor,omitempty"`
	Next   json.RawMessage `json:"next,omitempty"`
}

// A Count is the matching lines, and their files, of one term or role.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Files int    `json:"files"`
}

// A Directory is a place where matches cluster.
type Directory struct {
	Path  display.Path `json:"path"`
	Count int          `json:"count"`
	Files int          `json:"files"`
}

// A File is a file and its number of matches.
type File struct {
	Path  display.Path `json:"path"`
	Count int          `json:"count"`
	Note  string       `json:"note,omitempty"` // such as how it changed
}

// A Line is a line of source, made safe to show.
type Line = quote.Row

// A Match is a matching line.
type Match struct {
	Index int          `json:"index,omitempty"` // what matchIndex takes
	Path  display.Path `json:"path"`
	Line
	Term string `json:"term,omitempty"`
	Role string `json:"role,omitempty"`
	// Candidate marks a role that syntax alone cannot settle.
	Candidate bool   `json:"candidate,omitempty"`
	Symbol    string `json:"symbol,omitempty"`
	// Use says how a use bears on the definition asked about, and Depth how many calls away it is.
	Use   string `json:"use,omitempty"`
	Depth int    `json:"depth,omitempty"`
	// Defines says that this line declares Symbol, and is not merely inside it.
	Defines bool   `json:"defines,omitempty"`
	Sample  bool   `json:"sample,omitempty"`
	Before  []Line `json:"before,omitempty"`
	After   []Line `json:"after,omitempty"`
	// Trimmed says that the budget left less context than was asked for.
	Trimmed bool `json:"trimmed,omitempty"`
}

// A Symbol is a definition.
type Symbol struct {
	Name    string       `json:"name"`
	Kind    string       `json:"kind"`
	Path    display.Path `json:"path,omitempty"`
	Line    int          `json:"line"`
	EndLine int          `json:"endLine"`
	// Use and Depth are as in a Match, for a definition that is called.
	Use   string `json:"use,omitempty"`
	Depth int    `json:"depth,omitempty"`
}

// An Excerpt is a stretch of one file, opened by inspect or explore.
type Excerpt struct {
	Path display.Path `json:"path"`
	// Line and EndLine bound the whole stretch, of which Lines may be a part.
	Line    int    `json:"line"`
	EndLine int    `json:"endLine"`
	What    string `json:"what"`              // such as "method Store.List"
	Why     string `json:"why,omitempty"`     // what led explore to it
	Focus   []int  `json:"focus,omitempty"`   // the lines that were asked for
	Indices []int  `json:"indices,omitempty"` // the matches that they are
	Lines   []Line `json:"lines"`
	// Ahead holds the lines asked for that lie beyond this page.
	Ahead        []Line `json:"ahead,omitempty"`
	SourceCursor string `json:"sourceCursor,omitempty"`
	// Next is the call that sends that cursor.
	Next json.RawMessage `json:"next,omitempty"`
}

// A Repair says that the pattern was read another way.
type Repair struct {
	Pattern string `json:"pattern"`
	Why     string `json:"why"`
	// Invalid is what is wrong with the pattern as written, if anything is.
	Invalid     string   `json:"invalid,omitempty"`
	WhyCode     Sentence `json:"whyCode"`
	InvalidCode Sentence `json:"invalidCode,omitzero"`
}

// A Hint is a way to go on, with the arguments of the call if there is one.
type Hint struct {
	Text     string          `json:"text"`
	Call     json.RawMessage `json:"call,omitempty"`
	TextCode Sentence        `json:"textCode"`
}

// New returns a complete result with nothing in it.
func (s Style) New(view string) *Result {
	return &Result{
		Complete: true, View: view, Workspace: s.Workspace,
		Reasons: []string{}, ReasonCodes: []Sentence{}, Skipped: map[string]int{},
		Files: []File{}, Matches: []Match{}, Symbols: []Symbol{},
	}
}

// Clone returns a copy that can be appended to without changing r.
func (r *Result) Clone() *Result {
	c := *r
	c.Reasons, c.ReasonCodes = slices.Clip(c.Reasons), slices.Clip(c.ReasonCodes)
	c.Notes, c.NoteCodes = slices.Clip(c.Notes), slices.Clip(c.NoteCodes)
	c.Hints, c.Files = slices.Clip(c.Hints), slices.Clip(c.Files)
	c.Matches, c.Symbols = slices.Clip(c.Matches), slices.Clip(c.Symbols)
	return &c
}

// Partial records a reason why a result is not complete.
func (s Style) Partial(r *Result, reason message.Message) {
	said := s.Say(reason)
	r.Complete = false
	r.Reasons = append(r.Reasons, s.word(said))
	r.ReasonCodes = append(r.ReasonCodes, said)
}

// Note adds a line that the reader should know.
func (s Style) Note(r *Result, note message.Message) {
	said := s.Say(note)
	r.Notes = append(r.Notes, s.word(said))
	r.NoteCodes = append(r.NoteCodes, said)
}

// Hint adds a way to go on. The call may be the zero Call.
func (s Style) Hint(r *Result, hint message.Message, call message.Call) {
	said := s.Say(hint)
	r.Hints = append(r.Hints, Hint{Text: s.word(said), Call: s.Call(call), TextCode: said})
}

// HasNote reports whether r has a note with this code.
func (r *Result) HasNote(code message.Code) bool { return hasCode(r.NoteCodes, code) }

func hasCode(sentences []Sentence, code message.Code) bool {
	return slices.ContainsFunc(sentences, func(said Sentence) bool { return said.Code == code })
}
