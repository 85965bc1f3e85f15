package ripgrep

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// An output reads rg's JSON Lines as they are written.
type output struct {
	onFile  func(path string, lines []reportedLine) error
	onError func()

	unread   []byte
	lines    []reportedLine // of the file in progress
	finished bool           // the closing summary came, so rg did not die early
	err      error
}

type reportedLine struct {
	number int
	text   string
}

type event struct {
	Type string `json:"type"`
	Data struct {
		Path       anyBytes `json:"path"`
		Lines      anyBytes `json:"lines"`
		LineNumber int      `json:"line_number"`
	} `json:"data"`
}

// anyBytes is how rg writes what may not be UTF-8: one of the two is set.
type anyBytes struct {
	Text  string `json:"text"`
	Bytes []byte `json:"bytes"`
}

func (b anyBytes) String() string { return b.Text + string(b.Bytes) }

func (o *output) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		o.unread = append(o.unread, piece...)
		if o.err == nil && piece[len(piece)-1] == '\n' {
			o.err = o.handle(o.unread)
			o.unread = o.unread[:0]
		}
	}
	if o.err != nil {
		o.onError()
	}
	return len(p), o.err
}

func (o *output) handle(record []byte) error {
	var m event
	if err := json.Unmarshal(record, &m); err != nil {
		return fmt.Errorf("the ripgrep engine failed: rg printed something that is not JSON (%w); use --engine native", err)
	}
	switch m.Type {
	case "begin":
		o.lines = o.lines[:0]
	case "match":
		number := m.Data.LineNumber
		for line := range strings.Lines(m.Data.Lines.String()) {
			if text, ok := strings.CutSuffix(line, "\n"); ok {
				line = strings.TrimSuffix(text, "\r")
			}
			o.lines = append(o.lines, reportedLine{number, line})
			number++
		}
	case "end":
		return o.onFile(m.Data.Path.String(), o.lines)
	case "summary":
		o.finished = true
	}
	return nil
}
