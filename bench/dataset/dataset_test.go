package dataset

import (
	"math"
	"strings"
	"testing"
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
		if got := NDCG(strings.Fields(tt.ranking), strings.Fields(tt.answers)); math.Abs(got-tt.want) > 1e-4 {
			t.Errorf("NDCG(%s; %s) = %.4f, want %.4f", tt.ranking, tt.answers, got, tt.want)
		}
	}
}
