package syntax

import (
	"strings"

	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/treequery"
)

// importClaim ties a path to its Import, and to the statement that owns it: the
// require call in "const a = require(...)" matches again on its own.
type importClaim struct {
	index     int
	statement cst.ID
}

func (x *extractor) recordImport(m *match, captures []treequery.Capture) {
	statement, last := m.nodes[slotImport], m.nodes[slotPath]
	var parts []string
	for _, c := range captures {
		if x.captures[c.Name].slot == slotPath {
			parts = append(parts, x.label(c.Node))
		}
	}
	path := strings.Join(parts, x.separator)

	claim, ok := x.importOf[last]
	if !ok || x.facts.Imports[claim.index].Path != path {
		claim = importClaim{len(x.facts.Imports), statement}
		x.importOf[last] = claim
		x.facts.Imports = append(x.facts.Imports, Import{
			Path: path, Kind: ImportKind(m.kind),
			Line: x.lines.lineAt(int(max(x.Nodes[last].Start, x.Nodes[statement].Start))), Offset: int(x.Nodes[statement].Start),
		})
	}
	if claim.statement != statement {
		return
	}
	imp := &x.facts.Imports[claim.index]
	x.roles[statement] |= RoleImport
	if m.has(slotReexport) {
		imp.Reexport = true
		x.roles[statement] |= RoleExport
	}
	b := x.binding(m, path)
	if b.Name != "" {
		imp.Names = append(imp.Names, b)
	}
}

func (x *extractor) binding(m *match, path string) (b Binding) {
	switch {
	case m.has(slotBinding):
		b.Name = x.label(m.nodes[slotBinding])
	case m.has(slotBindingDefault):
		b = Binding{Default, x.label(m.nodes[slotBindingDefault])}
	case m.has(slotBindingModule):
		b = Binding{Wildcard, x.label(m.nodes[slotBindingModule])}
	case m.has(slotBindingAll):
		b.Name = Wildcard
	case m.has(slotBindingLast):
		b.Name = path[strings.LastIndexAny(path, x.separator)+1:]
	}
	if m.has(slotAlias) {
		b.Alias = x.label(m.nodes[slotAlias])
	}
	if b.Alias == b.Name {
		b.Alias = ""
	}
	return b
}

// recordExport lets the first match that captures an exported name define it.
func (x *extractor) recordExport(m *match) {
	e, at := Export{Name: Default}, m.nodes[slotExportDefault]
	if m.has(slotExportName) {
		at = m.nodes[slotExportName]
		e.Name = x.label(at)
	}
	if x.exportOf[at] {
		return
	}
	x.exportOf[at] = true
	x.roles[at] |= RoleExport
	if m.has(slotExportLocal) {
		e.Local = x.label(m.nodes[slotExportLocal])
		x.roles[m.nodes[slotExportLocal]] |= RoleExport
	}
	// Overloads export one name several times.
	n := len(x.facts.Exports)
	if n > 0 && x.facts.Exports[n-1].Name == e.Name && x.facts.Exports[n-1].Local == e.Local {
		return
	}
	e.Line = x.lines.lineAt(int(x.Nodes[at].Start))
	x.facts.Exports = append(x.facts.Exports, e)
}
