package edit

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/message"
)

const bom = "\ufeff"

// decode returns a file's text without its byte-order mark, and the way back.
func decode(data []byte) (text []byte, encode func([]byte) []byte, err error) {
	text = charset.Encoding{}.Decode(data)
	order := unicode.LittleEndian
	switch {
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		order = unicode.BigEndian
	case !bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		mark := data[:len(data)-len(text)]
		return text, func(text []byte) []byte { return slices.Concat(mark, text) }, nil
	}
	encode = func(text []byte) []byte {
		// The encoder replaces what it cannot read, and so never fails.
		units, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes(text)
		return slices.Concat(data[:2], units)
	}
	if !bytes.Equal(encode(text), data) {
		return nil, nil, message.InvalidUTF16.Errorf(
			"it begins as UTF-16 but is not valid as that, so an edit could damage it")
	}
	return text, encode, nil
}
