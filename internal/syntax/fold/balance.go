package fold

import (
	"bytes"
	"iter"
)

// A balance counts what some text has begun and not ended. It knows no language,
// and counts in strings and comments too.
type balance struct {
	braces, parentheses, brackets int
	comments, tags, conditions    int // /* and <? and #if
	// These are even when all have ended.
	quotes, backquotes, triples int
	// endsOuter says that the text ends a block or an #if that began before it.
	endsOuter bool
}

// isClosed reports whether some text, by its counts, ends all that it begins.
func isClosed(text []byte) bool {
	var b balance
	b.add(text)
	return b.isClosed()
}

// closedParts cuts a text wherever a block ends at the margin, before a blank line, and
// yields the parts that are closed.
func closedParts(text []byte) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		var sum balance
		start, counted := 0, 0
		for brace := range indexes(text, '}') {
			if brace == 0 || text[brace-1] != '\n' {
				continue
			}
			sum.add(text[counted : brace+1])
			counted = brace + 1
			rest := bytes.TrimPrefix(text[counted:], []byte(";"))
			if !bytes.HasPrefix(rest, []byte("\n\n")) && !bytes.HasPrefix(rest, []byte("\r\n\r\n")) {
				continue
			}
			end := len(text) - len(rest)
			if sum.isClosed() && !yield(Span{Start: start, End: end}) {
				return
			}
			start, sum = end, balance{}
		}
	}
}

func (b *balance) isClosed() bool {
	return b.braces == 0 && b.parentheses == 0 && b.brackets == 0 && b.comments == 0 && b.tags == 0 &&
		b.conditions == 0 && b.quotes%2 == 0 && b.backquotes%2 == 0 && b.triples%2 == 0 && !b.endsOuter
}

// add counts some more lines. A pass for each mark is quicker than one for all, as it takes many bytes a step.
func (b *balance) add(text []byte) {
	b.braces += count(text, '{') - count(text, '}')
	b.parentheses += count(text, '(') - count(text, ')')
	b.brackets += count(text, '[') - count(text, ']')
	b.endsOuter = b.endsOuter || b.braces < 0
	b.addComment(text)
}

// addComment counts lines that look like a comment, but may be the end of a string.
func (b *balance) addComment(text []byte) {
	isAt := func(i int, c byte) bool { return 0 <= i && i < len(text) && text[i] == c }
	quotes := count(text, '"')
	b.quotes += quotes
	if quotes >= 3 {
		b.triples += bytes.Count(text, []byte(`"""`))
	}
	b.backquotes += count(text, '`')
	for i := range indexes(text, '/') {
		b.comments += oneIf(isAt(i+1, '*')) - oneIf(isAt(i-1, '*'))
	}
	for i := range indexes(text, '?') {
		b.tags += oneIf(isAt(i-1, '<')) - oneIf(isAt(i+1, '>'))
	}
	for i := range indexes(text, '\'') {
		b.triples += oneIf(isAt(i+1, '\'') && isAt(i+2, '\'') && !isAt(i-1, '\''))
	}
	for i := range indexes(text, '#') {
		if i == 0 || text[i-1] == '\n' {
			b.addDirective(bytes.TrimLeft(text[i+1:], " \t"))
		}
	}
}

// addDirective counts the text after a # that starts a line.
func (b *balance) addDirective(directive []byte) {
	switch {
	case bytes.HasPrefix(directive, []byte("if")):
		b.conditions++
	case bytes.HasPrefix(directive, []byte("endif")):
		b.conditions--
		b.endsOuter = b.endsOuter || b.conditions < 0
	case bytes.HasPrefix(directive, []byte("el")):
		b.endsOuter = b.endsOuter || b.conditions == 0
	}
}

func count(text []byte, c byte) int { return bytes.Count(text, []byte{c}) }

// indexes yields each place of a byte.
func indexes(text []byte, c byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			skipped := bytes.IndexByte(text[at:], c)
			at += skipped
			if skipped < 0 || !yield(at) {
				return
			}
		}
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
