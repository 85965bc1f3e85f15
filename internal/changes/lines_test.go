package changes

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestDiffLines(t *testing.T) {
	for _, tt := range []struct{ old, new, want string }{
		{"a\nb\n", "a\nb\n", "{[] []} {[] []}"},
		{"", "a\nb", "{[] [0]} {[{1 2}] []}"},
		{"a\nb\n", "", "{[{1 2}] []} {[] [0]}"},
		{"a\nb\nc\n", "a\nc\n", "{[{2 2}] []} {[] [1]}"},
		{"a\nb\nc\n", "\ufeffa\r\nB\r\nc\r\n", "{[{2 2}] []} {[{2 2}] []}"},
		{"a", "a\nb", "{[{1 1}] []} {[{1 2}] []}"},
	} {
		if d := DiffLines([]byte(tt.old), []byte(tt.new)); fmt.Sprint(d.Old, d.New) != tt.want {
			t.Errorf("%q to %q: got %v, want %s", tt.old, tt.new, d, tt.want)
		}
	}
}

func TestTouches(t *testing.T) {
	s := Side{Changed: []Range{{3, 4}}, Gaps: []int{7}}
	for r, want := range map[Range]bool{{1, 2}: false, {2, 3}: true, {4, 4}: true, {5, 7}: false, {7, 8}: true, {8, 9}: false} {
		if s.Touches(r.First, r.Last) != want {
			t.Errorf("Touches(%v) = %v", r, !want)
		}
	}
}

// unchanged returns the lines outside a side's changes.
func unchanged(lines []string, s Side) []string {
	var kept []string
	for i, line := range lines {
		if !s.Contains(i + 1) {
			kept = append(kept, line)
		}
	}
	return kept
}

// checkedDiff fails unless both texts are left with the same lines.
func checkedDiff(t *testing.T, a, b []string) (diff Diff, kept int) {
	t.Helper()
	diff = DiffLines([]byte(strings.Join(a, "")), []byte(strings.Join(b, "")))
	rest := unchanged(a, diff.Old)
	if !slices.Equal(rest, unchanged(b, diff.New)) {
		t.Fatalf("%.200q to %.200q: the unchanged lines differ", strings.Join(a, ""), strings.Join(b, ""))
	}
	return diff, len(rest)
}

func randomLines(rng *rand.Rand, n, kinds int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = []string{"\n", "}\n", "\ta\n", "b\n", "\t\tc\n"}[rng.IntN(kinds)]
	}
	return lines
}

func TestDiffIsMinimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		a, b := randomLines(rng, rng.IntN(16), 1+rng.IntN(5)), randomLines(rng, rng.IntN(16), 1+rng.IntN(5))
		var common [17][17]int
		for i := range a {
			for j := range b {
				common[i+1][j+1] = max(common[i][j+1], common[i+1][j])
				if a[i] == b[j] {
					common[i+1][j+1] = common[i][j] + 1
				}
			}
		}
		if diff, kept := checkedDiff(t, a, b); kept != common[len(a)][len(b)] || diff.Coarse {
			t.Fatalf("%q to %q: kept %d lines, want %d", a, b, kept, common[len(a)][len(b)])
		}
	}
}

func TestDiffPastTheLimits(t *testing.T) {
	var a []string
	for i := range 10000 {
		a = append(a, strconv.Itoa(i)+"\n", "}\n")
	}
	if diff, kept := checkedDiff(t, a, slices.Concat(a[6000:], a[:6000])); kept != 14000 || diff.Coarse {
		t.Errorf("a moved block: kept %d lines, coarse %v", kept, diff.Coarse)
	}
	rng := rand.New(rand.NewPCG(3, 4))
	if diff, _ := checkedDiff(t, randomLines(rng, 50000, 5), randomLines(rng, 50000, 5)); !diff.Coarse {
		t.Error("noise is not reported as coarse")
	}
}

// parseHunks reads the output of "git diff -U0".
func parseHunks(patch string) Diff {
	var diff Diff
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "@@") {
			continue
		}
		var ranges [2]Range
		for i, side := range []*Side{&diff.Old, &diff.New} {
			numbers := strings.Split(strings.Fields(line)[i+1][1:]+",1", ",")
			first, _ := strconv.Atoi(numbers[0])
			count, _ := strconv.Atoi(numbers[1])
			if count == 0 {
				ranges[i] = Range{first + 1, first}
				side.Gaps = append(side.Gaps, first)
			} else {
				ranges[i] = Range{first, first + count - 1}
				side.Changed = append(side.Changed, ranges[i])
			}
		}
		diff.Edits = append(diff.Edits, Edit{Old: ranges[0], New: ranges[1]})
	}
	return diff
}

func TestDiffAgreesWithGit(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	styles := []string{
		"// Deprecated.\nfunc f%d() error {\n\tif err := g%d(); err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}\n\n",
		"    @property\n    def f%d(self):\n        x = %d\n        return x\n\n",
		"  {\n    \"id\": %d,\n    \"size\": %d\n  },\n",
	}
	before, after := map[string]string{}, map[string]string{}
	for file := range 60 {
		name, style := strconv.Itoa(file), styles[file%len(styles)]
		before[name], after[name] = "top\n\n", "top\n\n"
		for i := range 13 {
			block := fmt.Sprintf(style, i, i)
			before[name] += block
			if i%4 == 2 {
				block = []string{block, "", block + fmt.Sprintf(style, 100+i, 100+i), fmt.Sprintf(style, i, 200+i)}[rng.IntN(4)]
			}
			after[name] += block
		}
	}
	r := committed(t, before)
	for name, text := range after {
		r.Write(name, text)
		got, want := DiffLines([]byte(before[name]), []byte(text)), parseHunks(r.Git("diff", "-U0", "--", name))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("file %s: got %v, want %v", name, got, want)
		}
	}
}
