package changes

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/git"
)

var (
	// ErrTooLarge reports a blob over the size limit.
	ErrTooLarge = errors.New("over the size limit")
	// ErrMissing reports a blob that the repository lacks, as a partial clone may.
	ErrMissing = errors.New("not in the local repository")
)

// A Blob is a file's content as git stores it.
type Blob struct {
	Size int64
	Data []byte // the receiver's to keep; nil when Err is set
	Err  error  // ErrTooLarge or ErrMissing
}

// ReadBlobs calls visit with each of ids in order, from one git process, and
// stops at visit's first error. A blob over limit bytes is never held in memory.
func ReadBlobs(ctx context.Context, r git.Runner, ids []string, limit int64, visit func(i int, blob Blob) error) error {
	for _, id := range ids {
		// Git would also take "HEAD:../path", which can leave the root.
		if len(id) < 40 || strings.Trim(id, "0123456789abcdef") != "" {
			return fmt.Errorf("%q is not a blob id", id)
		}
	}
	for next := 0; next < len(ids); {
		err := readBatch(ctx, r, ids[next:], limit, func(blob Blob) error {
			next++
			return visit(next-1, blob)
		})
		// Some versions of git give up at a blob that they may not fetch.
		if wouldFetch(err) && next < len(ids) {
			err = visit(next, Blob{Err: ErrMissing})
			next++
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// wouldFetch reports whether git failed for want of an object that a partial clone left out.
func wouldFetch(err error) bool {
	return git.ExitCode(err) == fatal && strings.Contains(err.Error(), "promisor remote")
}

func readBatch(ctx context.Context, r git.Runner, ids []string, limit int64, visit func(Blob) error) error {
	ctx, cancel := context.WithCancel(ctx)
	pr, pw := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		err := git.Run(ctx, r, "", strings.NewReader(strings.Join(ids, "\n")+"\n"), pw, "cat-file", "--batch", "--buffer")
		pw.CloseWithError(err)
	}()
	defer func() {
		cancel()
		pr.Close()
		<-done
	}()

	stream := bufio.NewReaderSize(pr, 64<<10)
	for _, id := range ids {
		blob, err := readBlob(stream, id, limit)
		if err != nil {
			return fmt.Errorf("reading blob %s: %w", id, err)
		}
		if err := visit(blob); err != nil {
			return err
		}
	}
	return nil
}

// readBlob reads "ID missing", or "ID blob SIZE", the content and a newline.
func readBlob(stream *bufio.Reader, id string, limit int64) (Blob, error) {
	header, err := stream.ReadString('\n')
	if err != nil {
		return Blob{}, err
	}
	if header == id+" missing\n" {
		return Blob{Err: ErrMissing}, nil
	}
	size, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")), 10, 64)
	if err != nil || size < 0 {
		return Blob{}, fmt.Errorf("git answered %q", header)
	}
	if size > limit {
		_, err := io.CopyN(io.Discard, stream, size+1)
		return Blob{Size: size, Err: ErrTooLarge}, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(stream, data)
	return Blob{Size: size, Data: data[:size]}, err
}
