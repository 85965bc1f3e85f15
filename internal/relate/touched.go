package relate

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/search"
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
	Commented How = iota // only its comments changed
	Added
	Changed
	NewSignature
	Removed
)

// A Touch is a symbol that a diff changes.
type Touch struct {
	*Target
	How How
	// Absent says that it is not on this side, and its definition is the other's.
	Absent bool
	// ByName says that nothing can be linked to it, as it is gone or has no grammar.
	ByName bool
	// Uses are those that are linked, dispatched or possible.
	Uses []Use
	// LeftOut counts the other lines with its name: text, other meanings and other languages.
	LeftOut int

	mismatches []Mismatch
}

// Breaks reports whether the change is of a kind that its users have to follow.
func (t *Touch) Breaks() bool { return t.How >= NewSignature }

// A Change is what a diff touches.
type Change struct {
	// Touches come in the order of how likely each is to break something.
	Touches []*Touch
	Tests
	// Stranded and Mismatches are found on the new side only.
	Stranded   []Stranded
	Mismatches []Mismatch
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
	others := map[string]*File{}
	for _, edit := range edits {
		touches, other := e.touches(edit, old)
		if other != nil {
			others[edit.Path] = other
		}
		f := e.files[edit.Path]
		if f != nil && f.Method == syntax.MethodNone {
			e.unsupported[edit.Path] = true
		} else if len(touches) == 0 && !e.unparsed[edit.Path] {
			c.Loose = append(c.Loose, edit.Path)
		}
		c.Touches = append(c.Touches, tests.takeChanged(touches)...)
	}
	if !old {
		c.Stranded = e.Stranded(moves)
		before := e.asBefore(others)
		c.Mismatches = e.mismatches(before, c.Touches)
		for _, t := range c.Touches {
			t.Uses = e.formerDispatches(before, t, others)
		}
		e.fail(before.err)
		maps.Copy(e.unparsed, before.unparsed)
	}
	e.findUses(c.Touches)
	slices.SortStableFunc(c.Touches, func(a, b *Touch) int { return b.urgency() - a.urgency() })
	c.Tests = e.testsOfChange(tests, edits, c)
	return c
}

// takeChanged adds the touches that are test cases, and returns the others.
func (s testSet) takeChanged(touches []*Touch) (rest []*Touch) {
	for _, t := range touches {
		in, isTest := caseOf(Use{Place: Place{File: t.File}, In: t.Symbol})
		isCase := isTest && in.Test
		switch {
		case isCase && !t.Absent:
			test := s.of(t.File)
			test.Changed = true
			test.addCase(Case{Symbol: in, Class: Linked})
		case !isCase && isNamed(t.Symbol):
			rest = append(rest, t)
		}
	}
	return rest
}

// findUses fills in the uses of some touches. A method that no longer implements
// a member is still what the calls of that member were meant to reach.
func (e *Explorer) findUses(touches []*Touch) {
	var targets []*Target
	var owners []*Touch
	touches = slices.DeleteFunc(slices.Clone(touches), func(t *Touch) bool { return t.How == Commented })
	for _, t := range touches {
		targets, owners = append(targets, t.Target), append(owners, t)
		t.ByName = t.Absent && t.How == Removed || t.File.Method != syntax.MethodTreeSitter
	}
	for _, t := range touches {
		for _, m := range t.mismatches {
			if m.Member != t.Definition {
				targets, owners = append(targets, e.TargetOf(m.Member)), append(owners, t)
			}
		}
	}
	for i, uses := range e.uses(targets, sieve{}) {
		t := owners[i]
		for _, u := range uses {
			if i >= len(touches) {
				if u.Class != Linked {
					continue
				}
				u.Class = Dispatch
			}
			t.Uses = append(t.Uses, u)
		}
	}
	for _, t := range touches {
		slices.SortStableFunc(t.Uses, func(a, b Use) int {
			return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Line-b.Line, cmp.Compare(b.Class, a.Class))
		})
		t.Uses = slices.CompactFunc(t.Uses, func(a, b Use) bool { return a.Place == b.Place })
		all := len(t.Uses)
		t.Uses = slices.DeleteFunc(t.Uses, func(u Use) bool { return u.Class < Possible || u.Foreign })
		t.LeftOut = all - len(t.Uses)
	}
}

// urgency is highest for what is removed and still used, and then for a new signature with callers.
func (t *Touch) urgency() int {
	isUsed := slices.ContainsFunc(t.Uses, func(u Use) bool { return u.Class > Possible || t.Breaks() })
	if !isUsed && t.mismatches == nil || t.How == Added {
		return int(min(t.How, Changed))
	}
	return int(t.How) + 1
}

// testsOfChange completes a set that holds the changed tests.
func (e *Explorer) testsOfChange(set testSet, edits []Edit, c Change) Tests {
	var present []*Target
	for _, t := range c.Touches {
		for _, u := range t.Uses {
			// Among many symbols, a common name alone would make every test a candidate.
			if u.Class > Possible || t.ByName {
				set.add(t.Target, u)
			}
		}
		if !t.Absent && t.How != Commented {
			present = append(present, t.Target)
		}
		for _, m := range t.mismatches {
			isKnown := slices.ContainsFunc(present, func(other *Target) bool { return other.Definition == m.Member })
			if !isKnown {
				present = append(present, e.TargetOf(m.Member))
			}
		}
	}
	// A change to imports or to top-level code is in no symbol, and still needs testing.
	for _, edit := range edits {
		f := e.files[edit.Path]
		if f != nil && lang.IsTest(edit.Path) {
			set.of(f).Changed = true
		} else if lang.IsSource(edit.Path) {
			for _, f := range e.namesakes(edit.Path) {
				set.of(f).NamedAfter = true
			}
		}
	}
	for _, s := range c.Stranded {
		if lang.IsTest(s.File.Path) {
			set.of(s.File).Imports = true
		}
	}
	further := e.addIndirect(set, present)
	return Tests{set.sorted(""), further}
}

// touches compares the two sides of one file, and returns the other side too.
func (e *Explorer) touches(edit Edit, old bool) (touches []*Touch, there *File) {
	here := e.files[edit.Path]
	if edit.Absent && lang.IsSource(edit.Path) {
		here = &File{Path: edit.Path, Facts: &syntax.Facts{}}
	}
	if here == nil {
		return nil, nil
	}
	raw, err := edit.Other()
	there = &File{Path: edit.Path, Text: e.opts.Encoding.Decode(raw)}
	if err == nil {
		there.Facts, err = e.parser.Parse(e.ctx, there.Path, there.Text)
	}
	if err != nil {
		e.miss(edit.Path, err)
		return nil, nil
	}
	diff := changes.DiffLines(there.Text, here.Text)
	for _, r := range diff.New.Changed {
		e.noteErrors(here, r.First, r.Last)
	}
	ours, theirs := signatures(here), signatures(there)
	inCode := map[string]bool{}
	defs := changedIn(here, diff.New, inCode)
	for _, d := range changedIn(there, diff.Old, inCode) {
		name := d.Symbol.Qualified()
		if ours[name] == "" {
			defs = append(defs, d)
		} else if !slices.ContainsFunc(defs, func(o Definition) bool { return o.Symbol.Qualified() == name }) {
			// It only lost lines.
			i := slices.IndexFunc(here.Symbols, func(s syntax.Symbol) bool {
				return s.Qualified() == name && s.Kind != syntax.KindImpl
			})
			defs = append(defs, Definition{here, &here.Symbols[i]})
		}
	}
	for _, t := range group(defs) {
		touch, name := &Touch{Target: t, How: Changed, Absent: t.File == there}, t.Symbol.Qualified()
		oneSided := func(name string) bool { return (ours[name] == "") != (theirs[name] == "") }
		owner := parent(t.File, t.Symbol)
		isOfType := owner != nil && (owner.Kind.IsType() || owner.Kind == syntax.KindImpl && oneSided(name))
		switch {
		case isOfType && !t.Symbol.Test && oneSided(owner.Qualified()):
			continue // it came or went with its type
		case touch.Absent || theirs[name] == "":
			touch.How = Removed
			if touch.Absent == old {
				touch.How = Added
			}
		case ours[name] != theirs[name] && t.Symbol.Kind.IsFunction():
			touch.How = NewSignature
		case !inCode[name]:
			touch.How = Commented
		}
		touches = append(touches, touch)
	}
	return touches, there
}

// signatures returns the heads of a file's definitions by qualified name.
func signatures(f *File) map[string]string {
	heads := map[string]string{}
	for i := range f.Symbols {
		s := &f.Symbols[i]
		if s.Kind != syntax.KindImpl {
			heads[s.Qualified()] += s.Signature + "\n"
		}
	}
	return heads
}

// changedIn returns the definitions that hold a side's changed lines. A
// function within another counts as that one, which is all that callers see.
// It adds to inCode the names of those in which a changed line is more than a comment.
func changedIn(f *File, side changes.Side, inCode map[string]bool) (defs []Definition) {
	lines, seen := search.AllLines(f.Text), map[*syntax.Symbol]bool{}
	for _, r := range side.Changed {
		for line := r.First; line <= min(r.Last, len(lines)); line++ {
			span := lines[line-1]
			text := f.Text[span.Start:span.End]
			s := f.EnclosingLine(line)
			if s == nil || len(bytes.TrimSpace(text)) == 0 {
				continue
			}
			for p := parent(f, s); p != nil && !s.Test; p = parent(f, p) {
				if p.Kind.IsFunction() {
					s = p
				}
			}
			if !isOnlyComment(f, span.Start, text) {
				inCode[s.Qualified()] = true
			}
			if !seen[s] && s.Kind != syntax.KindImpl && s.Kind != syntax.KindModule {
				seen[s] = true
				defs = append(defs, Definition{f, s})
			}
		}
	}
	return defs
}

var directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^//\w+:`) })

// isOnlyComment reports whether a line that starts at an offset holds nothing but a comment.
func isOnlyComment(f *File, start int, line []byte) bool {
	for i, c := range line {
		role, _ := f.RoleAt(start + i)
		if c > ' ' && !role.Has(syntax.RoleComment) {
			return false
		}
	}
	// A directive, such as //go:embed, has no space after its marks.
	return !directive().Match(bytes.TrimSpace(line))
}
