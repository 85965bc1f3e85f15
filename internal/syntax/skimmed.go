package syntax

import (
	"slices"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/lexer"
	"github.com/sigrep/sigrep/internal/syntax/skim"
)

// skimmedFacts reads a text with the built-in reader. It copies every string,
// so that the facts do not keep the text alive.
func skimmedFacts(id lang.ID, text []byte) *Facts {
	file, lines := skim.Read(id, string(text)), newLineTable(text)
	facts := &Facts{
		Language: id, Method: MethodLexer, Package: label([]byte(file.Package)),
		Symbols:   skimmedSymbols(file, text, lines),
		roles:     skimmedRoles(file.Marks),
		functions: skimmedFunctions(file.Functions, lines),
	}
	for _, imp := range file.Imports {
		var names []Binding
		for _, name := range imp.Names {
			names = append(names, Binding{Name: strings.Clone(name.Name), Alias: strings.Clone(name.Alias)})
		}
		facts.Imports = append(facts.Imports, Import{
			Path: strings.Clone(imp.Path), Kind: ImportKind(imp.Kind), Names: names, Reexport: imp.Reexport,
			Offset: imp.Offset, Line: lines.lineAt(imp.Offset),
		})
	}
	for _, e := range file.Exports {
		export := Export{Name: strings.Clone(e.Name), Local: strings.Clone(e.Local), Line: lines.lineAt(e.Offset)}
		facts.Exports = append(facts.Exports, export)
	}
	slices.SortFunc(file.Flaws, bySpan)
	for _, flaw := range file.Flaws {
		last := max(flaw.Start, flaw.End-1)
		facts.Errors = addLines(facts.Errors, LineRange{lines.lineAt(flaw.Start), lines.lineAt(last)})
	}
	return facts
}

// bySpan orders spans by their start, and the longer first.
func bySpan(a, b lexer.Span) int {
	if a.Start != b.Start {
		return a.Start - b.Start
	}
	return b.End - a.End
}

func skimmedSymbols(file *skim.File, text []byte, lines lineTable) []Symbol {
	symbols := make([]Symbol, 0, len(file.Definitions))
	asides := slices.Concat(file.Comments, file.Directives)
	slices.SortFunc(asides, bySpan)
	for _, d := range file.Definitions {
		s := Symbol{
			Name: label([]byte(d.Name)), Kind: Kind(d.Kind), Container: label([]byte(d.Container)),
			Signature: signatureOf(text, d.Head, asides), HeadStart: d.Head.Start, HeadEnd: d.Head.End,
			Start: d.Start, End: d.End, NameOffset: d.NameOffset, Test: d.Test, Prototype: d.Prototype,
		}
		s.setLines(lines)
		if s.Name != "" {
			symbols = append(symbols, s)
		}
	}
	slices.SortFunc(symbols, byPosition)
	nest(symbols)
	return symbols
}

// setLines works out a symbol's lines from its offsets.
func (s *Symbol) setLines(lines lineTable) {
	s.Line, s.StartLine, s.EndLine = lines.lineAt(s.NameOffset), lines.lineAt(s.Start), lines.lineAt(s.End-1)
}

// signatureOf returns the head of a definition on one line, without the comments and directives within it.
func signatureOf(text []byte, head lexer.Span, asides []lexer.Span) string {
	var kept []byte
	at, end := head.Start, min(head.End, head.Start+8*maxLabel)
	i := sort.Search(len(asides), func(i int) bool { return asides[i].Start > at })
	for ; i < len(asides) && asides[i].Start < end; i++ {
		kept = append(append(kept, text[at:max(at, asides[i].Start)]...), ' ')
		at = max(at, min(asides[i].End, end))
	}
	signature := label(append(kept, text[at:end]...))
	for _, pair := range [...][2]string{{"( ", "("}, {", )", ")"}, {" )", ")"}, {" , ", ", "}} {
		signature = strings.ReplaceAll(signature, pair[0], pair[1])
	}
	return strings.TrimRight(signature, ` {;:,=([\`)
}

func skimmedRoles(marks []skim.Mark) roleMap {
	roles := [...]Role{
		skim.RoleSymbol: RoleDeclaration | flagSymbol, skim.RoleLocal: RoleDeclaration,
		skim.RoleCall: RoleCall, skim.RoleImport: RoleImport,
		skim.RoleComment: RoleComment, skim.RoleDocString: RoleComment | RoleString, skim.RoleString: RoleString,
		skim.RoleUnknown: RoleUnknown,
	}
	var m roleMap
	m.paint(0, RoleCode)
	for _, mark := range marks {
		m.paint(mark.Start, roles[mark.Role])
		m.paint(mark.End, RoleCode)
	}
	return roleMap{slices.Clone(m.starts), slices.Clone(m.roles)}
}

func skimmedFunctions(spans []lexer.Span, lines lineTable) []function {
	slices.SortFunc(spans, bySpan)
	functions := make([]function, 0, len(spans))
	for _, s := range spans {
		parent := int32(len(functions) - 1)
		for parent >= 0 && int(functions[parent].end) <= s.Start {
			parent = functions[parent].parent
		}
		if parent >= 0 { // in half-typed code, it might run on past the function around it
			s.End = min(s.End, int(functions[parent].end))
		}
		first, last := lines.lineAt(s.Start), lines.lineAt(s.End-1)
		functions = append(functions, function{int32(s.Start), int32(s.End), int32(first), int32(last), parent})
	}
	return functions
}
