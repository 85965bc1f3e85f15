// Package lexer cuts source text into tokens, for languages that have no grammar.
//
// A language's rules say how it writes comments and strings. Code inside a
// string is a hole, whose tokens lie between an empty Open and an empty Close:
//
//	"a\(f(x))b"   gives   "a\(   Open f ( x ) Close   )b"
//
// A bracket is a token that opens or closes a group: ( [ { or, in some
// languages, a word such as do or end. A flaw is text that no valid file holds.
//
// Whatever the text, the time is linear, tokens are in order, and every Open
// has its Close. Where the text lacks a closing bracket, an empty one stands
// where the indentation says that it belongs.
package lexer

import (
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/offsets"
)

// A Kind is a class of tokens.
type Kind uint8

// The kinds of token. The zero Token has none of them.
const (
	Word   Kind = iota + 1 // a name or a keyword
	Number                 // a number, or an atom such as :ok
	String                 // a literal, or the part of one between holes
	Punct
	Open
	Close
)

// A Token is a run of bytes that is neither space nor comment.
type Token struct {
	Start, End int32
	// Match indexes the other bracket of an Open or a Close.
	Match int32
	// Indent is the indentation of the token's line, in columns.
	Indent int32
	Kind   Kind
	// First says that no token is before this one on its line.
	First bool

	shape shape // of a bracket
}

// A Span is a half-open range of bytes.
type Span = offsets.Span

// A File is a text in pieces.
type File struct {
	Tokens   []Token
	Comments []Span
	// Directives are the lines for a preprocessor, which have no tokens.
	Directives []Span
	// Skipped is text that has no tokens though it is no comment: a branch of an
	// #if that repeats half a construct, or the page around PHP code.
	Skipped []Span
	// Flaws are brackets that match no other, and literals and comments that do not end.
	Flaws []Span
}

// Rules describe a language.
type Rules struct {
	lineComments []string
	// blockComment holds the opening and the closing of a comment.
	blockComment   [2]string
	nestedComments bool
	// quotes are tried in order, so """ must be before ".
	quotes []quote
	// directives says that a line that starts with # is for a preprocessor.
	directives bool
	// wordStarts and wordParts are bytes besides letters, digits and "_".
	wordStarts, wordParts string
	// special, if set, is tried first for each token, and reports whether it took any text.
	special func(*lexer) bool
	// bracket, if set, says whether a word is an Open or a Close, or else returns Word.
	bracket func(l *lexer, word string) Kind
}

type lexer struct {
	*Rules
	File
	text string
	at   int

	first  bool // the line has no token yet
	indent int32
	depth  int // brackets opened less brackets closed

	holes      []hole  // around the position, innermost last
	heredocs   []quote // whose text starts on the next line
	conditions []int   // the depth at each #if around the position

	inPattern    bool // in shell, between "case x in" or ";;" and the next ")"
	patternDepth int  // the depth at which that pattern starts
	inLoop       bool // in Ruby, on the line of a while, whose "do" opens nothing
	inBody       bool // in SQL, inside a function's quoted body
}

// Scan cuts a text into tokens.
func (rules *Rules) Scan(text string) *File {
	const bytesPerToken = 6
	l := &lexer{Rules: rules, text: text}
	l.Tokens = make([]Token, 0, len(text)/bytesPerToken)
	l.startLine()
	l.run()
	l.matchBrackets()
	return &l.File
}

func (l *lexer) run() {
	for l.at < len(l.text) {
		c := l.text[l.at]
		switch {
		case c == '\n':
			l.endLine()
		case c <= ' ':
			l.at++
		case l.special != nil && l.special(l):
		case isLetter(c):
			l.word()
		case ascii.IsDigit(c):
			l.number()
		case l.comment() || l.literal() || l.directive() || l.inHole():
		case strings.IndexByte(l.wordStarts, c) >= 0:
			l.word()
		default:
			l.punctuation()
		}
	}
}

func (l *lexer) endLine() {
	l.at++
	if len(l.heredocs) > 0 {
		next := l.heredocs[0]
		l.heredocs = l.heredocs[1:]
		l.first = false
		l.quoted(next, l.at)
		return
	}
	l.startLine()
	l.abandonHoles()
}

func (l *lexer) startLine() {
	const tab = 4
	l.first, l.indent, l.inLoop = true, 0, false
	for ; l.peek(0) == ' ' || l.peek(0) == '\t'; l.at++ {
		if l.peek(0) == '\t' {
			l.indent += tab - 1
		}
		l.indent++
	}
}

// emit adds the token from start to end, and goes on after it.
func (l *lexer) emit(kind Kind, start, end int) {
	l.at = min(end, len(l.text))
	l.Tokens = append(l.Tokens, Token{Start: int32(start), End: int32(l.at), Kind: kind, First: l.first, Indent: l.indent})
	l.first = false
}

func (l *lexer) emitBracket(kind Kind, s shape, start, end int) {
	l.emit(kind, start, end)
	l.Tokens[len(l.Tokens)-1].shape = s
	if kind == Open {
		l.depth++
	} else {
		l.depth--
	}
}

func (l *lexer) word() {
	start, end := l.at, l.wordEnd(l.at+1)
	if l.bracket != nil {
		kind := l.bracket(l, l.text[start:end])
		if kind != Word {
			l.emitBracket(kind, wordShape, start, end)
			return
		}
	}
	l.emit(Word, start, end)
}

func (l *lexer) wordEnd(at int) int {
	for at < len(l.text) && (ascii.IsWord(l.text[at]) || strings.IndexByte(l.wordParts, l.text[at]) >= 0) {
		at++
	}
	return at
}

func (l *lexer) number() {
	n := 1
	for ascii.IsWord(l.peek(n)) || (l.peek(n) == '.' || l.peek(n) == '\'') && ascii.IsDigit(l.peek(n+1)) {
		n++
	}
	l.emit(Number, l.at, l.at+n)
}

// punctuation takes a bracket or an operator. It never joins ">" to what
// follows, since that may close a list of type arguments.
func (l *lexer) punctuation() {
	start := l.at
	i := strings.IndexByte("([{", l.peek(0))
	if i >= 0 {
		l.emitBracket(Open, shape(i), start, start+1)
		return
	}
	i = strings.IndexByte(")]}", l.peek(0))
	if i >= 0 {
		l.emitBracket(Close, shape(i), start, start+1)
		return
	}
	length := 1
	switch l.text[start:min(start+2, len(l.text))] {
	case "==", "!=", "..":
		length = 2
		if l.peek(2) == l.peek(1) {
			length = 3
		}
	case "=>", "->", "::", "<=", "&&", "||", "??", "?.", ":=", "+=", "-=", "*=", "/=", "|=", "&=", "++", "--", "|>", "<-":
		length = 2
	case ">=":
		if start > 0 && l.text[start-1] == ' ' {
			length = 2
		}
	}
	l.emit(Punct, start, start+length)
}

// comment takes the comment at the position, if there is one.
func (l *lexer) comment() bool {
	if l.blockComment[0] != "" && l.has(l.blockComment[0]) {
		l.longComment()
		return true
	}
	for _, opening := range l.lineComments {
		if l.has(opening) {
			l.emitComment(l.lineEnd(l.at))
			return true
		}
	}
	return false
}

func (l *lexer) longComment() {
	opening, closing := l.blockComment[0], l.blockComment[1]
	depth := 1
	for at := l.at + len(opening); at < len(l.text); {
		switch {
		case strings.HasPrefix(l.text[at:], closing):
			at += len(closing)
			depth--
			if depth == 0 {
				l.emitComment(at)
				return
			}
		case l.nestedComments && strings.HasPrefix(l.text[at:], opening):
			at += len(opening)
			depth++
		default:
			at++
		}
	}
	l.flaw(l.at, len(l.text))
	l.emitComment(len(l.text))
}

func (l *lexer) emitComment(end int) {
	l.Comments = append(l.Comments, Span{Start: l.at, End: end})
	l.at = end
}

func (l *lexer) flaw(start, end int) { l.Flaws = append(l.Flaws, Span{Start: start, End: end}) }

// peek returns the byte n after the position, or 0 outside the text.
func (l *lexer) peek(n int) byte {
	at := l.at + n
	if 0 <= at && at < len(l.text) {
		return l.text[at]
	}
	return 0
}

func (l *lexer) has(prefix string) bool { return strings.HasPrefix(l.text[l.at:], prefix) }

// runOf counts how often c repeats from n bytes after the position, up to a
// limit that no delimiter reaches.
func (l *lexer) runOf(c byte, n int) int {
	const longest = 64
	count := 0
	for count < longest && l.peek(n+count) == c {
		count++
	}
	return count
}

// ahead returns the rest of the line, cut short so that to look at it takes constant time.
func (l *lexer) ahead() string {
	const farthest = 1000
	rest, _, _ := strings.Cut(l.text[l.at:min(l.at+farthest, len(l.text))], "\n")
	return rest
}

// lineEnd returns where the line around an offset ends, before any "\r\n".
func (l *lexer) lineEnd(at int) int {
	n := strings.IndexByte(l.text[at:], '\n')
	if n < 0 {
		return len(l.text)
	}
	if n > 0 && l.text[at+n-1] == '\r' {
		n--
	}
	return at + n
}

// previous returns the kind and text of the last token, if there is one.
func (l *lexer) previous() (Kind, string) {
	if len(l.Tokens) == 0 {
		return 0, ""
	}
	last := l.Tokens[len(l.Tokens)-1]
	return last.Kind, l.text[last.Start:last.End]
}

// isLetter reports whether a name can begin with c.
func isLetter(c byte) bool { return ascii.IsLetter(c) || c == '_' || c >= utf8.RuneSelf }
