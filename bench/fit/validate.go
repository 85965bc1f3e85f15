package main

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/sigrep/sigrep/bench/dataset"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/rank/weights"
)

// crossValidate scores each example with weights that were fitted without its repository.
func crossValidate(out io.Writer, examples []*example, folds int) error {
	var repos []string
	for _, e := range examples {
		repos = append(repos, e.Repo)
	}
	repos = slices.Compact(slices.Sorted(slices.Values(repos)))
	folds = cmp.Or(folds, len(repos))
	foldOf := func(e *example) int { return slices.Index(repos, e.Repo) % folds }

	// Each fit goes on until it has converged, so its start only saves time.
	start := fitAll(examples, nil)
	scores := dataset.NewScores("file@1", "file@5", "reread", "NDCG@10", "function@10")
	for fold := range folds {
		others := slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return foldOf(e) == fold })
		fitted := fitAll(others, start)
		for _, e := range examples {
			if foldOf(e) == fold {
				scores.Add(e.Kind, e.Repo, fitted.score(e))
				scores.Add(e.Kind+" without git", e.Repo, fitted.score(e.withoutHistory()))
			}
		}
	}
	return scores.Print(out)
}

// withoutHistory returns the example as it would be outside a repository.
func (e *example) withoutHistory() *example {
	bare := *e
	bare.Files = slices.Clone(e.Files)
	for i := range bare.Files {
		signals := slices.Clone(e.Files[i].Signals)
		clear(signals[weights.SimilarCommits : weights.RecentChanges+1])
		bare.Files[i].Signals = signals
	}
	return &bare
}

// score ranks an example's saved candidates as find would.
func (f *fit) score(e *example) map[string]float64 {
	files := slices.DeleteFunc(slices.Clone(e.Files), func(f file) bool { return !f.Reread })
	w := f.file.For(e.Mix)
	slices.SortStableFunc(files, func(a, b file) int { return cmp.Compare(w.Score(b.Signals), w.Score(a.Signals)) })
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	if e.Kind == "question" {
		return map[string]float64{"NDCG@10": dataset.NDCG(paths, e.Answers)}
	}
	figures := map[string]float64{
		"file@1": dataset.Hit(paths, e.Answers, 1),
		"file@5": dataset.Hit(paths, e.Answers, 5),
		"reread": dataset.Hit(paths, e.Answers, len(paths)),
	}
	if e.Kind == "issue" && e.HasFunctions {
		figures["function@10"] = f.scorePlaces(files, e.Mix)
	}
	return figures
}

// scorePlaces returns 1 if one of the likeliest places is in a changed function.
func (f *fit) scorePlaces(files []file, mix weights.Mix) float64 {
	type likely struct {
		chance   float64
		overlaps bool
	}
	byChance := func(a, b likely) int { return cmp.Compare(b.chance, a.chance) }
	var all []likely
	for _, file := range files {
		var own []likely
		odds := math.Exp(f.file.For(mix).Score(file.Signals))
		for i, chance := range softmax(f.place.For(mix), optionsOf(file.Places)) {
			own = append(own, likely{odds * chance, file.Places[i].Overlaps})
		}
		slices.SortStableFunc(own, byChance)
		all = append(all, own[:min(len(own), rank.PlacesPerFile)]...)
	}
	slices.SortStableFunc(all, byChance)
	if slices.ContainsFunc(all[:min(len(all), rank.Leaders)], func(l likely) bool { return l.overlaps }) {
		return 1
	}
	return 0
}
