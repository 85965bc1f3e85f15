package mode

import (
	"context"
	"errors"
	"sync"
	"syscall"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/search"
)

// A ledger is the record of everything that one call failed to see. It is safe
// for concurrent use.
type ledger struct {
	mu        sync.Mutex
	seen      search.Coverage
	explorers []*relate.Explorer
}

func (l *ledger) addSearch(seen *search.Coverage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen.Revisit(seen)
}

func (l *ledger) miss(cause search.Cause, path, why string) {
	var seen search.Coverage
	seen.Miss(cause, path, why)
	l.addSearch(&seen)
}

func (l *ledger) addExplorer(explorer *relate.Explorer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.explorers = append(l.explorers, explorer)
}

// Watch returns a tree whose misses are disclosed, as those of e.Tree are.
func (e *Env) Watch(tree search.Tree) search.Tree { return &watched{tree, e.ledger} }

// A watched tree enters what it fails to see in a ledger.
type watched struct {
	search.Tree
	ledger *ledger
}

func (w *watched) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	seen, err := w.Tree.Search(ctx, q, found)
	w.ledger.addSearch(&seen)
	return seen, err
}

func (w *watched) List(ctx context.Context, q search.Listing, found func(search.File) error) (search.Coverage, error) {
	seen, err := w.Tree.List(ctx, q, found)
	w.ledger.addSearch(&seen)
	return seen, err
}

// ReadFile records a file that is there and could not be read. Asking for one
// that is absent or protected is how imports are resolved, and is no miss.
func (w *watched) ReadFile(ctx context.Context, path string) ([]byte, error) {
	data, err := w.Tree.ReadFile(ctx, path)
	switch {
	case errors.Is(err, dirfd.ErrTooLarge):
		w.ledger.miss(search.TooLarge, path, "")
	case errors.Is(err, syscall.EACCES):
		w.ledger.miss(search.Unreadable, path, guard.Cause(err))
	}
	return data, err
}

// ReadAhead passes [host.ReadAhead] on.
func (w *watched) ReadAhead(ctx context.Context, paths []string) { host.ReadAhead(ctx, w.Tree, paths) }
