package mode

import (
	"strings"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/syntax"
)

// The most bytes of a name in a row of its own, and beside a line of source.
const (
	MaxNameBytes  = 160
	maxLabelBytes = 100
)

// A Parsed is a file's text and facts, from which names and lines are quoted.
type Parsed struct {
	File  quote.File
	Text  []byte
	Facts *syntax.Facts
}

// Name quotes a symbol's bare name.
func (p Parsed) Name(s *syntax.Symbol) quote.Phrase {
	return quote.PhraseAt(p.File, p.Text, s.NameOffset, s.Name).Within(MaxNameBytes)
}

// Qualified quotes a symbol's name as [syntax.Symbol.Qualified] spells it.
func (p Parsed) Qualified(s *syntax.Symbol) quote.Phrase {
	qualified := s.Qualified()
	prefix, _ := strings.CutSuffix(qualified, s.Name)
	separator, hasContainer := strings.CutPrefix(prefix, s.Container)
	switch {
	case prefix == "":
		return p.Name(s)
	case !hasContainer:
		return quote.Word(prefix).Then("", p.Name(s)).Within(MaxNameBytes)
	}
	return p.Container(s).Then(separator, p.Name(s)).Within(MaxNameBytes)
}

// Container quotes the name of what a symbol belongs to.
func (p Parsed) Container(s *syntax.Symbol) quote.Phrase {
	if s.Parent >= 0 && p.Facts.Symbols[s.Parent].Name == s.Container {
		return p.Name(&p.Facts.Symbols[s.Parent])
	}
	return quote.Word(s.Container).Within(MaxNameBytes)
}

// Signature quotes the head of a definition, with its name if the head lacks it.
func (p Parsed) Signature(s *syntax.Symbol) quote.Phrase {
	if s.Signature == "" {
		return p.Name(s)
	}
	head := match.Span{Start: s.HeadStart, End: s.HeadEnd}
	if head.Start >= head.End {
		head = match.Span{Start: s.Start, End: s.End}
	}
	signature := quote.PhraseOf(p.File, head, s.Signature)
	if strings.Contains(s.Signature, s.Name) || s.Kind == syntax.KindTest || s.Kind == syntax.KindHeading {
		return signature
	}
	return p.Name(s).Then(": ", signature).Within(0)
}

// Symbol returns a definition as a result lists it.
func (p Parsed) Symbol(s *syntax.Symbol) *Symbol {
	return &Symbol{Name: p.Qualified(s).Within(maxLabelBytes), Kind: string(s.Kind), Line: s.Line, EndLine: s.EndLine}
}

// IsDefinition leaves out namespaces, which hold a whole file and say little.
func IsDefinition(s *syntax.Symbol) bool { return s != nil && s.Kind != syntax.KindModule }
