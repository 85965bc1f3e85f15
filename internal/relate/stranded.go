package relate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
)

// A Move is a file that a diff takes from its place.
type Move struct {
	From string
	To   string // empty if it was deleted
	// Read returns the bytes that it had.
	Read func() ([]byte, error)
}

// A Stranded is an import that led somewhere before a move, and no longer does.
type Stranded struct {
	Place
	// Move is that of the imported file, or of the importer itself.
	Move Move
	// Guess is what the import may mean now, if the build looks there.
	Guess []string
}

// Stranded finds the imports that some moves break. The explorer's tree is the
// side after them.
func (e *Explorer) Stranded(moves []Move) (found []Stranded) {
	if len(moves) == 0 {
		return nil
	}
	var gone, arrived []string
	from, to := map[string]Move{}, map[string]Move{}
	for _, m := range moves {
		from[m.From] = m
		gone = append(gone, m.From)
		if m.To != "" && imports.Understands(m.To) {
			to[m.To] = m
			arrived = append(arrived, m.To)
		}
	}
	slices.Sort(gone)
	now, before := e.probing(), e.resolverWith(from)
	add := func(edge Edge, m Move, res imports.Resolution) {
		f := e.file(edge.From)
		if f == nil {
			return
		}
		s := Stranded{Place: Place{f, edge.Line}, Move: m}
		if len(res.Rest) == 0 && res.Why != "" {
			s.Guess = res.Files
		}
		found = append(found, s)
	}
	for _, edge := range e.importersBy(before, gone) {
		if edge.Status != imports.Resolved || imports.IsLoad(edge.Kind) {
			continue
		}
		if res, ok := e.stillLeads(now, edge); !ok {
			i := slices.IndexFunc(edge.Files, func(file string) bool { return from[file].From != "" })
			add(edge, from[edge.Files[i]], res)
		}
	}
	// A file that moved takes its relative imports along.
	for _, edge := range e.Imports(arrived) {
		m := to[edge.From]
		isLost := edge.Status == imports.Unresolved && !imports.IsLoad(edge.Kind)
		if isLost && before.Resolve(m.From, edge.Import).Status == imports.Resolved {
			add(edge, m, edge.Resolution)
		}
	}
	slices.SortStableFunc(found, func(a, b Stranded) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Line-b.Line)
	})
	return slices.CompactFunc(found, func(a, b Stranded) bool { return a.Place == b.Place })
}

// resolverWith returns a resolver for the tree with some files put back.
func (e *Explorer) resolverWith(gone map[string]Move) *imports.Resolver {
	paths := slices.Clone(e.paths)
	for file := range gone {
		paths = append(paths, file)
	}
	slices.Sort(paths)
	r := imports.New(slices.Compact(paths), func(file string) []byte {
		m, ok := gone[file]
		if !ok {
			return e.text(file)
		}
		raw, err := m.Read()
		if err != nil {
			e.miss(file, err)
		}
		return e.opts.Encoding.Decode(raw)
	})
	r.AddLinks(e.links)
	return r
}

// importersBy is Importers as another resolver sees it.
func (e *Explorer) importersBy(r *imports.Resolver, targets []string) []Edge {
	resolver, answers := e.resolver, e.names
	defer func() { e.resolver, e.names = resolver, answers }()
	e.resolver = func() *imports.Resolver { return r }
	e.forget()
	return e.Importers(targets, nil)
}

// stillLeads reports whether an import whose file is gone now has another, as
// when a.js becomes a.ts, and returns what it resolves to.
func (e *Explorer) stillLeads(now *imports.Resolver, was Edge) (imports.Resolution, bool) {
	f := e.files[was.From]
	var inside []string
	if f != nil {
		inside = imports.Inside(f.Path, f.Facts, was.Import)
	}
	res := now.Resolve(was.From, was.Import, inside...)
	if res.Status != imports.Resolved || res.Why != "" && res.Why != was.Why {
		return res, res.Status == imports.Standard
	}
	// Where a path goes on into a module, the module that is left may lack the rest.
	switch {
	case f == nil:
	case len(res.Rest) > len(was.Rest):
		return res, e.names.Offers(f.Path, res, res.Rest[:len(res.Rest)-len(was.Rest)]...)
	case was.submodule:
		return res, e.names.Offers(f.Path, res, was.Names[0].Name)
	}
	return res, true
}
