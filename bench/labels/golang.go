package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A goChecker builds the index of a Go module.
type goChecker struct {
	*project
	positions *token.FileSet
	index
	byID map[string]*definition
}

// checkGo indexes a module and its tests with go/types.
func checkGo(ctx context.Context, p *project) (*index, error) {
	c := &goChecker{project: p, positions: token.NewFileSet(), byID: map[string]*definition{}}
	config := &packages.Config{Context: ctx, Dir: p.dir, Fset: c.positions, Tests: true, Mode: packages.LoadSyntax}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		return nil, err
	}
	checked := map[string]bool{}
	var named []*types.Named
	for _, pkg := range loaded {
		for _, file := range pkg.GoFiles {
			checked[p.shown(file)] = true
		}
		named = append(named, c.addDefinitions(pkg.TypesInfo)...)
		c.addReferences(pkg)
	}
	c.addSupers(named)
	// Other modules, and files for other systems, were not checked.
	for _, file := range p.files {
		if checked[file] {
			continue
		}
		text, err := os.ReadFile(p.absolute(file))
		if err != nil {
			return nil, err
		}
		for _, w := range wordsOf(file, text) {
			c.References = append(c.References, reference{Name: w.name, place: w.place})
		}
	}
	return &c.index, nil
}

func (c *goChecker) placeOf(pos token.Pos) place {
	at := c.positions.PositionFor(pos, false)
	return place{c.shown(at.Filename), at.Line}
}

// idOf names an object by where it is, since a package is checked once more with its tests.
func (c *goChecker) idOf(object types.Object) string {
	return fmt.Sprint(c.placeOf(object.Pos()), " ", object.Name())
}

// addDefinitions adds a package's definitions, and returns its named types.
func (c *goChecker) addDefinitions(info *types.Info) (named []*types.Named) {
	for _, object := range info.Defs {
		if object == nil || !c.has(c.placeOf(object.Pos()).Path) {
			continue
		}
		d := &definition{ID: c.idOf(object), Name: object.Name(), place: c.placeOf(object.Pos())}
		switch object := object.(type) {
		case *types.Func:
			d.Kind = function
			receiver := object.Signature().Recv()
			if receiver != nil {
				d.Kind, d.Abstract = method, types.IsInterface(receiver.Type())
			}
		case *types.TypeName:
			t, ok := object.Type().(*types.Named)
			if !ok || object.IsAlias() {
				continue
			}
			named = append(named, t)
			d.Kind, d.Abstract = typeKind, types.IsInterface(t)
			d.Unjudged = object.Parent() != object.Pkg().Scope()
		default:
			continue
		}
		if c.byID[d.ID] == nil {
			c.byID[d.ID] = d
			c.Definitions = append(c.Definitions, d)
		}
	}
	return named
}

func (c *goChecker) addReferences(pkg *packages.Package) {
	for _, file := range pkg.Syntax {
		for node := range ast.Preorder(file) {
			name, ok := node.(*ast.Ident)
			if !ok || !c.has(c.placeOf(name.Pos()).Path) {
				continue
			}
			r := reference{Name: name.Name, place: c.placeOf(name.Pos())}
			object := pkg.TypesInfo.Uses[name]
			if object != nil {
				r.Target = c.idOf(object)
			} else if _, ok := pkg.TypesInfo.Defs[name]; ok {
				continue
			}
			c.References = append(c.References, r)
		}
	}
}

// addSupers relates each type to the interfaces that it satisfies, and its methods to theirs.
func (c *goChecker) addSupers(named []*types.Named) {
	for _, super := range named {
		wanted, ok := super.Underlying().(*types.Interface)
		if !ok || wanted.NumMethods() == 0 {
			continue
		}
		for _, t := range named {
			methods := c.methodsFor(t, wanted)
			if methods == nil {
				continue
			}
			c.addSuper(t.Obj(), super.Obj())
			for i, m := range methods {
				c.addSuper(m, wanted.Method(i))
			}
		}
	}
}

// methodsFor returns the methods by which t or *t satisfies an interface, or nil.
// Signatures are compared as text, for a package and its variant with tests have
// different objects for one type.
func (c *goChecker) methodsFor(t *types.Named, wanted *types.Interface) (methods []*types.Func) {
	for m := range wanted.Methods() {
		found, _, _ := types.LookupFieldOrMethod(t, true, m.Pkg(), m.Name())
		own, ok := found.(*types.Func)
		if !ok || shapeOf(own.Signature()) != shapeOf(m.Signature()) {
			return nil
		}
		methods = append(methods, own)
	}
	return methods
}

// shapeOf writes a signature without the names of its parameters.
func shapeOf(signature *types.Signature) string {
	shape := fmt.Sprint(signature.Variadic())
	for _, tuple := range []*types.Tuple{signature.Params(), signature.Results()} {
		for v := range tuple.Variables() {
			shape += " " + emptyInterface.Replace(types.TypeString(types.Unalias(v.Type()), nil))
		}
		shape += ";"
	}
	return shape
}

var emptyInterface = strings.NewReplacer("interface{}", "any")

func (c *goChecker) addSuper(sub, super types.Object) {
	d, id := c.byID[c.idOf(sub)], c.idOf(super)
	if d != nil && d.ID != id && !slices.Contains(d.Supers, id) {
		d.Supers = append(d.Supers, id)
	}
}
