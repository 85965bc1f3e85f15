package shape

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// A SyntaxError says where a shape does not parse.
type SyntaxError struct {
	Language lang.ID
	// Line and Column count from 1, in the shape without its indentation. A column is a character.
	Line, Column int
	Cause        error

	damage int
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("the shape does not parse as %s: %s at line %d, column %d", e.Language, e.Cause, e.Line, e.Column)
}

// syntaxError explains why an attempt failed.
func (a *attempt) syntaxError(g *grammar.Grammar) *SyntaxError {
	text := a.source.text
	at, cause := unbalanced(text)
	if cause == nil {
		at, cause = a.firstError(g)
	}
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	return &SyntaxError{
		Language: g.Language,
		Line:     1 + strings.Count(text[:at], "\n"),
		Column:   1 + utf8.RuneCountInString(text[lineStart:at]),
		Cause:    cause,
		damage:   a.damage(),
	}
}

// firstError returns the offset in the shape at which the grammar first failed, and why.
func (a *attempt) firstError(g *grammar.Grammar) (at int, cause error) {
	text := a.source.text
	for _, node := range a.tree.Nodes {
		start, end := a.inSource(int(node.Start)), a.inSource(int(node.End))
		switch {
		case node.Missing && node.Named:
			return start, message.ShapeLacksSomething.Errorf("something is missing")
		case node.Missing:
			return start, message.ShapeLacks.Errorf("%q is missing", kindName(g, node.Kind))
		case node.Error && start < end:
			line, _, _ := strings.Cut(text[start:end], "\n")
			return start, message.ShapeOutOfPlace.Errorf("%.40q is out of place", line)
		}
	}
	return len(text), message.ShapeEndsTooSoon.Errorf("it ends too soon")
}

// unbalanced finds a bracket without its partner, or a string without its end.
// A grammar tends to blame some other place for those.
func unbalanced(text string) (at int, cause error) {
	const openers, closers = "([{", ")]}"
	var open []int
	for at := 0; at < len(text); at++ {
		c := text[at]
		switch {
		case c == '"' || c == '\'' || c == '`':
			end := closingQuote(text, at)
			// A single quote may also start a lifetime or a label.
			if end < 0 && c != '\'' {
				return at, message.ShapeOpenString.Errorf("a string is never closed")
			}
			at = max(at, end)
		case strings.IndexByte(openers, c) >= 0:
			open = append(open, at)
		case strings.IndexByte(closers, c) >= 0:
			if len(open) == 0 || text[open[len(open)-1]] != openers[strings.IndexByte(closers, c)] {
				return at, message.ShapeOutOfPlace.Errorf("%q is out of place", string(c))
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return 0, nil
	}
	at = open[len(open)-1]
	return at, message.ShapeOpenBracket.Errorf("%q is never closed", text[at:at+1])
}

// closingQuote returns the offset of the quote that pairs with another, or -1.
func closingQuote(text string, opening int) int {
	for at := opening + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case text[opening]:
			return at
		}
	}
	return -1
}
