//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// switchedFiles is the number of files in which the two branches differ.
const switchedFiles = 100

// change times the first search after a change, for each selective query. It works in a copy of the tree.
func (b *bench) change() error {
	work := *b
	work.tree, work.unseen = filepath.Join(b.scratch, "copy"), nil
	defer os.RemoveAll(work.tree)
	if _, err := b.execute("cp", "-a", ".", work.tree); err != nil {
		return err
	}
	edited, err := work.makeBranches()
	if err != nil {
		return err
	}
	syscall.Sync() // or the writing would go on during the timing
	s, err := work.serveWarm()
	if err != nil {
		return err
	}
	defer s.stop()
	changes := []timedChange{
		{name: "an edit", do: func(int) error {
			return appendLine(filepath.Join(work.tree, edited))
		}},
		{name: "a new directory with a file", do: func(turn int) error {
			dir := filepath.Join(work.tree, filepath.Dir(edited), fmt.Sprint("made", turn))
			return errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "file"), []byte("text\n"), 0o600))
		}},
		{name: fmt.Sprint("a branch switch of ", switchedFiles, " files"), do: func(int) error {
			return work.git("checkout", "-q", "-")
		}},
	}
	turn := 0
	for _, q := range b.queries {
		if q.kind != selective {
			continue
		}
		turn, err = s.timeChanges(changes, q.pattern, turn)
		if err != nil {
			return err
		}
	}
	if turn == 0 {
		return errors.New("the changes need selective queries")
	}
	table := newTable("the first search after\tsigrep ms\tspeed against rg")
	for _, c := range changes {
		fmt.Fprintf(table, "%s\t%.1f\t%.1fx\n", c.name, c.times.geomean(), c.speedups.geomean())
	}
	return table.Flush()
}

// A timedChange has a figure for each query. Its turn is a number that is never used twice.
type timedChange struct {
	name            string
	do              func(turn int) error
	times, speedups series
}

// timeChanges searches for a pattern straight after each change, and returns the next turn.
func (s *server) timeChanges(changes []timedChange, pattern string, turn int) (int, error) {
	ours := make([]series, len(changes))
	var theirs series
	for range s.runs {
		want, err := s.ripgrepCount(pattern) // no change adds or removes a match
		if err != nil {
			return 0, err
		}
		theirs.add(want.took)
		for i, c := range changes {
			if err := c.do(turn); err != nil {
				return 0, err
			}
			turn++
			got, err := s.summary(pattern, want.total)
			if err != nil {
				return 0, err
			}
			ours[i].add(got.took)
		}
	}
	for i := range changes {
		c := &changes[i]
		c.times = append(c.times, ours[i].median())
		c.speedups = append(c.speedups, theirs.median()/ours[i].median())
	}
	return turn, nil
}

// makeBranches makes the tree a new repository, with every file in its index. Its two
// branches differ in files from all over the tree, and in a directory. It returns one other file.
func (b *bench) makeBranches() (other string, err error) {
	// It may be a link to the repository of the original.
	if err := os.RemoveAll(filepath.Join(b.tree, ".git")); err != nil {
		return "", err
	}
	if err := b.git("init", "-q"); err != nil {
		return "", err
	}
	files, _, err := b.rows("rg", "--no-config", "--files")
	if err != nil || len(files) < 2*switchedFiles {
		return "", errors.Join(err, errors.New("the tree has too few files to switch"))
	}
	slices.Sort(files)
	var switched []string
	for i := range switchedFiles - 1 {
		switched = append(switched, files[i*len(files)/switchedFiles])
	}
	add := slices.Concat([]string{"--literal-pathspecs", "add", "--"}, switched)
	commit := strings.Fields("-c user.name=speed -c user.email=speed@example.com commit -qm change")
	// Intending to add a file puts it in the index without storing it.
	err = errors.Join(b.git("add", "--intent-to-add", "."), b.git(add...), b.git(commit...), b.git("checkout", "-qb", "other"))
	for _, file := range switched {
		err = errors.Join(err, appendLine(filepath.Join(b.tree, file)))
	}
	added := filepath.Join(b.tree, "only-on-one-branch", "file")
	return files[len(files)/2+1], errors.Join(err, os.Mkdir(filepath.Dir(added), 0o700), appendLine(added),
		b.git(append(add, added)...), b.git(commit...))
}

func (b *bench) git(args ...string) error {
	e, err := b.execute("git", args...)
	if err == nil && e.status != 0 {
		err = fmt.Errorf("git %s failed", args[0])
	}
	return err
}

func appendLine(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n")
	return errors.Join(err, file.Close())
}
