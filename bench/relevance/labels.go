package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

// A repo is a checkout and the questions about it.
type repo struct {
	name      string
	root      string // the directory that holds its own source
	questions []question
}

// A question has the files that answer it, relative to the checkout.
type question struct {
	category, text string
	answers        []string
}

func readLabels(labelFile, repoFile string) (repos []*repo, err error) {
	rows, err := readTable(labelFile, "repo", "category", "query", "relevant", "secondary")
	if err != nil {
		return nil, err
	}
	byName := map[string]*repo{}
	for _, row := range rows {
		q := question{category: row[1], text: row[2]}
		for answer := range strings.SplitSeq(row[3]+","+row[4], ",") {
			// Only the file counts, and not the lines after the colon.
			if file, _, _ := strings.Cut(strings.TrimSpace(answer), ":"); file != "" && !slices.Contains(q.answers, file) {
				q.answers = append(q.answers, file)
			}
		}
		if q.answers == nil {
			return nil, fmt.Errorf("%s: %q has no relevant file", labelFile, q.text)
		}
		if byName[row[0]] == nil {
			byName[row[0]] = &repo{name: row[0], root: "."}
			repos = append(repos, byName[row[0]])
		}
		byName[row[0]].questions = append(byName[row[0]].questions, q)
	}

	beside := strings.TrimSuffix(labelFile, ".tsv") + "-repos.tsv"
	if _, err := os.Stat(beside); err != nil && repoFile == "" {
		return repos, nil
	}
	rows, err = readTable(cmp.Or(repoFile, beside), "repo", "root")
	for _, row := range rows {
		if r := byName[row[0]]; r != nil {
			r.root = cmp.Or(row[1], ".")
		}
	}
	return repos, err
}

// readTable returns some columns of a tab-separated file, by the names in its first line.
func readTable(path string, columns ...string) (rows [][]string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	lines := strings.FieldsFunc(strings.TrimPrefix(string(data), "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' })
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
