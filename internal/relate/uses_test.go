package relate

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each top directory of an archive in testdata/uses is a tree. Comments mark its lines:
//
//	<target>       defines the symbol that is asked about
//	<again>        is one more definition of it
//	<dispatch>     has a use of that class, as do <possible>, <other> and <text>
//	<linked>       has a linked use under another name
//	<implements>   defines one of its implementations; a method is a <dispatch> too
//
// Any other line that holds the symbol's name must be linked.
var marker = regexp.MustCompile(`<(target|again|linked|dispatch|possible|other|text|implements)>`)

func TestUses(t *testing.T) {
	parser := newParser(t)
	archives, err := filepath.Glob("testdata/uses/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatal("no archives", err)
	}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		trees := map[string]map[string]string{}
		for _, f := range archive.Files {
			tree, path, _ := strings.Cut(f.Name, "/")
			if trees[tree] == nil {
				trees[tree] = map[string]string{}
			}
			trees[tree][path] = string(f.Data)
		}
		for _, tree := range slices.Sorted(maps.Keys(trees)) {
			t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+tree, func(t *testing.T) {
				checkUses(t, New(t.Context(), newTree(t, trees[tree]), parser, Options{Resolves: true}), trees[tree])
				folding := Options{Resolves: true, AlwaysFolds: true}
				checkUses(t, New(t.Context(), newTree(t, trees[tree]), parser, folding), trees[tree])
			})
		}
	}
}

type markedLine struct {
	path       string
	number     int
	text, mark string
}

func markedLines(files map[string]string) (lines []markedLine) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for i, text := range strings.Split(files[path], "\n") {
			line := markedLine{path: path, number: i + 1, text: text}
			if m := marker.FindStringSubmatch(text); m != nil {
				line.mark = m[1]
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func checkUses(t *testing.T, e *Explorer, files map[string]string) {
	t.Helper()
	lines := markedLines(files)
	at := lines[slices.IndexFunc(lines, func(l markedLine) bool { return l.mark == "target" })]
	f, err := e.Open(at.path)
	if err != nil {
		t.Fatal(err)
	}
	target := e.FindAt(f, at.number, "")[0]
	uses, implementations := e.OnlyUses(target), e.Implementations(target)
	for _, line := range lines {
		want, got := line.mark, ""
		switch {
		case want == "target" || want == "again":
			want = ""
		case want == "implements" && target.Member():
			want = "dispatch"
		case want == "implements" || want == "":
			want = ""
			if holds([]byte(line.text), target.name()) {
				want = "linked"
			}
		}
		for _, u := range uses {
			if u.File.Path == line.path && u.Line == line.number {
				got = u.Class.String()
			}
		}
		if got != want {
			t.Errorf("%s:%d is %q, want %q: %s", line.path, line.number, got, want, strings.TrimSpace(line.text))
		}
		implements := slices.ContainsFunc(implementations, func(i Implementation) bool {
			return i.File.Path == line.path && i.Symbol.Line == line.number
		})
		if implements != (line.mark == "implements") {
			t.Errorf("%s:%d implements it: %v: %s", line.path, line.number, implements, strings.TrimSpace(line.text))
		}
	}
	if _, err := e.Gaps(); err != nil {
		t.Error(err)
	}
}

func TestUsesThatDoNotFitAtOnceAreFoundInRounds(t *testing.T) {
	files := map[string]string{
		"go.mod":     "module app\n",
		"lib/lib.go": "package lib\n\ntype T struct{}\n\nfunc (T) Run() {}\n\nfunc New() T { return T{} }\n",
	}
	const users = 200
	calls := strings.Repeat("\tv := lib.New(a, b, c, d)\n", 200)
	for i := range users {
		files[fmt.Sprintf("use/use%03d.go", i)] = fmt.Sprintf(
			"package use\n\nimport \"app/lib\"\n\nfunc f%d() {\n%s\tlib.New().Run()\n}\n", i, calls)
	}
	const limit = 12 << 20
	e := New(t.Context(), newTree(t, files), newParser(t), Options{Resolves: true, MaxBytes: func(int) int64 { return limit }})
	f, err := e.Open("lib/lib.go")
	if err != nil {
		t.Fatal(err)
	}
	uses := e.Uses(e.FindAt(f, 5, "")[0])
	for i, u := range uses {
		if u.Class != Linked || u.File.Path != fmt.Sprintf("use/use%03d.go", i) || u.In.Name != fmt.Sprint("f", i) {
			t.Errorf("use %d is %s, in %s", i, u.Class, u.File.Path)
		}
	}
	gaps, err := e.Gaps()
	if len(uses) != users || gaps.Unparsed > 0 || err != nil {
		t.Errorf("got %d uses and %d files unparsed: %v", len(uses), gaps.Unparsed, err)
	}
	if whole := uses[len(uses)-1].File.size() * users; whole < limit || e.spent > limit {
		t.Errorf("at once they would take %d bytes, and took %d, where the limit is %d", whole, e.spent, limit)
	}
}
