package embedded

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/notebook"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// notebookCode joins the code cells of a notebook. Its other cells are comments,
// and all else in it, outputs included, is data.
func notebookCode(text []byte) *Code {
	n := notebook.Read(text)
	c := &Code{Language: lang.ID(n.Language), host: text, from: []hostSpan{}}
	if n.Language == "" || strings.Contains(n.Language, "python") {
		c.Language = lang.Python
	}
	done := 0
	mark := func(end int, is grammar.Meaning) {
		c.overlays = append(c.overlays, grammar.Overlay{Span: Span{Start: done, End: end}, Is: is})
		done = end
	}
	for _, cell := range n.Cells {
		if cell.Source == (notebook.Span{}) {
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
	mark(n.ReadTo, grammar.Data)
	if n.ReadTo < len(text) {
		c.faults = append(c.faults, Span{Start: n.ReadTo, End: len(text)})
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
		b := c.host[at]
		switch {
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
