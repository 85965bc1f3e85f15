package syntax

import (
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax/cprep"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// doubt is a name that is called unless it is a type, or unless it is a variable.
type doubt struct {
	name, qualifier cst.ID
	unless          slot
}

// settleDoubts decides what the file's own declarations can, and leaves the
// rest as candidates.
func (x *extractor) settleDoubts() {
	if len(x.doubts) == 0 {
		return
	}
	const (
		asType = 1 << iota
		asMethod
		asValue
		asPackage
	)
	declared := map[string]uint8{}
	for n, role := range x.roles {
		if !role.Has(RoleDeclaration) {
			continue
		}
		as := uint8(asValue)
		if i, ok := x.definitionOf[cst.ID(n)]; ok {
			d := &x.definitions[i]
			if d.kind.IsType() {
				as = asType
			} else if d.kind == KindMethod || d.kind == KindField {
				as = asMethod
			}
		}
		name := x.Source(cst.ID(n))
		if declared[string(name)]&as == 0 {
			declared[string(name)] |= as
		}
	}
	for _, imp := range x.facts.Imports {
		declared[path.Base(imp.Path)] |= asPackage
		for _, b := range imp.Names {
			declared[b.Local()] |= asPackage
		}
	}
	for _, d := range x.doubts {
		if x.roles[d.name] != 0 {
			continue
		}
		role := RoleCall | flagCandidate
		as := declared[string(x.Source(d.name))]
		switch {
		case d.unless == slotUnlessVariable:
			if as&asValue != 0 {
				role = 0
			} else if as&asMethod != 0 {
				role = RoleCall
			}
		case d.qualifier != 0:
			if declared[string(x.Source(d.qualifier))]&^asMethod == asValue {
				role = RoleCall
			}
		case as&^asMethod == asType:
			role = 0
		case as&^asMethod == asValue:
			role = RoleCall
		}
		x.roles[d.name] = role
	}
}

// paintRoles gives each node its own role or else its parent's, and cuts the
// text into runs of one role.
func (x *extractor) paintRoles(overlays []grammar.Overlay) {
	var m roleMap
	m.paint(0, RoleCode)
	open := cst.None
	closeUpTo := func(parent cst.ID) {
		for open != parent {
			node := &x.Nodes[open]
			open = node.Parent
			if open == cst.None {
				m.paint(int(node.End), RoleCode)
			} else {
				m.paint(int(node.End), x.roles[open])
			}
		}
	}
	for i := range x.Nodes {
		n, node := cst.ID(i), &x.Nodes[i]
		closeUpTo(node.Parent)
		x.roles[n] = x.roleIn(n)
		m.paint(int(node.Start), x.roles[n])
		if x.marks[n]&markTokens != 0 {
			m.paintTokens(x.Text, Span{Start: int(node.Start), End: int(node.End)})
		}
		if x.marks[n]&markFirstWord != 0 {
			end := int(node.Start)
			for end < int(node.End) && ascii.IsWord(x.Text[end]) {
				end++
			}
			m.paint(int(node.Start), RoleCode)
			m.paint(end, x.roles[n])
		}
		open = n
	}
	closeUpTo(cst.None)
	m = m.overlaid(x.Text, overlays)
	x.facts.roles = roleMap{slices.Clone(m.starts), slices.Clone(m.roles)}
}

// roleIn combines what the query said of a node with the role of its parent.
func (x *extractor) roleIn(n cst.ID) Role {
	node, own, outer := &x.Nodes[n], x.roles[n], RoleCode
	if node.Parent != cst.None {
		outer = x.roles[node.Parent]
	}
	switch {
	case own == 0 && outer == RoleCode && node.Error:
		return RoleUnknown
	case own == 0 && outer == RoleUnknown && !x.IsLeaf(n) && !node.Error:
		return RoleCode
	case own == 0:
		return outer
	case own.Has(RoleComment):
		return own
	case outer.Has(RoleImport):
		if own.Has(flagSymbol) {
			return own | outer
		}
		return outer
	case own.Has(RoleImport):
		return own & (RoleImport | RoleExport)
	case own.Has(RoleDeclaration):
		return own & (RoleDeclaration | RoleExport | flagSymbol)
	case own.Has(RoleCode):
		return RoleCode
	}
	return own
}

// paint starts a run, replacing any that would be left empty.
func (m *roleMap) paint(start int, role Role) {
	last := len(m.starts) - 1
	if last >= 0 && m.roles[last] == role {
		return
	}
	for ; last >= 0 && int(m.starts[last]) >= start; last-- {
		m.starts, m.roles = m.starts[:last], m.roles[:last]
	}
	if last < 0 || m.roles[last] != role {
		m.starts, m.roles = append(m.starts, uint32(start)), append(m.roles, role)
	}
}

// overlayRoles are the roles of text that the grammar did not see as written.
var overlayRoles = [...]Role{
	grammar.Unread: RoleUnknown, grammar.Call: RoleCall, grammar.Comment: RoleComment,
	grammar.Import: RoleImport, grammar.Export: RoleExport, grammar.Tokens: RoleCode,
	grammar.Markup: RoleJSXText, grammar.Data: RoleString,
}

// overlaid returns m with the overlays on it, except in comments and strings.
func (m *roleMap) overlaid(text []byte, overlays []grammar.Overlay) roleMap {
	if len(overlays) == 0 {
		return *m
	}
	slices.SortFunc(overlays, func(a, b grammar.Overlay) int { return a.Start - b.Start })
	var out roleMap
	i := 0
	copyUpTo := func(offset int) {
		for ; i < len(m.starts) && int(m.starts[i]) <= offset; i++ {
			out.paint(int(m.starts[i]), m.roles[i])
		}
	}
	for _, o := range overlays {
		copyUpTo(o.Start)
		if m.roles[i-1].Has(RoleComment | RoleString) {
			continue
		}
		out.paint(o.Start, overlayRoles[o.Is])
		if o.Is == grammar.Tokens {
			out.paintTokens(text, o.Span)
		}
		i = m.runAt(o.End) + 1
		out.paint(o.End, m.roles[i-1])
	}
	copyUpTo(MaxBytes)
	return out
}

// paintTokens finds the comments, strings and likely calls in the body of a C
// macro, which the grammar leaves as one token.
func (m *roleMap) paintTokens(text []byte, s Span) {
	for at := s.Start; at < s.End; {
		kind, end := cprep.Next(text[:s.End], at)
		role := RoleCode
		switch {
		case kind == cprep.Comment:
			role = RoleComment
		case kind == cprep.String:
			role = RoleString
		case kind == cprep.Word && end < s.End && text[end] == '(' && !cprep.IsControlWord(text[at:end]):
			role = RoleCall | flagCandidate
		}
		m.paint(at, role)
		at = end
	}
}
