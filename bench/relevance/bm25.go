package main

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/engine/local"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/search"
)

// A document is a file as a bag of words. Identifiers are split, and nothing is stemmed.
type document struct {
	path   string
	counts map[string]int
	length int
}

// eachText visits the same files as find does, from several goroutines.
func eachText(ctx context.Context, dir string, visit func(*search.Hit)) error {
	settings := config.Default()
	settings.Root = dir
	tree, err := local.Open(settings)
	if err != nil {
		return err
	}
	anything, err := match.Compile([]string{""}, match.Options{})
	if err != nil {
		return err
	}
	_, err = tree.Search(ctx, search.Query{Pattern: anything, FirstLine: true}, func(hit *search.Hit) error {
		visit(hit)
		return nil
	})
	return err
}

func readDocuments(ctx context.Context, dir string) (documents []*document, err error) {
	var mu sync.Mutex
	err = eachText(ctx, dir, func(hit *search.Hit) {
		d := newDocument(hit.Path, string(hit.Text))
		mu.Lock()
		defer mu.Unlock()
		documents = append(documents, d)
	})
	return documents, err
}

func newDocument(path, text string) *document {
	parts := words.Split(nil, text)
	d := &document{path, map[string]int{}, len(parts)}
	for _, part := range parts {
		d.counts[part]++
	}
	return d
}

// bm25 ranks the documents under a directory, with the textbook's constants.
func bm25(documents []*document, question, dir string) (ranking []string) {
	const k, b = 1.2, 0.75
	isOutside := func(d *document) bool { return !guard.Within(dir, d.path) }
	documents = slices.DeleteFunc(slices.Clone(documents), isOutside)
	n, meanLength := float64(len(documents)), 0.0
	for _, d := range documents {
		meanLength += float64(d.length) / n
	}
	score := map[string]float64{}
	for _, word := range words.Split(nil, question) {
		holders := slices.DeleteFunc(slices.Clone(documents), func(d *document) bool { return d.counts[word] == 0 })
		rarity := math.Log(1 + (n-float64(len(holders))+0.5)/(float64(len(holders))+0.5))
		for _, d := range holders {
			if score[d.path] == 0 {
				ranking = append(ranking, d.path)
			}
			count := float64(d.counts[word])
			score[d.path] += rarity * count * (k + 1) / (count + k*(1-b+b*float64(d.length)/meanLength))
		}
	}
	slices.SortFunc(ranking, func(a, b string) int { return cmp.Or(cmp.Compare(score[b], score[a]), strings.Compare(a, b)) })
	return ranking
}
