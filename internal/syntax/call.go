package syntax

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// longestCall is the most lines that CallAround looks through.
const longestCall = 16

// CallAround returns the lines of the call whose name is at an offset, or else
// of the innermost one whose arguments hold it. The offset lies on the given
// line. The result is zero if there is no such call, or if it takes one line or very many.
func (f *Facts) CallAround(text []byte, offset, line int) LineRange {
	open := f.argumentsAfter(text, offset)
	if open < 0 {
		open = f.argumentsAround(text, offset)
	}
	if open < 0 {
		return LineRange{}
	}
	lines := LineRange{Start: line - bytes.Count(text[min(open, offset):max(0, offset)], []byte("\n"))}
	lines.End = lines.Start
	depth := 0
	for at := open; at < min(len(text), open+longestCall*maxLabel) && lines.End-lines.Start < longestCall; at++ {
		switch {
		case text[at] == '\n':
			lines.End++
		case f.isMark(text, at, '('):
			depth++
		case f.isMark(text, at, ')'):
			depth--
			if depth == 0 && lines.End > lines.Start {
				return lines
			}
		}
		if depth == 0 {
			break
		}
	}
	return LineRange{}
}

// isMark reports whether a byte is some punctuation, and not in a string or a comment.
func (f *Facts) isMark(text []byte, at int, mark byte) bool {
	if text[at] != mark {
		return false
	}
	role, _ := f.RoleAt(at)
	return !role.Has(Prose | RoleUnknown)
}

// opensArguments reports whether a byte is the parenthesis after a called name.
func (f *Facts) opensArguments(text []byte, at int) bool {
	name := len(bytes.TrimSuffix(text[:at], []byte("!"))) - 1
	if name < 0 || !f.isMark(text, at, '(') {
		return false
	}
	role, _ := f.RoleAt(name)
	return role.Has(RoleCall)
}

// argumentsAfter returns where the arguments open of the name at an offset, or -1.
func (f *Facts) argumentsAfter(text []byte, offset int) int {
	for at := max(0, offset); at < min(len(text), offset+maxLabel); at++ {
		if f.opensArguments(text, at) {
			return at
		}
		if !ascii.IsWord(text[at]) && text[at] != '!' {
			break
		}
	}
	return -1
}

// argumentsAround returns where the arguments open that hold an offset, or -1.
// A function among them is a place of its own.
func (f *Facts) argumentsAround(text []byte, offset int) int {
	function, _ := f.FunctionAt(offset)
	depth := 0
	for at := min(offset, len(text)) - 1; at >= max(function.Start, offset-longestCall*maxLabel); at-- {
		switch {
		case f.isMark(text, at, ')'):
			depth++
		case depth > 0 && f.isMark(text, at, '('):
			depth--
		case f.opensArguments(text, at):
			return at
		}
	}
	return -1
}
