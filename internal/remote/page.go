package remote

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/remotefs"
)

// page shows the lines asked for, and then a footer that says what they are.
func (w Workspace) page(path string, file remotefs.Part, a ReadArgs) (string, error) {
	text := charset.Encoding{}.Decode(file.Data)
	total := countLines(text)
	// In the end of a large file, lines can be numbered only from the last.
	fromEnd := a.Offset < 0 && !file.Whole
	first := a.Offset
	if first < 0 {
		first = max(total+first+1, 1)
	}
	rest := skipLines(text, first-1)
	switch {
	case fromEnd && first == 1:
		return "", fmt.Errorf("the last %s of %s take over %d MiB; use tail in remote_bash",
			display.Plural(-a.Offset, "line"), display.Path(path), maxFetch>>20)
	case !file.Whole && !fromEnd && len(rest) <= margin:
		return "", fmt.Errorf("line %d of %s lies beyond its first %d MiB; "+
			"use a negative offset, or sed -n in remote_bash", first, display.Path(path), maxFetch>>20)
	case total == 0 && first == 1:
		return fmt.Sprintf("[%s is empty]", w.place(path)), nil
	case first > total:
		return "", fmt.Errorf("offset %d is beyond the end of %s, which has %s",
			first, display.Path(path), display.Plural(total, "line"))
	}

	raw := string(rest[:min(len(rest), margin)])
	source := raw
	if w.Redactor != nil {
		start := len(text) - len(rest)
		source = w.Redactor.File(path, text).Mask(start, start+len(raw), display.Mask)
	}
	// The footer names the file twice.
	room := max(maxBytes-len(w.place(path))-len(display.Escape(string(args.Encode(a)))), 1<<10)
	e := takeLines(source, len(raw) == len(rest), a.lines(), room)
	last := first + e.lines - 1

	position := fmt.Sprintf("lines %d-%d of %d", first, last, total)
	lastName, next := last, last+1
	if fromEnd {
		lastName, next = last-total-1, last-total
		position = fmt.Sprintf("lines %d to %d, counted from the end of a file of %d bytes", a.Offset, lastName, file.Size)
	} else if !file.Whole {
		position = fmt.Sprintf("lines %d-%d of a file of %d bytes", first, last, file.Size)
	}
	footer := []string{w.place(path) + ": " + position}
	note := func(applies bool, text string) {
		if applies {
			footer = append(footer, text)
		}
	}
	note(e.crlf, "CRLF line endings")
	note(bytes.HasPrefix(file.Data, []byte("\ufeff")), "UTF-8 with a BOM")
	note(bytes.HasPrefix(file.Data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(file.Data, []byte{0xFE, 0xFF}), "UTF-16")
	note(e.escaped, `unprintable bytes are shown as \x or \u escapes, `+
		"which remote_edit understands and remote_write does not")
	note(source != raw && strings.Contains(e.text, display.Mask), "secrets are masked")
	note(e.cut, fmt.Sprintf("line %d is cut short; see the rest with cut -c in remote_bash", lastName))
	if last < total || !file.Whole && !fromEnd {
		a.Offset = next
		footer = append(footer, fmt.Sprintf("use offset=%d to continue: %s", next, display.Escape(string(args.Encode(a)))))
	} else {
		note(!bytes.HasSuffix(text, []byte("\n")), "no final newline")
	}
	return e.text + "\n[" + strings.Join(footer, "; ") + "]", nil
}

func skipLines(text []byte, n int) []byte {
	for ; n > 0 && len(text) > 0; n-- {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

func countLines(text []byte) int {
	n := bytes.Count(text, []byte("\n"))
	if len(text) > 0 && text[len(text)-1] != '\n' {
		n++
	}
	return n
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
