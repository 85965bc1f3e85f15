package main

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/sigrep/sigrep/bench/dataset"
	"github.com/sigrep/sigrep/internal/testenv"
)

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
	repos, err := dataset.ReadQuestions(filepath.Join(dir, "l.tsv"), "")
	question := dataset.Question{Category: "semantic", Text: "retrying", Answers: []string{"src/a.go"}}
	want := []*dataset.Repo{{Name: "r", Root: "src", Questions: []dataset.Question{question}}}
	if err != nil || !reflect.DeepEqual(repos, want) {
		t.Fatalf("read %+v, %v", repos, err)
	}
	all, _, err := scoreRepo(t.Context(), repos[0], filepath.Join(dir, "r"), 0)
	if want := (scores{1, 0, 1 / math.Log2(3), 0}); err != nil || all[0] != want {
		t.Errorf("got %v, %v; want %v", all, err, want)
	}
}
