package mode

import (
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/request"
)

// Why says in a few words what led a ranking to a place.
func Why(why rank.Why) message.Message {
	return message.Join(message.Semicolons, Clues(why), message.Join(message.Commas, why.Words...))
}

// Clues is [Why] less the words.
func Clues(why rank.Why) message.Message {
	return message.Join(message.Commas,
		message.WhyFrame.With().If(why.Frame),
		message.WhyLine.With(why.Line).If(why.Line > 0 && !why.Frame),
		message.WhyNamed.With().If(why.Named && !why.Frame),
		message.WhyQuoted.With().If(why.Quoted && !why.Frame),
		message.WhyCommits.With().If(why.Commits))
}

// maxRepeated is the longest pattern that a suggested call repeats.
const maxRepeated = 300

// Repeat returns the hint to make a call whose pattern may be a whole task. A
// long one is left out, as it would crowd out the answer.
func Repeat(purpose message.Message, a request.Args) Hint {
	if len(a.Pattern) <= maxRepeated {
		return Hint{purpose, a.Call()}
	}
	a.Pattern = ""
	return Hint{Message: message.WithSamePattern.With(purpose, a.Call())}
}

// Repeat is [Repeat] for the call that is being answered, with a change.
func (e *Env) Repeat(purpose message.Message, change func(*request.Args)) Hint {
	a := e.asked
	change(&a)
	return Repeat(purpose, a)
}
