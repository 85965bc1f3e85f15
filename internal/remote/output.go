package remote

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

const (
	// maxSaved is how much of a long output's start is kept, for a file on its machine.
	maxSaved = 8 << 20
	// saveTimeout bounds the sending of that file.
	saveTimeout = 30 * time.Second
	// tailBytes is more than is shown, so that a secret is masked before it is cut.
	tailBytes = 4 * maxBytes
)

// An output is the start and the end of what a command prints, with progress lines folded.
type output struct {
	workspace Workspace

	mu         sync.Mutex
	folder     folder
	head, tail []byte
	size       int64
	newlines   int
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.keep(o.folder.fold(p))
	return len(p), nil
}

func (o *output) keep(p []byte) {
	o.size += int64(len(p))
	o.newlines += bytes.Count(p, []byte("\n"))
	o.head = append(o.head, p[:min(len(p), maxSaved-len(o.head))]...)
	o.tail = append(o.tail, p...)
	if len(o.tail) > 2*tailBytes {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-tailBytes:]...)
	}
}

// plain drops colours, which could split a secret, and then masks secrets.
func (o *output) plain(data []byte) string {
	return o.workspace.mask("", styling().ReplaceAll(data, nil))
}

// latest returns the last few whole lines, and the state of a progress bar after them.
func (o *output) latest() Reply {
	o.mu.Lock()
	whole := slices.Concat(o.tail[:bytes.LastIndexByte(o.tail, '\n')+1], o.folder.line)
	o.mu.Unlock()
	text, _, _ := lastLines(o.plain(whole), 5, 1<<10)
	return Reply{Body: text}
}

// reply returns the end of the output, and notes on the rest. The output must
// have ended. save says whether the machine is there to take what does not fit.
func (o *output) reply(ctx context.Context, save bool) Reply {
	o.mu.Lock()
	o.keep(o.folder.finish())
	o.mu.Unlock()
	text, lines, all := lastLines(o.plain(o.tail), maxLines, maxBytes)
	answer := Reply{Body: text}
	answer.add(message.RemoteRedrawn.With().If(o.folder.redrawn))
	if all && o.size == int64(len(o.tail)) {
		return answer
	}
	total := o.newlines
	if !bytes.HasSuffix(o.tail, []byte("\n")) {
		total++
	}
	note := message.RemoteOutputEnd.With(lines, total, int(o.size))
	if save {
		note = message.Join(message.Semicolons, note, o.save(ctx))
	}
	answer.add(message.RemoteNote.With(note))
	return answer
}

// save puts the output where the caller's tools reach it, and says where that is.
func (o *output) save(ctx context.Context) message.Message {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	part := message.RemoteAllOutput.With()
	if o.size > maxSaved {
		part = message.RemoteFirstOutput.With(maxSaved >> 20)
	}
	path, err := o.workspace.Host.Keep(ctx, o.plain(o.head))
	if err != nil {
		return message.RemoteNotSaved.With(part, display.Shorten(err.Error(), maxDetail))
	}
	return message.RemoteSaved.With(part, display.Path(path), o.workspace.Name)
}

// lastLines returns the end of a text, safe to show and with every line ended.
func lastLines(text string, lineLimit, byteLimit int) (shown string, lines int, all bool) {
	if text == "" {
		return "", 0, true
	}
	text = escapeLines(strings.TrimSuffix(text, "\n")) + "\n"
	start := len(text)
	for ; start > 0 && lines < lineLimit; lines++ {
		previous := strings.LastIndexByte(text[:start-1], '\n') + 1
		if len(text)-previous > byteLimit {
			break
		}
		start = previous
	}
	if lines > 0 {
		return text[start:], lines, start == 0
	}
	start = len(text) - byteLimit + len("…")
	for !utf8.RuneStart(text[start]) {
		start++
	}
	return "…" + text[start:], 1, false
}
