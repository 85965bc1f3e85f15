package zoekt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	// fetchers is how many requests one search has open on one server.
	fetchers = 4
	// batchFiles bounds what a server holds in memory for one request.
	batchFiles = 48
)

// A pass is one search or listing, across all the servers.
type pass struct {
	*Tree
	ctx     context.Context
	scope   search.Scope
	asked   *search.Filter // the scope as given
	allowed *search.Filter // the same, without the excluded directories

	mu      sync.Mutex
	seen    search.Coverage
	claimed map[string]string // the repository of each path taken so far
	shown   map[string]bool   // the repositories that have something to show
}

// A fatalError carries an error that ends the whole pass, and is no server's fault.
type fatalError struct{ error }

// run calls do for each server. Its failure there makes the pass partial.
func (t *Tree) run(
	ctx context.Context, scope search.Scope, do func(*pass, *server) error,
) (seen search.Coverage, err error) {
	p := &pass{Tree: t, scope: scope, claimed: map[string]string{}, shown: map[string]bool{}}
	if p.asked, err = scope.Compile(); err != nil {
		return seen, err
	}
	if p.allowed, err = scope.WithoutDirs(t.excludeDirs).Compile(); err != nil {
		return seen, err
	}
	var stop context.CancelFunc
	p.ctx, stop = context.WithCancel(ctx)
	defer stop()
	err = t.eachServer(func(s *server) error {
		err := do(p, s)
		fatal, isFatal := errors.AsType[fatalError](err)
		if isFatal && !errors.Is(fatal.error, context.DeadlineExceeded) {
			stop()
			return fatal.error
		}
		if err != nil && !isFatal && !errors.Is(p.ctx.Err(), context.Canceled) {
			p.gap(s.describe(err))
		}
		return nil
	})
	if err == nil {
		err = p.seen.Absorb(ctx.Err())
	}
	p.seen.Engine = Name
	p.seen.Revisions = t.Revisions(p.subjects()...)
	return p.seen, err
}

// subjects returns the repositories in the result, or else the places looked in.
func (p *pass) subjects() (paths []string) {
	for repo := range p.shown {
		paths = append(paths, repo)
	}
	if paths == nil {
		for _, start := range p.scope.Starts() {
			paths = append(paths, start.Path)
		}
	}
	return paths
}

func (p *pass) gap(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen.Gap(err)
}

// claim reports whether a file is to be used, which it is only once however many
// servers hold it. With count, a skip is counted.
func (p *pass) claim(f *file, count bool) bool {
	path := f.path()
	if !p.asked.Contains(path) {
		return false
	}
	protected, excluded := p.check(f) != nil, !p.allowed.Contains(path)
	p.mu.Lock()
	defer p.mu.Unlock()
	repo, taken := p.claimed[path]
	switch {
	case taken && repo != f.Repository && !protected:
		p.seen.Miss(search.Unreadable, path, "two repositories have a file at this path")
	case taken || !count:
	case protected:
		p.seen.Skipped[search.Protected]++
	case excluded:
		p.seen.Skipped[search.Ignored]++
	}
	if !taken {
		p.claimed[path] = f.Repository
	}
	return !taken && !protected && !excluded
}

// names calls found for each file of a server that meets a condition, and is in scope.
func (p *pass) names(s *server, condition clause, found func(*file) error) error {
	if p.scope.Only != nil && len(p.scope.Only) == 0 {
		return nil
	}
	st, err := s.files(p.ctx, request{
		query:   and(condition, inScope(p.scope)),
		limit:   p.maxNames,
		anyCase: condition != "",
	}, found)
	if st.Crashes > 0 {
		p.gap(s.describe(errCrashed))
	}
	if st.stopped {
		p.gap(s.describe(message.ZoektStopped.Errorf(
			"stopped at its time limit or at %d files; narrow the path or the pattern", p.maxNames)))
	}
	return err
}

// List implements [search.Engine]. The index has no sizes, times or versions.
func (t *Tree) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	return t.run(ctx, q.Scope, func(p *pass, s *server) error {
		return p.names(s, "", func(f *file) error {
			if !p.claim(f, true) {
				return nil
			}
			p.mu.Lock()
			p.seen.Scanned++
			p.shown[f.Repository] = true
			p.mu.Unlock()
			if err := found(search.File{Path: f.path(), Named: p.scope.Names(f.path())}); err != nil {
				return fatalError{err}
			}
			return nil
		})
	})
}

// Search implements [search.Engine]. Only the files that Zoekt proposes count
// as scanned.
func (t *Tree) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	q.Need = match.Need{All: []match.Need{q.Pattern.Requires(), q.Need}}
	return t.run(ctx, q.Scope, func(p *pass, s *server) error {
		if err := p.noteOmissions(s, &q); err != nil {
			return err
		}
		byRepo := map[string][]string{}
		// Skips are not counted here: the count would say what a protected file holds.
		err := p.names(s, holds(q.Need, q.Encoding), func(f *file) error {
			if p.claim(f, false) {
				byRepo[f.Repository] = append(byRepo[f.Repository], f.FileName)
			}
			return nil
		})
		return cmp.Or(p.fetch(s, byRepo, &q, found), err)
	})
}

// noteOmissions accounts for the files in scope that no query could find.
func (p *pass) noteOmissions(s *server, q *search.Query) error {
	known, err := s.catalog(p.ctx, true)
	if err != nil {
		return err
	}
	if known.omissionsCut {
		p.gap(s.describe(message.ZoektCannotList.Errorf("could not list all the files that it has not indexed")))
	}
	for _, omitted := range known.omissions {
		if !p.claim(&omitted.file, false) {
			continue
		}
		p.mu.Lock()
		p.omit(&p.seen, omitted, q)
		p.mu.Unlock()
	}
	return nil
}

func (p *pass) omit(seen *search.Coverage, omitted omission, q *search.Query) {
	switch {
	case omitted.tiny && shortest(q.Need) > 2:
	case omitted.binary && !q.Binary && !p.scope.Names(omitted.path()) && !strings.HasPrefix(q.Encoding.Name(), "utf-16"):
		seen.Skipped[search.Binary]++
	default:
		seen.Miss(search.Unreadable, omitted.path(), omitted.why)
	}
}

// A batch is some files of one repository, in order.
type batch struct {
	repo  string
	names []string
}

func (b batch) condition() clause {
	each := make([]clause, len(b.names))
	for i, name := range b.names {
		each[i] = isNamed(name)
	}
	return and(inRepo(b.repo), or(each...))
}

// fetch reads and scans files, in the order of their paths.
func (p *pass) fetch(s *server, byRepo map[string][]string, q *search.Query, found func(*search.Hit) error) error {
	var batches []batch
	candidates := 0
	for repo, names := range byRepo {
		candidates += len(names)
		slices.Sort(names)
		for chunk := range slices.Chunk(names, batchFiles) {
			batches = append(batches, batch{repo, chunk})
		}
	}
	slices.SortFunc(batches, func(a, b batch) int { return strings.Compare(b.repo+"/"+b.names[0], a.repo+"/"+a.names[0]) })
	var lines clause
	if candidates >= p.broadFiles {
		lines = linesFor(q)
	}
	var jobs pool.Stack[batch]
	jobs.Push(batches...)
	var seen [fetchers]search.Coverage
	var scanners [fetchers]*search.Scanner
	err := jobs.Drain(min(fetchers, len(batches)), func(w int, b batch) (err error) {
		if scanners[w] == nil {
			scanners[w] = search.NewScanner(p.ctx, q, &seen[w], found)
		}
		matched := seen[w].Matched
		if lines != "" {
			b, err = p.scanLines(s, b, lines, scanners[w])
		}
		if err == nil && len(b.names) > 0 {
			err = p.scan(s, b, q, scanners[w], &seen[w])
		}
		if seen[w].Matched > matched {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.shown[b.repo] = true
		}
		return err
	}, nil)
	p.mu.Lock()
	defer p.mu.Unlock()
	for w := range seen {
		p.seen.Add(&seen[w])
	}
	_, isBug := errors.AsType[*pool.PanicError](err)
	if isBug {
		return fatalError{err}
	}
	_, isFatal := errors.AsType[fatalError](err)
	if !isFatal && err != nil && p.ctx.Err() != nil {
		return fatalError{p.ctx.Err()} // the server was answering, but there was too much to read
	}
	return err
}

func (p *pass) scan(s *server, b batch, q *search.Query, scanner *search.Scanner, seen *search.Coverage) error {
	pending := slices.Clone(b.names)
	req := request{query: b.condition(), limit: len(b.names) * maxVersions, whole: true}
	_, err := s.files(p.ctx, req, func(f *file) error {
		i := slices.Index(pending, f.FileName)
		if i < 0 || f.Repository != b.repo {
			return nil
		}
		pending = slices.Delete(pending, i, i+1)
		if omitted, ok := parseOmission(f, f.Content); ok {
			p.omit(seen, omitted, q)
			return nil
		}
		var readErr error
		if int64(len(f.Content)) > p.maxFileSize {
			readErr = dirfd.ErrTooLarge
		}
		if text, ok := scanner.Admit(f.path(), p.scope.Names(f.path()), f.Content, readErr); ok {
			if err := scanner.Scan(f.path(), text); err != nil {
				return fatalError{err}
			}
		}
		return nil
	})
	if err != nil && !errors.Is(err, errOversize) {
		return err
	}
	for _, name := range pending {
		if err == nil {
			seen.Miss(search.Unreadable, b.repo+"/"+name, "Zoekt named it but did not send it")
		} else if len(b.names) == 1 {
			seen.Miss(search.TooLarge, b.repo+"/"+name, "")
		} else if err := p.scan(s, batch{b.repo, []string{name}}, q, scanner, seen); err != nil {
			return err
		}
	}
	return nil
}
