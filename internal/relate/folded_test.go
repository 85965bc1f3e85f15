package relate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const twoTypes = `package p

type A struct{ next *B }

func (A) Run() bool { return true }

type B struct{ next *A }

func (B) Run() bool { return true }

type Keys struct{ Run func() bool }

type Pair struct {
	first  []A
	second []Keys
}

func idle(...any) {}
`

// statementForms are Go statements, in which § is a block. Many change what v.Run means.
var statementForms = []string{
	"v.Run()", "v.next.Run()", "idle(v)", "v = v", "// Run", "// idle\nidle()", "idle() // v := B{},",
	"v := A{}", "v := B{}", "var v B", "v, w := v.next, 1", "w,\n\tv := 1, v.next", "var (\n\tv = B{}\n)",
	"v := A{\n\tnext: nil,\n}", "v := func() B {\n§}()",
	"idle(func() {\n§})\nend := B{\n\tnext: nil,\n}", "end.Run()",
	"if v := v.next; v.Run() {\n§} else {\n§}", "for _, v := range []B{} {\n§}", "{\n§}", "type A = B",
	"switch v := any(v).(type) {\ncase A:\n§case B:\n§}", "idle(`\nfunc f() {\n`)", "idle(`\n\tv := B{}\n`)",
	"v := []B{\n\t{nil},\n\t{\n\t\tnext: nil,\n\t},\n}[0]",
	"idle(Pair{\n\tnil,\n\t[]Keys{\n\t\t{},\n\t\t{Run: v.Run},\n\t},\n})",
	"idle(Keys{\n\tother: 1,\n\tRun: v.Run,\n\tmore: 2,\n})", "idle([]any{\n\t1,\n\tv.Run,\n\t2,\n})",
}

// randomBlock returns some lines of Go, indented once.
func randomBlock(random *rand.Rand, depth int) string {
	var block strings.Builder
	for range 1 + random.IntN(7) {
		statement := statementForms[random.IntN(len(statementForms))]
		if depth == 0 {
			statement = strings.ReplaceAll(statement, "§", "\tidle()\n")
		}
		for strings.Contains(statement, "§") {
			statement = strings.Replace(statement, "§", randomBlock(random, depth-1), 1)
		}
		for line := range strings.Lines(statement + "\n") {
			isAtMargin := line == "func f() {\n"
			if !isAtMargin {
				block.WriteByte('\t')
			}
			block.WriteString(line)
		}
	}
	return block.String()
}

func TestFoldedBodiesAgreeWithWholeOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	files := map[string]string{"a.go": twoTypes}
	const users = 40 // too few to be folded unasked
	for i := range users {
		text := "package p\n"
		for j := range 4 {
			text += fmt.Sprintf("\nfunc f%d_%d(v, end A) {\n%s}\n", i, j, randomBlock(random, 2))
		}
		files[fmt.Sprintf("use%d.go", i)] = text
	}
	tree, parser := newTree(t, files), newParser(t)
	answers := func(alwaysFolds bool) (lines []string, folds int) {
		e := New(t.Context(), tree, parser, Options{Resolves: true, AlwaysFolds: alwaysFolds})
		types, err := e.Open("a.go")
		if err != nil {
			t.Fatal(err)
		}
		for _, u := range e.Uses(e.FindAt(types, 5, "")[0]) {
			lines = append(lines, fmt.Sprint(u.File.Path, ":", u.Line, " ", u.Class, " ", u.Role))
			folds += len(u.File.Folds)
		}
		for i := range users {
			f := e.file(fmt.Sprintf("use%d.go", i))
			for _, call := range e.Callees(Definition{f, &f.Symbols[0]}) {
				lines = append(lines, fmt.Sprint(f.Path, ":", call.Line, " calls ", call.Name, " ", call.Class))
			}
		}
		return lines, folds
	}
	want, unasked := answers(false)
	got, folds := answers(true)
	if unasked > 0 || folds == 0 {
		t.Fatalf("%d folds in the whole files, and %d in the folded", unasked, folds)
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("folding loses %s", line)
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %d answers, want %d", len(got), len(want))
	}
}
