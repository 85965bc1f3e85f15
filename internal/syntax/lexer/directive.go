package lexer

import (
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
)

// directive takes the preprocessor's line at the position, if there is one.
func (l *lexer) directive() bool {
	if !l.directives || !l.first || l.peek(0) != '#' {
		return false
	}
	name := directiveName(l.ahead())
	switch name {
	case "if", "ifdef", "ifndef":
		l.conditions = append(l.conditions, l.depth)
	case "else", "elif", "elseif", "elifdef", "elifndef":
		// If the first branch left a bracket open, this one would open it again.
		if len(l.conditions) > 0 && l.conditions[len(l.conditions)-1] != l.depth {
			l.skipBranches()
			return true
		}
	case "endif":
		l.conditions = l.conditions[:max(len(l.conditions)-1, 0)]
	}
	l.directiveLine(name == "region" || name == "pragma" || name == "error" || name == "warning")
	return true
}

// directiveLine takes a directive with the lines that continue it. Unless the
// rest is free text, a comment ends it.
func (l *lexer) directiveLine(freeText bool) {
	start := l.at
	inString := false
	for l.at < len(l.text) && l.peek(0) != '\n' && !l.has("\r\n") {
		switch {
		case l.peek(0) == '\\':
			l.skipEscape()
			continue
		case l.peek(0) == '"':
			inString = !inString
		case !inString && !freeText && l.has("/*"):
			l.longComment()
			continue
		case !inString && l.has("//") && l.peek(-1) != ':':
			l.Directives = append(l.Directives, Span{Start: start, End: l.at})
			l.emitComment(l.lineEnd(l.at))
			return
		}
		l.at++
	}
	l.Directives = append(l.Directives, Span{Start: start, End: l.at})
}

// skipBranches goes to the #endif of the #else at the position.
func (l *lexer) skipBranches() {
	start, nested := l.at, 0
	for line := range strings.Lines(l.text[start:]) {
		name := directiveName(line)
		if name == "endif" && nested == 0 {
			break
		}
		if name == "endif" {
			nested--
		} else if strings.HasPrefix(name, "if") {
			nested++
		}
		l.at += len(line)
	}
	l.Skipped = append(l.Skipped, Span{Start: start, End: l.at})
}

// directiveName returns the word after the # that starts a line, or "".
func directiveName(line string) string {
	rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#")
	if !ok {
		return ""
	}
	rest = strings.TrimLeft(rest, " \t")
	n := 0
	for n < len(rest) && ascii.IsWord(rest[n]) {
		n++
	}
	return rest[:n]
}
