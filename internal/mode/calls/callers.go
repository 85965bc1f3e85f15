package calls

import (
	"slices"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode/report"
	"github.com/sigrep/sigrep/internal/relate"
)

func countCallers(b *report.Builder, t *relate.Target, tree *relate.CallTree) message.Message {
	counted := tallyOf(tree)
	linked := message.LinkedCallers.With(counted.direct[relate.Linked])
	if len(tree.Roots[0].Children) == 0 {
		linked = message.NoCallers.With()
	}
	return message.HasSteps.With(b.Describe(t.Definition), counted.describe(linked))
}

// layOutCallers shows every site with its text if few are in tests, then those in
// the product's own code, then only the direct ones, and then none.
func layOutCallers(b *report.Builder, t *relate.Target, tree *relate.CallTree, _ bool) (layouts []report.Layout) {
	b.AddTarget(t)
	nodes := tree.Nodes()
	sites := map[*relate.Node][]report.Site{}
	files := map[*relate.File]bool{}
	inTests := 0
	for _, n := range nodes {
		files[n.File] = true
		if n.InTest() {
			inTests += len(n.Sites)
		}
		for _, site := range n.Sites {
			sites[n] = append(sites[n], b.NumberSite(site, n.Symbol))
		}
		b.TotalMatches += len(n.Sites)
	}
	b.TotalFiles = len(files)

	rowsOf := func(withText func(*relate.Node) bool) []report.Row {
		rows := slices.Clone(b.Rows)
		// brief holds the sites of callers that follow each other with nothing below them.
		var brief []report.Site
		for i, n := range nodes {
			row := report.Row{Depth: n.Depth, Note: remarks(n)}
			if withText(n) {
				for _, site := range sites[n] {
					rows = append(rows, b.SiteRow(row, site))
				}
				continue
			}
			brief = append(brief, sites[n]...)
			isPlain := func(n *relate.Node) bool { return len(n.Children) == 0 && remarks(n).IsZero() && !withText(n) }
			if i+1 == len(nodes) || nodes[i+1].Parent != n.Parent || !isPlain(n) || !isPlain(nodes[i+1]) {
				rows = append(rows, b.BriefRows(row, brief)...)
				brief = nil
			}
		}
		return rows
	}
	detailed := rowsOf(func(*relate.Node) bool { return true })
	isMain := func(n *relate.Node) bool { return n.Depth == 1 && n.Class > relate.Possible && !n.InTest() }
	const fewTests = 4
	if inTests <= fewTests {
		layouts = append(layouts, report.Layout{Rows: detailed})
	}
	return append(layouts,
		report.Layout{Rows: rowsOf(func(n *relate.Node) bool { return !n.InTest() }), Detailed: detailed},
		report.Layout{Rows: rowsOf(isMain), Detailed: detailed},
		report.Layout{Rows: rowsOf(func(*relate.Node) bool { return false }), Detailed: detailed},
	)
}
