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
		how := message.Join(message.Commas, describeSites(b, n), report.Unsure(n.Class), remarks(n, tree))
		row.Note = message.Join(message.Commas, row.Note, how)
		full = append(full, row)
		row.Text, row.Note = row.Name, how
		brief = append(brief, row)
	}
	b.TotalFiles = len(files)
	var names []report.Row
	addNames := func(label message.Message, sites []relate.Site) {
		if len(sites) > 0 && !isPath {
			row := report.Row{Type: report.Names, Name: label}
			names = append(names, report.Wrap(row, report.Words(namesOf(sites)), b.RowBytes())...)
		}
	}
	addNames(message.UnboundCalls.With(), tree.Unbound)
	addNames(message.OutsideCalls.With(), tree.Outside)
	full, brief = append(full, names...), append(brief, names...)
	return []report.Layout{{Rows: full}, {Rows: brief, Detailed: full}}
}

// describeSites says where a callee's parent calls it.
func describeSites(b *report.Builder, n *relate.Node) message.Message {
	if above := n.Implements; above != nil {
		return message.ImplementsMember.With(b.Parsed(above.File).Qualified(above.Symbol))
	}
	const most = 4
	var lines []int
	isCalled := false
	for _, site := range n.Sites {
		lines = append(lines, site.Line)
		isCalled = isCalled || site.Role.Has(syntax.RoleCall)
	}
	lines = slices.Compact(lines)
	listed := message.ListOf(lines[:min(len(lines), most)])
	listed.Total = len(lines)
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
