package ignore

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/glob"
)

func TestParse(t *testing.T) {
	for _, tt := range []struct {
		file, path string
		want       bool
	}{
		{"*.o", "a/b.o", true},
		{"*.o\n!b.o", "a/b.o", false},
		{"!b.o\n*.o", "a/b.o", true},
		{"/b.o", "a/b.o", false},
		{"a/b.o", "x/a/b.o", false},
		{"out/", "out", false},
		{"out/", "out/", true},
		{"\uFEFFa\r\nb\r\n", "a", true},
		{"a  ", "a", true},
		{`a\ `, "a ", true},
		{"#a", "#a", false},
		{`\#a`, "#a", true},
		{`\!a`, "!a", true},
		{"{a,b}", "a", false},
		{"[a\nb", "b", true},
		{"[a", "[a", false},
		{"A", "a", false},
	} {
		p, isDir := strings.CutSuffix(tt.path, "/")
		got := Parse([]byte(tt.file), false).Match(p, isDir)
		if got != tt.want {
			t.Errorf("%q on %q = %v", tt.file, tt.path, got)
		}
	}
	if !Parse([]byte("Build/*.O"), true).Match("bUILD/a.o", false) {
		t.Error("folded rules are case-sensitive")
	}
}

func TestCompile(t *testing.T) {
	rs, err := Compile([]string{"./top", "*.{a,b}", "gen/"}, false)
	if err != nil {
		t.Fatal(err)
	}
	for p, want := range map[string]bool{"top/x": true, "x/top": false, "x/y.b": true, "x/gen/y": true, "x/gen": false} {
		got := rs.Covers(p, false)
		if got != want {
			t.Errorf("Covers(%q) = %v", p, got)
		}
	}
	if _, err := Compile([]string{"[a"}, false); err == nil {
		t.Error("a broken glob was accepted")
	}
}

func TestEmpties(t *testing.T) {
	for _, tt := range []struct {
		above, inside string
		want          bool
	}{
		{"gen/*", "", true},
		{"gen/**", "", true},
		{"gen/*.o", "", false},
		{"*\n!*/\n!*.go", "", false},
		{"", "*\n!.gitignore", true},
		{"", "*\n!*.go", false},
	} {
		s := (*Stack)(nil).Push("/r/", Parse([]byte(tt.above), false)).Push("/r/gen/", Parse([]byte(tt.inside), false))
		got := s.Empties("/r/gen/")
		if got != tt.want {
			t.Errorf("above %q, inside %q: %v", tt.above, tt.inside, got)
		}
	}
}

// checkIndex compares the indexed look-up with trying every rule.
func checkIndex(t *testing.T, rs *Rules, p string, isDir bool) (matched bool) {
	t.Helper()
	if rs == nil || p == "" {
		return false
	}
	var want *rule
	folded := rs.folded(p)
	_, name := path.Split(folded)
	for i := range rs.rules {
		r := rs.rules[i]
		if r.glob == nil {
			r.glob, _ = glob.CompileGit(rs.folded(r.pattern))
		}
		if r.matches(folded, name, isDir) {
			want = &rs.rules[i]
		}
	}
	got := rs.last(p, isDir)
	if got != want {
		t.Fatalf("on %q: rule %+v, want %+v", p, got, want)
	}
	return want != nil
}

func TestIndexAgreesWithPlainScan(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	word := func(pieces ...string) (s string) {
		for range 1 + r.IntN(4) {
			s += pieces[r.IntN(len(pieces))]
		}
		return s
	}
	matches := 0
	for i := range 2000 {
		var lines []string
		for range 1 + r.IntN(12) {
			lines = append(lines, word("a", "A", "b", ".o", "!", "/", "*", "**/", "?", "[ab]", "é"))
		}
		typed, err := Compile(lines, i%2 == 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, rs := range []*Rules{typed, Parse([]byte(strings.Join(lines, "\n")), i%2 == 0)} {
			for range 20 {
				if checkIndex(t, rs, word("a", "A", "b", ".o", "a/b", "B/a", "é", "e\u0301"), r.IntN(2) == 0) {
					matches++
				}
			}
		}
	}
	if matches < 10000 {
		t.Errorf("only %d cases matched", matches)
	}
}

func TestLiteralRulesAreNotTriedInTurn(t *testing.T) {
	var file strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&file, "name%d.c\n/gen/path%d.c\n", i, i)
	}
	rs := Parse([]byte(file.String()+"*.c~\n!name7.c\n"), false)
	tried := len(rs.openEnded)
	for _, bucket := range rs.byLastByte {
		tried += len(bucket)
	}
	if tried != 1 {
		t.Errorf("%d rules are tried in turn", tried)
	}
	for p, want := range map[string]bool{"a/name8.c": true, "a/name7.c": false, "gen/path9.c": true, "path9.c": false} {
		if rs.Match(p, false) != want {
			t.Errorf("Match(%q) = %v", p, !want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("\uFEFF*.o\r\n!/a/**/b.o\n[x-z]\\ \ndir/"), "a/c/b.o", true)
	f.Fuzz(func(t *testing.T, file []byte, p string, fold bool) {
		rs := Parse(file, fold)
		checkIndex(t, rs, p, false)
		checkIndex(t, rs, p, true)
	})
}
