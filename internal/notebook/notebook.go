// Package notebook finds the cells in the JSON of a Jupyter notebook.
//
// A cell's source is a list of JSON strings, which Jupyter writes one to a line.
// So a line of the file is most often one line of a cell, and every position
// here is one in the file.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/offsets"
)

// A Span is a half-open range of bytes.
type Span = offsets.Span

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
	// Language is that of the kernel in lower case, or empty.
	Language string
	// ReadTo is where the JSON stopped making sense, or the text's length.
	ReadTo int
}

// Read returns the cells of a notebook, or those before an error in its JSON.
func Read(text []byte) *Notebook {
	n := &Notebook{ReadTo: len(text)}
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
		n.ReadTo = 0
		if len(n.Cells) > 0 {
			n.ReadTo = n.Cells[len(n.Cells)-1].Whole.End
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
	n.Language = strings.ToLower(cmp.Or(metadata.Language.Name, metadata.Kernel.Language))
	return err
}

// CellAt returns the cell that holds an offset, or nil.
func (n *Notebook) CellAt(offset int) *Cell {
	i := sort.Search(len(n.Cells), func(i int) bool { return n.Cells[i].Whole.End > offset })
	if i == len(n.Cells) || n.Cells[i].Whole.Start > offset {
		return nil
	}
	return &n.Cells[i]
}

// Inside returns what a line holds between its quotes, without a final line
// end, if the line is one string of a list.
func Inside(text []byte, line Span) (Span, bool) {
	value := bytes.TrimLeft(text[line.Start:line.End], " \t")
	start := line.End - len(value)
	value = bytes.TrimSuffix(bytes.TrimSpace(value), []byte(","))
	var decoded string
	if len(value) == 0 || value[0] != '"' || json.Unmarshal(value, &decoded) != nil {
		return line, false
	}
	inside := value[1 : len(value)-1]
	if strings.HasSuffix(decoded, "\n") {
		inside = bytes.TrimSuffix(inside, []byte(`\n`))
	}
	if strings.HasSuffix(decoded, "\r\n") {
		inside = bytes.TrimSuffix(inside, []byte(`\r`))
	}
	return Span{Start: start + 1, End: start + 1 + len(inside)}, true
}

// Unescape undoes the escapes in part of a JSON string. Those of characters that
// do not print stay as they are, and so does one that is cut short.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return escape().ReplaceAllStringFunc(text, func(written string) string {
		var meant string
		err := json.Unmarshal([]byte(`"`+written+`"`), &meant)
		r, _ := utf8.DecodeRuneInString(meant)
		if err != nil || r == utf8.RuneError || !unicode.IsPrint(r) && r != '\t' {
			return written
		}
		return meant
	})
}

// escape matches one escape of JSON, or the two that spell a surrogate pair.
var escape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.`)
})
