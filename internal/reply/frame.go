package reply

import (
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// A Frame is the reply of a tool that is not a search: text from a file or a
// command, with lines of sigrep's own around it.
type Frame struct {
	Above []Sentence `json:"above,omitempty"`
	// Body is safe to show, and each of its lines is ended.
	Body  string     `json:"body,omitempty"`
	Below []Sentence `json:"below,omitempty"`
}

// NewFrame returns a body with a line for each message that is not zero.
func NewFrame(above []message.Message, body string, below []message.Message) *Frame {
	say := func(lines []message.Message) (said []Sentence) {
		for _, line := range lines {
			if !line.IsZero() {
				said = append(said, Style{}.Say(line))
			}
		}
		return said
	}
	return &Frame{Above: say(above), Body: body, Below: say(below)}
}

// Text returns the frame in English, in at most limit bytes.
func (f *Frame) Text(limit int) string {
	word := func(lines []Sentence) string {
		var text strings.Builder
		for _, line := range lines {
			text.WriteString(display.Escape(Style{}.word(line)) + "\n")
		}
		return text.String()
	}
	return display.Shorten(strings.TrimSuffix(word(f.Above)+f.Body+word(f.Below), "\n"), limit)
}

// OwnLines returns the lines of the text that are around the body.
func (f *Frame) OwnLines() (own []OwnLine) {
	for i, said := range f.Above {
		own = append(own, OwnLine{i, said})
	}
	afterBody := len(f.Above) + strings.Count(f.Body, "\n")
	for i, said := range f.Below {
		own = append(own, OwnLine{afterBody + i, said})
	}
	return own
}
