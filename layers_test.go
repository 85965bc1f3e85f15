package sigrep_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers are the directories of internal/, from the top, as docs/architecture.md
// draws them. A package imports only from its own layer and those below.
var layers = [][]string{
	{"cli", "compat"},
	{"server", "setup"},
	{"toolbox"},
	{"route"},
	{"dispatch", "forward", "remote", "calllog"},
	{"page"},
	{"reply", "snapshot"},
	{"mode"},
	{"rank", "relate", "history", "query", "request"},
	{"resolve", "patch", "shape", "quote", "args"},
	{"imports", "engine"},
	{"syntax", "notebook", "changes", "walk", "edit", "redact", "config", "workspaces"},
	{"search", "git"},
	{"host", "match", "lang"},
	{"guard"},
	{"ignore", "dirfd", "glob", "fuzzy", "charset", "pool", "memory", "testenv"},
	{"message", "display", "ascii", "offsets"},
}

// forbidden are imports that point down, and are wrong all the same.
var forbidden = map[string][]string{
	// A mode reaches files through its Env, and never another machine.
	"mode": {"host/ssh", "host/remotefs", "workspaces", "engine/shell", "engine/zoekt", "engine/local", "redact"},
	// A reply is made from a result alone.
	"reply": {"mode", "syntax", "host"},
}

// sources returns the files of each package under internal/, without the tests.
func sources(t *testing.T, mode parser.Mode) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir("internal", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go"), strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, mode)
		dir := strings.TrimPrefix(path.Dir(filepath.ToSlash(name)), "internal/")
		packages[dir] = append(packages[dir], file)
		return err
	})
	if err != nil || len(packages) == 0 {
		t.Fatalf("read %d packages: %v", len(packages), err)
	}
	return packages
}

func top(dir string) string {
	first, _, _ := strings.Cut(dir, "/")
	return first
}

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, top(dir)) })
}

func TestImportsPointDown(t *testing.T) {
	for dir, files := range sources(t, parser.ImportsOnly) {
		if layerOf(dir) < 0 {
			t.Errorf("%s is in no layer", dir)
		}
		if strings.HasSuffix(dir, "test") { // helps the tests of any layer
			continue
		}
		for _, file := range files {
			for _, spec := range file.Imports {
				_, imported, isOurs := strings.Cut(strings.Trim(spec.Path.Value, `"`), "/sigrep/internal/")
				if isOurs && (layerOf(imported) < layerOf(dir) || slices.Contains(forbidden[top(dir)], imported)) {
					t.Errorf("%s imports %s", dir, imported)
				}
			}
		}
	}
}

func TestEachPackageHasItsOwnNameAndAComment(t *testing.T) {
	dirs := map[string]string{}
	for dir, files := range sources(t, parser.PackageClauseOnly|parser.ParseComments) {
		name := files[0].Name.Name
		if other, taken := dirs[name]; taken {
			t.Errorf("%s and %s share a name", dir, other)
		}
		dirs[name] = dir
		if !slices.ContainsFunc(files, func(f *ast.File) bool { return strings.HasPrefix(f.Doc.Text(), "Package "+name) }) {
			t.Errorf("%s has no package comment", dir)
		}
	}
}
