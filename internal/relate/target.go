package relate

import (
	"path"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Definition is a symbol in its file.
type Definition struct {
	File   *File
	Symbol *syntax.Symbol
}

// rules returns those of the definition's language, which are all false if it has none.
func (d Definition) rules() *lang.Naming {
	rules := lang.NamingOf(d.File.Family())
	if rules != nil {
		return rules
	}
	return &lang.Naming{}
}

// InTest reports whether the definition is test code.
func (d Definition) InTest() bool {
	return Use{Place: Place{File: d.File}, In: d.Symbol}.InTest()
}

// unit is the place in which a qualified name is one thing: a package, or a file.
func (d Definition) unit() string {
	if d.rules().PackageNames {
		return path.Dir(d.File.Path) + "\x00" + d.File.Package
	}
	return d.File.Path
}

// A Target is one symbol. Overloads and build variants give it several definitions.
type Target struct {
	Definition // the first
	Others     []Definition
	// isOneOfMany says that it is asked about with all else in its file, so that less care is worth taking.
	isOneOfMany bool
}

// TargetOf returns the target of one definition. Its overloads are no part of it.
func (e *Explorer) TargetOf(d Definition) *Target { return &Target{Definition: d} }

// All returns every definition.
func (t *Target) All() []Definition { return append([]Definition{t.Definition}, t.Others...) }

// isLike reports whether a definition has the target's name in the target's place.
func (t *Target) isLike(d Definition) bool {
	return d.Symbol.Name == t.Symbol.Name && d.Symbol.Container == t.Symbol.Container && d.unit() == t.unit() && isNamed(d.Symbol)
}

// HasOverloads reports whether the target's language tells functions of one name apart.
func (t *Target) HasOverloads() bool {
	rules := t.rules()
	return rules.Overloads && t.File.Language != rules.WithoutOverloads && t.Symbol.Kind.IsFunction()
}

// Member reports whether the target is reached through a value.
func (t *Target) Member() bool { return isMember(t.File, t.Symbol) && !t.Symbol.Kind.IsType() }

// Constructs returns the class of a constructor, by whose name it is used, or nil.
func (t *Target) Constructs() *syntax.Symbol {
	s, rules := t.Symbol, t.rules()
	if !s.Kind.IsFunction() || s.Container == "" {
		return nil
	}
	name := rules.Constructor
	language := lang.ByID(t.File.Language)
	if language != nil && language.Initializer == s.Name {
		return &syntax.Symbol{Name: lastName(s.Container), Kind: syntax.KindClass, Parent: -1}
	}
	if name == "" && !rules.NeedsReceiver && !rules.PackageNames {
		name = lastName(s.Container)
	}
	if s.Name != name {
		return nil
	}
	class := parent(t.File, s)
	if class != nil && class.Kind.IsType() {
		return class
	}
	if rules.Constructor == "" {
		return &syntax.Symbol{Name: name, Kind: syntax.KindClass, Parent: -1} // it is declared in another file
	}
	return nil
}

// name is the word that a use spells.
func (t *Target) name() string { return lastName(t.Symbol.Name) }

// lastName returns the last part of a qualified name.
func lastName(name string) string {
	parts := syntax.SplitName(name)
	if len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return name
}

// group gathers definitions into targets, in order.
func group(defs []Definition) (targets []*Target) {
	index := map[[2]string]*Target{}
	seen := map[Definition]bool{}
	for _, d := range defs {
		key := [2]string{d.unit(), d.Symbol.Qualified()}
		t := index[key]
		switch {
		case t == nil:
			index[key] = &Target{Definition: d}
			targets = append(targets, index[key])
		case !seen[d]:
			t.Others = append(t.Others, d)
		}
		seen[d] = true
	}
	return targets
}
