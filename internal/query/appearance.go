package query

import (
	"slices"
	"strings"
	"unicode"
)

// This file judges a line by its look alone, in any language. That only chooses
// which files are worth parsing, or which lines are worth showing first.

// Name returns the identifier that the plan looks for, if that is all it is.
func (p *Plan) Name() (name string, ok bool) {
	name = strings.TrimSuffix(strings.TrimPrefix(p.Pattern, `\b`), `\b`)
	name = strings.TrimSuffix(strings.TrimSuffix(name, `\(`), "(")
	return name, name != "" && !strings.ContainsFunc(name, isNotInName)
}

func isNotInName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// LooksLikeCode reports whether a match's line seems to be neither a comment nor an import.
func (m *Match) LooksLikeCode() bool {
	return m.Score(func(line string) int {
		line = strings.TrimSpace(line)
		if startsComment(line) || startsWithAny(line, "import ", "from ", "use ", "using ", "#include", "require ") {
			return 0
		}
		return 1
	}) > 0
}

func startsComment(line string) bool {
	return line == "*" || startsWithAny(line, "//", "/*", "* ", "# ", "##", "-- ", ";", "<!--", `"""`, ">>> ")
}

func startsWithAny(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// Words that stand just before a name that is being defined, or used.
var (
	definers = []string{
		"func", "fn", "def", "fun", "function", "class", "struct", "enum", "interface", "trait", "type", "module",
		"mod", "define", "object", "record", "protocol", "message", "rpc", "macro_rules!", "typealias",
	}
	users = []string{
		"return", "new", "await", "yield", "if", "in", "else", "case", "import", "from", "use", "throw", "raise",
		"and", "or", "not", "is", "as", "go", "defer", "extends", "implements", "assert", "for", "impl", "with",
	}
)

// Odds say how much a line looks like the definition of a name.
type Odds int

// The odds, the poorest first.
const (
	NoOdds       Odds = iota
	LikeCall          // an indented name(a, b), as an enum's member or a method's head may also be
	AtStart           // the name starts the line
	AfterType         // int name
	AfterKeyword      // func name
)

// DefinitionOdds returns those of a match's line.
func (m *Match) DefinitionOdds(name string) Odds {
	return Odds(m.Score(func(line string) int { return int(oddsOf(line, name)) }))
}

func oddsOf(line, name string) Odds {
	before, after, found := cutName(strings.TrimRightFunc(line, unicode.IsSpace), name)
	if !found || startsComment(strings.TrimSpace(line)) {
		return NoOdds
	}
	words := strings.Fields(before)
	if len(words) == 0 {
		return oddsAtStart(before, strings.TrimSpace(after))
	}
	last := words[len(words)-1]
	// A parameter, or a word of a body on the same line.
	isInside := startsWithAny(after, ",", ")") || strings.Contains(before, "{ ")
	isMacroBody := words[0] == "#define" && len(words) > 1
	switch {
	case slices.Contains(definers, last), slices.Contains(definers, words[0]) && !isInside:
		return AfterKeyword
	case slices.Contains(users, last), isMacroBody, !mayBeType(before):
		return NoOdds
	}
	return AfterType
}

// mayBeType reports whether what stands before a name may be its type and modifiers.
func mayBeType(before string) bool {
	// An attribute may have arguments, if a type follows it.
	end := strings.LastIndexByte(before, ')')
	if end >= 0 && strings.Count(before, "(") == strings.Count(before, ")") {
		if strings.Contains(before, "=") || !strings.ContainsFunc(before[end:], unicode.IsLetter) {
			return false
		}
		before = before[end:]
	}
	isOperand := slices.ContainsFunc([]string{".", "->", "`", "&& ", "|| ", "!", "[", " + ", " ? "},
		func(operator string) bool { return strings.HasSuffix(before, operator) })
	return !isOperand && !strings.ContainsAny(before, `=("'`)
}

func oddsAtStart(indent, after string) Odds {
	switch {
	case !startsWithAny(after, "(", "=", ":", "<") || strings.HasSuffix(after, ";"):
		return NoOdds
	case indent != "" && after[0] == '(' && (strings.HasSuffix(after, ",") || strings.HasSuffix(after, ")")):
		return LikeCall
	}
	return AtStart
}

// cutName cuts a line around the first place where a name is a whole word, in any case.
func cutName(line, name string) (before, after string, found bool) {
	for rest := line; ; {
		start := strings.IndexFunc(rest, func(r rune) bool { return !isNotInName(r) })
		if start < 0 {
			return "", "", false
		}
		rest = rest[start:]
		length := len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return !isNotInName(r) }))
		if strings.EqualFold(rest[:length], name) {
			return line[:len(line)-len(rest)], rest[length:], true
		}
		rest = rest[length:]
	}
}
