package large

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/sigrep/sigrep/internal/search"
)

// RulesOut reports whether a file that can be read only once, such as a blob of
// git's, surely has no match. It is false if that cannot be told.
func RulesOut(ctx context.Context, file io.Reader, q *search.Query) bool {
	parts, err := newSplitter(&forwardReader{in: bufio.NewReaderSize(file, usual.block)}, q.Encoding, usual, nil)
	if err != nil {
		return false
	}
	s := &scan{pattern: q.Pattern, matcher: q.Pattern.NewMatcher(ctx), firstLine: true, found: discard}
	err = s.run(ctx, parts.next)
	return err == nil && !s.matched && !s.unsure
}

// A forwardReader serves reads of at most a block, whose offsets never fall.
type forwardReader struct {
	in     *bufio.Reader
	offset int64
}

func (r *forwardReader) ReadAt(p []byte, offset int64) (int, error) {
	if offset > MaxBytes {
		return 0, errors.New("over the size limit")
	}
	if _, err := r.in.Discard(int(offset - r.offset)); err != nil {
		return 0, err
	}
	r.offset = offset
	next, err := r.in.Peek(len(p))
	return copy(p, next), err
}
