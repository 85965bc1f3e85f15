// Package ripgrep finds matching lines by running rg.
//
// rg is given the files by name and never walks the tree itself, so both engines
// see the same set, and rg never opens a file that the guard hides. The
// [Base] engine lists those files. Each file that rg reports is read again, and
// searched afresh if it has changed, so lines always belong to the text in a hit.
package ripgrep

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// Name is how settings and logs refer to this engine.
const Name = "ripgrep"

// Base lists the files to search, and stands in when rg is not installed.
type Base interface {
	search.Engine
	Searchable(ctx context.Context, q search.Query, found func(path string)) (search.Coverage, error)
}

// An Engine runs rg in a workspace.
type Engine struct {
	Base
	Source host.Source
}

// Search implements [search.Engine].
func (e Engine) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	var mu sync.Mutex
	var paths []string
	seen, err := e.Searchable(ctx, q, func(path string) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, path)
	})
	seen.Engine = Name
	r := &run{
		ctx:       ctx,
		source:    e.Source,
		seen:      &seen,
		scanner:   search.NewScanner(ctx, &q, &seen, found),
		firstLine: q.FirstLine,
	}
	for options := optionsFor(&q); len(paths) > 0 && err == nil; {
		n := batchSize(paths)
		err = r.search(options, paths[:n])
		paths = paths[n:]
	}
	if errors.Is(err, host.ErrNotInstalled) && seen.Scanned == 0 {
		seen, err = e.Base.Search(ctx, q, found)
		seen.Note(message.RipgrepMissing.With(seen.Engine))
	}
	err = seen.Absorb(err)
	return seen, err
}

func optionsFor(q *search.Query) []string {
	// --text, because binary files are already left out by sigrep's own rule.
	options := []string{"--json", "--no-config", "--text", "--no-mmap", "--line-number"}
	switch {
	case q.Pattern.Multiline():
		// rg 15 can panic while it prints a match that spans lines. On one thread
		// it then exits, and on several it may hang. --max-count provokes it.
		options = append(options, "--threads=1")
	case q.FirstLine:
		options = append(options, "--max-count=1")
	}
	name := q.Encoding.Name()
	if name != "" {
		options = append(options, "--encoding="+name)
	}
	return append(append(options, q.Pattern.RipgrepArgs()...), "--")
}

// batchSize returns how many of the paths fit on one command line.
func batchSize(paths []string) int {
	room := 96 << 10
	if runtime.GOOS == "windows" {
		room = 16 << 10
	}
	for i, path := range paths {
		room -= len(path) + len(`"./" `)
		if room < 0 {
			return max(i, 1)
		}
	}
	return len(paths)
}

// A run is one search, which may start rg several times.
type run struct {
	ctx       context.Context
	source    host.Source
	seen      *search.Coverage
	scanner   *search.Scanner
	firstLine bool
}

func (r *run) search(options, paths []string) error {
	args := slices.Clone(options)
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = "./" + path // a file named - is not standard input
		}
		args = append(args, path)
	}
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	out := &output{onFile: r.report, onError: stop}
	err := r.source.Run(ctx, host.Command{Name: "rg", Args: args, Stdout: out})
	exit, exited := errors.AsType[*host.ExitError](err)
	switch {
	case out.err != nil:
		return out.err
	case err != nil && !exited:
		return err
	case !out.finished || exited && exit.Code != 1 && exit.Code != 2:
		return message.RipgrepFailed.Errorf("the ripgrep engine failed: %w; use --engine native",
			cmp.Or(err, errors.New("rg ended without its summary")))
	case exited && exit.Code == 2:
		r.noteFailures(exit.Stderr)
	}
	r.seen.Scanned += len(paths)
	return nil
}

// noteFailures records the files that rg says it could not search.
func (r *run) noteFailures(stderr string) {
	for line := range strings.SplitSeq(stderr, "\n") {
		path, why, _ := strings.Cut(strings.TrimPrefix(line, "rg: "), ": ")
		if !strings.HasSuffix(why, "(os error 2)") { // removed since it was listed
			r.seen.Miss(search.Unreadable, strings.TrimPrefix(path, "./"), why)
		}
	}
}

// report opens a file that rg found lines in. The guard thus judges it at open
// time, and the lines are tied to the text that the caller is given.
func (r *run) report(path string, reported []reportedLine) error {
	path = strings.TrimPrefix(filepath.ToSlash(path), "./")
	raw, err := r.source.ReadFile(r.ctx, path)
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	text, ok := r.scanner.Admit(path, true, raw, err)
	if !ok {
		return nil
	}
	if r.firstLine { // rg's first match may span lines
		reported = reported[:min(len(reported), 1)]
	}
	all := search.AllLines(text)
	lines := make([]match.Span, len(reported))
	for i, line := range reported {
		if line.number < 1 || line.number > len(all) ||
			string(text[all[line.number-1].Start:all[line.number-1].End]) != line.text {
			// The file changed after rg read it.
			r.seen.Scanned--
			return r.scanner.Scan(path, text)
		}
		lines[i] = all[line.number-1]
	}
	return r.scanner.Report(path, text, lines)
}
