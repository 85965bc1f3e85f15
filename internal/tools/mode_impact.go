package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/syntax"
)

// impact answers mode impact: a symbol's definition, uses and tests, or those
// of the symbols that a diff touches.
func (c *signalCall) impact() (*reply.Result, error) {
	s, err := c.newSubject(reply.ViewImpact)
	switch {
	case err != nil:
		return nil, err
	case s.name != "" || c.args.Line > 0:
		return c.symbolImpact(s)
	case s.diff != nil:
		return c.changeImpact(s)
	case c.args.Path != "":
		return nil, fmt.Errorf("impact needs a symbol, a line or changes; for what depends on all of %s, call %s", s.named(), c.about("imports", s.at.Path, "", 0))
	}
	return nil, errors.New(`impact needs a symbol, a path and line, or changes, as in {"mode":"impact","symbol":"Store.List"}`)
}

func (c *signalCall) symbolImpact(s *subject) (*reply.Result, error) {
	t, err := c.target(s)
	if err != nil {
		return nil, err
	} else if t == nil {
		return c.finish(s.report, s.Explorer)
	}
	uses := s.Uses(t)
	tests := s.TestsAmong(t, uses)
	s.defineAll(t)
	if c.addBestTests(s.report, tests) {
		s.head.Hint(c.about("tests", t.File.Path, "", t.Symbol.Line), "all candidate tests")
	}
	s.found = describeTarget(t) + " has " + countUses(s.head, uses) + "; " + countTests(tests)
	switch {
	case t.File.Method != syntax.MethodTreeSitter:
		s.head.Note("the definition is from ctags; with no grammar, roles and imports are unknown, so only uses in its own file are linked")
	case t.Constructs() != nil:
		s.head.Note("a constructor is called by the name of its class, so these are the uses of the class")
	case t.Member() && slices.ContainsFunc(uses, func(u relate.Use) bool { return u.Link == relate.NameOnly && !u.IsProse() && !u.Foreign }):
		s.head.Note("types are not checked, so a use by name only may still reach this through a value or an interface")
	}
	if err := c.discloseGaps(s.report, s.Explorer); err != nil {
		return nil, err
	}
	c.addUses(s.report, s.numberUses(uses, t, sectionOf))
	return c.present(s.report)
}

// countUses sums up uses for the first line, and sets the result's totals.
func countUses(r *reply.Result, uses []relate.Use) string {
	var linked, unlinked, elsewhere, prose int
	files, linkedFiles := map[*relate.File]bool{}, map[*relate.File]bool{}
	for _, u := range uses {
		switch files[u.File] = true; {
		case u.IsProse():
			prose++
		case u.Link.Linked():
			linked++
			linkedFiles[u.File] = true
		case u.Link == relate.Elsewhere:
			elsewhere++
		default:
			unlinked++
		}
	}
	r.TotalMatches, r.TotalFiles = len(uses), len(files)
	parts := []string{"no linked use"}
	if linked > 0 {
		parts[0] = display.Plural(linked, "linked use") + " in " + display.Plural(len(linkedFiles), "file") + countUnchecked(uses)
	}
	if unlinked > 0 {
		parts = append(parts, fmt.Sprintf("%d by name only", unlinked))
	}
	if elsewhere > 0 {
		parts = append(parts, fmt.Sprintf("%d of the name with another meaning", elsewhere))
	}
	if prose > 0 {
		parts = append(parts, fmt.Sprintf("%d in comments or text", prose))
	}
	return strings.Join(parts, ", ")
}

func countUnchecked(uses []relate.Use) string {
	n := 0
	for _, u := range uses {
		if u.Unchecked {
			n++
		}
	}
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d of unchecked type)", n)
}

func (c *signalCall) changeImpact(s *subject) (*reply.Result, error) {
	edits, moves, err := c.edits(s)
	if err != nil {
		return nil, err
	}
	change := s.Touched(edits, moves, s.diff.Old)
	c.addStranded(s.report, change.Stranded)
	if c.addBestTests(s.report, change.Tests) {
		s.head.Hint(c.args.with(func(a *SignalArgs) { a.Mode = "tests" }), "all candidate tests")
	}
	var all []relate.Use
	for _, t := range change.Touches {
		all = append(all, t.Uses...)
		s.addTouch(t)
	}
	if len(change.Loose) > 0 {
		items := pathItems(change.Loose)
		for i, path := range change.Loose {
			if status := s.diff.Status(path); strings.HasPrefix(status, "renamed ") {
				items[i].Note = status
			}
		}
		s.add(clipped(reply.Entry{Type: reply.EntryNames, Name: "changed outside any symbol"}, items, c.rowBytes()))
	}
	s.found = fmt.Sprintf("%s touched in %s, with %s; %s", display.Plural(len(change.Touches), "symbol"), display.Plural(len(edits), "changed file"),
		countUses(s.head, all), countTests(change.Tests))
	if n := len(change.Stranded); n > 0 {
		s.found = display.Plural(n, "import") + " left behind; " + s.found
	}
	if i := slices.IndexFunc(change.Touches, func(t *relate.Touch) bool { return !t.Absent }); i >= 0 {
		t := change.Touches[i]
		s.head.Hint(c.about("impact", t.File.Path, "", t.Symbol.Line), "uses by name only are left out; to see one symbol's")
	} else {
		s.head.Hint(c.args.with(func(a *SignalArgs) { a.Mode = "files" }), "the changed files")
	}
	if err := c.discloseGaps(s.report, s.Explorer); err != nil {
		return nil, err
	}
	var numbered []numberedUse
	for _, t := range change.Touches {
		title := "linked uses of "
		if t.ByName {
			title = "uses of the name "
		}
		title += shortName(cmp.Or(t.Constructs(), t.Symbol).Qualified())
		numbered = append(numbered, s.numberUses(t.Uses, t.Target, func(u relate.Use) section {
			if u.Unchecked {
				return section{uncheckedRank, title + unchecked}
			}
			return section{0, title}
		})...)
	}
	c.addUses(s.report, numbered)
	return c.present(s.report)
}

func (p *report) addTouch(t *relate.Touch) {
	const section = "touched symbols"
	if !t.Absent {
		e := p.define(section, t.Definition)
		uses := display.Plural(len(t.Uses), "linked use") + countUnchecked(t.Uses)
		if t.ByName {
			uses = display.Plural(len(t.Uses), "use") + " of the name"
		}
		e.Note = strings.TrimPrefix(fmt.Sprintf("%s, %s, %s", e.Note, t.How, uses), ", ")
		return
	}
	// Its lines are the other side's, so it has no number.
	e := symbolEntry(reply.EntryDefinition, t.File, t.Symbol)
	e.Section, e.Note = section, t.How.String()+", lines are the other side's"
	if t.How == relate.Removed {
		e.Note += fmt.Sprintf(", %s of the name left", display.Plural(len(t.Uses), "use"))
	}
	p.addSymbol(e, t.File, t.Symbol)
}
