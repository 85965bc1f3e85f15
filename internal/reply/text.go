package reply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// A view writes the body of a reply, and returns what its first line should say
// about how much was found and how much is shown.
type view func(w *writer, r *Result) (headline message.Message)

// views holds each view but that of a Structure, which any mode may fill.
var views = map[string]view{
	ViewMatches: viewMatches,
	ViewSummary: viewSummary,
	ViewFiles:   viewFiles,
	ViewInspect: viewInspect,
	ViewFind:    viewFind,
	ViewExplore: viewExplore,
	ViewDiff:    viewPatches,
	ViewHistory: viewPatches,

	ViewWorkspaces: viewWorkspaces,
}

func viewOf(r *Result) view {
	if r.Structure != nil {
		return viewStructure
	}
	return views[r.View]
}

// An OwnLine is a line of a text that is in sigrep's own words, and not a row of
// what was found. A client can show it in another language.
type OwnLine struct {
	Line     int      `json:"line"` // counted from 0
	Sentence Sentence `json:"sentence"`
}

// A writer collects lines. Each is escaped as a whole, so nothing that a view
// is given can begin a line of its own.
type writer struct {
	Style
	lines []string
	own   []OwnLine
	// What the rows so far call for a note about.
	cut, notUTF8 bool
	// last is the last line of source.
	last Line
}

func (w *writer) line(format string, a ...any) {
	w.lines = append(w.lines, display.Escape(fmt.Sprintf(format, a...)))
}

// say writes a line in sigrep's own words.
func (w *writer) say(m message.Message) {
	said := w.Say(m)
	w.own = append(w.own, OwnLine{len(w.lines), said})
	w.line("%s", w.word(said))
}

// include adds lines that have been written already.
func (w *writer) include(lines []string, own []OwnLine) {
	for _, o := range own {
		w.own = append(w.own, OwnLine{len(w.lines) + o.Line, o.Sentence})
	}
	w.lines = append(w.lines, lines...)
}

// source writes a line of source after a prefix that says where it is from.
func (w *writer) source(prefix string, l Line, tags ...string) {
	if l.Column > 0 {
		tags = append(tags, fmt.Sprintf("column %d", l.Column))
	}
	tags = slices.DeleteFunc(tags, func(t string) bool { return t == "" })
	// A notebook's cell is named at the start of each run of its lines, and beside any other tag.
	startsRun := l.Cell != w.last.Cell || l.OutsideSource != w.last.OutsideSource || l.Number != w.last.Number+1
	if l.Cell > 0 && (startsRun || len(tags) > 0) {
		cell := fmt.Sprintf("cell %d", l.Cell)
		if l.OutsideSource {
			cell += " output or metadata"
		}
		tags = append(tags, cell)
	}
	w.last = l
	if len(tags) > 0 {
		w.line("%s%s  [%s]", prefix, l.Text, strings.Join(tags, ", "))
	} else {
		w.line("%s%s", prefix, l.Text)
	}
	w.cut, w.notUTF8 = w.cut || l.Cut, w.notUTF8 || l.NotUTF8
}

// render writes the status line, the view, the notes and the ways to go on.
func (s Style) render(r *Result) (string, []OwnLine) {
	r = s.Relocated(r)
	s.Relocate = nil
	if r.Plain {
		return s.renderPlain(r), nil
	}
	body := &writer{Style: s}
	headline := viewOf(r)(body, r)

	w := &writer{Style: s}
	w.say(statusLine(r, headline))
	w.include(body.lines, body.own)
	if body.cut {
		w.say(message.NoteLine.With(message.LongLineCut.With()))
	}
	if body.notUTF8 {
		w.say(message.NoteLine.With(message.NotUTF8.With()))
	}
	for _, note := range r.NoteCodes {
		w.say(message.NoteLine.With(note))
	}
	skipped := skips(r.Skipped)
	if !skipped.IsZero() {
		w.say(message.SkippedLine.With(skipped))
	}
	for _, hint := range r.Hints {
		line := s.hintLine(hint)
		if !line.IsZero() {
			w.say(line)
		}
	}
	if r.Next != nil && s.spell(r.Next) != "" {
		w.say(message.NextLine.With(Sentence{Call: r.Next}))
	}
	return strings.Join(w.lines, "\n"), w.own
}

// Finish returns a copy of a page that has its status line as a sentence.
func (s Style) Finish(r *Result) *Result {
	r = r.Clone()
	if !r.Plain {
		anywhere := *r
		anywhere.Workspace = ""
		r.Status = s.Say(statusLine(&anywhere, viewOf(r)(&writer{Style: s}, r)))
	}
	return r
}

func statusLine(r *Result, headline message.Message) message.Message {
	if r.Scope != "" {
		headline = message.Aside.With(headline, r.ScopeCode)
	}
	repair := r.Repair
	switch {
	case repair != nil && repair.Invalid != "":
		headline = message.RepairedInvalid.With(message.Term(repair.Pattern), repair.WhyCode, headline, repair.InvalidCode)
	case repair != nil:
		headline = message.Repaired.With(message.Term(repair.Pattern), repair.WhyCode, headline)
	}
	if r.Workspace != "" {
		headline = message.Join(message.Spaces, message.InWorkspace.With(r.Workspace), headline)
	}
	if r.Complete {
		return message.Complete.With(headline)
	}
	return message.Partial.With(message.Join(message.Commas, r.ReasonCodes...), headline)
}

// hintLine returns the zero Message for a hint that its reader could not follow.
func (s Style) hintLine(h Hint) message.Message {
	// A call with a very long pattern would crowd out the answer.
	if h.Call == nil || len(h.Call) > s.Budget/2 {
		return message.Of(h.TextCode).If(s.word(h.TextCode) != "")
	}
	return message.Labelled.With(h.TextCode, Sentence{Call: h.Call}).If(s.spell(h.Call) != "")
}

var skipCodes = [search.NumCauses]message.Code{
	search.Ignored:     message.SkippedIgnored,
	search.Binary:      message.SkippedBinary,
	search.Protected:   message.SkippedProtected,
	search.Symlink:     message.SkippedSymlink,
	search.Worktree:    message.SkippedWorktree,
	search.Bare:        message.SkippedBare,
	search.TooLarge:    message.SkippedTooLarge,
	search.Unreadable:  message.SkippedUnreadable,
	search.TooDeep:     message.SkippedTooDeep,
	search.TooSlow:     message.SkippedTooSlow,
	search.NotParsed:   message.SkippedNotParsed,
	search.Absent:      message.SkippedAbsent,
	search.Unavailable: message.SkippedUnavailable,
}

// SkipList writes counts by cause: "3 ignored, 1 binary".
func SkipList(skipped map[string]int) string { return Style{}.Words(skips(skipped)) }

func skips(skipped map[string]int) message.Message {
	var parts []message.Message
	for cause := range search.NumCauses {
		n := skipped[cause.String()]
		parts = append(parts, skipCodes[cause].With(n).If(n > 0))
	}
	return message.Join(message.Commas, parts...)
}

// showing says which of a listing's rows are on this page.
func showing(r *Result, shown int) message.Message {
	return showingAs(r, shown, message.AllShown, message.Showing)
}

// showingAs is showing with the codes for all the rows and for some of them.
func showingAs(r *Result, shown int, all, some message.Code) message.Message {
	switch shown {
	case 0:
		return message.NoMoreToShow.With()
	case r.Rows:
		return all.With()
	}
	return some.With(r.Offset+1, r.Offset+shown, r.Rows)
}
