package dispatch

import (
	"slices"

	"github.com/sigrep/sigrep/internal/message"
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
	"github.com/sigrep/sigrep/internal/request"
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
		impact.Implementations,
	}
}

// modeNamed returns a mode that the schema allows.
func modeNamed(name string) mode.Mode {
	modes := Modes()
	return modes[slices.IndexFunc(modes, func(m mode.Mode) bool { return m.Name == name })]
}

// refusal says which arguments a call's mode does not take. It offers a call only
// if that keeps them all: leaving one out would ask another question.
func refusal(a request.Args, untaken []string) error {
	refuser, names := message.TheMode.With(a.ModeName()), request.Either(untaken)
	if a.Targets != nil && a.Path == "" && a.ModeName() != "auto" {
		one := a
		one.Targets, one.Path, one.Line = nil, a.Targets[0].Path, a.Targets[0].Line
		if modeNamed(a.ModeName()).Untaken(one) == nil {
			return message.OneTargetAtATime.Err(refuser, one.Call())
		}
	}
	for _, other := range Modes() {
		// These modes read a pattern in a way of their own.
		ownReading := slices.Contains([]string{"files", "find", "explore"}, a.Mode)
		sameMeaning := a.Pattern == "" || other.Name == "auto" && !ownReading
		if sameMeaning && other.Untaken(a) == nil {
			a.Mode = other.Name
			return message.TakenByOtherMode.Err(refuser, names, other.Name, a.WithoutDefaults().Call())
		}
	}
	return message.NotTaken.Err(refuser, names)
}
