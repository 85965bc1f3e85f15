package expr

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/message"
)

// Mode says how to read a pattern.
type Mode struct {
	Literal    bool // plain text
	IgnoreCase bool // as if it began with (?i)
	// Multiline lets a match hold line breaks, and \n stand for CRLF as well.
	// Without it no Set holds LF, and \A and \z mean ^ and $.
	Multiline bool
	// GroupsBefore counts the captures of the patterns that will precede this one in a tree.
	GroupsBefore int
}

// Parsed is a pattern's tree, and what its spelling tells.
type Parsed struct {
	Root       *Node
	Groups     int
	HasLiteral bool // some character is written out, alone or in brackets
	HasUpper   bool // one of those is in upper case
}

type flags struct{ fold, lineAnchors, dotAll, lazy, verbose bool }

type parser struct {
	Parsed
	flags
	mode    Mode
	src     string
	pos     int
	names   map[string]int
	classes map[string]Set // \p classes already built, by name
	lastRef int            // the highest group that a back-reference names
	err     error
}

// Parse reads one pattern. Its error is a short cause with the offending part.
func Parse(pattern string, mode Mode) (Parsed, error) {
	p := parser{mode: mode, src: pattern, flags: flags{fold: mode.IgnoreCase, lineAnchors: true}}
	switch {
	case !utf8.ValidString(pattern):
		p.fail(message.RegexNotUTF8.Errorf("the pattern is not valid UTF-8"))
	case mode.Literal:
		p.Root = &Node{Op: Concat, Subs: p.text(pattern)}
	default:
		p.Root = p.alternation()
		if p.more() {
			p.fail(message.RegexStrayParenthesis.Errorf("unmatched `)` in %s", quoteEnd(p.src[:p.pos+1])))
		}
		if p.lastRef > p.Groups {
			p.fail(message.RegexNoSuchGroupNumber.Errorf("`\\%d` refers to a group that does not exist", p.lastRef))
		}
	}
	return p.Parsed, p.err
}

// fail keeps the first error, and ends the input so that every loop stops.
func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.pos = len(p.src)
}

const quoteRunes = 24

// quote shows the start of an offending part.
func quote(part string) string {
	runes := []rune(part)
	if len(runes) > quoteRunes {
		part = string(runes[:quoteRunes]) + "…"
	}
	return "`" + part + "`"
}

// quoteEnd shows the end of an offending part.
func quoteEnd(part string) string {
	runes := []rune(part)
	if len(runes) > quoteRunes {
		part = "…" + string(runes[len(runes)-quoteRunes:])
	}
	return "`" + part + "`"
}

func (p *parser) more() bool             { return p.pos < len(p.src) }
func (p *parser) rest() string           { return p.src[p.pos:] }
func (p *parser) at(s string) bool       { return strings.HasPrefix(p.rest(), s) }
func (p *parser) since(start int) string { return quote(p.src[start:p.pos]) }

func (p *parser) eat(s string) bool {
	found := p.at(s)
	if found {
		p.pos += len(s)
	}
	return found
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest())
	p.pos += size
	return r
}

// until reads up to and past end, for the construct that began at start.
func (p *parser) until(end string, start int) string {
	body, _, found := strings.Cut(p.rest(), end)
	if !found {
		p.fail(message.RegexMissingEnd.Errorf("missing `%s` in %s", end, quote(p.src[start:])))
		return ""
	}
	p.pos += len(body) + len(end)
	return body
}

// skipBlanks passes white space and comments under (?x).
func (p *parser) skipBlanks() {
	for p.verbose && p.more() {
		switch {
		case p.at("#"):
			comment, _, _ := strings.Cut(p.rest(), "\n")
			p.pos += len(comment)
		case strings.IndexByte(" \t\r\n", p.src[p.pos]) >= 0:
			p.pos++
		default:
			return
		}
	}
}

func join(op Op, subs []*Node) *Node {
	if len(subs) == 1 {
		return subs[0]
	}
	return &Node{Op: op, Subs: subs}
}

func (p *parser) alternation() *Node {
	subs := []*Node{p.sequence()}
	for p.eat("|") {
		subs = append(subs, p.sequence())
	}
	return join(Alternate, subs)
}

func (p *parser) sequence() *Node {
	var subs []*Node
	repeatable := false
	for p.skipBlanks(); p.more() && !p.at("|") && !p.at(")"); p.skipBlanks() {
		start := p.pos
		repeat := p.repetition()
		switch {
		case repeat != nil && !repeatable:
			p.fail(message.RegexNothingToRepeat.Errorf("%s has nothing before it to repeat", p.since(start)))
		case repeat != nil:
			repeat.Subs = []*Node{subs[len(subs)-1]}
			subs[len(subs)-1] = repeat
		case p.eat(`\Q`):
			text, _, _ := strings.Cut(p.rest(), `\E`)
			p.pos += len(text)
			p.eat(`\E`)
			subs = append(subs, p.text(text)...)
			repeatable = repeatable || text != ""
		default:
			atom := p.atom()
			repeatable = atom != nil
			if repeatable {
				subs = append(subs, atom)
			}
		}
	}
	return join(Concat, subs)
}

// repetition reads a repetition operator, if one is next.
func (p *parser) repetition() *Node {
	var least, most int
	switch {
	case p.eat("*"):
		most = Unbounded
	case p.eat("+"):
		least, most = 1, Unbounded
	case p.eat("?"):
		most = 1
	default:
		var ok bool
		if least, most, ok = p.counts(); !ok {
			return nil
		}
	}
	return &Node{Op: Repeat, Min: least, Max: most, Lazy: p.eat("?") != p.lazy}
}

// counts reads {n}, {n,} or {n,m}. Any other brace is an ordinary character.
func (p *parser) counts() (least, most int, ok bool) {
	if !p.at("{") {
		return 0, 0, false
	}
	body, _, closed := strings.Cut(p.rest()[1:], "}")
	lo, hi, comma := strings.Cut(body, ",")
	if !comma {
		hi = lo
	}
	lo, hi = strings.Trim(lo, " "), strings.Trim(hi, " ")
	// Blanks may follow the comma, but `{ 0 }` is far more often code than a count.
	if !closed || lo == "" || body[0] == ' ' || strings.Trim(lo+hi, "0123456789") != "" {
		return 0, 0, false
	}
	start := p.pos
	p.pos += len(body) + len("{}")
	count := func(digits string) int {
		n, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			p.fail(message.RegexCountTooLarge.Errorf("the count in %s is too large", p.since(start)))
		}
		return int(n)
	}
	least, most = count(lo), Unbounded
	if hi != "" {
		most = count(hi)
		if most < least {
			p.fail(message.RegexCountsBackward.Errorf("the counts in %s are in the wrong order", p.since(start)))
		}
	}
	return least, most, true
}

// atom reads what an operator can repeat. It returns nil after a group that only sets flags.
func (p *parser) atom() *Node {
	start := p.pos
	r := p.next()
	switch r {
	case '(':
		return p.group(start)
	case '[':
		return p.char(p.class(start))
	case '\\':
		return p.escape(start)
	case '^':
		if p.lineAnchors {
			return p.assert(LineStart)
		}
		return p.assert(TextStart)
	case '$':
		if p.lineAnchors {
			return p.assert(LineEnd)
		}
		return p.assert(TextEnd)
	case '.':
		if p.mode.Multiline && !p.dotAll {
			return p.char(Set{{'\n', '\n'}, {'\r', '\r'}}.complement())
		}
		return p.char(AnyChar())
	default:
		return p.literal(r)
	}
}

func (p *parser) assert(look Look) *Node {
	switch {
	case !p.mode.Multiline && look == TextStart:
		look = LineStart
	case !p.mode.Multiline && look == TextEnd:
		look = LineEnd
	}
	return &Node{Op: Assert, Look: look}
}

func (p *parser) char(set Set) *Node {
	if !p.mode.Multiline && set.Contains('\n') {
		set = set.minus(single('\n'))
	}
	return &Node{Op: Char, Set: set}
}

func (p *parser) text(text string) []*Node {
	var nodes []*Node
	for _, r := range text {
		nodes = append(nodes, p.literal(r))
	}
	return nodes
}

func (p *parser) literal(r rune) *Node {
	p.noteLiteral(r)
	node := p.char(p.cased(single(r)))
	if r == '\n' && p.mode.Multiline {
		optionalCR := &Node{Op: Repeat, Max: 1, Subs: []*Node{p.char(single('\r'))}}
		return &Node{Op: Concat, Subs: []*Node{optionalCR, node}}
	}
	return node
}

func (p *parser) noteLiteral(r rune) {
	p.HasLiteral = true
	p.HasUpper = p.HasUpper || unicode.IsUpper(r)
}

func (p *parser) cased(set Set) Set {
	if p.fold {
		return set.folded()
	}
	return set
}
