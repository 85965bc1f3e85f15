package large

import (
	"bytes"
	"context"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// sizes say how a file is split, in bytes. A part's own lines take more than a
// margin, and the longest line more than a whole part.
type sizes struct {
	block   int // of one read
	margin  int
	own     int // but for a longer line, which has a part to itself
	longest int // of a line that is not cut into pieces
}

var usual = sizes{block: 64 << 10, margin: 128 << 10, own: 1 << 20, longest: 16 << 20}

// withContext widens the margins for more lines of context than they are likely to hold.
func (s sizes) withContext(lines int) sizes {
	const lineBytes = 512
	if lines > s.margin/lineBytes {
		s.margin = min(lines, s.longest/8/lineBytes) * lineBytes
		s.own = max(s.own, 4*s.margin)
	}
	return s
}

// A splitter gives the parts of a file in order. Its offsets are into buf.
type splitter struct {
	sizes
	in  *decoder
	buf []byte
	// blocks are those that buf holds some of.
	blocks []block

	// at is where the latest part's own text starts, after so many lines and then
	// characters of the file. end is where the next one's will.
	at, end      int
	lines, chars int
}

// A block ties an offset in the file to the start of the text that is read from it.
type block struct {
	offset int64
	start  int
}

func newSplitter(file io.ReaderAt, encoding charset.Encoding, s sizes, buf []byte) (*splitter, error) {
	in, err := newDecoder(file, encoding, s.block)
	return &splitter{sizes: s, in: in, buf: buf[:0]}, err
}

// next returns the next part, or nil after the last. Its text is valid until the next call.
func (s *splitter) next() (*search.Part, []byte, error) {
	s.advance()
	if err := s.fill(s.own); err != nil || s.at == len(s.buf) {
		return nil, nil, err
	}
	size, isCut, err := s.ownSize()
	if err == nil {
		err = s.fill(size + s.margin)
	}
	if err != nil {
		return nil, nil, err
	}
	s.end = s.at + size
	start := s.textStart()
	end, endsMidLine := s.textEnd(isCut)
	first := s.blocks[0]
	for _, b := range s.blocks {
		if b.start <= start {
			first = b
		}
	}
	part := &search.Part{
		Own:         match.Span{Start: s.at - start, End: s.end - start},
		LinesBefore: s.lines - bytes.Count(s.buf[start:s.at], newline),
		Piece:       isCut || s.chars > 0,
		EndsMidLine: endsMidLine,
		EndsFile:    s.in.done && end == len(s.buf),
		Offset:      first.offset,
		Skip:        start - first.start,
		Size:        end - start,
	}
	if s.chars > 0 {
		part.CharsBefore = s.chars - utf8.RuneCount(s.buf[start:s.at])
	}
	return part, s.buf[start:end], nil
}

var newline = []byte{'\n'}

// advance moves past the latest part's own text.
func (s *splitter) advance() {
	passed := s.buf[s.at:s.end]
	i := bytes.LastIndexByte(passed, '\n')
	if i >= 0 {
		s.lines += bytes.Count(passed, newline)
		s.chars = 0
		passed = passed[i+1:]
	}
	s.chars += utf8.RuneCount(passed)
	s.at = s.end
}

// fill reads until more than n bytes follow at, or the file ends.
func (s *splitter) fill(n int) (err error) {
	for len(s.buf)-s.at <= n && !s.in.done && err == nil {
		s.compact()
		s.blocks = append(s.blocks, block{s.in.offset, len(s.buf)})
		s.buf, err = s.in.appendBlock(s.buf)
	}
	return err
}

// compact drops the text that no later margin needs.
func (s *splitter) compact() {
	drop := s.at - s.margin - utf8.UTFMax
	if drop <= 0 {
		return
	}
	s.buf = s.buf[:copy(s.buf, s.buf[drop:])]
	s.at -= drop
	s.end -= drop
	for i := range s.blocks {
		s.blocks[i].start -= drop
	}
	for len(s.blocks) > 1 && s.blocks[1].start <= 0 {
		s.blocks = s.blocks[1:]
	}
}

// ownSize returns how much the part that starts at at owns, and whether that ends within a line.
func (s *splitter) ownSize() (size int, isCut bool, err error) {
	rest := s.buf[s.at:]
	isLast := len(rest) <= s.own
	rest = rest[:min(len(rest), s.own)]
	lineEnd := bytes.IndexByte(rest, '\n') + 1
	switch {
	case s.chars > 0 && lineEnd > 0:
		return lineEnd, false, nil
	case isLast:
		return len(rest), false, nil
	case lineEnd > 0:
		return bytes.LastIndexByte(rest, '\n') + 1, false, nil
	}
	// Memory that is not touched costs nothing, and growing by steps would leave garbage.
	s.buf = slices.Grow(s.buf, max(s.longest+s.own+4*s.margin-len(s.buf), 0))
	for size = s.own; s.chars == 0 && size < s.longest; size = len(rest) {
		if err := s.fill(size); err != nil {
			return 0, false, err
		}
		rest = s.buf[s.at:min(len(s.buf), s.at+s.longest)]
		i := bytes.IndexByte(rest[size:], '\n')
		if i >= 0 {
			return size + i + 1, false, nil
		}
		if len(rest) == size {
			return size, false, nil // the file ends here
		}
	}
	return s.runeStart(s.at+s.own) - s.at, true, nil
}

// textStart returns where the margin before at starts. It holds only whole lines,
// except in a piece.
func (s *splitter) textStart() int {
	start := s.at - s.margin
	switch {
	case start <= 0:
		return 0
	case s.chars > 0:
		return s.runeStart(start)
	}
	return start + bytes.IndexByte(s.buf[start-1:s.at], '\n')
}

// textEnd is textStart for the margin after end.
func (s *splitter) textEnd(isCut bool) (end int, midLine bool) {
	limit := s.end + s.margin
	if limit >= len(s.buf) {
		return len(s.buf), false
	}
	whole := bytes.LastIndexByte(s.buf[s.end:limit], '\n') + 1
	if whole == 0 && isCut {
		return s.runeStart(limit), true
	}
	return s.end + whole, false
}

func (s *splitter) runeStart(offset int) int {
	for back := range utf8.UTFMax {
		if utf8.RuneStart(s.buf[offset-back]) {
			return offset - back
		}
	}
	return offset
}

// Locate returns the part whose own text starts with a line, or for an enormous
// line the piece that holds a column of it. If the file has no such line the part
// is nil, and total counts its lines.
func Locate(
	ctx context.Context, file io.ReaderAt, encoding charset.Encoding, line, column int,
) (part *search.Part, text []byte, total int, err error) {
	s, err := newSplitter(file, encoding, usual, nil)
	if err != nil {
		return nil, nil, 0, err
	}
	return s.locate(ctx, line, column)
}

func (s *splitter) locate(ctx context.Context, line, column int) (part *search.Part, text []byte, total int, err error) {
	for ctx.Err() == nil {
		part, text, err = s.next()
		if part == nil {
			return nil, nil, s.lines + min(s.chars, 1), err
		}
		own := text[part.Own.Start:part.Own.End]
		skip := line - 1 - s.lines
		switch {
		case skip > bytes.Count(own[:len(own)-1], newline):
		case skip > 0:
			// Make the next part start at the line.
			s.end = s.at
			for range skip {
				s.end += bytes.IndexByte(s.buf[s.end:], '\n') + 1
			}
		case !part.EndsMidLine || column <= s.chars+utf8.RuneCount(own):
			return part, text, 0, nil
		}
	}
	return nil, nil, 0, ctx.Err()
}

// StartsAsBefore reports whether a file still has as many lines before a part as it had.
func StartsAsBefore(ctx context.Context, file io.ReaderAt, encoding charset.Encoding, part *search.Part) bool {
	d, err := newDecoder(io.NewSectionReader(file, 0, part.Offset), encoding, usual.block)
	var text []byte
	lines := 0
	for err == nil && !d.done && ctx.Err() == nil {
		text, err = d.appendBlock(text[:0])
		lines += bytes.Count(text, newline)
	}
	if err == nil {
		text, err = Read(file, encoding, &search.Part{Offset: part.Offset, Size: part.Skip}, text)
	}
	return err == nil && lines+bytes.Count(text, newline) == part.LinesBefore
}
