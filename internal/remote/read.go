package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

const (
	// maxImage is what model APIs accept: 5 MB once in base64.
	maxImage = 3_750_000
	// wholeFile is the size up to which a file is fetched whole, to count its lines.
	wholeFile = 1 << 20
	// maxFetch is how far from either end of a file an offset may lie.
	maxFetch = 64 << 20
	// margin is how much is fetched beyond a page, to tell where a secret begins or ends.
	margin = 2 * maxBytes
)

// ReadTool describes Read.
var ReadTool = Tool{
	Name: "remote_read", Title: "Read a remote file", ReadOnly: true, Idempotent: true,
	Description: "Read a file in an SSH workspace. Text comes without line numbers, " +
		"at most 2000 lines or 30 KiB at a time; " +
		"a last line in [brackets] names the file and the offset to continue from. " +
		"PNG, JPEG, GIF and WebP files come back as images.",
}

// ReadArgs are the arguments of Read.
type ReadArgs struct {
	Workspace string `json:"workspace" required:"true" doc:"Alias of the SSH workspace. There is no default."`
	Path      string `json:"path" required:"true" doc:"Relative to the workspace's directory, or ~/…, or absolute." also:"file,file_path,filePath"`
	Offset    int    `json:"offset,omitempty" min:"-1000000000" max:"1000000000" doc:"First line to read, from 1. -50 gives the last 50 lines." also:"line,start,start_line"`
	Limit     int    `json:"limit,omitempty" min:"0" doc:"Most lines to read." also:"lines,count"`
}

// Read returns some lines of a file, or a picture.
func Read(ctx context.Context, w Workspace, a ReadArgs, progress Progress) (Reply, error) {
	a.Offset = cmp.Or(a.Offset, 1)
	return w.onFile(ctx, a.Path, progress, func(ctx context.Context, path string) (Reply, error) {
		file, err := w.fetch(ctx, path, a)
		if errors.Is(err, remotefs.ErrDirectory) {
			return Reply{}, message.RemoteListInstead.Err(explain(err))
		} else if err != nil {
			return Reply{}, err
		}
		kind, size := imageType(file.Data), int(file.Size)
		switch {
		case kind != "" && size > maxImage:
			return Reply{}, message.RemoteImageTooLarge.Err(display.Path(path), size, maxImage)
		case kind != "":
			answer := Reply{Image: file.Data, MIMEType: kind}
			answer.add(message.RemoteStatus.With(place(w.Name, path), message.RemoteImage.With(kind, size)))
			return answer, nil
		case charset.Encoding{}.IsBinary(file.Data):
			return Reply{}, message.RemoteBinary.Err(display.Path(path), size)
		}
		return w.page(path, file, a)
	})
}

func (a ReadArgs) lines() int { return min(cmp.Or(a.Limit, maxLines), maxLines) }

// fetch gets the part of a file that holds the page: its start, or for a negative offset its end.
func (w Workspace) fetch(ctx context.Context, path string, a ReadArgs) (remotefs.Part, error) {
	if a.Offset > 0 {
		return w.files().ReadPrefix(ctx, path, a.enough)
	}
	for size := int64(wholeFile); ; size *= 4 {
		file, err := w.files().ReadSuffix(ctx, path, size)
		if err != nil || file.Whole || size == maxFetch {
			return file, err
		}
		// Only the start tells UTF-16 or an image from any other binary file.
		if bytes.IndexByte(file.Data, 0) >= 0 && file.Size <= maxFetch {
			return w.files().ReadPrefix(ctx, path, func(p remotefs.Part) bool { return p.Size > 2*maxFetch })
		}
		if search.CountLines(file.Data[min(margin, len(file.Data)):]) > -a.Offset {
			return file, nil
		}
	}
}

// enough reports whether the start of a file holds the page and its margin.
func (a ReadArgs) enough(file remotefs.Part) bool {
	switch {
	case file.Size <= wholeFile && len(file.Data) <= wholeFile:
		return false
	case imageType(file.Data) != "":
		return file.Size > maxImage
	case len(file.Data) >= maxFetch || charset.Encoding{}.IsBinary(file.Data):
		return true
	}
	return len(search.SkipLines(charset.Encoding{}.Decode(file.Data), a.Offset-1)) > margin
}

func imageType(data []byte) string {
	kind := http.DetectContentType(data)
	if slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return kind
	}
	return ""
}
