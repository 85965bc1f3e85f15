package dataset

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// Scores collects figures, and prints their means by kind of task and by repository.
type Scores struct {
	columns []string
	rows    map[string]*row
}

type row struct {
	n            int
	sums, counts map[string]float64
}

// NewScores returns an empty table with some columns.
func NewScores(columns ...string) *Scores { return &Scores{columns, map[string]*row{}} }

// Add adds the figures of one task. A column that it has no figure for does not count it.
func (s *Scores) Add(kind, repo string, figures map[string]float64) {
	for _, name := range []string{kind + "\t" + repo, kind + "\tALL"} {
		r := s.rows[name]
		if r == nil {
			r = &row{sums: map[string]float64{}, counts: map[string]float64{}}
			s.rows[name] = r
		}
		r.n++
		for column, value := range figures {
			r.sums[column] += value
			r.counts[column]++
		}
	}
}

// Print writes the table.
func (s *Scores) Print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "kind\trepository\tn\t"+strings.Join(s.columns, "\t"))
	for _, name := range slices.Sorted(maps.Keys(s.rows)) {
		r := s.rows[name]
		fmt.Fprintf(out, "%s\t%d", name, r.n)
		for _, column := range s.columns {
			if r.counts[column] == 0 {
				fmt.Fprint(out, "\t-")
			} else {
				fmt.Fprintf(out, "\t%.3f", r.sums[column]/r.counts[column])
			}
		}
		fmt.Fprintln(out)
	}
	return out.Flush()
}
