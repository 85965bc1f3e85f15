package expr

import (
	"strings"
	"unicode"

	"github.com/sigrep/sigrep/internal/message"
)

// group reads what follows the parenthesis at start.
func (p *parser) group(start int) *Node {
	outer := p.flags
	node := &Node{Op: Concat}
	switch {
	case p.eat("?="):
		node.Op = Around
	case p.eat("?!"):
		node.Op, node.Negated = Around, true
	case p.eat("?<="):
		node.Op, node.Behind = Around, true
	case p.eat("?<!"):
		node.Op, node.Behind, node.Negated = Around, true, true
	case p.eat("?>"):
		node.Op = Atomic
	case p.eat("?P="):
		return p.namedBackref(p.until(")", start), start)
	case p.eat("?P<"), p.eat("?<"):
		node.Op = Capture
		p.Groups++
		p.nameGroup(p.until(">", start), start)
	case p.eat("?"):
		opens := p.setFlags(start)
		if !opens {
			return nil
		}
	default:
		node.Op = Capture
		p.Groups++
	}
	node.Subs = []*Node{p.alternation()}
	if !p.eat(")") {
		p.fail(message.RegexOpenGroup.Errorf("missing `)` for the group at %s", quote(p.src[start:])))
	}
	p.flags = outer
	return node
}

func (p *parser) nameGroup(name string, start int) {
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || strings.ContainsFunc(name, odd) {
		p.fail(message.RegexBadGroupName.Errorf("invalid group name in %s", p.since(start)))
	}
	if p.names == nil {
		p.names = map[string]int{}
	}
	p.names[name] = p.Groups
}

// setFlags reads the flags of (?flags) or (?flags:, and reports whether it was the latter.
func (p *parser) setFlags(start int) bool {
	on := true
	for p.more() {
		r := p.next()
		switch {
		case r == ':', r == ')':
			return r == ':'
		case r == '-' && on:
			on = false
		case r == 'i':
			p.fold = on
		case r == 'm':
			p.lineAnchors = on
		case r == 's':
			p.dotAll = on
		case r == 'U':
			p.lazy = on
		case r == 'x':
			p.verbose = on
		case (r == 'u' || r == 'R') && on: // Unicode and CRLF are always on
		default:
			p.fail(message.RegexUnsupportedGroup.Errorf("unsupported flag or kind of group %s", p.since(start)))
		}
	}
	p.fail(message.RegexOpenGroup.Errorf("missing `)` for the group at %s", quote(p.src[start:])))
	return false
}

func (p *parser) namedBackref(name string, start int) *Node {
	group, ok := p.names[name]
	if !ok {
		p.fail(message.RegexNoSuchGroup.Errorf("%s refers to a group that does not exist", p.since(start)))
	}
	return p.backref(group)
}

func (p *parser) backref(group int) *Node {
	p.lastRef = max(p.lastRef, group)
	return &Node{Op: Backref, Group: p.mode.GroupsBefore + group, Fold: p.fold}
}
