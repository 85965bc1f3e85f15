package main

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/bench/dataset"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/rank"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/walk"
)

// keptFiles is how many candidates of the first pass are saved, besides the answers.
const keptFiles = 60

// An example is a task or a question, with the signals of its candidates.
type example struct {
	ID, Repo string
	Kind     string // issue, commit or question
	Mix      weights.Mix
	Answers  []string
	// HasFunctions says that the functions of the answer are known too.
	HasFunctions bool
	Files        []file

	weight float64
}

type file struct {
	Path string
	Option
	// Reread says that the second pass scored it.
	Reread bool
	Places []place
}

type place struct {
	// In Option, a place is right if it is a changed function, or in one.
	Option
	// Overlaps says that it counts for function@k, as a type around one does too.
	Overlaps bool
}

// An Option is one of the things that a ranking chooses between.
type Option struct {
	Signals []float64
	Right   bool
}

// A subject is a directory to ask about.
type subject struct {
	ranker *rank.Ranker
	guard  *guard.Guard
	tree   *native.Engine
}

func openSubject(dir string) (*subject, error) {
	g, err := guard.New(dir, guard.Options{})
	if err != nil {
		return nil, err
	}
	walker, err := walk.New(g, walk.Options{})
	if err != nil {
		return nil, err
	}
	return &subject{rank.New(1 << 30), g, native.New(walker, 10<<20)}, nil
}

// ask ranks the files below a directory for a task.
func (s *subject) ask(ctx context.Context, dir string, task *dataset.Task) (*example, error) {
	e := &example{
		ID: task.ID, Repo: strings.ToLower(path.Base(task.GitHub)), Kind: task.Kind,
		Answers: task.Files, HasFunctions: len(task.Functions) > 0,
	}
	req := rank.Request{Text: task.Query, Git: host.Local{Guard: s.guard}}
	req.Targets = []guard.Target{{Path: dir, IsDir: true}}
	req.Observe = func(found rank.Evidence) { e.keep(found, task) }
	_, err := s.ranker.Find(ctx, s.tree, req)
	return e, err
}

// keep labels and saves the part of some evidence that a fit needs.
func (e *example) keep(found rank.Evidence, task *dataset.Task) {
	e.Mix = found.Mix
	for i, candidate := range found.Files {
		right := slices.Contains(task.Files, candidate.Path)
		if i >= keptFiles && !right {
			continue
		}
		f := file{Path: candidate.Path, Option: Option{slices.Clone(candidate.Signals), right}}
		f.Reread = len(candidate.Places) > 0
		// The places of wrong files are many, and serve only to score issues.
		if !right && task.Kind != "issue" {
			candidate.Places = nil
		}
		for _, p := range candidate.Places {
			overlaps := task.Changed(f.Path, dataset.Range{p.Line, p.EndLine})
			isRight := overlaps && p.Signals[weights.PlaceType] == 0
			f.Places = append(f.Places, place{Option{slices.Clone(p.Signals), isRight}, overlaps})
		}
		e.Files = append(e.Files, f)
	}
}

func collect(ctx context.Context, taskFiles []string, clones, labelFile, checkouts string) ([]*example, error) {
	tasks, err := dataset.ReadTasks(taskFiles...)
	if err != nil {
		return nil, err
	}
	var examples []*example
	for _, group := range dataset.ByRepository(tasks) {
		more, err := collectTasks(ctx, dataset.CloneOf(clones, group[0].GitHub), group)
		if err != nil {
			return nil, err
		}
		examples = append(examples, more...)
	}
	if labelFile == "" {
		return examples, nil
	}
	repos, err := dataset.ReadQuestions(labelFile, "")
	if err != nil {
		return nil, err
	}
	for _, repo := range repos {
		more, err := collectQuestions(ctx, filepath.Join(checkouts, repo.Name), repo)
		if err != nil {
			return nil, err
		}
		examples = append(examples, more...)
	}
	return examples, nil
}

func collectTasks(ctx context.Context, clone dataset.Clone, tasks []*dataset.Task) (examples []*example, err error) {
	s, err := openSubject(string(clone))
	if err != nil {
		return nil, err
	}
	defer s.ranker.Close()
	fmt.Fprintln(os.Stderr, "ranking", len(tasks), "tasks in", clone)
	err = clone.Replay(ctx, tasks, func(task *dataset.Task) error {
		e, err := s.ask(ctx, ".", task)
		examples = append(examples, e)
		return err
	})
	return examples, err
}

// collectQuestions asks each question twice: of the repository's own source, and of all of it.
func collectQuestions(ctx context.Context, checkout string, repo *dataset.Repo) (examples []*example, err error) {
	s, err := openSubject(checkout)
	if err != nil {
		return nil, err
	}
	defer s.ranker.Close()
	for _, q := range repo.Questions {
		for _, dir := range []string{repo.Root, "."} {
			task := &dataset.Task{ID: q.Text, Kind: "question", GitHub: repo.Name, Query: q.Text, Files: q.Answers}
			e, err := s.ask(ctx, dir, task)
			if err != nil {
				return nil, fmt.Errorf("%s: %q: %w", repo.Name, q.Text, err)
			}
			examples = append(examples, e)
		}
	}
	return examples, nil
}

func save(path string, examples []*example) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(out).Encode(examples), out.Close())
}

func load(path string) (examples []*example, err error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	err = gob.NewDecoder(bufio.NewReader(in)).Decode(&examples)
	return examples, err
}
