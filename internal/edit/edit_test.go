package edit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// A pair is old text and new.
type pair [2]string

func once(pairs []pair) (edits []Edit) {
	for _, p := range pairs {
		edits = append(edits, Edit{Old: p[0], New: p[1]})
	}
	return edits
}

func TestReplaceAll(t *testing.T) {
	for _, c := range []struct {
		file, old, new, want string
		count                int
	}{
		{"aaaaa", "aa", "b", "bba", 2},
		{"a a\r\na\n", "a", "1\n2", "1\r\n2 1\r\n2\r\n1\n2\n", 3},
		{"\"a\" “a” \"a\"", `"a"`, "b", "b “a” b", 2},
		{"“a” “a”", `"a"`, "b", "b b", 2},
		{"\xe9x \xe9x", `\xe9x`, `\xe9y`, "\xe9y \xe9y", 2},
	} {
		got, err := Apply([]byte(c.file), []Edit{{Old: c.old, New: c.new, All: true}})
		if err != nil || string(got.Data) != c.want || got.Replaced != c.count {
			t.Errorf("%q: got %q, %d, %v", c.file, got.Data, got.Replaced, err)
		}
	}
	huge := []Edit{{Old: "a", New: strings.Repeat("b", 1<<20), All: true}}
	if _, err := Apply([]byte(strings.Repeat("a", 100)), huge); err == nil {
		t.Error("a file may grow without limit")
	}
}

func TestApply(t *testing.T) {
	for _, c := range []struct {
		name, file string
		edits      []pair
		want       string
	}{
		{"new lines take CRLF", "\ufeffa\r\nb", []pair{{"a", "x\ny"}}, "\ufeffx\r\ny\r\nb"},
		{"LF matches CRLF", "a\r\nb\r\nc\r\n", []pair{{"a\nb", "x"}}, "x\r\nc\r\n"},
		{"CRLF matches LF", "a\nb\n", []pair{{"a\r\nb", "x\r\ny"}}, "x\ny\n"},
		{"CRLF is never split", "a\r\nb\r\n", []pair{{"\nb", ""}}, "a\r\n"},
		{"mixed endings", "a\nb\r\nc", []pair{{"a", "1\n2"}, {"c", "3\n4"}}, "1\n2\nb\r\n3\r\n4"},
		{"a BOM in the old text", "\ufeffa", []pair{{"\ufeffa", "b"}}, "\ufeffb"},
		{"dollars are literal", "X", []pair{{"X", "$$1 ${0} \\1"}}, "$$1 ${0} \\1"},
		{"loose touches only the match", "a  \nb  \nc  \n", []pair{{"b\nc", "B\nC"}}, "a  \nB\nC  \n"},
		{"loose keeps spaces before it", "a  \n“b”\n", []pair{{"\n\"b\"", "\nc"}}, "a  \nc\n"},
		{"loose keeps the rest of its line", "‘x’ — “y”\u00a0z \n", []pair{{"'x'", "w"}}, "w — “y”\u00a0z \n"},
		{"exact beats a loose twin", "“a”\n\"a\"\n", []pair{{`"a"`, "b"}}, "“a”\nb\n"},
		{"other bytes survive", "\xff\xe9 a \x00", []pair{{"a", "中"}}, "\xff\xe9 中 \x00"},
		{"escapes round-trip", "caf\xe9 \x1b[0m 1", []pair{{`caf\xe9 \x1b[0m 1`, `Caf\xe9 \x1b[0m \x41`}}, "Caf\xe9 \x1b[0m \\x41"},
		{"written escapes stay written", `s = "\xe9"`, []pair{{`"\xe9"`, `"\xe9!"`}}, `s = "\xe9!"`},
		{"all match the original", "a b", []pair{{"b", "a"}, {"a", "b"}}, "b a"},
		{"neighbours", "ab", []pair{{"a", ""}, {"b", ""}}, ""},
		{"UTF-16LE", "\xff\xfea\x00\r\x00\n\x00", []pair{{"a", "中\n"}}, "\xff\xfe\x2d\x4e\r\x00\n\x00\r\x00\n\x00"},
		{"UTF-16BE", "\xfe\xff\x00a", []pair{{"a", "b"}}, "\xfe\xff\x00b"},
	} {
		if got, err := Apply([]byte(c.file), once(c.edits)); err != nil || string(got.Data) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got.Data, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const code = "package p\n\nfunc total(items []int) int {\n\tsum := 0\n\treturn sum\n}\n"
	for _, c := range []struct {
		file  string
		edits []pair
		want  any
	}{
		{"a\nb\na\n", []pair{{"b", "c"}, {"a", "x"}}, &AmbiguousError{Lines: []int{1, 3}}},
		{"aaa", []pair{{"aa", "x"}}, &AmbiguousError{Lines: []int{1, 1}}},
		{"a\nb\r\na\r\nb\r\n", []pair{{"a\nb", "x"}}, &AmbiguousError{Lines: []int{1, 3}}},
		{strings.Repeat("a\n", 99), []pair{{"a", "x"}}, &AmbiguousError{Lines: []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, More: true}},
		{code, []pair{{"func total(items []int) int {\n    sum := 0\n    return sum", ""}}, &MissingError{3, 5, 4}},
		{code, []pair{{"func totals(item []int)", ""}}, &MissingError{3, 3, 3}},
		{code, []pair{{"x\ny\npackage p", ""}}, &MissingError{1, 1, 1}},
		{code, []pair{{"zzzz", ""}}, &MissingError{}},
		{"", []pair{{"\n", ""}}, &MissingError{}},
		{"\xe9", []pair{{"xe9", "a"}}, &MissingError{}},
		{"abc", []pair{{"bc", ""}, {"ab", ""}}, "edit 1: it overlaps edit 2 at line 1"},
		{"abc", []pair{{"", "x"}}, "is empty"},
		{"abc", []pair{{"b", "b"}}, "the same"},
		{"\xe9 \\xe9", []pair{{`\xe9 \xe9`, `\xe9`}}, "both for itself"},
		{"\xff\xfea\x00b", []pair{{"a", "b"}}, "not valid"},
	} {
		_, err := Apply([]byte(c.file), once(c.edits))
		if text, ok := c.want.(string); ok && !strings.Contains(fmt.Sprint(err), text) || !ok && !reflect.DeepEqual(errors.Unwrap(err), c.want) {
			t.Errorf("%q in %.40q: got %v (%#v), want %#v", c.edits, c.file, err, errors.Unwrap(err), c.want)
		}
	}
}

// Whatever view finds it, text between two unique marks is replaced and nothing else.
func TestOnlyTheMatchChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\t", "\n", "\r\n", "\r.", "\xe9", "“", "—", "中", "\x1b", "\u00a0", "\u202e"}
	noise := func() (s string) {
		for range r.IntN(8) {
			s += pieces[r.IntN(len(pieces))]
		}
		return s
	}
	for range 5000 {
		before, middle, after := noise(), "<"+noise()+">", noise()
		old := newView([]byte(middle), tolerance(r.IntN(int(loosely)+1))).text
		got, err := Apply([]byte(before+middle+after), once([]pair{{string(old), "new"}}))
		if err != nil || string(got.Data) != before+"new"+after {
			t.Fatalf("%q in %q: got %q, %v", old, before+middle+after, got.Data, err)
		}
	}
}

func TestDiff(t *testing.T) {
	got, _ := Diff("1\r\n2\r\n3\r\n4\r\n5\r\n", "1\r\n2\r\n3\r\n4\r\n\x1b\r\n")
	if want := "@@ -3,3 +3,3 @@\n 3\n 4\n-5\n+\\x1b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	got, more := Diff("", strings.Repeat(strings.Repeat("x", 999)+"\n", 100))
	if len(got) > 13_000 || more != 41 {
		t.Errorf("got %d bytes, and %d lines cut", len(got), more)
	}
}

func TestDiffShowsAChangeFarIntoALine(t *testing.T) {
	lead := strings.Repeat("中", 300)
	kept := "…" + strings.Repeat("中", 19)
	got, _ := Diff("\n"+lead+" old\n", "\n"+lead+" new\n")
	if want := "@@ -1,2 +1,2 @@\n \n-" + kept + " old\n+" + kept + " new"; got != want {
		t.Errorf("got %q", got)
	}
}
