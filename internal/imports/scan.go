package imports

import (
	"bytes"
	"path"
	"regexp"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Scan returns the paths and lines of a file's imports without a full parse,
// which lets a header with ten thousand includers be answered in full. In a page
// or a component it finds what look like imports. It reports false where the
// file has to be parsed.
func Scan(file string, text []byte) ([]syntax.Import, bool) {
	scan := rulesOf(file).scan
	if scan != nil {
		return scan(text)
	}
	if EmbedsScript(file) && !syntax.HasGrammar(file) {
		return scanEmbedded(text), true
	}
	// Styles, templates and manifests have loads, and no imports.
	return nil, onlyBorrowsRules(file)
}

// NeedsNoParse reports whether a parse would add nothing to what Scan finds in a file.
func NeedsNoParse(file string) bool {
	return rulesOf(file).trustScan || onlyBorrowsRules(file)
}

// onlyBorrowsRules reports whether a file names others although it is in no family and has no grammar.
func onlyBorrowsRules(file string) bool {
	return Understands(file) && lang.FamilyOf(file) == "" && !syntax.HasGrammar(file)
}

var embeddedImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\bfrom|\bimport|\brequire|<script\b[^<>]*\bsrc=)\s*\(?\s*["']([^"'{\n]+)["']`)
})

func scanEmbedded(text []byte) (found []syntax.Import) {
	line, counted := 1, 0
	for _, m := range embeddedImport().FindAllSubmatchIndex(text, -1) {
		line += bytes.Count(text[counted:m[2]], []byte("\n"))
		counted = m[2]
		found = append(found, syntax.Import{Path: string(text[m[2]:m[3]]), Kind: syntax.ImportESM, Line: line, Offset: m[0]})
	}
	return found
}

// EmbedsScript reports whether a file is a page or a component, with scripts inside it.
func EmbedsScript(file string) bool {
	return listed(" .vue .svelte .astro .html .mdx ", path.Ext(file))
}
