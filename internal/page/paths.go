package page

import (
	"cmp"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/snapshot"
)

// A pathListing is the stored result of mode files.
type pathListing struct {
	*mode.Paths
	answer *mode.Answer
}

func (l *pathListing) page(b *builder, at snapshot.Mark) (*reply.Result, error) {
	all := l.Paths.Paths
	paths := all[min(at.Offset, len(all)):]
	head := b.head(l.answer, reply.ViewFiles)
	head.Offset, head.Rows = at.Offset, len(all)
	most := min(len(paths), cmp.Or(b.options.limit, l.PageSize, reply.MaxLines))
	return b.Style.Fit(most, func(n int) *reply.Result {
		r := head.Clone()
		for _, path := range paths[:n] {
			r.Files = append(r.Files, reply.File{Path: display.Path(path), Note: b.status(path)})
		}
		b.continueAt(r, 0, at.Offset+n, n < len(paths))
		return r
	}), nil
}

func (l *pathListing) place(int) (mode.Place, error) {
	return mode.Place{}, message.NoNumberedFiles.Err()
}
