package shape

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// checkAgainstPlain returns the result of Find, which must be that of findPlain.
func checkAgainstPlain(t *testing.T, s *Shape, language lang.ID, text []byte) Result {
	t.Helper()
	plain, err := s.findPlain(t.Context(), language, text)
	if err != nil {
		return Result{}
	}
	result, err := s.Find(t.Context(), language, text)
	if err != nil || !slices.Equal(result.Matches, plain.Matches) {
		t.Errorf("%q in %s: got %v (error %v), and %v without shortcuts", s.source.text, language, result.Matches, err, plain.Matches)
	}
	return result
}

// randomShape returns the code of a node, with holes for some nodes inside it.
func randomShape(random *rand.Rand, tree *cst.Tree) string {
	n := cst.ID(random.IntN(len(tree.Nodes)))
	for tree.IsLeaf(n) {
		n = tree.Nodes[n].Parent
	}
	var shape strings.Builder
	at := tree.Nodes[n].Start
	for inner := n + 1; inner < tree.Nodes[n].After; inner++ {
		node := tree.Nodes[inner]
		if node.Named && node.Start >= at && random.IntN(3) == 0 {
			shape.Write(tree.Text[at:node.Start])
			shape.WriteString([]string{"$A", "$B", "$_", "$_", "$$$"}[random.IntN(5)])
			at = node.End
		}
	}
	shape.Write(tree.Text[at:tree.Nodes[n].End])
	return shape.String()
}

func TestShortcutsAgreeWithAWholeParse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples(t) {
		tree, err := grammar.For(sample.language).Parse(t.Context(), sample.text)
		if err != nil {
			t.Fatal(err)
		}
		folded := 0
		for i := range len(sample.cases) + 40 {
			text := randomShape(random, tree.Tree)
			if i < len(sample.cases) {
				text = sample.cases[i].shape
			}
			s, err := Compile(text)
			if err != nil || len(text) > 150 {
				continue
			}
			result := checkAgainstPlain(t, s, sample.language, sample.text)
			if len(result.Matches) > 0 && result.Parsed < len(sample.text) {
				folded++
			}
		}
		if folded < 5 {
			t.Errorf("%s: only %d matches were found in a folded text", sample.language, folded)
		}
	}
}

// Indentation is no proof of a block.
func TestMisleadingIndentation(t *testing.T) {
	samples(t)
	for _, c := range []struct {
		language           lang.ID
		shape, text, lines string
	}{
		{lang.Go, "send($A)", "func a() {\n\tx := `\n}\nfunc b() {\n\tsend(1)\n}\nfunc c() {\n\t`\n}\n", ""},
		{lang.Go, "send($A)", "func a() {\n\t/*\n}\nfunc b() {\n\tsend(1)\n}\nfunc c() {\n\t*/\n}\n", ""},
		{lang.Go, "send($A)", "var s = `\nfunc a() {\n\t`; func b() { x := `\n}\n`; send(1) }\n", "5"},
		{lang.Python, "send($A)", "def a():\n    '''\nsend(1)\ndef b():\n    '''\n", ""},
		{lang.Python, "if $A:\n  first()\n  $$$\nelse:\n  last()", "if a:\n  first()\n  b\nelse:\n  last()\n", "1"},
		{lang.Python, "f({$A, $B},\n 2)", "f(\n{\n  a,\n  b\n}\n, 2)\n", "1"},
		{lang.JavaScript, "same($A, $A)", "same(\n{\n  a\n},\n{\n  b\n})\nsame(\n{\n  a\n},\n{\n  a\n})\n", "8"},
	} {
		result := checkAgainstPlain(t, mustCompile(t, c.shape), c.language, []byte(c.text))
		got := firstLines([]byte(c.text), result.Matches)
		if got != c.lines {
			t.Errorf("%q in %q matches lines %q, want %q", c.shape, c.text, got, c.lines)
		}
	}
}

func TestLittleIsParsed(t *testing.T) {
	samples(t)
	other := "func other() {\n" + strings.Repeat("\twork(1, 2, 3)\n", 50) + "}\n"
	text := []byte(other + "func f() {\n\tsend(1)\n}\n" + other)
	s := mustCompile(t, "send($A)")
	result := checkAgainstPlain(t, s, lang.Go, text)
	if len(result.Matches) != 1 || result.Parsed > len(text)/10 {
		t.Errorf("got %+v for %d bytes", result, len(text))
	}
	result = checkAgainstPlain(t, s, lang.Go, bytes.ReplaceAll(text, []byte("send"), []byte("resend")))
	if result.Parsed != 0 {
		t.Errorf("parsed %d bytes of a text without the word", result.Parsed)
	}
}

// findPlain is Find without its shortcuts: it always parses the whole text.
func (s *Shape) findPlain(ctx context.Context, language lang.ID, text []byte) (Result, error) {
	c, err := s.ready(ctx, language)
	if err != nil {
		return Result{}, err
	}
	return c.findWhole(ctx, text, nil)
}
