package remote

import (
	"bytes"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// page shows the lines asked for, and then a footer that says what they are.
func (w Workspace) page(path string, file remotefs.Part, a ReadArgs) (answer Reply, _ error) {
	text := charset.Encoding{}.Decode(file.Data)
	total := search.CountLines(text)
	// In the end of a large file, lines can be numbered only from the last.
	fromEnd := a.Offset < 0 && !file.Whole
	first := a.Offset
	if first < 0 {
		first = max(total+first+1, 1)
	}
	rest := search.SkipLines(text, first-1)
	switch {
	case fromEnd && first == 1:
		return Reply{}, message.RemoteTailTooLong.Err(-a.Offset, display.Path(path), maxFetch>>20)
	case !file.Whole && !fromEnd && len(rest) <= margin:
		return Reply{}, message.RemoteLineTooFar.Err(first, display.Path(path), maxFetch>>20)
	case total == 0 && first == 1:
		answer.add(message.RemoteEmpty.With(place(w.Name, path)))
		return answer, nil
	case first > total:
		return Reply{}, message.RemotePastTheEnd.Err(first, display.Path(path), total)
	}

	raw := string(rest[:min(len(rest), margin)])
	source := raw
	if w.Redactor != nil {
		start := len(text) - len(rest)
		source = w.Redactor.File(path, text).Mask(start, start+len(raw), display.Mask)
	}
	// The footer names the file twice.
	room := max(maxBytes-len(place(w.Name, path))-len(display.Escape(string(args.Encode(a)))), 1<<10)
	e := takeLines(source, len(raw) == len(rest), a.lines(), room)
	last := first + e.lines - 1

	position := message.RemoteLines.With(first, last, total)
	lastName, next := last, last+1
	if fromEnd {
		lastName, next = last-total-1, last-total
		position = message.RemoteLinesFromEnd.With(a.Offset, lastName, int(file.Size))
	} else if !file.Whole {
		position = message.RemoteLinesOfLarge.With(first, last, int(file.Size))
	}
	a.Offset = next
	continues := last < total || !file.Whole && !fromEnd
	begins := func(mark string) bool { return bytes.HasPrefix(file.Data, []byte(mark)) }
	footer := message.Join(message.Semicolons,
		position,
		message.RemoteCRLF.With().If(e.crlf),
		message.RemoteBOM.With().If(begins("\ufeff")),
		message.RemoteUTF16.With().If(begins("\xff\xfe") || begins("\xfe\xff")),
		message.RemoteEscapes.With().If(e.escaped),
		message.RemoteMasked.With().If(source != raw && strings.Contains(e.text, display.Mask)),
		message.RemoteLineCut.With(lastName).If(e.cut),
		message.RemoteContinue.With(next, string(args.Encode(a))).If(continues),
		message.RemoteNoFinalNewline.With().If(!continues && !bytes.HasSuffix(text, []byte("\n"))),
	)
	answer.Body = e.text + "\n"
	answer.add(message.RemoteStatus.With(place(w.Name, path), footer))
	return answer, nil
}

// An excerpt is lines that are ready to show.
type excerpt struct {
	text               string
	lines              int
	crlf, escaped, cut bool
}

// takeLines takes up to limit whole lines that fit in room, or the start of one
// that does not. ends says whether source runs to the end of the file.
func takeLines(source string, ends bool, limit, room int) (e excerpt) {
	var out strings.Builder
	for line := range strings.Lines(source) {
		body, crlf := strings.CutSuffix(line, "\r\n")
		body = strings.TrimSuffix(body, "\n")
		shown := display.Escape(body)
		fits := out.Len()+len(shown) < room && (ends || body != line)
		if e.lines == limit || !fits && e.lines > 0 {
			break
		}
		shown = display.Shorten(shown, room-1)
		e.lines++
		e.crlf = e.crlf || crlf
		e.escaped = e.escaped || shown != display.Shorten(body, room-1)
		e.cut = !fits
		out.WriteString(shown + "\n")
		if e.cut {
			break
		}
	}
	e.text = out.String()
	return e
}
