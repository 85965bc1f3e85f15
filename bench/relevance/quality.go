package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/sigrep/sigrep"
)

// depth is how many files of a ranking are scored.
const depth = 10

// ndcg scores the first distinct files of a ranking. Every answer counts 1.
func ndcg(ranking, answers []string) float64 {
	var seen []string
	gain, ideal := 0.0, 0.0
	for _, file := range ranking {
		if len(seen) < depth && !slices.Contains(seen, file) {
			if seen = append(seen, file); slices.Contains(answers, file) {
				gain += 1 / math.Log2(float64(len(seen)+1))
			}
		}
	}
	for i := range min(len(answers), depth) {
		ideal += 1 / math.Log2(float64(i+2))
	}
	return gain / ideal
}

// scores are those of find and of BM25 on the root, and then on the whole repository.
type scores [4]float64

// A mean averages scores.
type mean struct {
	sum scores
	n   int
}

func (m *mean) add(s scores) {
	for i := range s {
		m.sum[i] += s[i]
	}
	m.n++
}

func (m *mean) value() (s scores) {
	for i := range s {
		s[i] = m.sum[i] / float64(m.n)
	}
	return s
}

func measureQuality(ctx context.Context, repos []*repo, checkouts string, below float64) error {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(name string, m *mean) {
		s := m.value()
		fmt.Fprintf(out, "%s\t%d\t%.3f\t%.3f\t%.3f\t%.3f\n", name, m.n, s[0], s[1], s[2], s[3])
	}
	fmt.Fprintln(out, "NDCG@10\tn\troot: find\tBM25\twhole: find\tBM25")
	var overall mean
	categories, bytes, replies := map[string]*mean{}, 0, 0
	for _, r := range repos {
		all, size, err := scoreRepo(ctx, r, filepath.Join(checkouts, r.name), below)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		var own mean
		for i, q := range r.questions {
			if categories[q.category] == nil {
				categories[q.category] = &mean{}
			}
			own.add(all[i])
			categories[q.category].add(all[i])
		}
		row(r.name, &own)
		overall.add(own.value())
		bytes, replies = bytes+size, replies+2*len(all)
	}
	row("MEAN OF REPOSITORIES", &overall)
	for _, name := range slices.Sorted(maps.Keys(categories)) {
		row("category "+name, categories[name])
	}
	fmt.Fprintf(out, "mean reply: %d bytes\n", bytes/replies)
	return out.Flush()
}

// scoreRepo returns each question's scores, and the bytes of all the replies.
func scoreRepo(ctx context.Context, r *repo, dir string, below float64) (all []scores, bytes int, err error) {
	box, err := sigrep.Open(sigrep.Options{Root: dir})
	if err != nil {
		return nil, 0, err
	}
	defer box.Close()
	documents, err := readDocuments(ctx, dir)
	if err != nil {
		return nil, 0, err
	}
	for _, q := range r.questions {
		for _, answer := range q.answers {
			if !slices.ContainsFunc(documents, func(d *document) bool { return d.path == answer }) {
				fmt.Fprintf(os.Stderr, "%s: the labelled file %s is not in the checkout, and counts as a miss\n", r.name, answer)
			}
		}
		var s scores
		for i, path := range []string{r.root, "."} {
			files, size, err := find(ctx, box, q.text, path)
			if err != nil {
				return nil, 0, err
			}
			s[2*i], s[2*i+1], bytes = ndcg(files, q.answers), ndcg(bm25(documents, q.text, path), q.answers), bytes+size
			if s[2*i] < below {
				fmt.Printf("%.2f %s/%s %q wants %v, got %v\n", s[2*i], r.name, path, q.text, q.answers, files[:min(len(files), 3)])
			}
		}
		all = append(all, s)
	}
	return all, bytes, nil
}
