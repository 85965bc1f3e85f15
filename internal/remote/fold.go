package remote

import (
	"bytes"
	"regexp"
	"sync"
)

// maxRedrawn is the longest line that a carriage return can still replace.
const maxRedrawn = 16 << 10

var (
	// styling is the escape sequences that colour text, erase a line or hide the cursor.
	styling = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[([0-9;:]*[mK]|\?25[hl])`) })
	// firstColumn does what a carriage return does.
	firstColumn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[01]?G`) })
)

// A folder keeps only the last state of a line that is drawn again and again, as a progress bar is.
type folder struct {
	line    []byte // the unfinished line's last state with anything in it, up to a carriage return
	drawing []byte // what has been drawn since that
	redrawn bool   // some state was dropped
}

// fold returns the output that p completes.
func (f *folder) fold(p []byte) (done []byte) {
	if bytes.IndexByte(p, 0x1b) >= 0 {
		p = firstColumn().ReplaceAll(p, []byte("\r"))
	}
	for len(p) > 0 {
		end := bytes.IndexAny(p, "\r\n")
		if end < 0 {
			f.drawing = append(f.drawing, p...)
			break
		}
		f.drawing = append(f.drawing, p[:end]...)
		f.settle()
		if p[end] == '\n' {
			done = append(append(done, f.line...), '\n')
			f.line = f.line[:0]
		}
		p = p[end+1:]
	}
	if len(f.drawing) > maxRedrawn {
		done = append(done, f.finish()...)
	}
	return done
}

// settle makes what has been drawn the line's state, unless it only cleared the line.
func (f *folder) settle() {
	if len(f.line) == 0 || len(bytes.TrimSpace(styling().ReplaceAll(f.drawing, nil))) > 0 {
		f.redrawn = f.redrawn || len(f.line) > 0
		f.line = append(f.line[:0], f.drawing...)
	}
	f.drawing = f.drawing[:0]
}

// finish returns the unfinished line, which is valid until the next fold.
func (f *folder) finish() []byte {
	f.settle()
	line := f.line
	f.line = f.line[:0]
	return line
}
