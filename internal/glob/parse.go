package glob

import (
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

var (
	errOpenSet   = message.GlobOpenSet.Errorf(`a [ is never closed; write \[ for the character itself`)
	errBackslash = message.GlobLoneBackslash.Errorf("it ends with a backslash")
)

// parse splits a pattern with no braces into segments. There is always one.
func parse(pattern string, typed bool) ([]segment, error) {
	var segments []segment
	var tokens []token
	start := 0
	for at := 0; at < len(pattern); {
		t, n := token{}, 1
		if strings.HasPrefix(pattern[at:], `\/`) {
			n = 2
		}
		switch pattern[at+n-1] {
		case '/':
			segments = append(segments, newSegment(pattern[start:at], tokens, typed))
			tokens, at, start = nil, at+n, at+n
			continue
		case '*':
			t.star = true
		case '?':
			t.negated = true
		case '[':
			var err error
			if t, n, err = parseSet(pattern[at:], typed); err != nil {
				return nil, err
			}
		case '\\':
			if at+1 == len(pattern) {
				return nil, errBackslash
			}
			t.literal, n = pattern[at+1:at+2], 2
		default:
			t.literal = pattern[at : at+1]
		}
		tokens, at = appendToken(tokens, t), at+n
	}
	return append(segments, newSegment(pattern[start:], tokens, typed)), nil
}

// appendToken joins neighbouring literals, and neighbouring stars.
func appendToken(tokens []token, t token) []token {
	if len(tokens) > 0 {
		last := &tokens[len(tokens)-1]
		if last.literal != "" && t.literal != "" || last.star && t.star {
			last.literal += t.literal
			return tokens
		}
	}
	return append(tokens, t)
}

func newSegment(source string, tokens []token, typed bool) segment {
	s := segment{source: source, tokens: tokens, typed: typed}
	if len(tokens) > 0 {
		s.deep = len(source) > 1 && strings.Trim(source, "*") == ""
		s.prefix = tokens[0].literal
		s.suffix = tokens[len(tokens)-1].literal
	}
	return s
}

// parseSet reads the [...] at the start of s, and returns its length.
func parseSet(s string, typed bool) (t token, length int, err error) {
	at := 1
	if at < len(s) && (s[at] == '!' || s[at] == '^') {
		t.negated = true
		at++
	}
	first, canExtend := at, false
	for at < len(s) {
		if s[at] == ']' && at > first {
			return t, at + 1, nil
		}
		if name, ok := namedClassAt(s[at:]); ok {
			bounds := classBounds(name)
			if bounds == "" {
				return t, 0, message.GlobUnknownClass.Errorf("there is no class [:%s:]", name)
			}
			for i := 0; i < len(bounds); i += 2 {
				t.set = append(t.set, charRange{rune(bounds[i]), rune(bounds[i+1])})
			}
			at, canExtend = at+len(name)+len("[::]"), false
			continue
		}
		isRange := s[at] == '-' && canExtend && at+1 < len(s) && s[at+1] != ']'
		if isRange {
			at++
		}
		if s[at] == '\\' {
			at++
			if at == len(s) {
				break
			}
		}
		c, n := nextChar(s[at:], typed)
		lo := c
		if isRange {
			lo = t.set[len(t.set)-1].lo
			if typed && c < lo {
				return t, 0, message.GlobBackwardRange.Errorf("the range %c-%c runs backwards", lo, c)
			}
		}
		t.set = append(t.set, charRange{lo, c})
		at, canExtend = at+n, !isRange
	}
	return t, 0, errOpenSet
}

func namedClassAt(s string) (name string, ok bool) {
	rest, ok := strings.CutPrefix(s, "[:")
	if !ok {
		return "", false
	}
	inner, _, closed := strings.Cut(rest, "]")
	name, ok = strings.CutSuffix(inner, ":")
	return name, ok && closed
}

// classBounds returns a POSIX class as pairs of first and last characters.
func classBounds(name string) string {
	return map[string]string{
		"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f",
		"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
		"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
	}[name]
}
