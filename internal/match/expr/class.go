package expr

import (
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

// maxNesting bounds nested classes, and so the cost of trying a bracket as one.
const maxNesting = 8

// noNesting, as the levels of nesting left, makes an inner bracket an ordinary member.
const noNesting = -1

// class reads what follows the bracket at start. An inner bracket opens a
// nested class as in Rust or, where that makes no sense, is itself as in Go.
func (p *parser) class(start int) Set {
	before := *p
	set := p.bracketed(start, maxNesting)
	if p.err != nil {
		*p = before
		set = p.bracketed(start, noNesting)
	}
	if len(set) == 0 {
		p.fail(message.RegexEmptyClass.Errorf("the class %s holds no character", p.since(start)))
	}
	return set
}

// bracketed reads a class with room for so many more levels inside it.
func (p *parser) bracketed(start, room int) Set {
	negated := p.eat("^")
	set := p.members(room)
	for p.atSetOperator() {
		operator := p.src[p.pos]
		p.pos += 2
		other := p.members(room)
		switch operator {
		case '&':
			set = set.minus(other.complement())
		case '-':
			set = set.minus(other)
		default:
			set = set.minus(other).union(other.minus(set))
		}
	}
	if !p.eat("]") {
		p.fail(message.RegexOpenClass.Errorf("missing `]` for the class at %s", quote(p.src[start:])))
	}
	if negated {
		return set.complement()
	}
	return set
}

// atSetOperator reports whether &&, -- or ~~ is next, with something to its right.
func (p *parser) atSetOperator() bool {
	return (p.at("&&") || p.at("--") || p.at("~~")) && !strings.HasPrefix(p.rest()[2:], "]")
}

// members reads one operand. Its first member may be a closing bracket.
func (p *parser) members(room int) Set {
	var written []Range
	var named Set
	for first := true; p.more() && (first || !p.at("]") && !p.atSetOperator()); first = false {
		if set, ok := p.innerClass(room); ok {
			named = named.union(set)
			continue
		}
		start := p.pos
		lo := p.member()
		hi := lo
		if !p.at("-]") && !p.atSetOperator() && p.eat("-") && p.more() {
			hi = p.member()
			if hi < lo {
				p.fail(message.RegexBackwardRange.Errorf("the range %s runs backwards", p.since(start)))
				break
			}
		}
		written = append(written, Range{lo, hi})
	}
	return p.cased(normalize(written)).union(named)
}

// innerClass reads \w, [:alpha:], a nested class or the like, if one is next.
func (p *parser) innerClass(room int) (Set, bool) {
	start := p.pos
	if p.eat(`\`) {
		if set, ok := p.classEscape(start); ok {
			return set, true
		}
		p.pos = start
	}
	if p.at("[:") {
		if name, _, ok := strings.Cut(p.rest()[2:], ":]"); ok && !strings.Contains(name, "]") {
			p.pos += len(name) + len("[::]")
			name, negated := strings.CutPrefix(name, "^")
			set := p.cased(posixClass(name))
			if len(set) == 0 {
				p.fail(message.RegexUnknownClass.Errorf("unknown class %s", p.since(start)))
			}
			if negated {
				set = set.complement()
			}
			return set, true
		}
	}
	if room == noNesting || !p.eat("[") {
		return nil, false
	}
	if room == 0 {
		p.fail(message.RegexDeepClasses.Errorf("classes are nested too deeply"))
		return nil, true
	}
	return p.bracketed(start, room-1), true
}

func (p *parser) member() rune {
	start := p.pos
	r := p.next()
	if r == '\\' {
		r = p.charEscape(start)
	}
	p.noteLiteral(r)
	return r
}
