package overview

import (
	"slices"

	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/syntax"
)

// This file chooses the symbols that an outline lists.

// chosenSymbols returns all of a file's symbols, or those of a name and what belongs to them.
func chosenSymbols(env *mode.Env, p mode.Parsed, name string) ([]*syntax.Symbol, error) {
	symbols := make([]*syntax.Symbol, len(p.Facts.Symbols))
	for i := range symbols {
		symbols[i] = &p.Facts.Symbols[i]
	}
	if name == "" {
		return symbols, nil
	}
	owners, err := subject.InFile(env, p, name)
	return belonging(symbols, owners), err
}

// belonging returns the symbols that are inside one of some owners, or are written
// elsewhere and belong to one. Both lists are in the order of the text.
func belonging(symbols, owners []*syntax.Symbol) (kept []*syntax.Symbol) {
	names := map[string]bool{}
	for _, owner := range owners {
		if owner.Kind == syntax.KindKey {
			names[owner.Qualified()] = true
		} else {
			names[owner.Name] = true
		}
	}
	reach := -1 // the furthest end of the owners that have started
	for _, s := range symbols {
		for len(owners) > 0 && owners[0].Start <= s.Start {
			reach = max(reach, owners[0].End)
			owners = owners[1:]
		}
		if s.End <= reach || namesOwner(s, names) {
			kept = append(kept, s)
		}
	}
	return kept
}

// namesOwner reports whether a symbol says that it belongs to one of some names,
// as a Go method does, or a table of TOML that continues another.
func namesOwner(s *syntax.Symbol, names map[string]bool) bool {
	if s.Kind != syntax.KindKey {
		return names[s.Container] || s.Kind == syntax.KindImpl && names[s.Name]
	}
	path := s.Qualified()
	for i := range len(path) {
		if path[i] == '.' && names[path[:i]] {
			return true
		}
	}
	return false
}

// outermost returns as many whole levels of some symbols as may be listed, or else the start of the first level.
func outermost(symbols []*syntax.Symbol) []*syntax.Symbol {
	if len(symbols) <= report.MaxSymbols {
		return symbols
	}
	depths := make([]int, len(symbols))
	for i, s := range symbols {
		depths[i] = s.Depth
	}
	slices.Sort(depths)
	deepest := max(depths[0], depths[report.MaxSymbols]-1)
	symbols = slices.DeleteFunc(symbols, func(s *syntax.Symbol) bool { return s.Depth > deepest })
	return symbols[:min(len(symbols), report.MaxSymbols)]
}
