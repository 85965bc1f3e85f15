package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Blob is a file's content as git stores it.
type Blob struct {
	Size int64
	// Data is the receiver's to keep. With ErrTooLarge it is only the start,
	// which tells whether the file is binary.
	Data []byte
	Err  error // ErrTooLarge or ErrNotFetched
}

// headBytes is how much is kept of a blob that is too large.
const headBytes = 8 << 10

// ReadBlobs calls visit with each of ids in order, and stops at visit's first
// error. It starts one git process, or three if blobs are missing. A blob over
// limit bytes is never held in memory.
func (r *Repo) ReadBlobs(ctx context.Context, ids []string, limit int64, visit func(i int, blob Blob) error) error {
	// Git would also take "HEAD:../path", which can leave the root.
	i := slices.IndexFunc(ids, func(id string) bool { return !isID(id) })
	if i >= 0 {
		return fmt.Errorf("%q is not a blob id", ids[i])
	}
	visited := 0
	var visitErr error
	next := func(blob Blob) error {
		visitErr = visit(visited, blob)
		visited++
		return visitErr
	}
	err := r.readBatch(ctx, ids, nil, limit, next)
	if visitErr != nil || !errors.Is(err, ErrNotFetched) {
		return err
	}
	// Some versions of git give up at the first blob that they may not fetch.
	missing, err := r.missing(ctx, ids[visited:])
	if err != nil {
		return err
	}
	return r.readBatch(ctx, ids[visited:], missing, limit, next)
}

// readBatch visits the blobs in order, and asks git only for those that are not missing.
func (r *Repo) readBatch(
	ctx context.Context, ids []string, missing map[string]bool, limit int64, visit func(Blob) error,
) error {
	if len(ids) == 0 {
		return nil
	}
	var questions strings.Builder
	for _, id := range ids {
		if !missing[id] {
			questions.WriteString(id + "\n")
		}
	}
	out, stop := r.start(ctx, strings.NewReader(questions.String()), "cat-file", "--batch", "--buffer")
	defer stop()
	for _, id := range ids {
		blob := Blob{Err: ErrNotFetched}
		if !missing[id] {
			var err error
			if blob, err = readBlob(out, id, limit); err != nil {
				return err
			}
		}
		if err := visit(blob); err != nil {
			return err
		}
	}
	return nil
}

// missing returns those of the ids that the repository lacks.
func (r *Repo) missing(ctx context.Context, ids []string) (map[string]bool, error) {
	present, err := r.Output(ctx, strings.Join(ids, "\n")+"\n",
		"rev-list", "--objects", "--missing=allow-any", "--ignore-missing", "--stdin")
	missing := make(map[string]bool, len(ids))
	for _, id := range ids {
		missing[id] = true
	}
	for id := range strings.FieldsSeq(present) {
		delete(missing, id)
	}
	return missing, err
}

// readBlob reads "ID missing", or "ID blob SIZE", the content and a newline.
func readBlob(in *bufio.Reader, id string, limit int64) (Blob, error) {
	header, err := in.ReadString('\n')
	if err != nil {
		return Blob{}, err
	}
	fields := strings.Fields(header)
	if slices.Equal(fields, []string{id, "missing"}) {
		return Blob{Err: ErrNotFetched}, nil
	}
	if len(fields) != 3 || fields[0] != id {
		return Blob{}, fmt.Errorf("git answered %q for blob %s", header, id)
	}
	size, err := strconv.ParseUint(fields[2], 10, 63)
	if err != nil {
		return Blob{}, fmt.Errorf("git answered %q for blob %s", header, id)
	}
	blob := Blob{Size: int64(size)}
	kept := blob.Size
	if blob.Size > limit {
		blob.Err = ErrTooLarge
		kept = min(blob.Size, headBytes)
	}
	blob.Data = make([]byte, kept)
	if _, err := io.ReadFull(in, blob.Data); err != nil {
		return Blob{}, err
	}
	if _, err := io.CopyN(io.Discard, in, blob.Size-kept+1); err != nil {
		return Blob{}, err
	}
	if fields[1] != "blob" { // A path can be a directory in another commit.
		return Blob{}, nil
	}
	return blob, nil
}

// readerIdle is how long git waits for the next blob to be asked for.
const readerIdle = time.Second

// OpenBlob starts to read a blob of any size. The caller must call stop.
func (r *Repo) OpenBlob(ctx context.Context, id string) (blob io.Reader, stop func()) {
	return r.start(ctx, nil, "cat-file", "blob", id)
}

// A blobReader keeps one git process for blobs that are asked for one at a time.
type blobReader struct {
	mu        sync.Mutex
	started   context.Context // the process ends with it; nil while there is none
	questions *os.File
	answers   *bufio.Reader
	stop      func()
	idle      *time.Timer
}

// ReadBlob reads one blob. Reads that follow each other closely under one
// context share a git process, which ends with that context or once it is idle.
func (r *Repo) ReadBlob(ctx context.Context, id string, limit int64) (Blob, error) {
	if !isID(id) {
		return Blob{}, fmt.Errorf("%q is not a blob id", id)
	}
	b := r.blobs
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.started == nil || b.started.Done() != ctx.Done() {
		b.close()
		if err := b.open(ctx, r); err != nil {
			return Blob{}, err
		}
	}
	defer b.idle.Reset(readerIdle)

	// If git has ended, its output says why.
	_, _ = b.questions.WriteString(id + "\n")
	blob, err := readBlob(b.answers, id, limit)
	if err != nil {
		b.close()
	}
	if errors.Is(err, ErrNotFetched) {
		return Blob{Err: err}, nil
	}
	return blob, err
}

func (b *blobReader) open(ctx context.Context, r *Repo) error {
	// With any other kind of reader, os/exec would wait for the end of the input after git had failed.
	input, questions, err := os.Pipe()
	if err != nil {
		return err
	}
	answers, stop := r.start(ctx, input, "cat-file", "--batch")
	b.started, b.questions, b.answers = ctx, questions, answers
	b.stop = func() {
		questions.Close()
		stop()
		input.Close()
	}
	b.idle = time.AfterFunc(readerIdle, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.questions == questions {
			b.close()
		}
	})
	return nil
}

func (b *blobReader) close() {
	if b.started != nil {
		b.stop()
		b.started = nil
	}
}
