package grammar

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

var rubyForms = []form{
	// The symbol of a global variable with a mark for its name.
	replacing(":$", "(?:^|[\\s(\\[{]):(\\$[^\\w\\s])", "xx"),
	// An endless method whose body is a call without parentheses.
	replacing("def ", `^\s*def [\w.?!]+(?:\([^()]*\))? = [\w.?!]+( )[\w"':@]`, "+").atErrors(),
}

// leadingOperator starts a line, and continues the one before.
var leadingOperator = blanking("", `^\s*(&&|\|\||and\b|or\b)`)

func mendRuby(d *draft) {
	d.replace(rubyForms...)
	for operator := range d.find(leadingOperator) {
		joinWithLineBefore(d, operator.Start)
	}
}

// joinWithLineBefore blanks the line end before an offset, and the comment before that.
func joinWithLineBefore(d *draft, at int) {
	end := d.lineStart(at) - 1
	if end < 0 {
		return
	}
	before := Span{Start: d.lineStart(end), End: end}
	comment := bytes.LastIndex(d.at(before), []byte(" #"))
	if comment >= 0 && !bytes.ContainsAny(d.text[before.Start+comment:end], `"'`) {
		d.blank(Span{Start: before.Start + comment, End: end})
		d.overlay(Span{Start: before.Start + comment + 1, End: end}, Comment)
	}
	d.put(end, ' ')
}

// sanitizeRuby breaks up what could open a heredoc with a terminator over 255
// bytes long, which aborts the process in the grammar's scanner.
func sanitizeRuby(d *draft) {
	const longest = 255
	for at := range d.occurrences("<<") {
		word := bytes.TrimLeft(d.text[at+2:min(len(d.text), at+5+longest)], "~-")
		if len(word) <= longest {
			continue
		}
		ends := bytes.ContainsFunc(word[:longest+1], func(r rune) bool { return r < 0x80 && !ascii.IsWord(byte(r)) })
		if word[0] == '"' || word[0] == '\'' || word[0] == '`' {
			ends = bytes.IndexByte(word[1:longest+1], word[0]) >= 0
		}
		if !ends {
			d.put(at+1, ' ')
		}
	}
}
