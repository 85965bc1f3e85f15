package lexer

// This file holds what is particular to the tokens of the languages that write blocks in braces.

import (
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
)

// cppRawString takes R"tag(text)tag".
func cppRawString(l *lexer) bool {
	if !l.has(`R"`) && !l.has(`LR"`) && !l.has(`u8R"`) {
		return false
	}
	opening, _, ok := strings.Cut(l.ahead(), "(")
	_, tag, _ := strings.Cut(opening, `"`)
	return ok && l.open(quote{close: ")" + tag + `"`, raw: true, multiline: true}, len(opening)+1)
}

// objectiveC takes @"text", and a keyword such as @end as one word.
func objectiveC(l *lexer) bool {
	switch {
	case l.has(`@"`):
		return l.open(quote{close: `"`}, 2)
	case l.peek(0) == '@' && isLetter(l.peek(1)):
		l.word()
		return true
	}
	return cppRawString(l)
}

func objectiveCBracket(l *lexer, word string) Kind {
	switch word {
	case "@interface", "@implementation":
		return Open
	case "@protocol":
		if !strings.ContainsAny(l.ahead(), ";(") { // neither "@protocol A;" nor "@protocol(A)"
			return Open
		}
	case "@end":
		return Close
	}
	return Word
}

// csharpString takes a verbatim, an interpolated or a raw string.
func csharpString(l *lexer) bool {
	c := l.peek(0)
	if c != '"' && c != '$' && c != '@' {
		return false
	}
	ats := l.runOf('@', 0)
	dollars := l.runOf('$', ats)
	ats += l.runOf('@', ats+dollars)
	quotes := l.runOf('"', ats+dollars)
	q := quote{close: `"`, hole: strings.Repeat("{", dollars), formats: true}
	switch {
	case quotes == 0:
		return false
	case ats > 0:
		q.raw, q.doubled, q.multiline = true, true, true
	case quotes >= 3:
		q.close, q.raw, q.multiline = strings.Repeat(`"`, quotes), true, true
	}
	return l.open(q, ats+dollars+len(q.close))
}

func swift(l *lexer) bool {
	switch l.peek(0) {
	case '#':
		return swiftHash(l)
	case '/':
		return l.peek(1) != ' ' && l.peek(1) != ')' && l.peek(1) != '=' && !l.follows("func operator") && l.regex()
	}
	return backquotedName(l)
}

// swiftHash takes #"text"#, #/pattern/#, a line of conditional compilation, or a macro's name.
func swiftHash(l *lexer) bool {
	n := l.runOf('#', 0)
	hashes := l.text[l.at : l.at+n]
	switch {
	case l.peek(n) == '"':
		quotes := `"`
		if l.runOf('"', n) >= 3 && l.peek(n+3) <= ' ' {
			quotes = `"""`
		}
		q := quote{close: quotes + hashes, hole: `\` + hashes + "(", raw: true, multiline: len(quotes) > 1}
		return l.open(q, n+len(quotes))
	case l.peek(n) == '/':
		return l.open(quote{close: "/" + hashes, raw: true, multiline: true}, n+1)
	case !isLetter(l.peek(1)):
		return false
	}
	switch l.text[l.at:l.nameEnd(l.at+1)] {
	case "#if", "#elseif", "#else", "#endif":
		l.directiveLine(false)
	default:
		l.word()
	}
	return true
}

// backquotedName takes `a name`.
func backquotedName(l *lexer) bool { return l.peek(0) == '`' && l.quotedName(1, '`') }

// quotedName takes a name whose opening is some bytes long, if it closes on the line.
func (l *lexer) quotedName(opening int, closing byte) bool {
	n := strings.IndexByte(l.ahead()[opening:], closing)
	if n <= 0 {
		return false
	}
	l.emit(Word, l.at, l.at+opening+n+1)
	return true
}

func dartRawString(l *lexer) bool {
	mark := l.peek(1)
	if l.peek(0) != 'r' || mark != '"' && mark != '\'' {
		return false
	}
	q := l.singleOrTriple(1)
	q.raw = true
	return l.open(q, 1+len(q.close))
}

// singleOrTriple returns the quote that opens n bytes after the position.
func (l *lexer) singleOrTriple(n int) quote {
	start := l.at + n
	if l.runOf(l.peek(n), n) >= 3 {
		return quote{close: l.text[start : start+3], multiline: true}
	}
	return quote{close: l.text[start : start+1]}
}

// scala takes a character, the string after an interpolator such as s, or a quoted name.
func scala(l *lexer) bool {
	if l.peek(0) == '"' && ascii.IsWord(l.peek(-1)) {
		q := l.singleOrTriple(0)
		q.hole, q.dollar, q.raw = "${", true, q.multiline
		return l.open(q, len(q.close))
	}
	return l.character() || backquotedName(l)
}

// character takes 'a' or '\n', where a lone ' means something else.
func (l *lexer) character() bool {
	if l.peek(0) != '\'' {
		return false
	}
	_, size := utf8.DecodeRuneInString(l.text[l.at+1:])
	return (l.peek(1) == '\\' || l.peek(1+size) == '\'') && l.open(quote{close: "'"}, 1)
}

// rust takes a character, a lifetime or a raw string.
func rust(l *lexer) bool {
	if l.character() {
		return true
	}
	if l.peek(0) == '\'' {
		l.emit(Number, l.at, l.nameEnd(l.at+1))
		return true
	}
	prefix := 0
	if l.peek(0) == 'b' || l.peek(0) == 'c' {
		prefix++
	}
	hashes := l.runOf('#', prefix+1)
	if l.peek(prefix) != 'r' || l.peek(prefix+1+hashes) != '"' {
		return false
	}
	return l.open(quote{close: `"` + strings.Repeat("#", hashes), raw: true, multiline: true}, prefix+hashes+2)
}

// javaScript takes a regular expression, or an apostrophe in the text of JSX.
func javaScript(l *lexer) bool {
	if l.peek(0) == '\'' && ascii.IsWord(l.peek(-1)) && isLetter(l.peek(1)) && !l.follows("from case return in") {
		l.emit(Punct, l.at, l.at+1)
		return true
	}
	return l.peek(0) == '/' && l.peek(-1) != '<' && l.regex()
}

// regex takes /pattern/, if an operand may be at the position.
func (l *lexer) regex() bool {
	if l.has("//") || l.has("/*") || !l.wantsOperand() {
		return false
	}
	line, inClass := l.ahead(), false
	for n := 1; n < len(line); n++ {
		switch line[n] {
		case '\\':
			n++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				l.emit(String, l.at, l.nameEnd(l.at+n+1))
				return true
			}
		}
	}
	return false
}

// wantsOperand reports whether the last token leaves an expression unfinished.
func (l *lexer) wantsOperand() bool {
	kind, text := l.previous()
	switch kind {
	case Word:
		return l.follows("return case typeof in of yield await when and or not if unless elsif while then")
	case Punct:
		return text != "++" && text != "--"
	default:
		return kind == Open || kind == 0
	}
}

// follows reports whether the last token is one of some, which are listed with spaces between.
func (l *lexer) follows(list string) bool {
	_, text := l.previous()
	for item := range strings.SplitSeq(list, " ") {
		if item == text {
			return true
		}
	}
	return false
}

// php takes the page around the code, a # comment or a heredoc.
func php(l *lexer) bool {
	switch {
	case l.has("?>") || len(l.Tokens) == 0 && len(l.Skipped) == 0:
		l.skipPage()
		return true
	case l.peek(0) == '#' && l.peek(1) != '[':
		l.emitComment(l.lineEnd(l.at))
		return true
	}
	return l.has("<<<") && l.heredoc(quote{}, len("<<<"))
}

// skipPage goes past the next tag that opens PHP code.
func (l *lexer) skipPage() {
	if l.has("?>") {
		l.emit(Punct, l.at, l.at+len("?>"))
	}
	page, _, found := strings.Cut(l.text[l.at:], "<?")
	l.Skipped = append(l.Skipped, Span{Start: l.at, End: l.at + len(page)})
	l.at += len(page)
	if found {
		l.at = l.nameEnd(l.at + len("<?"))
		l.first = true
	}
}

// zig takes a line of a multiline string, or @"a name".
func zig(l *lexer) bool {
	if l.has(`\\`) {
		l.emit(String, l.at, l.lineEnd(l.at))
		return true
	}
	return l.has(`@"`) && l.quotedName(2, '"')
}

func hcl(l *lexer) bool {
	return l.has("<<") && l.heredoc(quote{hole: "${", raw: true}, len("<<")+l.runOf('-', 2))
}
