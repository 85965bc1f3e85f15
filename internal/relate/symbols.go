package relate

import "github.com/sigrep/sigrep/internal/syntax"

func parent(f *File, s *syntax.Symbol) *syntax.Symbol {
	if s.Parent < 0 {
		return nil
	}
	return &f.Symbols[s.Parent]
}

// isMember reports whether a symbol belongs to a type or an object.
func isMember(f *File, s *syntax.Symbol) bool {
	p := parent(f, s)
	if p == nil || p.Name != s.Container {
		return s.Container != ""
	}
	return p.Kind != syntax.KindModule && !p.Kind.IsFunction() || s.Kind == syntax.KindMethod || s.Kind == syntax.KindField
}

// isNamed reports whether code can refer to a symbol by its name.
func isNamed(s *syntax.Symbol) bool {
	return s.Kind != syntax.KindImpl && s.Kind != syntax.KindTest && s.Kind != syntax.KindHeading && s.Name != "_"
}
