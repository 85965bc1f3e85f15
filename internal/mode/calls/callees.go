package calls

import (
	"slices"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/syntax"
)

func countCallees(b *report.Builder, t *relate.Target, tree *relate.CallTree) message.Message {
	counted := tallyOf(tree)
	steps := counted.describe(message.LinkedCallees.With(counted.direct[relate.Linked]))
	unbound, outside := len(namesOf(tree.Unbound)), len(namesOf(tree.Outside))
	return message.Join(message.Semicolons,
		message.HasSteps.With(b.Describe(t.Definition), steps),
		message.Join(message.Commas,
			message.UnboundNames.With(unbound).If(unbound > 0),
			message.OutsideNames.With(outside).If(outside > 0)))
}

// layOutCallees shows each callee by its signature, and then by its name alone.
// A path has only names, and the source of its end if that is short.
func layOutCallees(b *report.Builder, t *relate.Target, tree *relate.CallTree, isPath bool) []report.Layout {
	// The subject is no definition that was found, so it is not among the result's symbols.
	head := b.DefinitionRow(message.Message{}, t.Definition)
	head.Type = report.Step
	head.Note = message.Join(message.Commas, head.Note, message.WithOtherDefinitions.With(len(t.Others)).If(len(t.Others) > 0))
	full, brief := []report.Row{head}, []report.Row{head}
	files := map[*relate.File]bool{}
	for _, n := range tree.Nodes() {
		files[n.File] = true
		b.TotalMatches++
		row := b.DefinitionRow(message.Message{}, n.Definition)
		row.Depth, row.Use = n.Depth, n.Class.String()
		how := message.Join(message.Commas, describeSites(n), describeImplemented(b, n), report.Unsure(n.Class), remarks(n))
		row.Note = message.Join(message.Commas, row.Note, how)
		full = append(full, row)
		row.Text, row.Note = row.Name, how
		brief = append(brief, row)
	}
	b.TotalFiles = len(files)
	if isPath {
		return []report.Layout{{Rows: slices.Concat(brief, endRows(b, tree))}, {Rows: brief}}
	}
	var names []report.Row
	addNames := func(label message.Message, sites []relate.Site) {
		if len(sites) > 0 {
			row := report.Row{Type: report.Names, Name: label}
			names = append(names, report.Wrap(row, report.Words(namesOf(sites)), b.RowBytes())...)
		}
	}
	addNames(message.UnboundCalls.With(), tree.Unbound)
	addNames(message.OutsideCalls.With(), tree.Outside)
	full, brief = append(full, names...), append(brief, names...)
	return []report.Layout{{Rows: full}, {Rows: brief, Detailed: full}}
}

// maxEndLines is the longest definition that is shown at the end of a path.
const maxEndLines = 45

// endRows returns the source of the one definition in which all paths end, if there is one.
func endRows(b *report.Builder, tree *relate.CallTree) []report.Row {
	var ends []relate.Definition
	for _, n := range tree.Nodes() {
		if len(n.Children) == 0 && n.First == nil && !slices.Contains(ends, n.Definition) {
			ends = append(ends, n.Definition)
		}
	}
	if len(ends) != 1 || ends[0].Symbol.EndLine-ends[0].Symbol.Line >= maxEndLines {
		return nil
	}
	return b.SourceRows(message.WhereItEnds.With(), ends[0])
}

// describeImplemented names the member whose call may run a callee, if it is not called itself.
func describeImplemented(b *report.Builder, n *relate.Node) message.Message {
	if n.Implements == nil {
		return message.Message{}
	}
	return message.ImplementsMember.With(b.Parsed(n.Implements.File).Qualified(n.Implements.Symbol))
}

// describeSites says where a callee's parent calls it.
func describeSites(n *relate.Node) message.Message {
	if len(n.Sites) == 0 {
		return message.Message{}
	}
	const most = 4
	var lines []int
	isCalled := false
	for _, site := range n.Sites {
		lines = append(lines, site.Line)
		isCalled = isCalled || site.Role.Has(syntax.RoleCall)
	}
	listed := message.ListOf(slices.Compact(lines)).First(most)
	if !isCalled {
		return message.NamedAt.With(listed)
	}
	return message.CalledAt.With(listed)
}

// namesOf returns the names at some sites, each once.
func namesOf(sites []relate.Site) (names []string) {
	seen := map[string]bool{}
	for _, site := range sites {
		if !seen[site.Name] {
			seen[site.Name] = true
			names = append(names, site.Name)
		}
	}
	return names
}
