package imports

import (
	"bytes"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strconv"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Scan returns the paths and lines of a Go, C or C++ file's imports without a
// full parse, which lets a header with ten thousand includers be answered in
// full. In a page or a component it finds what look like imports. It reports
// false for other files, and for imports it cannot read.
func Scan(file string, text []byte) ([]syntax.Import, bool) {
	switch lang.FamilyOf(file) {
	case lang.Go:
		return scanGo(text)
	case lang.C:
		return scanIncludes(text), true
	}
	if EmbedsScript(file) {
		return scanEmbedded(text), true
	}
	return nil, false
}

func scanGo(text []byte) (found []syntax.Import, ok bool) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	for _, spec := range parsed.Imports {
		name, _ := strconv.Unquote(spec.Path.Value)
		at := positions.PositionFor(spec.Path.Pos(), false)
		found = append(found, syntax.Import{Path: name, Kind: syntax.ImportPackage, Line: at.Line, Offset: at.Offset})
	}
	return found, true
}

func scanIncludes(text []byte) (found []syntax.Import) {
	last := bytes.LastIndex(text, []byte("include"))
	number, offset, inComment := 0, 0, false
	for line := range bytes.Lines(text) {
		if number++; offset > last {
			break
		}
		if imp, ok := includeOn(line); ok && !inComment {
			imp.Line, imp.Offset = number, offset
			found = append(found, imp)
		}
		inComment = endsInComment(line, inComment)
		offset += len(line)
	}
	return found
}

func includeOn(line []byte) (imp syntax.Import, ok bool) {
	for _, word := range []string{"#", "include"} {
		if line, ok = bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte(word)); !ok {
			return imp, false
		}
	}
	closer := `"`
	switch line = bytes.TrimLeft(line, " \t"); {
	case bytes.HasPrefix(line, []byte(`"`)):
		imp.Kind = syntax.ImportInclude
	case bytes.HasPrefix(line, []byte("<")):
		imp.Kind, closer = syntax.ImportSystemInclude, ">"
	default:
		return imp, false
	}
	name, _, ok := bytes.Cut(line[1:], []byte(closer))
	imp.Path = string(name)
	return imp, ok
}

// endsInComment reports whether a block comment is open at the end of a line.
func endsInComment(line []byte, open bool) bool {
	if bytes.IndexByte(line, '/') < 0 {
		return open
	}
	var quoted byte
	for i := 0; i+1 < len(line); i++ {
		switch c, pair := line[i], string(line[i:i+2]); {
		case open && pair == "*/", !open && quoted == 0 && pair == "/*":
			open = !open
			i++
		case open:
		case quoted != 0 && c == '\\':
			i++
		case quoted == c:
			quoted = 0
		case quoted != 0:
		case c == '"' || c == '\'':
			quoted = c
		case pair == "//":
			return false
		}
	}
	return open
}

var embeddedImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\bfrom|\bimport|\brequire|<script\b[^<>]*\bsrc=)\s*\(?\s*["']([^"'\n]+)["']`)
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

// EmbedsScript reports whether a file is a page or a component, which has imports but no grammar.
func EmbedsScript(file string) bool { return listed(" .vue .svelte .astro .html ", path.Ext(file)) }
