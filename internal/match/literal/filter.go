package literal

import (
	"math"
	"strings"

	"github.com/sigrep/sigrep/internal/match/expr"
	"github.com/sigrep/sigrep/internal/match/prefilter"
)

const (
	// needleCost is the rate of false marks that is worth as much as searching for one more needle.
	needleCost = 1e-6
	// rareRate is where needles are good enough not to look for a shape.
	rareRate = 1e-4
	// uselessRate is where nearly every line holds a mark.
	uselessRate = 0.1
)

// Filter returns the best filter that marks every line (or, for a multiline
// pattern, every text) in which root matches. It returns nil if none would help.
// A needle is Sure if it is a match by itself.
func Filter(root *expr.Node) *prefilter.Filter {
	a := analyzer{splitWideFolds: true}
	s := a.node(root)
	whole := s.exact && !root.Has(func(n *expr.Node) bool { return n.Op >= expr.Assert })
	pieces, rate := s.condition().rarest()
	if pieces == nil || !whole && rate > rareRate {
		shape, shapeRate := rarestShape(root)
		if shapeRate < min(rate, uselessRate) {
			return shape.Filter()
		}
		if rate > uselessRate {
			return nil
		}
	}
	var needles []prefilter.Needle
	for _, p := range distinct(pieces) {
		// Whether a CR can match depends on what follows it.
		sure := whole && (!p.fold || !p.cased) && !strings.Contains(p.text, "\r")
		needles = append(needles, prefilter.Needle{Text: p.text, Fold: p.fold, Sure: sure})
	}
	for _, r := range a.wideFolds {
		needles = append(needles, prefilter.Needle{Text: string(r)})
	}
	return prefilter.Needles(needles)
}

// rarest returns pieces of which one must occur if c holds, and how often they
// are expected to. It returns nil and infinity for the zero condition.
func (c condition) rarest() (pieces []piece, rate float64) {
	switch {
	case c.text != "":
		return []piece{c.piece}, prefilter.Needle{Text: c.text, Fold: c.fold}.Rate() + needleCost
	case c.any != nil:
		for _, sub := range c.any {
			more, moreRate := sub.rarest()
			pieces, rate = append(pieces, more...), rate+moreRate
		}
		return pieces, rate
	}
	rate = math.Inf(1)
	for _, sub := range c.all {
		other, otherRate := sub.rarest()
		if otherRate < rate {
			pieces, rate = other, otherRate
		}
	}
	return pieces, rate
}
