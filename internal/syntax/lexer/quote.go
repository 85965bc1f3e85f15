package lexer

import (
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A quote describes one form of string.
type quote struct {
	open, close string
	// raw says that a backslash escapes nothing.
	raw bool
	// doubled says that the closing, written twice, stands for itself.
	doubled bool
	// multiline says that the string may hold a line's end.
	multiline bool
	// heredoc says that the closing is a word at the start of a line.
	heredoc bool
	// nests says that the opening is a bracket, which may be in the string in pairs.
	nests bool

	// hole opens code in the string, which the match of its bracket closes.
	hole string
	// formats says that a colon in a hole starts a format, which is not code.
	formats bool
	// dollar says that $name is code.
	dollar bool
}

// A hole is code inside a string.
type hole struct {
	quote  quote
	depth  int   // of brackets, just inside the hole
	indent int32 // of the line on which it opened
}

// literal takes the string at the position, if one of the language's quotes opens there.
func (l *lexer) literal() bool {
	for i := range l.quotes {
		if l.has(l.quotes[i].open) {
			return l.open(l.quotes[i], len(l.quotes[i].open))
		}
	}
	return false
}

// open takes a string whose opening, with any prefix, is some bytes long. It returns true.
func (l *lexer) open(q quote, length int) bool {
	start := l.at
	l.at = min(start+length, len(l.text))
	l.quoted(q, start)
	return true
}

// quoted reads on in a string, to its end or its next hole. The token begins at start.
func (l *lexer) quoted(q quote, start int) {
	nested := 0
	for l.at < len(l.text) {
		c := l.text[l.at]
		switch {
		case q.heredoc && l.closesHeredoc(q):
			l.emit(String, start, l.at)
			return
		case q.hole == "{" && l.has("{{"), q.doubled && c == q.close[0] && l.peek(1) == c:
			l.at += 2
		case q.hole != "" && c == q.hole[0] && l.has(q.hole):
			l.emit(String, start, l.at+len(q.hole))
			l.emitBracket(Open, holeShape, l.at, l.at)
			l.holes = append(l.holes, hole{quote: q, depth: l.depth, indent: l.indent})
			return
		case q.dollar && c == '$' && isLetter(l.peek(1)):
			l.emit(String, start, l.at+1)
			l.emit(Word, l.at, l.nameEnd(l.at))
			start = l.at
		case c == '\\' && !q.raw:
			l.skipEscape()
		case q.nests && c == q.open[0]:
			nested++
			l.at++
		case nested > 0 && c == q.close[0]:
			nested--
			l.at++
		case !q.heredoc && c == q.close[0] && l.has(q.close):
			l.emit(String, start, l.at+len(q.close)+l.extraQuotes(q))
			return
		case !q.multiline && (c == '\n' || l.has("\r\n")):
			l.flaw(start, l.at)
			l.emit(String, start, l.at)
			return
		default:
			l.at++
		}
	}
	l.flaw(start, len(l.text))
	l.emit(String, start, len(l.text))
}

func (l *lexer) skipEscape() {
	if l.has("\\\r\n") {
		l.at++
	}
	l.at = min(l.at+2, len(l.text))
}

// extraQuotes counts the quotes after a closing that are still the string's, as in """say "a"""".
func (l *lexer) extraQuotes(q quote) int {
	if q.raw && q.close == `"""` {
		return l.runOf('"', len(q.close))
	}
	return 0
}

func (l *lexer) nameEnd(at int) int {
	for at < len(l.text) && ascii.IsWord(l.text[at]) {
		at++
	}
	return at
}

// closesHeredoc steps over a heredoc's closing, if that starts the line at the position.
func (l *lexer) closesHeredoc(q quote) bool {
	if l.peek(-1) != '\n' {
		return false
	}
	rest, ok := strings.CutPrefix(strings.TrimLeft(l.text[l.at:], " \t"), q.close)
	if !ok || rest != "" && strings.IndexByte("\r\n;,)", rest[0]) < 0 {
		return false
	}
	l.at = len(l.text) - len(rest)
	return true
}

// heredoc takes a heredoc's tag, some bytes after the position, and reports
// whether there is one. Its text follows the line, with the holes of q unless
// the tag is in single quotes.
func (l *lexer) heredoc(q quote, n int) bool {
	const longestTag = 64
	mark := l.peek(n)
	if mark == '\'' || mark == '"' || mark == '\\' {
		n++
	}
	start := n
	for n-start < longestTag && (ascii.IsWord(l.peek(n)) || l.peek(n) == '-' && isLetter(l.peek(n+1))) {
		n++
	}
	if !isLetter(l.peek(start)) {
		return false
	}
	if mark == '\'' || mark == '\\' {
		q = quote{raw: true}
	}
	q.close, q.heredoc, q.multiline = l.text[l.at+start:l.at+n], true, true
	if (mark == '\'' || mark == '"') && l.peek(n) == mark {
		n++
	}
	l.heredocs = append(l.heredocs, q)
	l.emit(String, l.at, l.at+n)
	return true
}

// inHole goes back to the string around the position if the hole ends there.
func (l *lexer) inHole() bool {
	if len(l.holes) == 0 {
		return false
	}
	h := l.holes[len(l.holes)-1]
	closing := byte('}')
	if strings.HasSuffix(h.quote.hole, "(") {
		closing = ')'
	}
	isFormat := h.quote.formats && l.peek(0) == ':' && l.peek(1) != ':'
	if l.depth > h.depth || l.peek(0) != closing && !isFormat {
		return false
	}
	l.closeHole()
	return l.open(h.quote, 1)
}

func (l *lexer) closeHole() {
	l.emitBracket(Close, holeShape, l.at, l.at)
	l.depth = l.holes[len(l.holes)-1].depth - 1
	l.holes = l.holes[:len(l.holes)-1]
}

// abandonHoles gives up on half-typed one-line strings, when a line starts that
// is not indented under them.
func (l *lexer) abandonHoles() {
	for len(l.holes) > 0 {
		h := l.holes[len(l.holes)-1]
		continues := l.indent > h.indent || l.peek(0) == '.'
		if h.quote.multiline || continues || l.depth > h.depth && strings.IndexByte(")]}{", l.peek(0)) >= 0 {
			return
		}
		last := int(l.Tokens[len(l.Tokens)-1].End)
		l.flaw(last-1, last)
		l.holes = l.holes[:len(l.holes)-1]
	}
}

// delimited returns the quote that a byte opens, as in Ruby's %w[a b].
func delimited(opening byte) quote {
	closing := closingOf(opening)
	return quote{open: string(opening), close: string(closing), nests: closing != opening, multiline: true}
}

// closingOf returns the bracket that closes an opening one, and any other byte as it is.
func closingOf(opening byte) byte {
	i := strings.IndexByte("([{<", opening)
	if i >= 0 {
		return ")]}>"[i]
	}
	return opening
}
