package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/search"
)

// stdinName is the path that is printed for standard input.
const stdinName = "<stdin>"

// maxStdin bounds what is read from standard input, which is searched as one file.
const maxStdin = 256 << 20

// stdinEngine is a tree whose one file is standard input.
type stdinEngine struct {
	// read returns the same bytes each time, as a search by role takes two passes.
	read func() ([]byte, error)
}

func newStdinEngine() stdinEngine {
	return stdinEngine{sync.OnceValues(func() ([]byte, error) { return readStdin(maxStdin) })}
}

// readStdin reads all of standard input, unless there is more than limit.
func readStdin(limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(os.Stdin, limit+1))
	if err == nil && int64(len(raw)) > limit {
		err = fmt.Errorf("standard input is over the limit of %s", config.FormatSize(limit))
	}
	return raw, err
}

// Search implements [search.Engine].
func (e stdinEngine) Search(
	ctx context.Context, q search.Query, found func(*search.Hit) error,
) (seen search.Coverage, err error) {
	raw, err := e.read()
	if err != nil {
		return seen, err
	}
	err = search.NewScanner(ctx, &q, &seen, found).Scan(stdinName, q.Encoding.Decode(raw))
	return seen, seen.Absorb(err)
}

// List implements [search.Engine].
func (stdinEngine) List(_ context.Context, _ search.Listing, found func(search.File) error) (search.Coverage, error) {
	return search.Coverage{Scanned: 1}, found(search.File{Path: stdinName, Named: true})
}
