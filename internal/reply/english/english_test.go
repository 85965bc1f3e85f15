package english

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/message"
)

// A use is a place in the product's source that names a code.
type use struct {
	position token.Position
	values   int  // -1 if they are not written there
	plain    bool // it is a call of Errorf, which brings its own wording
}

// readSource returns the codes by their Go names, and the uses of each name.
func readSource(t *testing.T) (codes map[string]message.Code, uses map[string][]use) {
	codes, uses = map[string]message.Code{}, map[string][]use{}
	files := token.NewFileSet()
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata", entry.Name() == "english":
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go"), strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if file.Name.Name == "message" {
			addCodes(codes, file)
		}
		addUses(uses, files, file)
		return nil
	})
	if err != nil || len(codes) == 0 {
		t.Fatalf("found %d codes: %v", len(codes), err)
	}
	return codes, uses
}

func addCodes(codes map[string]message.Code, file *ast.File) {
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Values) != 1 {
			continue
		}
		if kind, ok := spec.Type.(*ast.Ident); ok && kind.Name == "Code" {
			text, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
			codes[spec.Names[0].Name] = message.Code(text)
		}
	}
}

func addUses(uses map[string][]use, files *token.FileSet, file *ast.File) {
	values := map[ast.Node]int{} // by the expression before .With or .Err
	plain := map[ast.Node]bool{}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CallExpr:
			method, ok := node.Fun.(*ast.SelectorExpr)
			if ok && !node.Ellipsis.IsValid() && (method.Sel.Name == "With" || method.Sel.Name == "Err") {
				values[method.X] = len(node.Args)
			} else if ok && method.Sel.Name == "Errorf" {
				values[method.X], plain[method.X] = len(node.Args)-1, true
			}
		case *ast.SelectorExpr:
			if from, ok := node.X.(*ast.Ident); ok && from.Name == "message" {
				count, written := values[node]
				if !written {
					count = -1
				}
				uses[node.Sel.Name] = append(uses[node.Sel.Name], use{files.Position(node.Pos()), count, plain[node]})
			}
		}
	}
}

func countValues(wording string) (count int) {
	Fill(wording, func(index int, _ string) string {
		count = max(count, index+1)
		return ""
	})
	return count
}

func TestEveryCodeIsWordedAndUsedWithItsValues(t *testing.T) {
	codes, uses := readSource(t)
	names := map[message.Code]string{}
	for name, code := range codes {
		if other, taken := names[code]; taken {
			t.Errorf("%s and %s are both %q", name, other, code)
		}
		names[code] = name
		if _, joins := Separator(code); joins || code == message.Text {
			continue
		}
		wording, ok := Wording(code, false)
		if len(uses[name]) == 0 {
			t.Errorf("%s is never used", name)
		}
		for _, u := range uses[name] {
			if !ok && !u.plain {
				t.Errorf("%s: %s has no wording", u.position, name)
			} else if ok && u.values >= 0 && u.values != countValues(wording) {
				t.Errorf("%s: %s is given %d values for %q", u.position, name, u.values, wording)
			}
		}
	}
}

func TestACodeHasOneWording(t *testing.T) {
	seen := map[message.Code]bool{}
	for _, rows := range tables {
		for _, row := range *rows {
			if seen[row.code] {
				t.Errorf("%s is worded twice", row.code)
			}
			seen[row.code] = true
		}
	}
}

func TestAShellsWordingNeedsNoFurtherValue(t *testing.T) {
	for _, row := range shellWords {
		usual, _ := Wording(row.code, false)
		if countValues(row.wording) > countValues(usual) {
			t.Errorf("%q has more values than %q", row.wording, usual)
		}
	}
}

func TestFillLeavesExamplesOfJSON(t *testing.T) {
	got := Fill(`{1 file} in {0}; send {"changes":{}}`, func(index int, noun string) string {
		return "<" + strconv.Itoa(index) + noun + ">"
	})
	if want := `<1file> in <0>; send {"changes":{}}`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
