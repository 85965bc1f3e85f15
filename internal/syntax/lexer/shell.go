package lexer

import "strings"

// shell takes every token but a string and a bracket. A word runs to the next
// space or operator, so that ./a-b.sh is one, but it stops at "=" and at "$".
func shell(l *lexer) bool {
	c := l.peek(0)
	switch {
	case l.joinedLine():
	case c == '#' && strings.IndexByte(" \t\n;(\x00", l.peek(-1)) >= 0:
		l.emitComment(l.lineEnd(l.at))
	case c == '"' || c == '\'' || c == '`' || l.has("$'"):
		return false
	case l.has("${ ") || l.has("${|"): // commands that run in the same shell
		l.emit(Punct, l.at, l.at+1)
	case l.has("${"):
		l.emit(Word, l.at, l.balancedEnd(1, '{'))
	case l.has("$((") || l.has("(("):
		l.emit(Number, l.at, l.balancedEnd(l.runOf('$', 0), '('))
	case c == '(' && l.peek(-1) == '(' && l.peek(-2) == '$': // the same, in a string
		l.emit(Number, l.at, l.balancedEnd(0, '('))
	case l.has("<<<"):
		l.emit(Punct, l.at, l.at+len("<<<"))
	case l.has("<<"):
		n := len("<<") + l.runOf('-', 2)
		return l.heredoc(quote{hole: "$("}, n+l.runOf(' ', n))
	case l.has(";;") || l.has(";&"):
		l.inPattern, l.patternDepth = true, l.depth
		l.emit(Punct, l.at, l.at+2)
	case l.inPattern && l.depth == l.patternDepth && (c == ')' || c == '(' && l.peek(-1) <= ' '):
		// Other parentheses in a pattern come in pairs: @(a|b), "$(c)".
		l.inPattern = c == '('
		l.emit(Punct, l.at, l.at+1)
	case strings.IndexByte("()<>|&;", c) >= 0:
		return false
	case c == '=' || l.has("$("):
		l.emit(Punct, l.at, l.at+1)
	default:
		return shellWord(l)
	}
	return true
}

func shellWord(l *lexer) bool {
	n := 0
	for c := l.peek(0); c > ' ' && (n == 0 || strings.IndexByte("()<>|&;\"'`=$", c) < 0); c = l.peek(n) {
		if c == '\\' && l.peek(n+1) != '\n' && l.peek(n+1) != '\r' {
			n++
		}
		n++
	}
	end := min(l.at+n, len(l.text))
	word := l.text[l.at:end]
	startsCommand := l.first || l.follows("; & && || | ) { } then do else")
	switch {
	case word == "{" && (l.peek(1) <= ' ' || l.peek(-1) == '$'), word == "}" && startsCommand:
		l.punctuation()
		return true
	case word == "in":
		l.inPattern, l.patternDepth = l.inCaseHead(), l.depth
	case word == "esac":
		l.inPattern = false
	}
	l.emit(Word, l.at, end)
	return true
}

// inCaseHead reports whether the command at the position starts with "case".
func (l *lexer) inCaseHead() bool {
	const farthest = 32
	for i := len(l.Tokens) - 1; i >= 0 && i >= len(l.Tokens)-farthest; i-- {
		t := l.Tokens[i]
		word := l.text[t.Start:t.End]
		if word == "case" || word == "for" || t.First {
			return word == "case"
		}
	}
	return false
}

// balancedEnd returns where the bracket n bytes after the position closes, or
// failing that where its line ends.
func (l *lexer) balancedEnd(n int, opening byte) int {
	const farthest = 2000
	depth := 0
	for i := n; i < farthest && l.at+i < len(l.text); i++ {
		switch l.peek(i) {
		case '\\':
			i++
		case opening:
			depth++
		case closingOf(opening):
			depth--
			if depth == 0 {
				return l.at + i + 1
			}
		}
	}
	end := l.lineEnd(l.at)
	l.flaw(l.at, end)
	return end
}
