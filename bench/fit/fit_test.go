package main

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sigrep/sigrep/bench/dataset"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/testenv"
)

func TestTheFitFindsTheWeightsThatMadeTheChoices(t *testing.T) {
	truth := weights.Table{{3, 0, 0}, {-2, 4, 4}, {-3, -3, -3}}
	p := &problem{
		prior:     make(weights.Table, 3),
		stiffness: weights.Table{{free, free, free}, {free, free, free}, {free, free, free}},
		floors:    []float64{none, none, 0},
		tie:       tie,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		c := choice{weight: 1}
		c.mix[i%styles] = 1
		for range 5 {
			c.options = append(c.options, Option{Signals: []float64{random.Float64(), random.Float64(), random.Float64() / 4}})
		}
		left := random.Float64()
		for j, chance := range softmax(truth.For(c.mix), c.options) {
			c.options[j].Right = 0 <= left && left < chance
			left -= chance
		}
		p.choices = append(p.choices, c)
	}
	got := p.solve(nil)
	truth[2] = [styles]float64{} // its floor
	for signal := range truth {
		for style, want := range truth[signal] {
			if math.Abs(got[signal][style]-want) > 0.6 {
				t.Fatalf("fitted %.2f, want about %v", got, truth)
			}
		}
	}
}

func TestEvidenceIsLabelledAndSaved(t *testing.T) {
	root := testenv.Tree(t, map[string]string{
		"a.go": "func retry() {\n}\n\nfunc retryLater() {\n}\n",
		"b.go": "// It may retry.\n",
	})
	s, err := openSubject(root)
	if err != nil {
		t.Fatal(err)
	}
	defer s.ranker.Close()
	task := &dataset.Task{Query: "retry", Files: []string{"a.go"}, Functions: map[string][]dataset.Range{"a.go": {{4, 5}}}}
	e, err := s.ask(t.Context(), ".", task)
	if err != nil {
		t.Fatal(err)
	}
	a, b := e.Files[0], e.Files[1]
	if !a.Right || b.Right || a.Places[0].Right || !a.Places[1].Right {
		t.Errorf("got %+v", e.Files)
	}
	path := filepath.Join(root, "evidence")
	if err := save(path, []*example{e}); err != nil {
		t.Fatal(err)
	}
	if loaded, err := load(path); err != nil || !reflect.DeepEqual(loaded[0], e) {
		t.Errorf("loaded %+v, %v", loaded, err)
	}
}

func TestEverySignalHasAFittedWeight(t *testing.T) {
	t.Chdir("../..")
	names, err := readSignalNames()
	if err != nil {
		t.Fatal(err)
	}
	got := []int{len(names.file), len(weights.File), len(weights.FirstPass), len(names.place), len(weights.Place)}
	files, places := int(weights.NumFileSignals), int(weights.NumPlaceSignals)
	if want := []int{files, files, int(weights.FirstPassSignals), places, places}; !reflect.DeepEqual(got, want) {
		t.Errorf("the lists have %v signals, want %v: fit the weights again", got, want)
	}
}
