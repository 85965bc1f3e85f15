package dispatch

import (
	"slices"

	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/calls"
	"github.com/sigrep/sigrep/internal/mode/delta"
	"github.com/sigrep/sigrep/internal/mode/depends"
	"github.com/sigrep/sigrep/internal/mode/explore"
	"github.com/sigrep/sigrep/internal/mode/files"
	"github.com/sigrep/sigrep/internal/mode/find"
	"github.com/sigrep/sigrep/internal/mode/impact"
	"github.com/sigrep/sigrep/internal/mode/inspect"
	"github.com/sigrep/sigrep/internal/mode/overview"
	"github.com/sigrep/sigrep/internal/mode/text"
)

// Modes returns every mode of signal_grep. A test holds the list to the schema's
// enum, and the property tests run on each.
func Modes() []mode.Mode {
	return []mode.Mode{
		text.Auto,
		text.Summary,
		text.Matches,
		inspect.Mode,
		files.Mode,
		find.Mode,
		explore.Mode,
		overview.Mode,
		depends.Mode,
		impact.Tests,
		impact.Mode,
		calls.Callers,
		calls.Callees,
		delta.Diff,
		delta.History,
	}
}

// modeNamed returns a mode that the schema allows.
func modeNamed(name string) mode.Mode {
	modes := Modes()
	return modes[slices.IndexFunc(modes, func(m mode.Mode) bool { return m.Name == name })]
}
