package walk

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

// The file .git/index, as gitformat-index(5) gives it:
//
//	header     "DIRC", the version (2 to 4) and the number of entries, 4 bytes each
//	entry      40 bytes of stat, a hash, 2 bytes of flags, 2 more if it is extended, and the path
//	extension  a 4-byte name, a 4-byte length, and that many bytes
//	trailer    a hash
//
// Before version 4 a path is padded with NULs, to a multiple of 8 bytes for the entry.
// In version 4 it is the number of bytes to drop from the previous path, what to
// add, and a NUL.
const (
	indexHeaderBytes = 12
	entryStatBytes   = 40
	flagExtended     = 0x4000
	flagsPathLength  = 0xfff // the most that it can say, and the mask
	maxEntryBytes    = 8 << 10

	sha1Size   = 20
	sha256Size = 32
)

var errIndexFormat = errors.New("only git can read this index")

// scanIndexFile reports each path in an index file, in order. If it fails, as it
// does for a split or a sparse index, those were not all of the paths.
func scanIndexFile(file io.Reader, hashSize int, each func(path []byte)) error {
	in := bufio.NewReaderSize(file, 16*maxEntryBytes)
	header := make([]byte, indexHeaderBytes)
	if _, err := io.ReadFull(in, header); err != nil {
		return err
	}
	version, count := binary.BigEndian.Uint32(header[4:]), binary.BigEndian.Uint32(header[8:])
	if string(header[:4]) != "DIRC" || version < 2 || version > 4 {
		return errIndexFormat
	}
	entries := entryDecoder{flagsAt: entryStatBytes + hashSize, compressed: version == 4}
	for count > 0 {
		// An error here is the end of the file, or else shows as a short entry.
		window, err := in.Peek(in.Size())
		rest := window
		for ; count > 0 && (len(rest) >= maxEntryBytes || err != nil); count-- {
			path, size := entries.decode(rest)
			if size == 0 {
				return errIndexFormat
			}
			each(path)
			rest = rest[size:]
		}
		_, _ = in.Discard(len(window) - len(rest))
	}
	return skipExtensions(in, hashSize)
}

type entryDecoder struct {
	flagsAt    int
	compressed bool
	previous   []byte
}

// decode returns the path and the size of the entry that data begins with, or a size of 0.
func (d *entryDecoder) decode(data []byte) (path []byte, size int) {
	pathAt := d.flagsAt + 2
	if len(data) < pathAt+4 {
		return nil, 0
	}
	flags := binary.BigEndian.Uint16(data[d.flagsAt:])
	if flags&flagExtended != 0 {
		pathAt += 2
	}
	if d.compressed {
		return d.decompress(data, pathAt)
	}
	length := int(flags & flagsPathLength)
	size = (pathAt + length + 8) &^ 7
	if length == flagsPathLength || size > len(data) {
		return nil, 0
	}
	return data[pathAt : pathAt+length], size
}

func (d *entryDecoder) decompress(data []byte, at int) (path []byte, size int) {
	// Two bytes of git's variable-length number are enough for any path that can be opened.
	drop := int(data[at])
	if drop >= 0x80 {
		at++
		drop = (drop-0x80+1)<<7 | int(data[at])
	}
	added, _, ended := bytes.Cut(data[at+1:], []byte{0})
	if !ended || data[at] >= 0x80 || drop > len(d.previous) {
		return nil, 0
	}
	d.previous = append(d.previous[:len(d.previous)-drop], added...)
	return d.previous, at + 1 + len(added) + 1
}

// skipExtensions fails at one that changes the meaning of the entries. The name of
// any other begins with a capital.
func skipExtensions(in *bufio.Reader, hashSize int) error {
	for {
		next, _ := in.Peek(hashSize + 1)
		if len(next) == hashSize {
			return nil
		}
		if len(next) < hashSize || next[0] < 'A' || next[0] > 'Z' {
			return errIndexFormat
		}
		if _, err := in.Discard(8 + int(binary.BigEndian.Uint32(next[4:]))); err != nil {
			return err
		}
	}
}
