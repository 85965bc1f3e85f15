package relate

import (
	"bytes"
	"slices"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// An Edit is a changed file, seen from one side of a diff.
type Edit struct {
	Path string
	// Absent says that the file is only on the other side.
	Absent bool
	// Other returns the file's bytes on the other side, or nil if it is not there.
	Other func() ([]byte, error)
}

// How says what a diff did to a symbol.
type How int

// The ways, by how likely each is to break something.
const (
	Added How = iota
	Changed
	NewSignature
	Removed
)

func (h How) String() string {
	return [...]string{"added", "changed", "signature changed", "removed"}[h]
}

// A Touch is a symbol that a diff changes.
type Touch struct {
	*Target
	How How
	// Absent says that it is not on this side, and its definition is the other's.
	Absent bool
	// ByName says that nothing can be linked to it, as it is gone or has no
	// grammar. Uses then has every use of the name that may mean it, and
	// otherwise the linked ones.
	ByName bool
	Uses   []Use
}

// A Change is what a diff touches.
type Change struct {
	Touches []*Touch
	Tests   []*Test
	// Stranded is found on the new side only.
	Stranded []Stranded
	// Loose lists the files whose changes are in no symbol, or that have none.
	Loose []string
}

// Touched finds the symbols that some edits change, and their uses and tests.
// old says that the explorer's tree is the side before them.
func (e *Explorer) Touched(edits []Edit, moves []Move, old bool) (c Change) {
	var present []string
	for _, edit := range edits {
		if !edit.Absent && lang.IsSource(edit.Path) {
			present = append(present, edit.Path)
		}
	}
	e.loadTagged(present)
	tests := testSet{}
	var targets []*Target
	for _, edit := range edits {
		touches := e.touches(edit, old)
		if f := e.files[edit.Path]; f != nil && f.Method == syntax.MethodNone {
			e.unsupported[edit.Path] = true
		} else if len(touches) == 0 && !e.unparsed[edit.Path] {
			c.Loose = append(c.Loose, edit.Path)
		}
		for _, t := range touches {
			if in, isTest := caseOf(Use{Place: Place{File: t.File}, In: t.Symbol}); isTest && in.Test {
				if !t.Absent {
					test := tests.of(t.File)
					test.Changed = true
					test.addCase(in, ByFile)
				}
			} else if isNamed(t.Symbol) {
				c.Touches, targets = append(c.Touches, t), append(targets, t.Target)
			}
		}
	}
	for i, uses := range e.uses(targets, e.mayLink(targets)) {
		t := c.Touches[i]
		owner := parent(t.File, t.Symbol)
		t.ByName = t.Absent && t.How == Removed && !t.Member() && (owner == nil || owner.Kind != syntax.KindImpl) || t.File.Method != syntax.MethodTreeSitter
		t.Uses = slices.DeleteFunc(uses, func(u Use) bool {
			return !u.Link.Linked() && (!t.ByName || u.Link == Elsewhere || u.IsProse() || u.Foreign)
		})
		for _, u := range t.Uses {
			tests.add(t.Target, u)
		}
	}
	// A change to imports or to top-level code is in no symbol, and still needs testing.
	for _, edit := range edits {
		if f := e.files[edit.Path]; f != nil && lang.IsTest(edit.Path) {
			tests.of(f).Changed = true
		} else if lang.IsSource(edit.Path) {
			for _, f := range e.namesakes(edit.Path) {
				tests.of(f).NamedAfter = true
			}
		}
	}
	if !old {
		c.Stranded = e.Stranded(moves)
	}
	for _, s := range c.Stranded {
		if lang.IsTest(s.File.Path) {
			tests.of(s.File).Imports = true
		}
	}
	// What may break comes first.
	urgency := func(t *Touch) int {
		if len(t.Uses) == 0 || t.How == Added {
			return int(min(t.How, Changed))
		}
		return int(t.How) + 1
	}
	slices.SortStableFunc(c.Touches, func(a, b *Touch) int { return urgency(b) - urgency(a) })
	c.Tests = tests.sorted("")
	return c
}

// touches compares the two sides of one file.
func (e *Explorer) touches(edit Edit, old bool) (touches []*Touch) {
	here := e.files[edit.Path]
	if edit.Absent && lang.IsSource(edit.Path) {
		here = &File{Path: edit.Path, Facts: &syntax.Facts{}}
	}
	if here == nil {
		return nil
	}
	raw, err := edit.Other()
	there := &File{Path: edit.Path, Text: e.opts.Encoding.Decode(raw)}
	if err == nil {
		there.Facts, err = e.parser.Parse(e.ctx, there.Path, there.Text)
	}
	if err != nil {
		e.miss(edit.Path, err)
		return nil
	}
	diff := changes.DiffLines(there.Text, here.Text)
	for _, r := range diff.New.Changed {
		e.noteErrors(here, r.First, r.Last)
	}
	ours, theirs := signatures(here), signatures(there)
	defs := changedIn(here, diff.New)
	for _, d := range changedIn(there, diff.Old) {
		if name := d.Symbol.Qualified(); ours[name] == "" {
			defs = append(defs, d)
		} else if !slices.ContainsFunc(defs, func(o Definition) bool { return o.Symbol.Qualified() == name }) {
			// It only lost lines.
			i := slices.IndexFunc(here.Symbols, func(s syntax.Symbol) bool { return s.Qualified() == name && s.Kind != syntax.KindImpl })
			defs = append(defs, Definition{here, &here.Symbols[i]})
		}
	}
	for _, t := range group(defs) {
		touch, name := &Touch{Target: t, How: Changed, Absent: t.File == there}, t.Symbol.Qualified()
		oneSided := func(name string) bool { return (ours[name] == "") != (theirs[name] == "") }
		switch p := parent(t.File, t.Symbol); {
		case p != nil && (p.Kind.IsType() || p.Kind == syntax.KindImpl && oneSided(name)) && !t.Symbol.Test && oneSided(p.Qualified()):
			continue // it came or went with its type
		case touch.Absent || theirs[name] == "":
			if touch.How = Removed; touch.Absent == old {
				touch.How = Added
			}
		case ours[name] != theirs[name] && t.Symbol.Kind.IsFunction():
			touch.How = NewSignature
		}
		touches = append(touches, touch)
	}
	return touches
}

// signatures returns the heads of a file's definitions by qualified name.
func signatures(f *File) map[string]string {
	heads := map[string]string{}
	for i := range f.Symbols {
		if s := &f.Symbols[i]; s.Kind != syntax.KindImpl {
			heads[s.Qualified()] += s.Signature + "\n"
		}
	}
	return heads
}

// changedIn returns the definitions that hold a side's changed lines. A
// function within another counts as that one, which is all that callers see.
func changedIn(f *File, side changes.Side) (defs []Definition) {
	lines, seen := bytes.Split(f.Text, []byte("\n")), map[*syntax.Symbol]bool{}
	for _, r := range side.Changed {
		for line := r.First; line <= r.Last; line++ {
			s := f.EnclosingLine(line)
			if s == nil || len(bytes.TrimSpace(lines[line-1])) == 0 {
				continue
			}
			for p := parent(f, s); p != nil && !s.Test; p = parent(f, p) {
				if p.Kind.IsFunction() {
					s = p
				}
			}
			if !seen[s] && s.Kind != syntax.KindImpl && s.Kind != syntax.KindModule {
				seen[s] = true
				defs = append(defs, Definition{f, s})
			}
		}
	}
	return defs
}
