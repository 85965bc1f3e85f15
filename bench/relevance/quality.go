package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/sigrep/sigrep"
	"github.com/sigrep/sigrep/bench/dataset"
)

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

func measureQuality(ctx context.Context, repos []*dataset.Repo, checkouts string, below float64) error {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	row := func(name string, m *mean) {
		s := m.value()
		fmt.Fprintf(out, "%s\t%d\t%.3f\t%.3f\t%.3f\t%.3f\n", name, m.n, s[0], s[1], s[2], s[3])
	}
	fmt.Fprintln(out, "NDCG@10\tn\troot: find\tBM25\twhole: find\tBM25")
	var overall mean
	categories, bytes, replies := map[string]*mean{}, 0, 0
	for _, r := range repos {
		all, size, err := scoreRepo(ctx, r, filepath.Join(checkouts, r.Name), below)
		if err != nil {
			return fmt.Errorf("%s: %w", r.Name, err)
		}
		var own mean
		for i, q := range r.Questions {
			if categories[q.Category] == nil {
				categories[q.Category] = &mean{}
			}
			own.add(all[i])
			categories[q.Category].add(all[i])
		}
		row(r.Name, &own)
		overall.add(own.value())
		bytes += size
		replies += 2 * len(all)
	}
	row("MEAN OF REPOSITORIES", &overall)
	for _, name := range slices.Sorted(maps.Keys(categories)) {
		row("category "+name, categories[name])
	}
	fmt.Fprintf(out, "mean reply: %d bytes\n", bytes/replies)
	return out.Flush()
}

// scoreRepo returns each question's scores, and the bytes of all the replies.
func scoreRepo(ctx context.Context, r *dataset.Repo, dir string, below float64) (all []scores, bytes int, err error) {
	box, err := sigrep.Open(sigrep.Options{Root: dir})
	if err != nil {
		return nil, 0, err
	}
	defer box.Close()
	documents, err := readDocuments(ctx, dir)
	if err != nil {
		return nil, 0, err
	}
	for _, q := range r.Questions {
		for _, answer := range q.Answers {
			if !slices.ContainsFunc(documents, func(d *document) bool { return d.path == answer }) {
				fmt.Fprintf(os.Stderr, "%s: the labelled file %s is not in the checkout, and counts as a miss\n", r.Name, answer)
			}
		}
		var s scores
		for i, path := range []string{r.Root, "."} {
			found, err := ask(ctx, box, "find", q.Text, path)
			if err != nil {
				return nil, 0, err
			}
			files := found.files()
			s[2*i] = dataset.NDCG(files, q.Answers)
			s[2*i+1] = dataset.NDCG(bm25(documents, q.Text, path), q.Answers)
			bytes += found.bytes
			if s[2*i] < below {
				first := files[:min(len(files), 3)]
				fmt.Printf("%.2f %s/%s %q wants %v, got %v\n", s[2*i], r.Name, path, q.Text, q.Answers, first)
			}
		}
		all = append(all, s)
	}
	return all, bytes, nil
}
