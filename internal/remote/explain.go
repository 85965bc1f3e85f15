package remote

import (
	"errors"
	"io/fs"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/remotefs"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

// maxDetail is how much of what another program said goes into a line.
const maxDetail = 600

// explain gives the common failures of the link and the file system their codes. Any other stays as it is.
func explain(err error) error {
	switch err := err.(type) { //nolint:errorlint // A wrapper has words of its own.
	case *ssh.TransportError:
		what := message.RemoteCannotConnect.With(err.Target)
		if err.Lost {
			what = message.RemoteLinkLost.With(err.Target)
		}
		if err.Detail == "" {
			return &message.Error{Message: what}
		}
		return message.Labelled.Err(what, display.Shorten(err.Detail, maxDetail))
	case *fs.PathError:
		switch err.Op {
		case "read":
			return message.RemoteCannotRead.Err(display.Path(err.Path), explainCause(err.Err))
		case "write":
			return message.RemoteCannotWrite.Err(display.Path(err.Path), explainCause(err.Err))
		}
	}
	return err
}

func explainCause(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return message.RemoteNotThere.Err()
	case errors.Is(err, fs.ErrPermission):
		return message.RemoteDenied.Err()
	case errors.Is(err, remotefs.ErrDirectory):
		return message.RemoteDirectory.Err()
	case errors.Is(err, remotefs.ErrNotRegular):
		return message.RemoteNotRegular.Err()
	}
	return err
}

// explainWrite adds to a failed write what became of the file.
func explainWrite(err error) error {
	switch {
	case errors.Is(err, remotefs.ErrOutcomeUnknown):
		return message.RemoteOldOrNew.Err(err)
	case errors.Is(err, remotefs.ErrPartlyWritten):
		return message.RemoteWriteAgain.Err(err)
	case errors.Is(err, remotefs.ErrPartlyMoved):
		return err
	case errors.Is(err, remotefs.ErrChanged):
		return message.RemoteReadAgain.Err(err)
	}
	return message.RemoteNothingWritten.Err(explain(err))
}

// writeNotes tells what a caller would not expect of a write to path.
func writeNotes(path string, written remotefs.Written) []message.Message {
	return []message.Message{
		message.RemoteLeadsTo.With(display.Path(written.Path)).If(written.Path != path),
		message.RemoteNewOwner.With().If(written.NewOwner),
		message.RemoteInPlace.With().If(written.InPlace),
	}
}
