package expr

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Dialect is the syntax of another engine.
type Dialect uint8

// The dialects. The first two expect ripgrep's --crlf to define ^ and $.
const (
	Rust Dialect = iota
	PCRE
	// RustLF is for ripgrep without --crlf, which is the only way to ask it for a lone CR.
	RustLF
	Regexp2
	// Regexp2ASCII is right only for text in ASCII, where it is several times faster.
	Regexp2ASCII
)

// Spell writes n so that an engine with no flags set reads the same meaning.
func Spell(n *Node, dialect Dialect) string {
	s := speller{dialect: dialect, word: `\w`, captures: n.Has(func(n *Node) bool { return n.Op == Backref })}
	if dialect == Regexp2 {
		s.word = `\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc}` + spellRanges(wordSet().minus(wordCategories()))
	}
	s.node(n)
	return s.String()
}

type speller struct {
	strings.Builder
	dialect  Dialect
	word     string // the word characters, as members of a class
	captures bool
}

func (s *speller) node(n *Node) {
	switch n.Op {
	case Concat:
		for _, sub := range n.Subs {
			s.node(sub)
		}
	case Alternate:
		s.group("(?:", n.Subs)
	case Char:
		if s.dialect == RustLF && n.Set.Contains('\r') {
			// Under (?R), ^ holds after a CR unless an LF follows.
			s.WriteString(`(?:\r(?Rm:^)|` + s.class(n.Set.minus(single('\r'))) + ")")
			return
		}
		s.WriteString(s.class(n.Set))
	case Repeat:
		s.repeat(n)
	case Capture:
		if s.captures {
			s.group("(", n.Subs)
		} else {
			s.node(n.Subs[0])
		}
	case Assert:
		s.WriteString(s.look(n.Look))
	case Around:
		open := "(?"
		if n.Behind {
			open += "<"
		}
		if n.Negated {
			s.group(open+"!", n.Subs)
		} else {
			s.group(open+"=", n.Subs)
		}
	case Atomic:
		s.group("(?>", n.Subs)
	case Backref:
		if n.Fold {
			fmt.Fprintf(s, `(?i:\%d)`, n.Group)
		} else {
			fmt.Fprintf(s, `(?:\%d)`, n.Group)
		}
	}
}

func (s *speller) group(open string, alternatives []*Node) {
	s.WriteString(open)
	for i, sub := range alternatives {
		if i > 0 {
			s.WriteByte('|')
		}
		s.node(sub)
	}
	s.WriteByte(')')
}

func (s *speller) repeat(n *Node) {
	if n.Subs[0].Op == Char {
		s.node(n.Subs[0])
	} else {
		s.group("(?:", n.Subs)
	}
	if n.Max == Unbounded {
		fmt.Fprintf(s, "{%d,}", n.Min)
	} else {
		fmt.Fprintf(s, "{%d,%d}", n.Min, n.Max)
	}
	if n.Lazy {
		s.WriteByte('?')
	}
}

func (s *speller) look(look Look) string {
	switch {
	case s.dialect == RustLF && look == LineEnd:
		return `(?Rm:$)`
	case s.dialect == Rust, s.dialect == RustLF:
		return [...]string{`^`, `$`, `\A`, `\z`, `\b`, `\B`, `\b{start}`, `\b{end}`, `\b{start-half}`, `\b{end-half}`}[look]
	case s.dialect == PCRE, s.dialect == Regexp2ASCII && look >= WordBoundary:
		return [...]string{`^`, `$`, `\A`, `\z`, `\b`, `\B`, `\b(?=\w)`, `\b(?<=\w)`, `(?<!\w)`, `(?!\w)`}[look]
	}
	return strings.ReplaceAll([...]string{
		`(?<![^\n])`, `(?:\z|(?=\r\n)|(?<!\r)(?=\n))`, `\A`, `\z`,
		`(?:(?<=W)(?!W)|(?<!W)(?=W))`, `(?:(?<=W)(?=W)|(?<!W)(?!W))`, `(?<!W)(?=W)`, `(?<=W)(?!W)`, `(?<!W)`, `(?!W)`,
	}[look], "W", "["+s.word+"]")
}

// class spells a set in few bytes, since it may become a program's argument.
func (s *speller) class(set Set) string {
	if s.dialect == Regexp2ASCII {
		set = set.minus(Set{{utf8.RuneSelf, unicode.MaxRune}})
	}
	others := set.complement()
	switch {
	case len(set) == 0:
		return `[^\s\S]`
	case len(others) == 0:
		return `[\s\S]`
	case set.Len() == 1:
		return spellRanges(set)
	case set.Contains(unicode.MaxRune):
		return "[^" + s.members(others) + "]"
	}
	return "[" + s.members(set) + "]"
}

func (s *speller) members(set Set) string {
	switch {
	case len(set) < 32:
	case len(wordSet().minus(set)) == 0:
		return s.word + spellRanges(set.minus(wordSet()))
	case slices.Equal(set, digitSet()):
		return `\d`
	}
	return spellRanges(set)
}

func spellRanges(set Set) string {
	var b strings.Builder
	char := func(r rune) {
		switch {
		case r == '_', r == ' ', unicode.IsLetter(r), unicode.IsDigit(r):
			b.WriteRune(r)
		case r < utf8.RuneSelf && unicode.IsPrint(r) && r != '<' && r != '>' && r != '\'' && r != '-':
			b.WriteString(`\` + string(r))
		default:
			fmt.Fprintf(&b, `\x{%X}`, r)
		}
	}
	// Surrogates never come out of UTF-8, and the other engines refuse them.
	for _, r := range set.minus(Set{{0xD800, 0xDFFF}}) {
		char(r.Lo)
		if r.Hi > r.Lo {
			b.WriteByte('-')
			char(r.Hi)
		}
	}
	return b.String()
}
