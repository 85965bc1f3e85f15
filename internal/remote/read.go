package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/ssh"
)

const (
	// maxImage is what model APIs accept: 5 MB once in base64.
	maxImage = 3_750_000
	// wholeFile is the size up to which a file is fetched whole, to count its lines.
	wholeFile = 1 << 20
	// maxFetch is how far into a file an offset may lie.
	maxFetch = 64 << 20
)

// ReadTool describes Read.
var ReadTool = Tool{
	Name: "remote_read", Title: "Read a remote file", ReadOnly: true, Idempotent: true,
	Description: "Read a file in an SSH workspace. Text comes without line numbers, at most 2000 lines or 50 KiB at a time; " +
		"a last line in [brackets] names the file and the offset to continue from. PNG, JPEG, GIF and WebP files come back as images.",
}

// ReadArgs are the arguments of Read.
type ReadArgs struct {
	Workspace string `json:"workspace" required:"true" doc:"Alias of the SSH workspace. There is no default."`
	Path      string `json:"path" required:"true" doc:"Relative to the workspace's directory, or ~/…, or absolute." also:"file,file_path,filePath"`
	Offset    int    `json:"offset,omitempty" min:"0" max:"1000000000" doc:"First line to read, from 1." also:"line,start,start_line"`
	Limit     int    `json:"limit,omitempty" min:"0" doc:"Most lines to read." also:"lines,count"`
}

// Read returns some lines of a file, or a picture.
func Read(ctx context.Context, w Workspace, a ReadArgs, progress Progress) (Reply, error) {
	a.Offset = max(a.Offset, 1)
	return w.onFile(ctx, a.Path, progress, func(ctx context.Context, path string) (Reply, error) {
		file, err := w.Host.ReadPrefix(ctx, path, a.enough)
		if errors.Is(err, ssh.ErrDirectory) {
			return Reply{}, fmt.Errorf("%w; list it with a search tool, or with ls in remote_bash", err)
		} else if err != nil {
			return Reply{}, err
		}
		switch kind := imageType(file.Data); {
		case kind != "" && file.Size > maxImage:
			return Reply{}, fmt.Errorf("%s is an image of %d bytes, over the limit of %d; make a smaller copy with remote_bash", display.Path(path), file.Size, maxImage)
		case kind != "":
			return Reply{Text: fmt.Sprintf("[%s: %s, %d bytes]", w.place(path), kind, file.Size), Image: file.Data, MIMEType: kind}, nil
		case charset.Encoding{}.IsBinary(file.Data):
			return Reply{}, fmt.Errorf("%s is a binary file of %d bytes; look at it with od or strings in remote_bash", display.Path(path), file.Size)
		}
		text, err := w.page(path, file, a)
		return Reply{Text: text}, err
	})
}

func (a ReadArgs) lines() int { return min(cmp.Or(a.Limit, maxLines), maxLines) }

// enough reports whether the start of a file holds the page, and enough after
// it to tell where a secret ends.
func (a ReadArgs) enough(file ssh.Prefix) bool {
	switch {
	case file.Size <= wholeFile && len(file.Data) <= wholeFile:
		return false
	case imageType(file.Data) != "":
		return file.Size > maxImage
	case len(file.Data) >= maxFetch || charset.Encoding{}.IsBinary(file.Data):
		return true
	}
	return len(skipLines(charset.Encoding{}.Decode(file.Data), a.Offset-1)) > 2*maxBytes
}

func imageType(data []byte) string {
	if kind := http.DetectContentType(data); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return kind
	}
	return ""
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

// page shows the lines asked for, and then a footer that says what they are.
func (w Workspace) page(path string, file ssh.Prefix, a ReadArgs) (string, error) {
	text := charset.Encoding{}.Decode(file.Data)
	total, rest := countLines(text), skipLines(text, a.Offset-1)
	switch {
	case !file.Whole && len(rest) <= 2*maxBytes:
		return "", fmt.Errorf("line %d of %s lies beyond its first %d MiB; use sed -n or tail in remote_bash", a.Offset, display.Path(path), maxFetch>>20)
	case total == 0 && a.Offset == 1:
		return fmt.Sprintf("[%s is empty]", w.place(path)), nil
	case a.Offset > total:
		return "", fmt.Errorf("offset %d is beyond the end of %s, which has %s", a.Offset, display.Path(path), display.Plural(total, "line"))
	}
	raw := string(rest[:min(len(rest), 2*maxBytes)])
	source := raw
	if start := len(text) - len(rest); w.Redactor != nil {
		source = w.Redactor.File(path, text).Mask(start, start+len(raw), display.Mask)
	}
	p := takeLines(source, len(raw) == len(rest), a.lines())
	last := a.Offset + p.lines - 1

	footer := []string{fmt.Sprintf("%s: lines %d-%d of %d", w.place(path), a.Offset, last, total)}
	if !file.Whole {
		footer[0] = fmt.Sprintf("%s: lines %d-%d of a file of %d bytes", w.place(path), a.Offset, last, file.Size)
	}
	note := func(applies bool, text string) {
		if applies {
			footer = append(footer, text)
		}
	}
	note(p.crlf, "CRLF line endings")
	note(bytes.HasPrefix(file.Data, []byte("\ufeff")), "UTF-8 with a BOM")
	note(bytes.HasPrefix(file.Data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(file.Data, []byte{0xFE, 0xFF}), "UTF-16")
	note(p.escaped, `unprintable bytes are shown as \x or \u escapes, which remote_edit understands and remote_write does not`)
	note(source != raw && strings.Contains(p.text, display.Mask), "secrets are masked")
	note(p.cut, fmt.Sprintf("line %d is cut short; see the rest with sed -n %[1]dp and cut -c in remote_bash", last))
	if a.Offset = last + 1; last < total || !file.Whole {
		footer = append(footer, fmt.Sprintf("use offset=%d to continue: %s", a.Offset, display.Escape(string(args.Encode(a)))))
	} else {
		note(!bytes.HasSuffix(text, []byte("\n")), "no final newline")
	}
	return p.text + "\n[" + strings.Join(footer, "; ") + "]", nil
}

// An excerpt is lines that are ready to show.
type excerpt struct {
	text               string
	lines              int
	crlf, escaped, cut bool
}

// takeLines takes up to limit whole lines that fit, or the start of one that
// does not. ends says whether source runs to the end of the file.
func takeLines(source string, ends bool, limit int) (e excerpt) {
	var out strings.Builder
	for line := range strings.Lines(source) {
		body, crlf := strings.CutSuffix(line, "\r\n")
		body = strings.TrimSuffix(body, "\n")
		shown := display.Escape(body)
		fits := out.Len()+len(shown) < maxBytes && (ends || body != line)
		if e.lines == limit || !fits && e.lines > 0 {
			break
		}
		e.lines++
		shown = display.Shorten(shown, maxBytes-1)
		e.crlf, e.escaped, e.cut = e.crlf || crlf, e.escaped || shown != display.Shorten(body, maxBytes-1), !fits
		out.WriteString(shown + "\n")
	}
	e.text = out.String()
	return e
}
