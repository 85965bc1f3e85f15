package zoekt

import (
	"bytes"
	"context"
	"io/fs"
	"maps"
	"sync/atomic"
	"time"
)

// catalogLifetime is how long a catalog is reused, since one call can make many
// requests. A result from another commit expires it early.
const catalogLifetime = 10 * time.Second

// A server is a client, and what it has learnt of the index.
type server struct {
	*client
	known   atomic.Pointer[catalog]
	loading chan struct{} // a lock; a channel, so that a caller whose context ends can stop waiting
}

// A catalog is a server's repositories, and the files that it has not indexed.
// It is never changed once it is stored.
type catalog struct {
	repos   map[string]repository
	expires time.Time
	// omissions are the files whose content is not indexed. No search for text finds
	// them, so they are listed once for each state of the index.
	omissions []omission
	// omissionsKnown is false before that is done, and omissionsCut if there were too many.
	omissionsKnown, omissionsCut bool
}

func newServer(c *client) *server { return &server{client: c, loading: make(chan struct{}, 1)} }

// catalog returns the server's repositories and, if asked, its omissions.
func (s *server) catalog(ctx context.Context, withOmissions bool) (*catalog, error) {
	isFresh := func(c *catalog) bool { return c != nil && time.Now().Before(c.expires) }
	known := s.known.Load()
	if isFresh(known) && (known.omissionsKnown || !withOmissions) {
		return known, nil
	}
	select {
	case s.loading <- struct{}{}:
		defer func() { <-s.loading }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var next catalog
	known = s.known.Load()
	if known != nil {
		next = *known
	}
	if !isFresh(&next) {
		repos, crashes, err := s.list(ctx)
		if err != nil {
			return nil, err
		}
		if !maps.Equal(repos, next.repos) {
			next = catalog{repos: repos}
		}
		if crashes == 0 {
			next.expires = time.Now().Add(catalogLifetime)
		}
	}
	if withOmissions && !next.omissionsKnown {
		if err := s.loadOmissions(ctx, &next); err != nil {
			return nil, err
		}
	}
	s.known.Store(&next)
	return &next, nil
}

func (s *server) loadOmissions(ctx context.Context, c *catalog) error {
	c.omissions = nil
	files := 0
	req := request{query: atom("content", `\A`+literal(omissionMark)+`[^\n]+\z`), limit: maxNames, lines: true}
	st, err := s.search(ctx, req, func(f *file) error {
		files++
		if len(f.LineMatches) > 0 && c.shows(f) {
			if omitted, ok := parseOmission(f, f.LineMatches[0].Line); ok {
				c.omissions = append(c.omissions, omitted)
			}
		}
		return nil
	})
	// What a crash or a lack of time kept back may come on the next try.
	c.omissionsCut = st.stopped
	c.omissionsKnown = st.Crashes == 0 && (!st.stopped || files >= maxNames)
	return err
}

// shows reports whether a file is on its repository's default branch, under a
// name that is safe to take for a path.
func (c *catalog) shows(f *file) bool {
	branch := c.repos[f.Repository].branch
	return isValidPath(f.path()) && (branch == "" || len(f.Branches) == 0 || f.Branches[0] == branch)
}

func isValidPath(path string) bool { return path != "." && fs.ValidPath(path) }

// files is search for the files that the catalog shows.
func (s *server) files(ctx context.Context, req request, found func(*file) error) (stats, error) {
	known, err := s.catalog(ctx, false)
	if err != nil {
		return stats{}, err
	}
	outdated := false
	st, err := s.search(ctx, req, func(f *file) error {
		if !known.shows(f) {
			return nil
		}
		repo, listed := known.repos[f.Repository]
		outdated = outdated || !listed || f.SubRepositoryName == "" && f.Version != repo.commit
		return found(f)
	})
	if outdated && err == nil {
		expired := *known
		expired.expires = time.Time{}
		s.known.CompareAndSwap(known, &expired)
		_, err = s.catalog(ctx, false)
	}
	return st, err
}

// omissionMark begins what Zoekt stores in place of content that it leaves out.
const omissionMark = "NOT-INDEXED: "

// An omission is a file of which the index has only the name.
type omission struct {
	file
	why string
	// binary is what sigrep would have skipped too, and tiny is under three bytes.
	binary, tiny bool
}

// parseOmission reports whether content only stands in for the file's own. The reason
// is free text, which a shard keeps from whichever Zoekt wrote it.
func parseOmission(f *file, content []byte) (omission, bool) {
	reason, ok := bytes.CutPrefix(content, []byte(omissionMark))
	if !ok || len(reason) == 0 || bytes.ContainsRune(reason, '\n') {
		return omission{}, false
	}
	says := func(words string) bool { return bytes.Contains(reason, []byte(words)) }
	omitted := omission{file: file{Repository: f.Repository, FileName: f.FileName}}
	switch {
	case says("binary"):
		// Zoekt says this of UTF-16 too, so a file whose name means text counts as missed.
		omitted.why = "not indexed: Zoekt takes it for binary"
		omitted.binary = f.Language == ""
	case says("too few") || says("smaller than"):
		omitted.why = "too short for Zoekt to index"
		omitted.tiny = true
	case says("trigrams"):
		omitted.why = "too varied for Zoekt to index"
	case says("size"):
		omitted.why = "too large for Zoekt to index"
	default:
		omitted.why = "not indexed by Zoekt"
	}
	return omitted, true
}
