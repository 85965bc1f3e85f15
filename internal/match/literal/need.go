package literal

import "github.com/sigrep/sigrep/internal/match/expr"

// Need is a condition that every text with a match meets. At most one of Literal,
// All and Any is set, and only the root of a tree can be the zero Need, which always holds.
type Need struct {
	// Literal must occur in the text once the letters A to Z are lower-cased.
	// It holds an LF only if the pattern is a multiline one.
	Literal string
	// Spelled, if it is set, is Literal in the case in which it must occur.
	Spelled  string
	All, Any []Need
}

// Requires returns what a text must hold for root to match in it.
func Requires(root *expr.Node) Need {
	return new(analyzer).node(root).condition().need()
}

func (c condition) need() Need {
	need := Need{Literal: lowerASCII(c.text)}
	if !c.fold && c.text != need.Literal {
		need.Spelled = c.text
	}
	for _, sub := range c.all {
		need.All = append(need.All, sub.need())
	}
	for _, sub := range c.any {
		need.Any = append(need.Any, sub.need())
	}
	return need
}
