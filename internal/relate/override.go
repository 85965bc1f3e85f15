package relate

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// sibling judges another type's method of the target's name. It is linked if
// either type names the other as a supertype, since the two must then agree.
func (l *linker) sibling(f *File, s *syntax.Symbol) Link {
	t := l.target
	if !t.Member() || !t.Symbol.Kind.IsFunction() || !s.Kind.IsFunction() || s.Test || !isMember(f, s) {
		return Elsewhere
	}
	if l.extends(Definition{f, s}, t.Definition) || l.extends(t.Definition, Definition{f, s}) {
		l.override = true
		return l.nearness(f)
	}
	// Go's types implement an interface without naming it, and others may inherit through a third.
	isOpen := t.Symbol.Prototype && f.family() != lang.C || strings.HasPrefix(t.Symbol.Signature, "virtual ")
	if isOpen || f.family() != lang.Rust && len(supertypes(f, s)) > 0 {
		return NameOnly
	}
	return Elsewhere
}

// extends reports whether one method's type names another's as a supertype.
func (l *linker) extends(sub, super Definition) bool {
	name := lastName(super.Symbol.Container)
	for _, written := range supertypes(sub.File, sub.Symbol) {
		parts := syntax.SplitName(written)
		if len(parts) == 0 || parts[len(parts)-1] != name {
			continue
		}
		// In these, loading a file brings all its names.
		if family := sub.File.family(); family == lang.C || family == lang.Ruby {
			return family == lang.Ruby && (sub.File == super.File && len(parts) == 1 || l.requires(sub.File, super.File)) ||
				family == lang.C && l.includesAny(sub.File.Path, append(slices.Clip(l.headers), super.File.Path))
		}
		if slices.ContainsFunc(l.lookupPath(sub.File, parts, parent(sub.File, sub.Symbol)), func(m meaning) bool {
			return m.symbol != nil && m.symbol == parent(super.File, super.Symbol)
		}) {
			return true
		}
	}
	return false
}

// supertypes returns what the head of a method's type says that it extends or implements.
func supertypes(f *File, method *syntax.Symbol) (names []string) {
	owner := parent(f, method)
	if owner == nil || f.family() == lang.Go {
		return nil
	}
	head := owner.Signature
	if f.family() != lang.Ruby {
		head = withoutTypeArguments(head)
	}
	var ok bool
	if owner.Kind == syntax.KindImpl {
		head, _, ok = strings.Cut(head, " for ")
	} else if owner.Kind.IsType() {
		for at := range occurrences([]byte(head), owner.Name) {
			head, ok = head[at+len(owner.Name):], true
			break
		}
	}
	if !ok {
		return nil
	}
	head, _, _ = strings.Cut(head, " permits ")
	keywords := strings.Fields("impl unsafe extends implements public protected private virtual final")
	for word := range strings.FieldsFuncSeq(head, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune(`.:\$`, r) }) {
		if word = strings.Trim(word, ":"); word != "" && !slices.Contains(keywords, word) {
			names = append(names, word)
		}
	}
	return names
}

func withoutTypeArguments(head string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '<' || r == '[':
			depth++
		case depth == 0:
			return r
		case r == '>' || r == ']':
			depth--
		}
		return ' '
	}, head)
}
