package revision

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

// A Version is one state of a file: a blob, a working file, or nothing.
type Version struct {
	Repo *git.Repo
	Path string // empty where the file does not exist
	Blob string // empty for a working file
	// Encoding is the file's working-tree-encoding attribute, if it has one.
	Encoding string
}

// A Visitor is given the bytes of the i'th version, or why there are none.
// With [dirfd.ErrTooLarge], raw may be the start of the file.
type Visitor func(i int, raw []byte, err error) error

// Read visits versions in order, with one git process for each run of them in
// one repository. It does not apply the guard to blobs.
func (r Repository) Read(ctx context.Context, versions []Version, visit Visitor) error {
	var working []string
	for _, v := range versions {
		if v.Path != "" && v.Blob == "" {
			working = append(working, v.Path)
		}
	}
	if len(working) > 0 {
		host.ReadAhead(ctx, r.Live, working)
	}

	next := 0
	// catchUp visits the versions up to the next blob.
	catchUp := func() error {
		for ; next < len(versions) && versions[next].Blob == ""; next++ {
			raw, err := r.ReadOne(ctx, versions[next])
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err := visit(next, raw, err); err != nil {
				return err
			}
		}
		return nil
	}
	err := catchUp()
	for err == nil && next < len(versions) {
		err = versions[next].Repo.ReadBlobs(ctx, firstRun(versions[next:]), r.MaxFileSize, func(_ int, blob git.Blob) error {
			raw, err := versions[next].content(blob)
			if err := visit(next, raw, err); err != nil {
				return err
			}
			next++
			return catchUp()
		})
	}
	return err
}

// firstRun returns the blobs of versions up to the first that is in another repository.
func firstRun(versions []Version) []string {
	var blobs []string
	for _, v := range versions {
		if v.Blob == "" {
			continue
		}
		if v.Repo != versions[0].Repo {
			break
		}
		blobs = append(blobs, v.Blob)
	}
	return blobs
}

// ReadOne returns the bytes of one version. It does not apply the guard to a blob.
func (r Repository) ReadOne(ctx context.Context, v Version) ([]byte, error) {
	if v.Path == "" {
		return nil, nil
	}
	if v.Blob != "" {
		blob, err := v.Repo.ReadBlob(ctx, v.Blob, r.MaxFileSize)
		if err != nil {
			return nil, err
		}
		return v.content(blob)
	}
	raw, err := r.Live.ReadFile(ctx, v.Path)
	if err != nil || v.Encoding == "" {
		return raw, err
	}
	encoding, err := charset.Lookup(strings.TrimSuffix(strings.ToLower(v.Encoding), "-bom"))
	if err != nil {
		return nil, message.UnknownTreeEncoding.Errorf("its working-tree-encoding is not one that sigrep reads")
	}
	return markUTF8(encoding.Decode(raw)), nil
}

func (v Version) content(blob git.Blob) ([]byte, error) {
	switch {
	case errors.Is(blob.Err, git.ErrTooLarge):
		return blob.Data, dirfd.ErrTooLarge
	case blob.Err == nil && v.Encoding != "":
		return markUTF8(charset.Encoding{}.Decode(blob.Data)), nil
	}
	return blob.Data, blob.Err
}

// markUTF8 puts a byte-order mark before text, so that no encoding that a call
// names is applied to it.
func markUTF8(text []byte) []byte { return slices.Concat([]byte("\uFEFF"), text) }
