package mode

import (
	"time"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
)

// Patches is the body of a diff or of a history.
type Patches struct {
	// Found says how much there is in all.
	Found message.Message
	// Overview lists the files of a diff that takes several pages. They have no hunks.
	Overview []FilePatch
	Groups   []PatchGroup
	// PageSize is how many groups to show without a limit. 0 fills the budget.
	PageSize int
	// Size is about how many bytes its quotations hold.
	Size int
}

// A PatchGroup is the changes of one commit, or changes that are no commit's.
type PatchGroup struct {
	Commit *Commit
	Note   message.Message
	Files  []FilePatch
	// MoreFiles counts those that are left out.
	MoreFiles int
}

// A Commit says who made a change, when and why.
type Commit struct {
	ID     string
	Date   time.Time
	Author string
	// Message is the subject, and then the part of the body that is shown.
	Message []quote.Line
	// IsCut says that the body goes on.
	IsCut bool
}

// A FilePatch is the changes to one file.
type FilePatch struct {
	Path string
	// Note says what else happened to it, or why it has no hunks.
	Note           message.Message
	Added, Removed int
	Hunks          []Hunk
	// MoreLines counts the added and removed lines that the hunks leave out.
	MoreLines int
}

// A Hunk is a run of lines in the order of a unified diff.
type Hunk struct {
	// Symbol names the definition that it is in.
	Symbol message.Message
	Lines  []HunkLine
}

// A HunkLine is a line that was added, removed or kept.
type HunkLine struct {
	Mark byte // '+', '-' or ' '
	// Old and New number it in each text, or else the line that comes next there.
	Old, New int
	Source   quote.Line
}
