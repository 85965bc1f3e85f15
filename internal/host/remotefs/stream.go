package remotefs

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
)

// A File is a regular file being read from its start. If the link breaks, Read
// fails: it gives io.EOF only at the true end.
type File struct {
	io.Reader
	io.Closer
	Size int64 // when it was opened
	Mode fs.FileMode
}

// Open starts to read a file of any size, following links.
func (f FS) Open(ctx context.Context, path string) (*File, error) { return f.open(ctx, path, "") }

func (f FS) open(ctx context.Context, path, last string) (*File, error) {
	explain := func(err error) error { return failure("read", path, err) }
	output := f.start(ctx, explain, "send", path, last)
	in := bufio.NewReader(output)
	file := &File{Reader: in, Closer: output}
	header, err := in.ReadSlice('\n')
	if err == nil {
		_, err = fmt.Sscanf(string(header), "%d %o", &file.Size, &file.Mode)
	}
	if err != nil {
		output.Close()
		return nil, err
	}
	file.Mode &= fs.ModePerm
	return file, nil
}

// start runs one of the script's functions until its output ends or is closed.
func (f FS) start(ctx context.Context, explain func(error) error, words ...string) io.ReadCloser {
	r, w := io.Pipe()
	// Output that nobody reads must not hold up the end.
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		w.CloseWithError(explain(f.run(ctx, nil, w, words...)))
	}()
	return r
}

// Create is WriteFile for size bytes from body, and it sets the mode. If body
// fails or is of another length, the old file stays. Like cp, it leaves syncing
// to the system. It has read nothing if the error wraps ErrDirectory.
func (f FS) Create(ctx context.Context, path string, body io.Reader, size int64, mode fs.FileMode) (Written, error) {
	return f.shellReplace(ctx, path, true, func(string) (upload, error) {
		return upload{body: body, size: size, mode: fmt.Sprintf("%o", mode.Perm())}, nil
	})
}
