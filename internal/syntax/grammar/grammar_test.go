package grammar

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
)

func mustParse(t *testing.T, language lang.ID, text string) *Tree {
	t.Helper()
	if !Has(language) {
		t.Skip("this build has no grammars")
	}
	tree, err := For(language).Parse(t.Context(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if string(tree.Text) != text || len(tree.Prepared) != len(text) {
		t.Fatal("the text was changed, or its bytes moved")
	}
	return tree
}

func count(tree *Tree, language lang.ID, kind string) (n int) {
	for _, node := range tree.Nodes {
		if node.Kind == For(language).Kinds[kind] {
			n++
		}
	}
	return n
}

func TestALongTableOfNumbersIsNotParsed(t *testing.T) {
	tree := mustParse(t, lang.C, "char a[] = {"+strings.Repeat("0,", 2_000_000)+"1};\nint after(void) {}\n")
	if len(tree.Nodes) > 50 || len(tree.Errors) > 0 || count(tree, lang.C, "function_definition") != 1 {
		t.Errorf("got %d nodes and the errors %v", len(tree.Nodes), tree.Errors)
	}
}

// The runtime leaves a list of over 65,535 items as a deep chain, in which fields are found another way.
func TestAVeryLongListKeepsItsFields(t *testing.T) {
	const items = 70_000
	tree := mustParse(t, lang.C, "int "+strings.Repeat("n, ", items-1)+"n;")
	declarators := 0
	for _, node := range tree.Nodes {
		if node.Field == For(lang.C).Fields["declarator"] {
			declarators++
		}
	}
	if declarators != items {
		t.Errorf("got %d declarators, want %d", declarators, items)
	}
}

func TestACancelledParseStops(t *testing.T) {
	mustParse(t, lang.C, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := For(lang.C).Parse(ctx, []byte("int a[] = {"+strings.Repeat("n,", 4_000_000)+"};"))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Each comment costs the scanner a look at all those after it, so there must be few.
func TestALongRunOfCommentsIsJoined(t *testing.T) {
	for language, c := range map[lang.ID]struct{ before, line, after, kind string }{
		lang.Python:     {"def f():\n    a = 1\n", "    # note\n", "    return a\n", "comment"},
		lang.JavaScript: {"let a = 1\n", "// note\r\n\r\n", "f(a)\n", "comment"},
		lang.Kotlin:     {"val a = 1\n", "// note\n", "val b = 2\n", "line_comment"},
	} {
		tree := mustParse(t, language, c.before+strings.Repeat(c.line, 6000)+c.after)
		comments := count(tree, language, c.kind)
		if comments == 0 || comments > 2 || len(tree.Errors) > 0 {
			t.Errorf("%s: got %d comments and the errors %v", language, comments, tree.Errors)
		}
	}
}

// A failure here is a test that never ends.
func TestKotlinEndingInAnAnnotation(t *testing.T) {
	for _, text := range []string{"class A\n@B", "class A {\n  val a = 1\n  @B(c", "val a = 1\n@"} {
		tree := mustParse(t, lang.Kotlin, text)
		if int(tree.Nodes[0].End) > len(text) {
			t.Errorf("%q: the tree is longer than the text", text)
		}
	}
}

func TestCarriageReturnsEndLines(t *testing.T) {
	tree := mustParse(t, lang.Python, "def a():\r  pass\rdef b():\r  pass\r")
	if count(tree, lang.Python, "function_definition") != 2 || len(tree.Errors) > 0 {
		t.Errorf("got the errors %v", tree.Errors)
	}
}
