package syntax

import (
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/keys"
)

// keyFacts lists the keys of a config file.
func keyFacts(id lang.ID, text []byte) *Facts {
	found, lines := keys.Read(id, string(text)), newLineTable(text)
	symbols := make([]Symbol, len(found))
	paths := make([]string, len(found)) // of the keys that hold others
	for i, key := range found {
		s := &symbols[i]
		*s = Symbol{
			Name: label([]byte(key.Name)), Kind: KindKey, Parent: key.Parent,
			Start: key.Start, End: key.End, NameOffset: key.NameOffset,
			HeadStart: key.Head.Start, HeadEnd: key.Head.End,
		}
		if s.Name == "" {
			s.Name = `""`
		}
		s.Signature = strings.TrimRight(label(text[s.HeadStart:min(s.HeadEnd, s.HeadStart+8*maxLabel)]), " :=,")
		if s.Signature == "{" {
			s.Signature = s.Name
		}
		s.setLines(lines)
		if key.IsDocument {
			s.Kind, s.Signature = KindDocument, s.Name
		}
		if key.Parent < 0 {
			continue
		}
		parent := &symbols[key.Parent]
		if parent.Kind == KindKey && paths[key.Parent] == "" {
			paths[key.Parent] = shortPath(parent.Qualified())
		}
		s.Depth, s.Container = parent.Depth+1, paths[key.Parent]
	}
	return &Facts{Language: id, Method: MethodKeys, Symbols: symbols}
}

// shortPath cuts a long path of keys down to its end.
func shortPath(path string) string {
	if len(path) <= maxLabel {
		return path
	}
	return "…" + strings.ToValidUTF8(path[len(path)-maxLabel:], "")
}

// isKey reports whether a symbol is a key whose path is, or ends with, another.
func (s *Symbol) isKey(path string) bool {
	if s.Kind != KindKey || !strings.HasSuffix(path, s.Name) && !strings.HasSuffix(s.Name, path) {
		return false
	}
	before, ok := strings.CutSuffix(s.Qualified(), path)
	return ok && (before == "" || strings.HasSuffix(before, "."))
}
