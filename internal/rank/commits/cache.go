package commits

import (
	"context"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/git"
)

// A Cache keeps the last log that it read, a few megabytes, and makes the next from
// it. It serves one directory. The zero value is empty, and it is safe for concurrent use.
type Cache struct{ last atomic.Pointer[Log] }

// Get returns the log of a revision, such as HEAD, which it resolves each time.
func (c *Cache) Get(ctx context.Context, runner git.Runner, revision string) (*Log, error) {
	repo, err := git.Nearest(ctx, runner, ".")
	if err != nil {
		return nil, err
	}
	id, err := repo.Resolve(ctx, revision)
	if err != nil {
		return nil, err
	}
	log := c.last.Load()
	if log != nil && log.id == id {
		return log, nil
	}
	var known []*record
	if log != nil {
		known = log.records
	}
	records, err := recordsOf(ctx, repo, id, known)
	if err != nil {
		return nil, err
	}
	log = newLog(id, records)
	c.last.Store(log)
	return log, nil
}

// Clear frees the log.
func (c *Cache) Clear() { c.last.Store(nil) }
