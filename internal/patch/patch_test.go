package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/changes"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/engine/revision"
	"github.com/sigrep/sigrep/internal/git/gittest"
	"github.com/sigrep/sigrep/internal/syntax"
)

func compare(before, after string) *File {
	return Of(revision.Pair{Old: []byte(before), New: []byte(after)}, charset.Encoding{})
}

// write prints hunks as a unified diff does, with the owner in place of the numbers.
func write(f *File, hunks []Hunk) string {
	var out strings.Builder
	for _, hunk := range hunks {
		out.WriteString("@@")
		if hunk.Owner.Symbol != nil {
			fmt.Fprintf(&out, "%c%s", hunk.Owner.Op, hunk.Owner.Qualified())
		}
		out.WriteString("\n")
		for _, line := range hunk.Lines {
			text, number := f.New, line.New
			if line.Op == Removed {
				text, number = f.Old, line.Old
			}
			fmt.Fprintf(&out, "%c%s", line.Op, Slice(text, changes.Range{First: number, Last: number}))
		}
	}
	return out.String()
}

func TestHunksAgreeWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	before := gittest.Lines("line", 40)
	d := gittest.Committed(t, map[string]string{"file": before})
	for round := range 60 {
		lines := slices.Collect(strings.Lines(before))
		for edit := range 1 + random.IntN(5) {
			at := random.IntN(len(lines) + 1)
			added := slices.Collect(strings.Lines(gittest.Lines(fmt.Sprint("edit", edit), random.IntN(4))))
			lines = slices.Replace(lines, at, min(len(lines), at+random.IntN(4)), added...)
		}
		after, context := strings.Join(lines, ""), random.IntN(4)
		d.Write("file", after)
		var want strings.Builder
		for line := range strings.Lines(d.Git("diff", fmt.Sprint("-U", context)) + "\n") {
			if strings.HasPrefix(line, "@@") {
				want.WriteString("@@\n")
			} else if want.Len() > 0 {
				want.WriteString(line)
			}
		}
		f := compare(before, after)
		if got := write(f, f.Hunks(context, nil)); got != want.String() {
			t.Fatalf("round %d:\n%s\nwant\n%s", round, got, &want)
		}
	}
}

func TestOnlyWantedLinesOfALargeEdit(t *testing.T) {
	f := compare("", gittest.Lines("line", 40))
	got := write(f, f.Hunks(1, func(line Line) bool { return line.New == 1 || line.New == 20 }))
	want := "@@\n+line number 1\n+line number 2\n@@\n+line number 19\n+line number 20\n+line number 21\n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestLabel(t *testing.T) {
	if !syntax.HasRoles("a.py") {
		t.Skip("this build does not read Python")
	}
	f := compare(
		"import a\nclass A:\n  def f(s):\n    one()\n  def g(s):\n    two()\ndef old():\n  pass\ndef gone():\n  bye()\n",
		"import b\nclass A:\n  def f(s):\n    uno()\n  def g(s):\n    two()\n    three()\n"+
			"class B:\n  def m(s):\n    four()\ndef old():\n  pass\n")
	parser := syntax.NewParser(syntax.DefaultCacheBytes)
	parse := func(text []byte) *syntax.Facts {
		facts, err := parser.Parse(t.Context(), "a.py", text)
		if err != nil {
			t.Fatal(err)
		}
		return facts
	}
	got := write(f, f.Label(f.Hunks(1, nil), parse(f.Old), parse(f.New)))
	want := `@@
-import a
+import b
 class A:
@@ A.f
   def f(s):
-    one()
+    uno()
   def g(s):
@@ A.g
     two()
+    three()
@@+B
+class B:
+  def m(s):
+    four()
 def old():
@@-gone
   pass
-def gone():
-  bye()
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}
