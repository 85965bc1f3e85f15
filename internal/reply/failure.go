package reply

import (
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// A Failure is an error that has been said: it no longer needs the files or the
// workspace of its call, and so can be worded later, or on another machine.
type Failure struct {
	// Workspace is where it happened, unless that is simply this machine.
	Workspace string `json:"workspace,omitempty"`
	// Sentence names the cause and the remedy.
	Sentence Sentence `json:"error"`
	// Logged is its English without anything that is quoted from a file.
	Logged string `json:"logged"`

	cause error
}

// Error gives the words that are safe to log. [Style.Error] gives them all.
func (f *Failure) Error() string { return f.Logged }

func (f *Failure) Unwrap() error { return f.cause }

// Line returns the sentence with its workspace.
func (f *Failure) Line() Sentence {
	if f.Workspace == "" {
		return f.Sentence
	}
	return Style{}.Say(message.Spaces.With(message.InWorkspace.With(f.Workspace), f.Sentence))
}

// Fail says an error, unless it has been said already.
func (s Style) Fail(err error) *Failure {
	if said, ok := err.(*Failure); ok { //nolint:errorlint // one that is wrapped is only a part of the error
		return said
	}
	sentence := s.sayError(err)
	if sentence.Code == "" {
		sentence = s.Say(message.Failed.With(sentence))
	}
	return &Failure{Workspace: s.Workspace, Sentence: sentence, Logged: Withheld(err), cause: err}
}

// Withheld words an error without anything that is quoted from a file.
func Withheld(err error) string {
	const enough = 8 << 10
	return Style{Budget: enough, withholds: true}.Words(err)
}

func (s Style) sayError(err error) Sentence {
	switch err := err.(type) { //nolint:errorlint // a wrapper has words of its own
	case *message.Error:
		return s.Say(err.Message)
	case *message.Plain:
		said := s.Say(err.Message())
		said.Text = s.Quotes.Loose(err.Error())
		return said
	case message.Coded:
		return s.sayError(err.Coded())
	case *Failure:
		if !s.withholds {
			return err.Sentence
		}
	}
	return Sentence{Text: err.Error()}
}

// Error renders a failure. A long one loses its middle, as the cause comes first
// and the remedy last.
func (s Style) Error(err error) string {
	text := display.Escape(s.word(s.Fail(err).Line()))
	if len(text) <= s.Budget {
		return text
	}
	return display.Shorten(text, s.Budget/2) + strings.ToValidUTF8(text[len(text)-s.Budget/2:], "")
}
