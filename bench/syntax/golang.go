package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func goFiles(ctx context.Context) ([]string, error) {
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	files := map[lang.ID][]string{}
	err = sourceFiles(filepath.Join(strings.TrimSpace(string(root)), "src", "net"), files)
	return files[lang.Go], err
}

func checkGo(ctx context.Context) error {
	paths, err := goFiles(ctx)
	if err != nil {
		return err
	}
	declarations, calls := tally{what: "Go top-level declarations in src/net"}, tally{what: "Go calls in src/net"}
	candidates := 0
	for _, path := range paths {
		facts, text, err := parseFile(ctx, path)
		if err != nil {
			return err
		}
		set := token.NewFileSet()
		file, err := parser.ParseFile(set, path, text, 0)
		if err != nil {
			return err
		}
		got := map[string]bool{}
		for _, s := range facts.Symbols {
			if s.Depth == 0 {
				got[fmt.Sprintf("%s %d-%d", s.Qualified(), s.Line, s.EndLine)] = true
			}
		}
		declarations.add(path, goDeclarations(set, file), got)

		got = map[string]bool{}
		for at, inCall := 0, false; at < len(text); at++ {
			role, candidate := facts.RoleAt(at)
			if role.Has(syntax.RoleCall) && !inCall {
				got[fmt.Sprint("byte ", at)] = true
				if candidate {
					candidates++
				}
			}
			inCall = role.Has(syntax.RoleCall)
		}
		calls.add(path, goCalls(set, file), got)
	}
	err = errors.Join(declarations.report(99.9), calls.report(99))
	fmt.Printf("  %d of the calls are marked as candidates\n", candidates)
	return err
}

func goDeclarations(set *token.FileSet, file *ast.File) map[string]bool {
	found := map[string]bool{}
	add := func(receiver string, name *ast.Ident, node ast.Node) {
		_, isValue := node.(*ast.ValueSpec)
		if !isValue || name.Name != "_" {
			first, last := set.Position(name.Pos()).Line, set.Position(node.End()).Line
			found[fmt.Sprintf("%s%s %d-%d", receiver, name.Name, first, last)] = true
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if decl.Recv != nil {
				receiver = lastName(decl.Recv.List[0].Type, true).Name + "."
			}
			add(receiver, decl.Name, decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add("", spec.Name, spec)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						add("", name, spec)
					}
				}
			}
		}
	}
	return found
}

// goCalls finds the called names, without the conversions that one file reveals.
func goCalls(set *token.FileSet, file *ast.File) map[string]bool {
	found := map[string]bool{}
	for node := range ast.Preorder(file) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		name := lastName(call.Fun, false)
		if name == nil {
			continue
		}
		_, predeclared := types.Universe.Lookup(name.Name).(*types.TypeName)
		if name.Obj != nil && name.Obj.Kind == ast.Typ || name.Obj == nil && predeclared && name == ast.Unparen(call.Fun) {
			continue
		}
		found[fmt.Sprint("byte ", set.Position(name.Pos()).Offset)] = true
	}
	return found
}

func lastName(e ast.Expr, throughPointer bool) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return lastName(e.X, throughPointer)
	case *ast.IndexListExpr:
		return lastName(e.X, throughPointer)
	case *ast.StarExpr:
		if throughPointer {
			return lastName(e.X, true)
		}
	}
	return nil
}
