package remotefs

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

//go:embed files.sh
var script string

// run calls one of the script's functions.
func (f FS) run(ctx context.Context, stdin io.Reader, stdout io.Writer, words ...string) error {
	return f.host.RunScript(ctx, ssh.Script{Text: script, Args: words, Stdin: stdin, Stdout: stdout})
}

// failure turns the script's complaint about a file into the error that SFTP would give.
func failure(op, path string, err error) error {
	exit, ok := errors.AsType[*host.ExitError](err)
	if !ok || exit.Stderr == "" {
		return err
	}
	cause := exit.Stderr
	if strings.Contains(cause, ": ") && !strings.HasSuffix(cause, ": not found") {
		cause = strings.ToLower(cause[strings.LastIndex(cause, ": ")+2:])
	}
	known := map[string]error{
		"no such file or directory": fs.ErrNotExist, "permission denied": fs.ErrPermission,
		"is a directory": ErrDirectory, "not a regular file": ErrNotRegular, "changed": ErrChanged,
	}
	if err, ok := known[cause]; ok {
		return pathError(op, path, err)
	}
	return pathError(op, path, errors.New(cause))
}

func (f FS) shellPrefix(ctx context.Context, path string, enough func(Part) bool) (Part, error) {
	file, err := f.Open(ctx, path)
	if err != nil {
		return Part{}, err
	}
	defer file.Close()
	p := Part{Size: file.Size}
	var data bytes.Buffer
	for !p.Whole && !enough(p) {
		_, err := io.CopyN(&data, file, int64(max(data.Len(), oneTrip)))
		if err != nil && !isEnd(err) {
			return Part{}, err
		}
		p.Data, p.Whole = data.Bytes(), err != nil
		if p.Whole || int64(data.Len()) > p.Size {
			p.Size = int64(data.Len())
		}
	}
	return p, nil
}

func (f FS) shellSuffix(ctx context.Context, path string, n int64) (Part, error) {
	file, err := f.open(ctx, path, strconv.FormatInt(n+1, 10))
	if err != nil {
		return Part{}, err
	}
	defer file.Close()
	// A byte more than was asked for shows that the file begins earlier.
	data, err := io.ReadAll(io.LimitReader(file, n+1))
	if int64(len(data)) <= n {
		return Part{Data: data, Whole: true, Size: int64(len(data))}, err
	}
	return Part{Data: data[1:], Size: max(file.Size, n+1)}, err
}

// An upload is the bytes of one write by the script, and its terms.
type upload struct {
	body   io.Reader
	size   int64
	mode   string // in octal; empty keeps the old file's
	digest string // that the old file must still have; may be empty
	sync   bool
}

func uploadOf(data []byte) upload {
	return upload{body: bytes.NewReader(data), size: int64(len(data)), sync: true}
}

func (f FS) shellWrite(ctx context.Context, path string, data []byte) (Written, error) {
	return f.shellReplace(ctx, path, true, func(string) (upload, error) { return uploadOf(data), nil })
}

func (f FS) shellUpdate(ctx context.Context, path string, limit int64, change Change) (Written, error) {
	return f.shellReplace(ctx, path, false, func(target string) (upload, error) {
		old, err := f.ReadFile(ctx, target, limit)
		if err != nil {
			return upload{}, err
		}
		data, err := change(old)
		u := uploadOf(data)
		u.digest = fmt.Sprintf("%x", sha256.Sum256(old))
		return u, err
	})
}

// shellReplace writes what prepare gives, which is called when it is the file's turn.
func (f FS) shellReplace(
	ctx context.Context, name string, makeDirs bool, prepare func(target string) (upload, error),
) (Written, error) {
	var located strings.Builder
	if err := f.run(ctx, nil, &located, "locate", name, word(makeDirs, "make")); err != nil {
		return Written{}, failure("write", name, err)
	}
	target := located.String()
	unlock, err := f.lock(ctx, target)
	if err != nil {
		return Written{}, err
	}
	defer unlock()
	u, err := prepare(target)
	if err != nil {
		return Written{}, err
	}

	temp := temporaryIn(path.Dir(target))
	body := &countingReader{Reader: u.body}
	var printed strings.Builder
	size := strconv.FormatInt(u.size, 10)
	err = f.run(ctx, body, &printed, "receive", target, temp, size, u.mode, u.digest, word(u.sync, "sync"))
	said := func(word string) bool { return strings.Contains(printed.String(), word) }
	written := Written{Path: target, Created: said("created"), InPlace: said("inPlace")}
	written.NewOwner = said("newOwner") && !written.InPlace
	if err == nil {
		return written, nil
	}
	f.host.Discard(temp) // a script that is killed cannot
	err = failure("write", target, err)
	switch {
	case written.InPlace:
		err = message.AndSo.Errorf("%w, and %w", err, ErrPartlyWritten)
	case cutOff(ctx, err) && body.count.Load() == u.size:
		err = message.AndSo.Errorf("%w, and %w", err, ErrOutcomeUnknown)
	}
	return Written{}, err
}

// word returns a script's argument that is either given or empty.
func word(given bool, text string) string {
	if given {
		return text
	}
	return ""
}

type countingReader struct {
	io.Reader
	count atomic.Int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count.Add(int64(n))
	return n, err
}
