package mode

import (
	"errors"
	"os"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/engine/large"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/quote"
	"github.com/sigrep/sigrep/internal/search"
)

// OnlyInParts reports whether ReadText failed on a file that [Env.ReadPartAt] can read.
func OnlyInParts(err error) bool {
	failure, ok := errors.AsType[*message.Error](err)
	return ok && failure.Message.Code == message.TooLargeToParse
}

// tooLarge returns the error for a file that is over the size that is read whole.
func (f Files) tooLarge(path string) error {
	limit := config.FormatSize(f.settings.MaxFileSize)
	_, canOpen := f.Root.Tree.(large.Opener)
	isLive := f.Snapshot == nil
	if f.Changes != nil {
		compared := f.Changes.Comparison()
		isLive = !compared.Old && compared.Target == ""
	}
	if canOpen && isLive && f.settings.StreamLarge {
		return message.TooLargeToParse.Err(display.Path(path), limit)
	}
	return message.FileTooLarge.Err(display.Path(path), limit)
}

// openLarge opens a working file. No other kind is ever read in parts.
func (f Files) openLarge(path string) (*os.File, error) {
	opener, ok := f.Root.Tree.(large.Opener)
	if !ok {
		return nil, f.tooLarge(path)
	}
	file, _, err := opener.Open(path)
	if err != nil {
		return nil, message.FileUnreadable.Err(display.Path(path), guard.Cause(err))
	}
	return file, nil
}

// ReadPart implements [quote.Source].
func (f Files) ReadPart(path string, part *search.Part) ([]byte, error) {
	file, err := f.openLarge(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return large.Read(file, f.Encoding, part, nil)
}

// ReadPartAt reads the part of a large file that starts at a line, or that holds
// a column of an enormous one. If known has a digest, the file must still have
// that text at the same lines.
func (e *Env) ReadPartAt(known quote.File, line, column int) (quote.File, []byte, error) {
	path, encoding := display.Path(known.Path), e.Files.Encoding
	file, err := e.Files.openLarge(known.Path)
	if err != nil {
		return known, nil, err
	}
	defer file.Close()
	part, text, total, err := large.Locate(e.patient, file, encoding, line, column)
	switch {
	case e.Cancelled() != nil:
		return known, nil, e.Cancelled()
	case err != nil:
		return known, nil, message.FileUnreadable.Err(path, guard.Cause(err))
	case known.Digest != 0 && !e.stillHas(file, known):
		return known, nil, message.ChangedSinceResult.Err(path, e.Same())
	case part == nil:
		return known, nil, message.LinePastEnd.Err(line, path, total)
	}
	return quote.File{Path: known.Path, Digest: quote.DigestOf(text), Part: part}, text, nil
}

func (e *Env) stillHas(file *os.File, known quote.File) bool {
	if known.Part == nil {
		return false // it was small then
	}
	text, err := large.Read(file, e.Files.Encoding, known.Part, nil)
	isSame := err == nil && quote.DigestOf(text) == known.Digest
	return isSame && large.StartsAsBefore(e.patient, file, e.Files.Encoding, known.Part)
}
