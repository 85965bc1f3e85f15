package large

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/text/transform"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/search"
)

// A decoder reads a file's text a block at a time. It stops only between
// characters, so another decoder can start wherever this one has been.
type decoder struct {
	file   io.ReaderAt
	codec  transform.Transformer // nil for UTF-8
	offset int64                 // of the next byte to read
	block  int
	raw    []byte
	done   bool
}

func newDecoder(file io.ReaderAt, encoding charset.Encoding, block int) (*decoder, error) {
	var head [3]byte
	n, err := file.ReadAt(head[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	codec, mark := encoding.Decoder(head[:n])
	return &decoder{file: file, codec: codec, offset: int64(mark), block: block}, nil
}

// appendBlock adds the next block of text to dst.
func (d *decoder) appendBlock(dst []byte) ([]byte, error) {
	if d.codec == nil {
		dst = slices.Grow(dst, d.block)
		n, err := d.read(dst[len(dst):][:d.block])
		d.offset += int64(n)
		return dst[:len(dst)+n], err
	}
	d.raw = slices.Grow(d.raw[:0], d.block)[:d.block]
	n, err := d.read(d.raw)
	if err != nil {
		return dst, err
	}
	// A byte becomes at most three, and the decoders replace what they cannot
	// read. So all that is left over is a character that the block cuts.
	dst = slices.Grow(dst, 4*d.block)
	made, used, _ := d.codec.Transform(dst[len(dst):cap(dst)], d.raw[:n], d.done)
	d.offset += int64(used)
	return dst[:len(dst)+made], nil
}

func (d *decoder) read(p []byte) (int, error) {
	n, err := d.file.ReadAt(p, d.offset)
	if errors.Is(err, io.EOF) {
		d.done = true
		return n, nil
	}
	return n, err
}

// Read returns the text that is now where a part was, in buf if that has room.
// The caller must check that it is the same text.
func Read(file io.ReaderAt, encoding charset.Encoding, part *search.Part, buf []byte) ([]byte, error) {
	d, err := newDecoder(file, encoding, usual.block)
	if err != nil {
		return nil, err
	}
	d.offset = part.Offset
	end := part.Skip + part.Size
	buf = slices.Grow(buf[:0], end+d.block)
	for len(buf) < end && !d.done && err == nil {
		buf, err = d.appendBlock(buf)
	}
	size := copy(buf, buf[min(part.Skip, len(buf)):min(end, len(buf))])
	return buf[:size], err
}
