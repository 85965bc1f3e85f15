package reply

import (
	"fmt"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// The views of hunks.
const (
	ViewDiff    = "diff"
	ViewHistory = "history"
)

// A Diff is the part of a page of hunks that belongs to no commit.
type Diff struct {
	// Found says how much there is in all, and Shown how much is on this page.
	Found Sentence `json:"found"`
	Shown Sentence `json:"shown,omitzero"`
	// Overview lists the files of a diff that takes several pages.
	Overview []FileDiff `json:"overview,omitempty"`
	Changes
}

// A Commit is one commit, with those of its changes that the call is about.
type Commit struct {
	Hash    string `json:"hash"`
	Date    string `json:"date"` // as RFC 3339 writes it
	Author  string `json:"author"`
	Subject string `json:"subject"`
	// Body is the start of the rest of the message.
	Body []string `json:"body,omitempty"`
	Changes
}

// Changes are some changed files.
type Changes struct {
	Note      string     `json:"note,omitempty"`
	Files     []FileDiff `json:"files,omitempty"`
	MoreFiles int        `json:"moreFiles,omitempty"`
}

// A FileDiff is the changes to one file. Its counts are of all of them, wherever a page ends.
type FileDiff struct {
	Path    display.Path `json:"path"`
	Note    string       `json:"note,omitempty"`
	Added   int          `json:"added"`
	Removed int          `json:"removed"`
	Hunks   []Hunk       `json:"hunks,omitempty"`
	// MoreLines counts the added and removed lines that no page shows.
	MoreLines int `json:"moreLines,omitempty"`
}

// A Hunk is a run of lines in the order of a unified diff.
type Hunk struct {
	// Line and OldLine are where it starts in the new text and in the old.
	Line    int        `json:"line"`
	OldLine int        `json:"oldLine"`
	Symbol  string     `json:"symbol,omitempty"`
	Lines   []HunkLine `json:"lines"`
}

// A HunkLine is numbered in the old text if it was removed, and otherwise in the new.
type HunkLine struct {
	Mark string `json:"mark"` // "+", "-" or " "
	Line
}

// viewPatches shows commits and hunks. A hunk's heading has its first line in the new text:
//
//	1a2b3c4d 2024-05-01 Ana: Retry on a timeout
//	client/retry.go +1 -1
//	@@ 41 Client.backoff
//	-	if err == ErrBusy {
//	+	if err == ErrBusy || err == ErrTimeout {
func viewPatches(w *writer, r *Result) message.Message {
	if r.View == ViewDiff {
		writeDiff(w, r)
	} else {
		writeHistory(w, r)
	}
	if r.Diff.Shown.Code == "" {
		return message.Of(r.Diff.Found)
	}
	return message.Semicolons.With(r.Diff.Found, r.Diff.Shown)
}

// writeDiff puts the overview between a commit's message, if there is one, and the hunks.
func writeDiff(w *writer, r *Result) {
	changes := r.Diff.Changes
	for _, commit := range r.Commits {
		writeMessage(w, commit)
		changes = commit.Changes
	}
	for _, file := range r.Diff.Overview {
		w.line("%s", fileHeading(file))
	}
	if len(r.Diff.Overview) > 0 && len(changes.Files) > 0 {
		more := r.TotalFiles - r.Offset - len(r.Diff.Overview)
		if more > 0 {
			w.say(message.MoreFiles.With(more))
		}
		w.say(message.HunksFollow.With())
	}
	writeChanges(w, changes, "")
}

func writeHistory(w *writer, r *Result) {
	writeChanges(w, r.Diff.Changes, "")
	var known display.Path // the one file that the commit above changed
	for _, commit := range r.Commits {
		writeMessage(w, commit)
		if len(commit.Files) != 1 {
			known = ""
		}
		writeChanges(w, commit.Changes, known)
		if len(commit.Files) == 1 {
			known = commit.Files[0].Path
		}
	}
}

func writeMessage(w *writer, commit Commit) {
	day := commit.Date[:min(len(commit.Date), len(time.DateOnly))]
	w.line("%s %s %s: %s", display.ShortID(commit.Hash), day, commit.Author, commit.Subject)
	for _, line := range commit.Body {
		w.line("  | %s", line)
	}
}

// writeChanges writes files and their hunks. Hunks of the known file need no heading.
func writeChanges(w *writer, changes Changes, known display.Path) {
	if changes.Note != "" {
		w.line("(%s)", changes.Note)
	}
	for _, file := range changes.Files {
		if file.Path != known || file.Note != "" || len(file.Hunks) == 0 {
			w.line("%s", fileHeading(file))
		}
		for _, hunk := range file.Hunks {
			w.line("%s", strings.TrimSpace(fmt.Sprintf("@@ %d %s", hunk.Line, hunk.Symbol)))
			for _, line := range hunk.Lines {
				w.source(line.Mark, line.Line)
			}
		}
		if file.MoreLines > 0 {
			w.say(message.MoreLines.With(file.MoreLines))
		}
	}
	if changes.MoreFiles > 0 {
		w.say(message.MoreFiles.With(changes.MoreFiles))
	}
}

func fileHeading(file FileDiff) string {
	heading := file.Path.String()
	if file.Added > 0 {
		heading += fmt.Sprintf(" +%d", file.Added)
	}
	if file.Removed > 0 {
		heading += fmt.Sprintf(" -%d", file.Removed)
	}
	return heading + aside(file.Note)
}
