package reply

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/reply/english"
)

// A Sentence is a message made ready to show: its quotations are masked, its
// lists are cut to the budget, and its calls name their workspace. In JSON it is
// {"code", "values"}, where a value is a number, a string, {"call"} or another
// sentence. It can be worded anywhere, and in any language. That of a
// [message.Plain] also has its English, as "text".
type Sentence struct {
	Code   message.Code
	Values []Sentence
	// A sentence with no code is one of these.
	Text   string
	Number *int
	Call   json.RawMessage
}

// Say returns the sentence of a message, or of any value that one can hold.
func (s Style) Say(value any) Sentence {
	switch v := value.(type) {
	case Sentence:
		return v
	case message.Message:
		if v.Code == message.Text {
			return s.Say(v.Values[0])
		}
		said := Sentence{Code: v.Code}
		for _, each := range v.Values {
			said.Values = append(said.Values, s.Say(each))
		}
		return said
	case int:
		return Sentence{Number: &v}
	case string:
		return Sentence{Text: s.Quotes.Loose(v)}
	case display.Path:
		return Sentence{Text: s.relocate(v).String()}
	case quote.Phrase:
		return Sentence{Text: s.Quotes.Phrase(v)}
	case message.Term:
		return Sentence{Text: quoteTerm(string(v))}
	case message.List:
		return s.sayList(v)
	case message.Call:
		return s.sayCall(v)
	case error:
		return s.sayError(v)
	}
	panic(fmt.Sprintf("a message cannot hold a %T", value))
}

// sayCall does not repeat a call that no reply has room for, as one with a whole task may be.
func (s Style) sayCall(call message.Call) Sentence {
	arguments := s.Call(call)
	if len(arguments) > max(s.Budget/2, 1<<10) {
		return s.Say(message.CallTooLong.With())
	}
	return Sentence{Call: arguments}
}

// Words returns the English of a message, or of any value that one can hold.
func (s Style) Words(value any) string { return s.word(s.Say(value)) }

// quoteTerm sets off a pattern or a term, without doubling its backslashes.
func quoteTerm(term string) string { return "`" + display.Shorten(term, 100) + "`" }

// sayList keeps as many items as a small share of the budget holds, and counts the rest.
func (s Style) sayList(list message.List) Sentence {
	shown := Sentence{Code: message.Commas}
	room := s.Budget / 20
	for i, item := range list.Items {
		said := s.Say(item)
		width := len(s.word(said))
		if i > 0 && width > room {
			break
		}
		room -= width + len(", ")
		shown.Values = append(shown.Values, said)
	}
	rest := list.Total - len(shown.Values)
	if rest > 0 {
		return s.Say(message.AndMore.With(shown, rest))
	}
	return shown
}

// Call returns the arguments of a suggested call, in the style's workspace.
func (s Style) Call(call message.Call) json.RawMessage {
	if call.Arguments == nil {
		return nil
	}
	located, ok := call.Arguments.(interface{ Relocated(func(string) string) any })
	if ok && s.Relocate != nil {
		call.Arguments = located.Relocated(s.Relocate)
	}
	arguments := args.Encode(call.Arguments)
	if s.Workspace == "" {
		return arguments
	}
	comma := ","
	if string(arguments) == "{}" {
		comma = ""
	}
	return fmt.Appendf(nil, `{"workspace":%q%s%s`, s.Workspace, comma, arguments[1:])
}

// word returns the English of a sentence.
func (s Style) word(said Sentence) string {
	switch {
	case said.Number != nil:
		return strconv.Itoa(*said.Number)
	case said.Call != nil:
		return s.spell(said.Call)
	case said.Code == "" || said.Text != "":
		return said.Text
	}
	if separator, ok := english.Separator(said.Code); ok {
		return strings.Join(s.wordEach(said.Values), separator)
	}
	wording, ok := english.Wording(said.Code, s.Shell != nil)
	if !ok { // a newer sigrep on another machine may know more codes
		return strings.Join(append([]string{string(said.Code)}, s.wordEach(said.Values)...), " ")
	}
	return english.Fill(wording, func(i int, noun string) string {
		switch {
		case i >= len(said.Values):
			return ""
		case noun != "" && said.Values[i].Number != nil:
			return display.Plural(*said.Values[i].Number, noun)
		}
		return s.word(said.Values[i])
	})
}

func (s Style) wordEach(sentences []Sentence) []string {
	words := make([]string, len(sentences))
	for i, said := range sentences {
		words[i] = s.word(said)
	}
	return words
}

// spell writes a call as its reader can make it.
func (s Style) spell(call json.RawMessage) string {
	if s.Shell != nil {
		return s.Shell(call)
	}
	return string(call)
}

// sentenceJSON is the JSON of a sentence that is not a plain value.
type sentenceJSON[Value any] struct {
	Code   message.Code    `json:"code,omitempty"`
	Values []Value         `json:"values,omitempty"`
	Call   json.RawMessage `json:"call,omitempty"`
	Text   string          `json:"text,omitempty"`
}

// MarshalJSON implements [json.Marshaler].
func (said Sentence) MarshalJSON() ([]byte, error) { return args.Encode(said.plain()), nil }

// plain returns what a sentence is in JSON, with no Sentence in it: the encoder
// would check the JSON of an inner one again for each around it.
func (said Sentence) plain() any {
	switch {
	case said.Number != nil:
		return *said.Number
	case said.Code == "" && said.Call == nil:
		return said.Text
	}
	values := make([]any, len(said.Values))
	for i, value := range said.Values {
		values[i] = value.plain()
	}
	return sentenceJSON[any]{said.Code, values, said.Call, said.Text}
}

// UnmarshalJSON implements [json.Unmarshaler].
func (said *Sentence) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, &said.Text)
	case '{':
		var object sentenceJSON[Sentence]
		err := json.Unmarshal(data, &object)
		*said = Sentence{Code: object.Code, Values: object.Values, Call: object.Call, Text: object.Text}
		return err
	}
	return json.Unmarshal(data, &said.Number)
}
