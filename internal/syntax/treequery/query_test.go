//go:build cgo

package treequery

import (
	"slices"
	"strings"
	"testing"

	golang "github.com/tree-sitter/tree-sitter-go/bindings/go"

	"github.com/sigrep/sigrep/internal/syntax/cst"
)

func TestPatterns(t *testing.T) {
	grammar := cst.NewGrammar(golang.Language())
	tree := &cst.Tree{Text: []byte("package p\nvar a **T = f(/* c */ x, 2, y)\nvar b = g()\n")}
	keep := func(nodes []cst.Node, _ int64) { tree.Nodes = slices.Clone(nodes) }
	err := grammar.Parse(t.Context(), tree.Text, cst.Limits{Memory: 1 << 20, Steps: 1e6}, keep)
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		`(argument_list (identifier) @a)`:                                   "x; y",
		`(argument_list (identifier|int_literal (#not (_ (#is "x")))) @a)`:  "2; y",
		`(argument_list . (_) @a)`:                                          "x",
		`(var_spec name: (_) @a type: (_)? @b)`:                             "a **T; b",
		`(var_spec name: (_) @a (#no type: (_)))`:                           "b",
		`[(int_literal) @a (int_literal) @a @b]`:                            "2",
		`(identifier (#match '^[fg]$') (#before (_ (#is "()")))) @a`:        "g",
		`(identifier (#after ",")) @a ; a comment`:                          "y",
		`(identifier (#after "," (int_literal) @a)) @b`:                     "2 y",
		`(int_literal (#in (_ (#in (_ function: (_) @a))))) @b`:             "f 2",
		`$t = [(type_identifier) @a (pointer_type $t)] (var_spec type: $t)`: "T",
		`(no_such_kind|int_literal) @a (var_spec no_such_field: (_) @a)`:    "2",
	} {
		q, err := Compile(source, &grammar.Vocabulary)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		var matches []string
		err = q.Run(t.Context(), tree, func(_ int, captures []Capture) {
			var texts []string
			for _, c := range captures {
				texts = append(texts, string(tree.Source(c.Node)))
			}
			matches = append(matches, strings.Join(texts, " "))
		})
		if got := strings.Join(matches, "; "); err != nil || got != want {
			t.Errorf("%s: got %q (%v), want %q", source, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"(a)\n(b (c)":          "line 2: expected )",
		"(a (#like 'b'))":      "line 1: unknown test #like",
		"(a (#match '('))":     "line 1: error parsing regexp",
		"(a $b)":               "$b is not defined",
		"$a = (b)\n\n$a = (c)": "line 3: the rule is defined twice",
	} {
		if _, err := Compile(source, &cst.Vocabulary{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}
