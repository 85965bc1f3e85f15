package embedded

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A Cell is one of a notebook's.
type Cell struct {
	// Number counts all the cells from 1.
	Number int
	IsCode bool
	// Whole is the cell's object, outputs and all, and Source the value of its source.
	Whole, Source Span
}

// A Notebook is what the JSON of a Jupyter notebook holds.
type Notebook struct {
	Cells []Cell
	// language is that of the kernel in lower case, or empty.
	language string
	// readTo is where the JSON stopped making sense, or the text's length.
	readTo int
}

// ReadNotebook returns the cells of a notebook, or those before an error in its JSON.
func ReadNotebook(text []byte) *Notebook {
	n := &Notebook{readTo: len(text)}
	d := json.NewDecoder(bytes.NewReader(text))
	err := eachKey(d, func(key string) error {
		switch key {
		case "cells":
			return n.readCells(d)
		case "metadata":
			return n.readMetadata(d)
		case "worksheets":
			return errors.New("the format is older than version 4")
		}
		return d.Decode(new(json.RawMessage))
	})
	if err != nil && len(bytes.TrimSpace(text)) > 0 {
		n.readTo = 0
		if len(n.Cells) > 0 {
			n.readTo = n.Cells[len(n.Cells)-1].Whole.End
		}
	}
	return n
}

// eachKey reads an object. The function must read the value of each key.
func eachKey(d *json.Decoder, read func(key string) error) error {
	if err := expect(d, '{'); err != nil {
		return err
	}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if err := read(key); err != nil {
			return err
		}
	}
	return expect(d, '}')
}

func expect(d *json.Decoder, want json.Delim) error {
	token, err := d.Token()
	if err == nil && token != want {
		return errors.New("expected " + want.String())
	}
	return err
}

func (n *Notebook) readCells(d *json.Decoder) error {
	if err := expect(d, '['); err != nil {
		return err
	}
	for d.More() {
		cell := Cell{Number: len(n.Cells) + 1, Whole: Span{Start: int(d.InputOffset())}}
		err := eachKey(d, func(key string) error {
			var value json.RawMessage
			err := d.Decode(&value)
			end := int(d.InputOffset())
			switch key {
			case "cell_type":
				cell.IsCode = string(value) == `"code"`
			case "source":
				cell.Source = Span{Start: end - len(value), End: end}
			}
			return err
		})
		if err != nil {
			return err
		}
		cell.Whole.End = int(d.InputOffset())
		n.Cells = append(n.Cells, cell)
	}
	return expect(d, ']')
}

func (n *Notebook) readMetadata(d *json.Decoder) error {
	var metadata struct {
		Kernel   struct{ Language string } `json:"kernelspec"`
		Language struct{ Name string }     `json:"language_info"`
	}
	err := d.Decode(&metadata)
	n.language = strings.ToLower(cmp.Or(metadata.Language.Name, metadata.Kernel.Language))
	return err
}

// notebookCode joins the code cells of a notebook. Its other cells are comments,
// and all else in it, outputs included, is data.
func notebookCode(text []byte) *Code {
	n := ReadNotebook(text)
	c := &Code{Language: lang.ID(n.language), host: text, from: []hostSpan{}}
	if n.language == "" || strings.Contains(n.language, "python") {
		c.Language = lang.Python
	}
	done := 0
	mark := func(end int, is grammar.Meaning) {
		c.overlays = append(c.overlays, grammar.Overlay{Span: Span{Start: done, End: end}, Is: is})
		done = end
	}
	for _, cell := range n.Cells {
		if cell.Source == (Span{}) {
			continue
		}
		mark(cell.Source.Start, grammar.Data)
		if !cell.IsCode {
			mark(cell.Source.End, grammar.Comment)
			continue
		}
		start := len(c.Text)
		c.decode(cell.Source)
		c.hideMagics(start)
		done = cell.Source.End
	}
	mark(n.readTo, grammar.Data)
	if n.readTo < len(text) {
		c.faults = append(c.faults, Span{Start: n.readTo, End: len(text)})
		mark(len(text), grammar.Unread)
	}
	return c
}

// decode appends the strings in a span of valid JSON, and a line end.
func (c *Code) decode(s Span) {
	add := func(text []byte, start, end int) {
		for _, b := range text {
			c.Text = append(c.Text, b)
			c.from = append(c.from, hostSpan{int32(start), int32(end)})
		}
	}
	inString, lastQuote := false, s.Start
	for at := s.Start; at < s.End; at++ {
		switch b := c.host[at]; {
		case b == '"':
			inString, lastQuote = !inString, at
		case !inString:
		case b == '\\':
			r, size := unescape(c.host[at:s.End])
			add(utf8.AppendRune(nil, r), at, at+size)
			at += size - 1
		default:
			add(c.host[at:at+1], at, at+1)
		}
	}
	add([]byte("\n"), lastQuote, lastQuote)
}

// unescape returns the character of the JSON escape that a text starts with, and its length.
func unescape(text []byte) (r rune, size int) {
	const unit = len(`\u0000`)
	if text[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, text[1])]), 2
	}
	hex := func(at int) rune {
		n, _ := strconv.ParseUint(string(text[at+2:at+unit]), 16, 16)
		return rune(n)
	}
	if utf16.IsSurrogate(hex(0)) && bytes.HasPrefix(text[unit:], []byte(`\u`)) {
		return utf16.DecodeRune(hex(0), hex(unit)), 2 * unit
	}
	return hex(0), unit
}

// SourceLine returns the text of a line of a notebook that is one string of a cell's source.
func SourceLine(line string) (text string, ok bool) {
	err := json.Unmarshal([]byte(strings.TrimSuffix(strings.TrimSpace(line), ",")), &text)
	return strings.TrimRight(text, "\r\n"), err == nil
}
