// Package charset turns a file's bytes into the UTF-8 text that is searched.
//
// An [Encoding] is named by a label, such as gbk, and a byte-order mark overrides
// it. Decoding never fails. Every offset in a search is into the decoded text,
// and not into the file.
package charset

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sigrep/sigrep/internal/message"
)

// SniffBytes is how far into a file a NUL makes it binary.
const SniffBytes = 8 << 10

// An Encoding is how files with no byte-order mark are read. The zero value is
// UTF-8, in which other bytes pass through unchanged.
type Encoding struct {
	name  string
	codec encoding.Encoding
}

// Lookup finds an encoding by a label of the WHATWG Encoding Standard.
func Lookup(label string) (Encoding, error) {
	if label == "" || label == "auto" {
		return Encoding{}, nil
	}
	codec, err := htmlindex.Get(label)
	if err != nil || codec == encoding.Replacement {
		const examples = "utf-8, utf-16le, latin1, gbk, big5, shift_jis or euc-kr"
		return Encoding{}, message.UnknownEncoding.Errorf(
			"unknown encoding %q; use a label such as %s", label, examples)
	}
	if codec == unicode.UTF8 {
		return Encoding{}, nil
	}
	name, err := htmlindex.Name(codec)
	return Encoding{name, codec}, err
}

// Name returns the encoding's standard name, or "" for UTF-8.
func (e Encoding) Name() string { return e.name }

// KeepsASCII reports whether the encoding writes ASCII text just as ASCII does.
func (e Encoding) KeepsASCII() bool {
	return !strings.HasPrefix(e.name, "utf-16") && e.name != "iso-2022-jp"
}

// Decode returns raw as text without a byte-order mark, which wins over e.
// The result may share memory with raw.
func (e Encoding) Decode(raw []byte) []byte {
	decoder, mark := e.Decoder(raw)
	if decoder == nil {
		return raw[mark:]
	}
	// These decoders replace what they cannot read, and so never fail.
	text, _, _ := transform.Bytes(decoder, raw[mark:])
	return text
}

// Decoder takes the start of a file, and returns the length of its byte-order
// mark and the decoder of what follows, which is nil for UTF-8.
func (e Encoding) Decoder(head []byte) (decoder transform.Transformer, mark int) {
	switch {
	case bytes.HasPrefix(head, []byte("\uFEFF")):
		return nil, 3
	case bytes.HasPrefix(head, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder(), 2
	case bytes.HasPrefix(head, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder(), 2
	case e.codec == nil:
		return nil, 0
	}
	return e.codec.NewDecoder(), 0
}

// IsBinary reports whether the start of a file, once decoded, holds a NUL.
func (e Encoding) IsBinary(raw []byte) bool {
	head := raw[:min(len(raw), SniffBytes)]
	return bytes.IndexByte(head, 0) >= 0 && bytes.IndexByte(e.Decode(head), 0) >= 0
}
