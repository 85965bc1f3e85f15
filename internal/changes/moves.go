package changes

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/host"
)

// maxMoveReads bounds the untracked files read in search of moves. A move
// beyond it is still reported, as a deleted file and an untracked one.
const maxMoveReads = 256

// pairMoves turns each deleted file whose content is in an untracked one into
// a rename, as "git add" would, and returns the untracked paths so used.
func (r *repository) pairMoves(ctx context.Context, files []File, untracked []string) map[string]bool {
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
	var likely, others []string
	for _, name := range untracked {
		if names[path.Base(name)] {
			likely = append(likely, name)
		} else {
			others = append(others, name)
		}
	}

	candidates := slices.Concat(likely, others)[:min(len(untracked), maxMoveReads)]
	if len(deleted) > 0 {
		host.ReadAhead(ctx, r.src, candidates)
	}
	moved := map[string]bool{}
	for _, name := range candidates {
		if len(deleted) == 0 {
			break
		}
		content, err := r.src.ReadFile(ctx, name)
		if err != nil || len(content) == 0 { // Empty files are alike by chance.
			continue
		}
		blob := blobID(content, idLength)
		if deleted[blob] == nil && bytes.Contains(content, []byte("\r\n")) {
			blob = blobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), idLength)
		}
		sources := deleted[blob]
		if sources == nil {
			continue
		}
		at := max(0, slices.IndexFunc(sources, func(f *File) bool { return path.Base(f.Path) == path.Base(name) }))
		sources[at].Path, sources[at].Status = name, Renamed
		moved[name] = true
		if deleted[blob] = slices.Delete(sources, at, at+1); len(sources) == 1 {
			delete(deleted, blob)
		}
	}
	return moved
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
