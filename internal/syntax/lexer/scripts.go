package lexer

// This file holds what is particular to the tokens of Python, SQL, and the
// languages that end a block with a word.

import (
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
)

// python takes a string with its prefix, or a backslash that joins two lines.
func python(l *lexer) bool {
	if l.joinedLine() {
		return true
	}
	n := 0
	for n < 2 && strings.IndexByte("rbuftRBUFT", l.peek(n)) >= 0 {
		n++
	}
	if l.peek(n) != '"' && l.peek(n) != '\'' {
		return false
	}
	q := l.singleOrTriple(n)
	if strings.ContainsAny(l.text[l.at:l.at+n], "ftFT") {
		q.hole, q.formats = "{", true
	}
	return l.open(q, n+len(q.close))
}

// joinedLine steps over a backslash at a line's end, so that no new line starts.
func (l *lexer) joinedLine() bool {
	if !l.has("\\\n") && !l.has("\\\r\n") {
		return false
	}
	l.skipEscape()
	return true
}

// lua takes [[text]] or [==[text]==], as a string or after "--" as a comment.
func lua(l *lexer) bool {
	dashes := 0
	if l.has("--") {
		dashes = 2
	}
	level := l.runOf('=', dashes+1)
	if l.peek(dashes) != '[' || l.peek(dashes+1+level) != '[' {
		return false
	}
	closing := "]" + strings.Repeat("=", level) + "]"
	if dashes == 0 {
		return l.open(quote{close: closing, raw: true, multiline: true}, len(closing))
	}
	l.commentUntil(closing)
	return true
}

// commentUntil takes a comment that ends with some text.
func (l *lexer) commentUntil(closing string) {
	_, rest, found := strings.Cut(l.text[l.at:], closing)
	if !found {
		l.flaw(l.at, len(l.text))
	}
	l.emitComment(len(l.text) - len(rest))
}

func luaBracket(_ *lexer, word string) Kind {
	switch word {
	case "function", "if", "do", "repeat":
		return Open
	case "end", "until":
		return Close
	}
	return Word
}

// elixir takes an atom, a character or a sigil.
func elixir(l *lexer) bool {
	switch l.peek(0) {
	case ':':
		return l.atom()
	case '?':
		return l.questionedCharacter()
	case '~':
		return elixirSigil(l)
	}
	return false
}

// atom takes :name.
func (l *lexer) atom() bool {
	if !isLetter(l.peek(1)) || ascii.IsWord(l.peek(-1)) {
		return false
	}
	l.emit(Number, l.at, l.markedEnd(l.at+1))
	return true
}

// markedEnd returns where a name ends, with the ? or ! that it may end in.
func (l *lexer) markedEnd(at int) int {
	end := l.nameEnd(at)
	rest := l.text[end:]
	if (strings.HasPrefix(rest, "?") || strings.HasPrefix(rest, "!")) && !strings.HasPrefix(rest[1:], "=") {
		end++
	}
	return end
}

// questionedCharacter takes ?a or ?\n.
func (l *lexer) questionedCharacter() bool {
	n := 1
	if l.peek(n) == '\\' {
		n++
	}
	if l.peek(n) <= ' ' {
		return false
	}
	_, size := utf8.DecodeRuneInString(l.text[l.at+n:])
	l.emit(Number, l.at, l.at+n+size)
	return true
}

func elixirSigil(l *lexer) bool {
	n := l.nameEnd(l.at+1) - l.at
	if n == 1 || strings.IndexByte(`/|"'([{<`, l.peek(n)) < 0 {
		return false
	}
	q := delimited(l.peek(n))
	triple := l.singleOrTriple(n)
	if triple.multiline && strings.ContainsAny(triple.close, `"'`) {
		q = triple
	}
	q.nests = false
	if !ascii.IsUpper(l.peek(1)) {
		q.hole = "#{"
	}
	return l.open(q, n+len(q.close))
}

func elixirBracket(l *lexer, word string) Kind {
	if l.peek(len(word)) == ':' || l.follows(".") {
		return Word
	}
	switch word {
	case "do", "fn":
		return Open
	case "end":
		return Close
	}
	return Word
}

func ruby(l *lexer) bool {
	// An argument may follow a method's name after a space, as in: split /,/
	kind, _ := l.previous()
	isArgument := kind == Word && l.peek(-1) == ' ' && l.peek(1) > ' ' && l.peek(1) != '='
	c := l.peek(0)
	switch {
	case isLetter(c):
		return rubyWord(l)
	case c == '=' && l.has("=begin") && (l.at == 0 || l.peek(-1) == '\n'):
		l.commentUntil("\n=end")
	case c == '$':
		l.emit(Word, l.at, max(l.nameEnd(l.at+1), l.at+2))
	case c == ':':
		return l.atom()
	case c == '\\':
		return l.joinedLine()
	case l.follows("def") || l.follows(". :") && l.peek(-1) > ' ':
		return false // an operator's name
	case c == '<':
		return rubyHeredoc(l)
	case !l.first && !isArgument && !l.wantsOperand():
		return false
	case c == '/':
		return l.open(quote{close: "/", hole: "#{", multiline: true}, 1)
	case c == '%':
		return rubyPercent(l)
	default:
		return c == '?' && !ascii.IsWord(l.peek(2)) && l.questionedCharacter()
	}
	return true
}

// rubyWord takes a name that ends in ? or !, or the data after the program.
func rubyWord(l *lexer) bool {
	if l.first && l.has("__END__") {
		l.emitComment(len(l.text))
		return true
	}
	end := l.markedEnd(l.at)
	if ascii.IsWord(l.text[end-1]) {
		return false
	}
	l.emit(Word, l.at, end)
	return true
}

func rubyHeredoc(l *lexer) bool {
	mark := l.peek(2)
	switch {
	case !l.has("<<"):
		return false
	case mark == '~' || mark == '-':
		return l.heredoc(quote{hole: "#{"}, len("<<~"))
	default:
		isTag := ascii.IsUpper(mark) || mark == '\'' || mark == '"'
		return isTag && !ascii.IsWord(l.peek(-1)) && l.heredoc(quote{hole: "#{"}, len("<<"))
	}
}

// rubyPercent takes %w[a b] and its kin.
func rubyPercent(l *lexer) bool {
	n := 1
	if strings.IndexByte("qQwWiIrsx", l.peek(1)) >= 0 {
		n++
	}
	c := l.peek(n)
	if c <= ' ' || c == '=' || ascii.IsWord(c) {
		return false
	}
	q := delimited(l.peek(n))
	if !q.nests && strings.IndexByte("qwis", l.peek(1)) < 0 {
		q.hole = "#{"
	}
	return l.open(q, n+1)
}

func rubyBracket(l *lexer, word string) Kind {
	if l.peek(len(word)) == ':' && l.peek(len(word)+1) != ':' || l.follows(". :: def") && !l.first {
		return Word
	}
	switch word {
	case "class", "module", "begin", "case":
		return Open
	case "def":
		if !isEndlessDef(l.ahead()) {
			return Open
		}
	case "if", "unless", "while", "until", "for":
		kind, _ := l.previous()
		if l.first || kind == Open || kind == Punct && !l.follows("! ?") || l.follows("then else and or not") {
			l.inLoop = word != "if" && word != "unless"
			return Open
		}
	case "do":
		if !l.inLoop {
			return Open
		}
		l.inLoop = false
	case "end":
		return Close
	}
	return Word
}

// isEndlessDef reports whether a line is of the form "def name(a) = value".
func isEndlessDef(line string) bool {
	line = strings.TrimLeft(line[len("def"):], " ")
	rest := line[max(strings.IndexAny(line, " ("), 0):]
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ")")
	}
	return strings.HasPrefix(rest, " = ")
}

// sql takes a quoted name, or text between dollar quotes.
func sql(l *lexer) bool {
	c := l.peek(0)
	switch c {
	case '"', '`':
		return l.quotedName(1, c)
	case '[':
		return isLetter(l.peek(1)) && !ascii.IsWord(l.peek(-1)) && l.quotedName(1, ']')
	case 'E', 'e':
		return l.peek(1) == '\'' && l.open(quote{close: "'", multiline: true, doubled: true}, 2)
	case '\'':
		// MySQL's dumps escape a quote with a backslash, which the standard takes as it is.
		line := l.ahead()
		escapes := strings.Contains(line, `\'`) && strings.Count(line, "'")%2 == 1
		return escapes && l.open(quote{close: "'", multiline: true, doubled: true}, 1)
	case '$':
		return sqlDollarQuote(l)
	}
	return false
}

// sqlDollarQuote takes $tag$text$tag$, which after AS or DO is code in brackets.
func sqlDollarQuote(l *lexer) bool {
	end := l.nameEnd(l.at + 1)
	if ascii.IsDigit(l.peek(1)) || !strings.HasPrefix(l.text[end:], "$") {
		return false
	}
	tag := l.text[l.at : end+1]
	if l.inBody || !l.follows("AS as As DO do") {
		return l.open(quote{close: tag, raw: true, multiline: true}, len(tag))
	}
	l.emitBracket(Open, wordShape, l.at, l.at+len(tag))
	body, _, closed := strings.Cut(l.text[l.at:], tag)
	whole := l.text
	l.text, l.inBody = whole[:l.at+len(body)], true
	l.run()
	l.text, l.inBody = whole, false
	if closed {
		l.emitBracket(Close, wordShape, l.at, l.at+len(tag))
	}
	return true
}
