package zoekt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/search"
)

// This file is the way of a broad search. It asks for only the lines that hold a
// literal which every match needs, and sigrep's matcher decides among those.

const (
	// broadFiles is how many candidates on one server make a search broad.
	broadFiles = 200
	// maxLines bounds the lines in one reply. Files that it leaves out are fetched whole.
	maxLines = 200_000
)

// A line is one that matched, as Zoekt spells it.
type line struct {
	Line                  []byte
	LineStart, LineNumber int
	FileName              bool // it is the file's name that matched
}

// linesFor returns the condition for the lines that may match, or "" if whole files are needed.
func linesFor(q *search.Query) clause {
	if !q.LinesOnly || q.Pattern.SpansLines() || q.Encoding.Name() != "" {
		return ""
	}
	literals := q.Pattern.Requires().Cover(maxAtoms, false)
	if literals == nil {
		return ""
	}
	// Offsets are counted from after a byte-order mark, so a line with one is wanted too.
	clauses := []clause{atom("content", `\A`+"\uFEFF")}
	for _, text := range literals {
		clauses = append(clauses, atom("content", literal(text)))
	}
	return or(clauses...)
}

// scanLines searches a batch by its lines, and returns the files for which that would not do.
func (p *pass) scanLines(s *server, b batch, lines clause, scanner *search.Scanner) (batch, error) {
	rest := batch{b.repo, slices.Clone(b.names)}
	req := request{query: and(b.condition(), lines), limit: maxLines, lines: true, anyCase: true}
	_, err := s.files(p.ctx, req, func(f *file) error {
		i := slices.Index(rest.names, f.FileName)
		if i < 0 || f.Repository != b.repo || len(f.Checksum) != 8 || lang.IDOf(f.FileName) == lang.Notebook {
			return nil
		}
		text, ok := spread(f.LineMatches, p.maxFileSize)
		if !ok {
			return nil
		}
		rest.names = slices.Delete(rest.names, i, i+1)
		if err := scanner.ScanLines(f.path(), text, binary.BigEndian.Uint64(f.Checksum)); err != nil {
			return fatalError{err}
		}
		return nil
	})
	if errors.Is(err, errOversize) {
		err = nil
	}
	return rest, err
}

// spread returns a text in which the lines have the offsets and numbers that they
// have in their file. The rest of it is line breaks and NULs.
func spread(lines []line, limit int64) (text []byte, ok bool) {
	slices.SortFunc(lines, func(a, b line) int { return a.LineStart - b.LineStart })
	number := 1 // of the line that starts at the end of text
	for _, l := range lines {
		breaks := l.LineNumber - number
		padding := l.LineStart - len(text) - breaks
		isSound := breaks >= 0 && padding >= 0 && (breaks > 0 || padding == 0) && int64(l.LineStart) < limit
		if !isSound || l.FileName || bytes.HasPrefix(l.Line, []byte(omissionMark)) {
			return nil, false
		}
		text = append(text, make([]byte, padding)...)
		text = append(text, bytes.Repeat([]byte{'\n'}, breaks)...)
		text = append(text, l.Line...)
		number = l.LineNumber + bytes.Count(l.Line, []byte{'\n'})
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), len(lines) > 0
}
