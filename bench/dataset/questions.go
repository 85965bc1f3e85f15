package dataset

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

// A Repo is a checkout and the questions about it.
type Repo struct {
	Name      string
	Root      string // the directory that holds its own source
	Questions []Question
}

// A Question has the files that answer it, relative to the checkout.
type Question struct {
	Category, Text string
	Answers        []string
}

// ReadQuestions reads a table of questions, and one of the repositories' roots.
// Without a name for the second, it looks for LABELS-repos.tsv beside LABELS.tsv.
func ReadQuestions(labelFile, repoFile string) (repos []*Repo, err error) {
	rows, err := readTable(labelFile, "repo", "category", "query", "relevant", "secondary")
	if err != nil {
		return nil, err
	}
	byName := map[string]*Repo{}
	for _, row := range rows {
		q := Question{Category: row[1], Text: row[2]}
		for answer := range strings.SplitSeq(row[3]+","+row[4], ",") {
			// Only the file counts, and not the lines after the colon.
			file, _, _ := strings.Cut(strings.TrimSpace(answer), ":")
			if file != "" && !slices.Contains(q.Answers, file) {
				q.Answers = append(q.Answers, file)
			}
		}
		if q.Answers == nil {
			return nil, fmt.Errorf("%s: %q has no relevant file", labelFile, q.Text)
		}
		if byName[row[0]] == nil {
			byName[row[0]] = &Repo{Name: row[0], Root: "."}
			repos = append(repos, byName[row[0]])
		}
		byName[row[0]].Questions = append(byName[row[0]].Questions, q)
	}

	beside := strings.TrimSuffix(labelFile, ".tsv") + "-repos.tsv"
	if _, err := os.Stat(beside); err != nil && repoFile == "" {
		return repos, nil
	}
	rows, err = readTable(cmp.Or(repoFile, beside), "repo", "root")
	for _, row := range rows {
		if r, ok := byName[row[0]]; ok {
			r.Root = cmp.Or(row[1], ".")
		}
	}
	return repos, err
}

// depth is how many files of a ranking NDCG scores.
const depth = 10

// NDCG scores the first ten distinct files of a ranking. Every answer counts 1.
func NDCG(ranking, answers []string) float64 {
	var seen []string
	gain, ideal := 0.0, 0.0
	for _, file := range ranking {
		if len(seen) == depth || slices.Contains(seen, file) {
			continue
		}
		seen = append(seen, file)
		if slices.Contains(answers, file) {
			gain += 1 / math.Log2(float64(len(seen)+1))
		}
	}
	for i := range min(len(answers), depth) {
		ideal += 1 / math.Log2(float64(i+2))
	}
	return gain / ideal
}

// Hit returns 1 if one of the first k files of a ranking is an answer, and else 0.
func Hit(ranking, answers []string, k int) float64 {
	for _, file := range ranking[:min(k, len(ranking))] {
		if slices.Contains(answers, file) {
			return 1
		}
	}
	return 0
}

// readTable returns some columns of a tab-separated file, by the names in its first line.
func readTable(path string, columns ...string) (rows [][]string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := strings.TrimPrefix(string(data), "\uFEFF")
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) < 2 {
		return nil, fmt.Errorf("%s needs a line of column names and at least one row", path)
	}
	header := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		cells := append(strings.Split(line, "\t"), make([]string, len(header))...)
		row := make([]string, len(columns))
		for i, name := range columns {
			at := slices.Index(header, name)
			if at < 0 {
				return nil, fmt.Errorf("%s has no column %q", path, name)
			}
			row[i] = cells[at]
		}
		rows = append(rows, row)
	}
	return rows, nil
}
