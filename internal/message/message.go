// Package message holds what sigrep has to say as data: a code and its values.
//
//	message.OutsideScope.With(found, display.Path(path))
//
// Reasons, notes, hints, headings and errors are all messages. Package reply
// has the English for each code, and the structured result carries the code, so
// that a client can use another language. Nothing here makes a sentence.
//
// A value is a string, an int, a display.Path, a quote.Phrase, an error, a
// [Term], a [List], a [Call] or another Message. Text that comes from a file
// must be a quote.Phrase, so that it is masked with the whole file in view.
package message

import (
	"fmt"
	"reflect"

	"github.com/sigrep/sigrep/internal/display"
)

// A Code names one thing that sigrep can say. Clients may rely on its spelling.
type Code string

// A Message is a code and the values that fill in its wording. The zero Message
// says nothing.
type Message struct {
	Code   Code
	Values []any
}

// With returns the message of this code with its values.
func (c Code) With(values ...any) Message { return Message{c, values} }

// If returns the message if a condition holds, and otherwise the zero Message.
func (m Message) If(holds bool) Message {
	if !holds {
		return Message{}
	}
	return m
}

// IsZero reports whether m says nothing.
func (m Message) IsZero() bool { return m.Code == "" }

// Equal reports whether two messages say the same.
func (m Message) Equal(other Message) bool { return reflect.DeepEqual(m, other) }

// The codes that only put values together.
const (
	Text       Code = "text" // its one value as it is
	Joined     Code = "joined"
	Commas     Code = "commas"
	Semicolons Code = "semicolons"
	Or         Code = "or"
	Spaces     Code = "spaces"
	AndMore    Code = "andMore"
	Aside      Code = "aside"   // a value, and a remark on it
	Counted    Code = "counted" // a heading, and how many rows are under it
	Labelled   Code = "labelled"
	AtLine     Code = "atLine"
	Title      Code = "title" // a name that may hold commas
)

// Of returns a message that is just one value.
func Of(value any) Message { return Text.With(value) }

// Join lists values with one of the codes Joined, Commas, Semicolons, Or and
// Spaces. Zero messages are left out, and a list of nothing is the zero Message.
func Join[T any](separator Code, values ...T) Message {
	var kept []any
	for _, value := range values {
		m, isMessage := any(value).(Message)
		if !isMessage || !m.IsZero() {
			kept = append(kept, value)
		}
	}
	if kept == nil {
		return Message{}
	}
	return Message{separator, kept}
}

// A Term is a pattern or a word that the caller gave, shown set off and short.
type Term string

// A List is shown as far as a small share of the budget allows, and the rest of
// Total is counted.
type List struct {
	Items []any
	Total int
}

// maxListed is more items than any reply has room for.
const maxListed = 200

// ListOf returns a list of values.
func ListOf[T any](values []T) List {
	list := List{Total: len(values)}
	for _, value := range values[:min(len(values), maxListed)] {
		list.Items = append(list.Items, value)
	}
	return list
}

// First returns the list with at most n items to show. The others are still counted.
func (l List) First(n int) List {
	l.Items = l.Items[:min(len(l.Items), n)]
	return l
}

// Paths returns a list of files.
func Paths(paths []string) List {
	list := List{Total: len(paths)}
	for _, path := range paths[:min(len(paths), maxListed)] {
		list.Items = append(list.Items, display.Path(path))
	}
	return list
}

// A Call is a suggested call of the tool that is answering. The zero Call is none.
type Call struct {
	// Arguments is one of the structs in package request.
	Arguments any
}

// Width estimates the bytes that a value takes once it is worded, for deciding
// how many items share a row.
func Width(value any) int {
	switch v := value.(type) {
	case Message:
		return v.width()
	case interface{ Len() int }:
		return v.Len()
	}
	return len(fmt.Sprint(value))
}

func (m Message) width() int {
	width := len(m.Code) // a code is about as long as its words
	switch m.Code {
	case Text:
		width = 0
	case Title:
		width = len(`""`)
	}
	for _, value := range m.Values {
		width += Width(value)
	}
	return width
}
