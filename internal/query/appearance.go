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

// DefinitionOdds says how much a match's line looks like the definition of a name:
// 3 after a word such as func, 2 after a type, 1 at the start of the line, else 0.
func (m *Match) DefinitionOdds(name string) int {
	return m.Score(func(line string) int {
		line = strings.TrimSpace(line)
		before, after, found := cutName(line, name)
		if !found || startsComment(line) {
			return 0
		}
		words := strings.Fields(before)
		if len(words) == 0 {
			return oddsAtStart(after)
		}
		last := words[len(words)-1]
		isParameter := startsWithAny(after, ",", ")")
		switch {
		case slices.Contains(definers, last), slices.Contains(definers, words[0]) && !isParameter:
			return 3
		case slices.Contains(users, last), strings.ContainsAny(before, `=("'`), strings.HasSuffix(before, "."):
			return 0
		}
		return 2
	})
}

func oddsAtStart(after string) int {
	if startsWithAny(strings.TrimSpace(after), "(", "=", ":", "<") && !strings.HasSuffix(after, ";") {
		return 1
	}
	return 0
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
