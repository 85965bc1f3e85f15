package reply

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// A Structure is a page of a report on how code is put together.
type Structure struct {
	// Found says what the whole result holds.
	Found     string   `json:"found"`
	FoundCode Sentence `json:"foundCode"`
	Entries   []Entry  `json:"entries"`
}

// The types of entry, which package report describes.
const (
	entrySymbol     = "symbol"
	entryDefinition = "definition"
	entryUse        = "use"
	entryCall       = "call"
	entryStep       = "step"
	entryImport     = "import"
	entryFile       = "file"
	entryNames      = "names"
)

// An Entry is one row of a Structure.
type Entry struct {
	Type    string `json:"type"`
	Section string `json:"section,omitempty"`
	// SectionCode is set where a section begins on the page.
	SectionCode Sentence     `json:"sectionCode,omitzero"`
	Index       int          `json:"index,omitempty"` // what matchIndex takes
	Path        display.Path `json:"path,omitempty"`
	Line
	EndLine int `json:"endLine,omitempty"`
	Depth   int `json:"depth,omitempty"`
	// Name is a symbol's, that of the symbol around a use, an import as it is
	// written, or a label.
	Name string `json:"name,omitempty"`
	Kind string `json:"kind,omitempty"`
	// Role, Candidate and Link describe the uses in the entry.
	Role      string `json:"role,omitempty"`
	Candidate bool   `json:"candidate,omitempty"`
	Link      string `json:"link,omitempty"`
	Use       string `json:"use,omitempty"`

	Note  string `json:"note,omitempty"`
	Items []Item `json:"items,omitempty"`
	More  int    `json:"more,omitempty"` // items left out
	// Call is the call that chooses this entry.
	Call json.RawMessage `json:"call,omitempty"`
}

// An Item is a name or a path in an entry's list.
type Item struct {
	Index int          `json:"index,omitempty"`
	Name  string       `json:"name,omitempty"`
	Path  display.Path `json:"path,omitempty"`
	Lines []int        `json:"lines,omitempty"`
	Role  string       `json:"role,omitempty"` // set if the lines are uses, numbered from Index
	Note  string       `json:"note,omitempty"`
}

func (it Item) String() string {
	s := it.Name + it.Path.String()
	for i, line := range it.Lines {
		switch {
		case i > 0:
			s += ","
		case s == "":
			s = "line "
		default:
			s += ":"
		}
		s += strconv.Itoa(line)
	}
	return number(it.Index) + s + aside(it.Note)
}

func viewStructure(w *writer, r *Result) message.Message {
	var previous Entry
	for _, e := range r.Structure.Entries {
		if e.Section != previous.Section && e.Section != "" {
			w.say(message.SectionLine.With(e.SectionCode))
		}
		if e.Type == entryUse && (previous.Type != entryUse || e.Path != previous.Path || e.Section != previous.Section) {
			w.line("%s", e.Path)
		}
		writeEntry(w, e)
		previous = e
	}
	found, shown := message.Of(r.Structure.FoundCode), len(r.Structure.Entries)
	if shown < r.Rows {
		return message.Join(message.Semicolons, found, showingAs(r, shown, message.AllShown, message.ShowingRows))
	}
	return found
}

func writeEntry(w *writer, e Entry) {
	indent := strings.Repeat("  ", min(e.Depth, 12))
	switch e.Type {
	case entrySymbol:
		w.source(fmt.Sprintf("%s%s%s ", indent, number(e.Index), e.lines()), e.Line, e.Note)
	case entryDefinition:
		if e.Call != nil {
			w.source(fmt.Sprintf("%s%s%s", indent, number(e.Index), w.beforeSource(e.Call)), e.Line, e.Note)
		} else {
			w.source(fmt.Sprintf("%s%s%s:%s ", indent, number(e.Index), e.Path, e.lines()), e.Line, e.Note)
		}
	case entryUse:
		var in string
		around := e.around()
		if around != "" {
			in = "in " + around
		}
		w.source(fmt.Sprintf("%s%d: ", number(e.Index), e.Number), e.Line, in, e.Note)
	case entryCall:
		w.source(fmt.Sprintf("%s%s%s (%s:%d): ", indent, number(e.Index), e.Name, e.Path, e.Number), e.Line, e.Note)
	case entryStep:
		w.source(fmt.Sprintf("%s%s:%d: ", number(e.Index), e.Path, e.Number), e.Line, e.Note)
	case entryImport:
		s := e.Name
		if e.Path != "" && s != "" {
			s += " -> "
		}
		s += e.Path.String()
		if e.Number > 0 {
			s = fmt.Sprintf("%d: %s", e.Number, s)
		}
		if len(e.Items) > 0 {
			s += " {" + e.list() + "}"
		}
		w.line("%s%s", s, aside(e.Note))
	case entryFile:
		s := e.Path.String()
		if e.Number > 0 {
			s += ":" + strconv.Itoa(e.Number)
		}
		s += aside(e.Note)
		if len(e.Items) > 0 {
			s += ": " + e.list()
		}
		w.line("%s%s%s", indent, number(e.Index), s)
	case entryNames:
		w.line("%s%s: %s", indent, e.Name, e.list())
	}
}

// around names the symbol around a use. An overriding method's own name is on its line already.
func (e *Entry) around() string {
	if e.Role != "declaration" || e.Use != "dispatch" {
		return e.Name
	}
	return e.Name[:max(strings.LastIndexByte(e.Name, '.'), 0)]
}

func (e *Entry) lines() string {
	if e.EndLine > e.Number {
		return fmt.Sprintf("%d-%d", e.Number, e.EndLine)
	}
	return strconv.Itoa(e.Number)
}

func (e *Entry) list() string {
	items := make([]string, len(e.Items))
	for i, it := range e.Items {
		items[i] = it.String()
	}
	if e.More > 0 {
		items = append(items, fmt.Sprintf("+%d more", e.More))
	}
	return strings.Join(items, ", ")
}

func number(index int) string {
	if index == 0 {
		return ""
	}
	return "#" + strconv.Itoa(index) + " "
}

// SetEntries gives r a page of a structure, and repeats its files, symbols and
// uses under the keys that every result has.
func (s Style) SetEntries(r *Result, found Sentence, entries []Entry) {
	r.Structure = &Structure{Found: s.word(found), FoundCode: found, Entries: append([]Entry{}, entries...)}
	files := map[display.Path]int{}
	for _, e := range entries {
		uses := len(r.Matches)
		use := Match{Index: e.Index, Path: e.Path, Line: e.Line, Role: e.Role, Candidate: e.Candidate, Symbol: e.Name}
		use.Use, use.Depth = e.Use, e.Depth
		switch {
		case e.Type == entrySymbol || e.Type == entryDefinition:
			symbol := Symbol{Name: e.Name, Kind: e.Kind, Path: e.Path, Line: e.Number, EndLine: e.EndLine, Use: e.Use}
			if e.Use != "" {
				symbol.Depth = e.Depth
			}
			r.Symbols = append(r.Symbols, symbol)
		case e.Role != "":
			r.Matches = append(r.Matches, use)
		}
		for _, it := range e.Items {
			for i := 0; i < len(it.Lines) && it.Role != ""; i++ {
				use.Index, use.Number, use.Symbol, use.Role = it.Index+i, it.Lines[i], it.Name, it.Role
				r.Matches = append(r.Matches, use)
			}
		}
		if e.Path == "" || strings.HasSuffix(string(e.Path), "/") {
			continue
		}
		if _, ok := files[e.Path]; !ok {
			files[e.Path] = len(r.Files)
			r.Files = append(r.Files, File{Path: e.Path})
		}
		r.Files[files[e.Path]].Count += len(r.Matches) - uses
	}
}

// beforeSource spells a call that source follows on its line. For a shell the
// source is a comment, so that the whole line can be run.
func (w *writer) beforeSource(call json.RawMessage) string {
	if w.Shell != nil {
		return w.spell(call) + "  # "
	}
	return w.spell(call) + " "
}
