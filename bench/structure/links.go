package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

var linkedPackages = []string{"bufio", "bytes", "mime/multipart", "net/http", "net/http/httputil", "net/textproto", "net/url"}

// minRight is the share of linked uses, and of those said to mean something
// else, on which the type checker must agree.
const minRight = 0.99

type line struct {
	path   string
	number int
}

// A definition is a function, method or type, by where its name is.
type definition struct {
	line
	name string
}

// checkLinks compares impact's verdicts with those of Go's type checker.
func checkLinks(ctx context.Context, tree search.Tree, root string) error {
	truth, files, err := typedUses(root)
	if err != nil {
		return err
	}
	e := relate.New(ctx, tree, syntax.NewParser(syntax.DefaultCacheBytes), relate.Options{
		Scope: search.Scope{Only: files}, Resolves: true,
	})
	said, right, total, local := map[string]int{}, map[string]int{}, 0, 0
	for def, uses := range truth {
		f, err := e.Open(def.path)
		if err != nil {
			return err
		}
		targets := e.FindAt(f, def.number, def.name)
		if len(targets) != 1 || targets[0].Symbol.Line != def.number {
			local++ // of an interface that is written inside a function
			continue
		}
		total += len(uses)
		for _, u := range e.Uses(targets[0]) {
			class := u.Class.String()
			said[class]++
			if uses[line{u.File.Path, u.Line}] {
				right[class]++
			}
		}
	}
	fmt.Printf("go/types finds %d lines that use %d definitions (%d more are not symbols)\n", total, len(truth)-local, local)
	for _, verdict := range slices.Sorted(maps.Keys(said)) {
		fmt.Printf("%s: %d lines, of which %d are uses\n", verdict, said[verdict], right[verdict])
	}
	isWrong := float64(right["linked"]) < minRight*float64(said["linked"])
	denies := float64(right["other"]) > (1-minRight)*float64(said["other"])
	if isWrong || denies {
		return errors.New("the type checker disagrees too often")
	}
	_, err = e.Gaps()
	return err
}

// typedUses returns the lines of the packages that use each of their functions, methods and types.
func typedUses(root string) (uses map[definition]map[line]bool, files []string, err error) {
	build.Default.GOROOT, build.Default.CgoEnabled = filepath.Dir(root), false
	positions := token.NewFileSet()
	config, info := types.Config{Importer: importer.ForCompiler(positions, "source", nil)}, &types.Info{Uses: map[*ast.Ident]types.Object{}}
	for _, name := range linkedPackages {
		pkg, err := build.ImportDir(filepath.Join(root, name), 0)
		if err != nil {
			return nil, nil, err
		}
		var parsed []*ast.File
		for _, base := range pkg.GoFiles {
			f, err := parser.ParseFile(positions, filepath.Join(pkg.Dir, base), nil, 0)
			if err != nil {
				return nil, nil, err
			}
			parsed, files = append(parsed, f), append(files, name+"/"+base)
		}
		if _, err := config.Check(name, positions, parsed, info); err != nil {
			return nil, nil, err
		}
	}
	lineOf := func(pos token.Pos) line {
		at := positions.Position(pos)
		rel, _ := filepath.Rel(root, at.Filename)
		return line{filepath.ToSlash(rel), at.Line}
	}
	uses = map[definition]map[line]bool{}
	for ident, object := range info.Uses {
		_, isFunc := object.(*types.Func)
		_, isType := object.(*types.TypeName)
		def, at := definition{lineOf(object.Pos()), object.Name()}, lineOf(ident.Pos())
		if !object.Exported() || !slices.Contains(files, def.path) || at == def.line || !isFunc && (!isType || object.Parent() != object.Pkg().Scope()) {
			continue
		}
		if uses[def] == nil {
			uses[def] = map[line]bool{}
		}
		uses[def][at] = true
	}
	return uses, files, nil
}
