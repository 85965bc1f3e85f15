package ssh

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"io"
)

// A stream is a remote shell's standard output: data, with our script's
// messages among it. A message is a random mark, a text and a NUL. Being in the
// same stream, it comes after everything printed before it, and it arrives even
// if a background process keeps the stream open.
type stream struct {
	in   *bufio.Reader
	mark []byte
}

func newStream(r io.Reader) *stream {
	return &stream{bufio.NewReaderSize(r, 64<<10), []byte("\x1e" + rand.Text())}
}

// say returns the command that sends a message. Variables in text are expanded.
func (s *stream) say(text string) string {
	// The mark's first byte is spelled out, so that a traced script is not a message.
	return `printf '\036%s%s\000' ` + string(s.mark[1:]) + ` "` + text + `"`
}

// next copies data to w up to the next message, which it returns. It holds back
// only bytes that could begin a mark.
func (s *stream) next(w io.Writer) (string, error) {
	for held := 0; ; {
		_, err := s.in.Peek(held + 1)
		data, _ := s.in.Peek(s.in.Buffered())
		n := bytes.Index(data, s.mark)
		found := n >= 0
		if !found {
			n = len(data)
			last := bytes.LastIndexByte(data, s.mark[0])
			if last >= 0 && err == nil && bytes.HasPrefix(s.mark, data[last:]) {
				n = last
			}
		}
		if n > 0 {
			if _, err := w.Write(data[:n]); err != nil {
				return "", err
			}
		}
		held = len(data) - n
		_, _ = s.in.Discard(n) // they are buffered
		if found {
			message, err := s.in.ReadString(0)
			if err != nil {
				return "", err
			}
			return message[len(s.mark) : len(message)-1], nil
		}
		if err != nil {
			return "", err
		}
	}
}
