package main

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

func TestNDCG(t *testing.T) {
	for _, tt := range []struct {
		ranking, answers string
		want             float64
	}{
		{"a b", "a", 1},
		{"x a", "a", 0.6309},
		{"x x x a", "a", 0.6309},
		{"a a", "a b", 0.6131},
		{"b x a", "a b", 0.9197},
		{"0 1 2 3 4 5 6 7 8 a", "a", 0.2891},
		{"0 1 2 3 4 5 6 7 8 9 a", "a", 0},
		{"", "a", 0},
	} {
		if got := ndcg(strings.Fields(tt.ranking), strings.Fields(tt.answers)); math.Abs(got-tt.want) > 1e-4 {
			t.Errorf("ndcg(%s; %s) = %.4f, want %.4f", tt.ranking, tt.answers, got, tt.want)
		}
	}
}

func TestBM25(t *testing.T) {
	documents := []*document{
		newDocument("a/common", "file file"), newDocument("a/rare", "openSocket"), newDocument("a/none", "other"), newDocument("b/out", "socket file"), newDocument("a/long", "file and more"),
	}
	if got, want := bm25(documents, "socket file", "a"), []string{"a/rare", "a/common", "a/long"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLabelsAreScoredOnTheProduct(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{
		"l.tsv":             "\uFEFFrepo\tcategory\tquery\trelevant\tsecondary\r\nr\tsemantic\tretrying\tsrc/a.go:1-2\tsrc/a.go\r\n",
		"l-repos.tsv":       "repo\troot\nr\tsrc\n",
		"r/src/a.go":        "// It retries.\n",
		"r/retry/retry.go":  "func Retry() {}\n",
		"r/src/unrelated.c": "int x;\n",
	})
	repos, err := readLabels(filepath.Join(dir, "l.tsv"), "")
	if want := []*repo{{"r", "src", []question{{"semantic", "retrying", []string{"src/a.go"}}}}}; err != nil || !reflect.DeepEqual(repos, want) {
		t.Fatalf("read %+v, %v", repos, err)
	}
	all, _, err := scoreRepo(t.Context(), repos[0], filepath.Join(dir, "r"), 0)
	if want := (scores{1, 0, 1 / math.Log2(3), 0}); err != nil || all[0] != want {
		t.Errorf("got %v, %v; want %v", all, err, want)
	}
}
