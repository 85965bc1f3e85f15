package resolve

import (
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// judgeImport classes a name in an import statement, if one is there.
func (t *Target) judgeImport(f *File, at int, name string) (Verdict, bool) {
	start := -1
	for _, imp := range f.facts.Imports {
		if imp.Offset <= at {
			start = max(start, imp.Offset)
		}
	}
	// Each path in a list has a line of its own, as a rule.
	line := f.lineAt(int32(at))
	onLine := func(imp syntax.Import) bool { return imp.Offset == start && imp.Line == line }
	byLine := f.rules.Separator != "" && slices.ContainsFunc(f.facts.Imports, onLine)
	var found []Meaning
	inPath := false
	for i := range f.facts.Imports {
		imp := &f.facts.Imports[i]
		if imp.Offset != start || byLine && imp.Line != line {
			continue
		}
		for _, b := range t.r.namesOf(f, imp) {
			if b.Name == name || b.Alias == name {
				found = merge(found, t.r.follow(f, binding{imp, b}))
			}
		}
		inPath = inPath || slices.Contains(strings.FieldsFunc(imp.Path, func(r rune) bool { return !IsWordRune(r) }), name)
		separator := f.rules.Separator
		if separator != "" {
			parts := strings.Split(imp.Path, separator)
			i := slices.Index(parts, name)
			if i >= 0 {
				start := *imp
				start.Path, start.Names = strings.Join(parts[:i+1], separator), nil
				found = merge(found, t.r.moduleAt(f, start))
			}
		}
	}
	if len(found) == 0 {
		return Verdict{Class: Other}, inPath
	}
	var verdict Verdict
	for _, m := range found {
		verdict = stronger(verdict, t.judgeMeaning(f, 0, m))
	}
	if verdict.Class == Possible && t.isMember() && f.rules.Separator == "" && !t.isExported() {
		verdict.Class = Other
	}
	return verdict, true
}

// Aliases returns the other names that a file has for the target: those that it
// uses itself, and those that it offers to other files. known are the names by
// which the target is offered so far.
func (t *Target) Aliases(f *File, known []string) (own, offered []string) {
	r := t.r
	r.begin()
	leads := func(found []Meaning) bool {
		return slices.ContainsFunc(found, func(m Meaning) bool {
			return m.Def.ID != 0 && t.judgeMeaning(f, 0, m).Class >= Possible
		})
	}
	name := t.first().name()
	for i := range f.facts.Imports {
		imp := &f.facts.Imports[i]
		for _, b := range imp.Names {
			isWhole := b.Name == syntax.Default || b.Name == syntax.Wildcard && imp.Kind == syntax.ImportRequire
			mayLead := isWhole && slices.Contains(known, syntax.Default) || b.Alias != "" && slices.Contains(known, b.Name)
			if !mayLead || b.Local() == name || b.Local() == "_" {
				continue
			}
			found := r.follow(f, binding{imp, b})
			if b.Local() == syntax.Wildcard {
				// The module is another's, and so is its default.
				if leads(r.walk(found, syntax.Default)) {
					offered = append(offered, syntax.Default)
				}
				continue
			}
			if !leads(found) {
				continue
			}
			own = append(own, b.Local())
			if imp.Reexport || lang.KnownAs(f.Path) != lang.Stem(f.Path) && !f.rules.ExplicitExports {
				offered = append(offered, b.Local())
			}
		}
	}
	if !f.rules.ExplicitExports {
		return own, offered
	}
	for _, x := range f.facts.Exports {
		mayLead := x.Local == "" || slices.Contains(known, x.Local) || slices.Contains(own, x.Local)
		if mayLead && (x.Name != x.Local || x.Name == syntax.Default) && x.Name != name || x.Name == syntax.Default && mayLead {
			if leads(r.exportedByName(f, x.Name)) {
				offered = append(offered, x.Name)
			}
		}
	}
	return own, offered
}
