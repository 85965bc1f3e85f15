package expr

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/message"
)

// escape reads what follows the backslash at start, outside brackets.
func (p *parser) escape(start int) *Node {
	for _, known := range [...]struct {
		name string
		look Look
	}{
		{"b{start}", WordStart}, {"b{end}", WordEnd}, {"b{start-half}", NoWordBefore}, {"b{end-half}", NoWordAfter},
		{"b", WordBoundary}, {"B", NotWordBoundary}, {"<", WordStart}, {">", WordEnd}, {"A", TextStart}, {"z", TextEnd},
	} {
		if p.eat(known.name) {
			return p.assert(known.look)
		}
	}
	if p.eat("k<") {
		return p.namedBackref(p.until(">", start), start)
	}
	if p.more() && '1' <= p.src[p.pos] && p.src[p.pos] <= '9' && p.octalDigits() < 3 {
		return p.backref(int(p.next() - '0'))
	}
	if set, ok := p.classEscape(start); ok {
		return p.char(set)
	}
	return p.literal(p.charEscape(start))
}

// classEscape reads an escape that stands for many characters, if one is next.
func (p *parser) classEscape(start int) (set Set, ok bool) {
	if !p.more() || strings.IndexByte("dDsSwWpP", p.src[p.pos]) < 0 {
		return nil, false
	}
	letter := p.next()
	negated := unicode.IsUpper(letter)
	switch unicode.ToLower(letter) {
	case 'd':
		set = digitSet()
	case 's':
		set = spaceSet()
	case 'w':
		set = wordSet()
	default:
		var name string
		if p.eat("{") {
			name = p.until("}", start)
		} else {
			name = string(p.next())
		}
		name, caret := strings.CutPrefix(name, "^")
		negated = negated != caret
		set = p.property(name)
		if len(set) == 0 {
			p.fail(message.RegexUnknownUnicodeClass.Errorf("unknown Unicode class %s", p.since(start)))
		}
	}
	if negated {
		set = set.complement()
	}
	return set, true
}

// property builds a \p class once for a pattern, however often it is used.
func (p *parser) property(name string) Set {
	key := strconv.FormatBool(p.fold) + name
	if p.classes == nil {
		p.classes = map[string]Set{}
	}
	if p.classes[key] == nil {
		p.classes[key] = p.cased(unicodeClass(name))
	}
	return p.classes[key]
}

// charEscape reads an escape that stands for one character.
func (p *parser) charEscape(start int) rune {
	if !p.more() {
		p.fail(message.RegexLoneBackslash.Errorf("the pattern ends with a lone `\\`"))
		return 0
	}
	n := p.octalDigits()
	if n == 3 || p.at("0") {
		p.pos += n
		return p.codePoint(p.src[p.pos-n:p.pos], 8, start)
	}
	r := p.next()
	control := strings.IndexRune("aefnrtv", r)
	if control >= 0 {
		return rune("\a\x1b\f\n\r\t\v"[control])
	}
	i := strings.IndexRune("xuU", r)
	if i >= 0 {
		if p.eat("{") {
			return p.codePoint(p.until("}", start), 16, start)
		}
		width := 2 << i
		if len(p.rest()) < width {
			p.fail(message.RegexNeedsDigits.Errorf("%s needs %d hexadecimal digits", quote(p.src[start:]), width))
			return 0
		}
		from := p.pos
		for range width {
			p.next()
		}
		return p.codePoint(p.src[from:p.pos], 16, start)
	}
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		p.fail(message.RegexUnknownEscape.Errorf("unknown escape %s", p.since(start)))
	}
	return r
}

// octalDigits counts the octal digits ahead, up to three.
func (p *parser) octalDigits() int {
	ahead := p.rest()[:min(3, len(p.rest()))]
	return len(ahead) - len(strings.TrimLeft(ahead, "01234567"))
}

func (p *parser) codePoint(digits string, base, start int) rune {
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil || !utf8.ValidRune(rune(n)) {
		p.fail(message.RegexBadCharacter.Errorf("%s is not a valid character code", p.since(start)))
		return 0
	}
	return rune(n)
}
