package changes

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
)

// maxMoveReads bounds the untracked files read in search of moves. A move
// beyond it is still reported, as a deleted file and an untracked one.
const maxMoveReads = 256

// pairMoves turns each deleted file whose content is in an untracked one into
// a rename, as "git add" would, and returns the untracked paths so used.
func (w Workspace) pairMoves(ctx context.Context, repo *git.Repo, files []File, untracked []string) map[string]bool {
	deleted := map[string][]*File{} // by blob
	names := map[string]bool{}
	idLength := 0
	for i, file := range files {
		if file.Status == Deleted {
			deleted[file.OldBlob] = append(deleted[file.OldBlob], &files[i])
			names[path.Base(file.Path)] = true
			idLength = len(file.OldBlob)
		}
	}
	if len(deleted) == 0 {
		return nil
	}
	var likely, others []string
	for _, name := range untracked {
		if names[path.Base(name)] {
			likely = append(likely, name)
		} else {
			others = append(others, name)
		}
	}
	candidates := slices.Concat(likely, others)[:min(len(untracked), maxMoveReads)]
	blobs := w.blobsOf(ctx, repo, candidates, idLength)

	moved := map[string]bool{}
	for _, name := range candidates {
		i := slices.IndexFunc(blobs[name], func(blob string) bool { return len(deleted[blob]) > 0 })
		if i < 0 {
			continue
		}
		blob := blobs[name][i]
		sources := deleted[blob]
		at := max(0, slices.IndexFunc(sources, func(f *File) bool { return path.Base(f.Path) == path.Base(name) }))
		sources[at].Path = name
		sources[at].Status = Renamed
		deleted[blob] = slices.Delete(sources, at, at+1)
		moved[name] = true
	}
	return moved
}

// blobsOf returns the ids that each working file may have as a blob: as it is,
// and with LF for CRLF.
func (w Workspace) blobsOf(ctx context.Context, repo *git.Repo, paths []string, idLength int) map[string][]string {
	host.ReadAhead(ctx, w.Source, paths)
	blobs := map[string][]string{}
	var protected []string
	for _, name := range paths {
		content, err := w.Source.ReadFile(ctx, name)
		if _, ok := errors.AsType[*guard.RefusedError](err); ok {
			protected = append(protected, name)
		}
		if err == nil && len(content) > 0 { // Empty files are alike by chance.
			stored := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
			blobs[name] = []string{blobID(content, idLength), blobID(stored, idLength)}
		}
	}
	// A file that moved to a protected name must not show under its old one.
	// Git hashes it, so that it is never read here.
	ids, _ := repo.Hash(ctx, protected, true)
	for name, id := range ids {
		blobs[name] = []string{id}
	}
	return blobs
}

// blobID names content as git does in a repository whose ids have this length.
func blobID(content []byte, idLength int) string {
	h := sha1.New()
	if idLength == hex.EncodedLen(sha256.Size) {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(content))
	h.Write(content)
	return hex.EncodeToString(h.Sum(nil))
}
