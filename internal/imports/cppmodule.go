package imports

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A C++ module is named by a line in its file, which may be any source file.

var (
	cppModuleLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^\uFEFF?" + `\s*(export\s+)?module\s+([\w.]+(?::[\w.]+)?)\s*;`)
	})
	cppImportLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^\uFEFF?" + `\s*(?:export\s+)?import\s*(?:\s([\w.]+)|(:[\w.]+)|<([^<>]+)>|"([^"]+)")\s*;`)
	})
)

// cppModuleOf returns the module or partition that a file belongs to, and
// whether importing that name brings in this file.
func cppModuleOf(text []byte) (name string, isImported bool) {
	if !bytes.Contains(text, []byte("module ")) {
		return "", false
	}
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte("module ")) {
			continue
		}
		m := cppModuleLine().FindSubmatch(line)
		if m != nil {
			return string(m[2]), len(m[1]) > 0 || bytes.ContainsRune(m[2], ':')
		}
	}
	return "", false
}

// cppImportOn returns the import of a module or a header unit that a line is.
func cppImportOn(line []byte) (syntax.Import, bool) {
	if !bytes.Contains(line, []byte("import")) {
		return syntax.Import{}, false
	}
	m := cppImportLine().FindSubmatch(line)
	switch {
	case m == nil:
		return syntax.Import{}, false
	case m[3] != nil:
		return syntax.Import{Path: string(m[3]), Kind: syntax.ImportSystemInclude}, true
	case m[4] != nil:
		return syntax.Import{Path: string(m[4]), Kind: syntax.ImportInclude}, true
	default:
		return syntax.Import{Path: string(m[1]) + string(m[2]), Kind: syntax.ImportModule}, true
	}
}

func (r *Resolver) cppModule(at request) Resolution {
	name := at.Path
	if strings.HasPrefix(name, ":") {
		own, _ := cppModuleOf(r.read(at.from))
		own, _, _ = strings.Cut(own, ":")
		name = own + name
	}
	if name == "std" || name == "std.compat" {
		return Resolution{Status: Standard}
	}
	byName := remember(r, "c++ modules", "", func(byName *map[string][]string) {
		*byName = map[string][]string{}
		for _, f := range r.sorted {
			if lang.IDOf(f) != lang.CPP || strings.HasPrefix(path.Ext(f), ".h") {
				continue
			}
			name, isImported := cppModuleOf(r.read(f))
			if isImported {
				(*byName)[name] = append((*byName)[name], f)
			}
		}
	})
	files := (*byName)[name]
	switch {
	case len(files) > 0:
		return oneOf(files)
	case strings.Contains(name, ":"):
		return unresolved("no file declares that partition")
	}
	return Resolution{Status: External}
}

// cppModuleName returns how an import of a file spells it, if the file is a module.
func (r *Resolver) cppModuleName(target string) (string, bool) {
	name, isImported := cppModuleOf(r.read(target))
	return name[max(0, strings.IndexByte(name, ':')):], isImported
}
