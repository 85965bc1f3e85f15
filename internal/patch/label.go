package patch

import (
	"bytes"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax"
)

// An Owner is the definition that an edit is in. The zero value is none.
type Owner struct {
	*syntax.Symbol
	// InOld says that Symbol is one of the old text's.
	InOld bool
	// Op is Added or Removed if the edit made or deleted the definition, and otherwise Kept.
	Op Op
}

// Label splits hunks where their edits pass from one definition into another,
// and gives each its owner. The facts are those of the two texts, and may be nil.
func (f *File) Label(hunks []Hunk, oldFacts, newFacts *syntax.Facts) []Hunk {
	l := labeller{old: newOutline(f.Old, oldFacts), new: newOutline(f.New, newFacts)}
	var labelled []Hunk
	for _, hunk := range hunks {
		labelled = append(labelled, l.split(hunk)...)
	}
	return labelled
}

// Owners returns each definition that has an edited line, once and in order.
func (f *File) Owners(oldFacts, newFacts *syntax.Facts) (owners []Owner) {
	l := labeller{old: newOutline(f.Old, oldFacts), new: newOutline(f.New, newFacts)}
	seen := map[string]bool{"": true}
	for _, hunk := range f.Hunks(0, nil) {
		for _, line := range hunk.Lines {
			if owner, ok := l.ownerOf(line); ok && !seen[owner.name()] {
				seen[owner.name()] = true
				owners = append(owners, owner)
			}
		}
	}
	return owners
}

type labeller struct{ old, new outline }

// An outline is a text's lines and definitions.
type outline struct {
	lines  [][]byte
	facts  *syntax.Facts
	byName map[string]*syntax.Symbol
}

func newOutline(text []byte, facts *syntax.Facts) outline {
	if facts == nil {
		facts = &syntax.Facts{}
	}
	o := outline{lines: slices.Collect(bytes.Lines(text)), facts: facts, byName: map[string]*syntax.Symbol{}}
	for i := range facts.Symbols {
		o.byName[facts.Symbols[i].Qualified()] = &facts.Symbols[i]
	}
	return o
}

// split cuts a hunk between edits that have different owners, and between the
// definitions that one edit only adds or only removes. An edit that replaces
// lines stays whole, so that the old and the new can be read together.
func (l labeller) split(hunk Hunk) []Hunk {
	parts := []Hunk{{}}
	start := 0   // of the last part
	edited := -1 // the last edited line that has an owner, or that is top-level code
	var replacing bool
	for i, line := range hunk.Lines {
		if line.Op == Kept {
			continue
		}
		if i == 0 || hunk.Lines[i-1].Op == Kept {
			replacing = isReplacement(hunk.Lines[i:])
		}
		owner, ok := l.ownerOf(line)
		last := &parts[len(parts)-1]
		inSameEdit := edited >= 0 && !slices.ContainsFunc(hunk.Lines[edited:i], isKept)
		switch {
		case !ok:
			continue
		case edited < 0:
			last.Owner = owner
		case replacing && inSameEdit:
			// A definition that was renamed goes by its new name.
			if line.Op == Added && last.Owner.Op == Removed && owner.Symbol != nil {
				last.Owner = owner
				last.Owner.Op = Kept
			}
		case owner.name() != last.Owner.name():
			cut := edited + 1 + (i-edited-1)/2
			last.Lines = hunk.Lines[start:cut]
			parts = append(parts, Hunk{Owner: owner})
			start = cut
		}
		edited = i
	}
	parts[len(parts)-1].Lines = hunk.Lines[start:]
	return parts
}

func isKept(line Line) bool { return line.Op == Kept }

// isReplacement reports whether the edit at the start of lines both removes and adds.
func isReplacement(lines []Line) bool {
	end := slices.IndexFunc(lines, isKept)
	if end < 0 {
		end = len(lines)
	}
	return lines[0].Op != lines[end-1].Op
}

func (o Owner) name() string {
	if o.Symbol == nil {
		return ""
	}
	return o.Qualified()
}

// ownerOf returns the owner of an edited line. A blank line says nothing of its owner.
func (l labeller) ownerOf(line Line) (Owner, bool) {
	here, there, number := l.new, l.old, line.New
	if line.Op == Removed {
		here, there, number = l.old, l.new, line.Old
	}
	if len(bytes.TrimSpace(here.lines[number-1])) == 0 {
		return Owner{}, false
	}
	symbol := here.facts.EnclosingLine(number)
	if symbol == nil {
		return Owner{}, true
	}
	// What came or went with the definition around it is told as that one.
	for symbol.Parent >= 0 && there.byName[here.facts.Symbols[symbol.Parent].Qualified()] == nil {
		symbol = &here.facts.Symbols[symbol.Parent]
	}
	owner := Owner{Symbol: symbol, InOld: line.Op == Removed, Op: Kept}
	if there.byName[symbol.Qualified()] == nil {
		owner.Op = line.Op
	}
	return owner, true
}
