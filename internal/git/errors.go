package git

import (
	"errors"
	"strings"

	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/message"
)

// Each of git's refusals names its cause, and the remedy if there is one.
var (
	// ErrNotRepository reports a directory that no repository contains.
	ErrNotRepository = message.NotInRepository.Errorf("not in a git repository")

	// ErrDubiousOwnership reports a repository that git refuses to read.
	ErrDubiousOwnership = message.DubiousOwnership.Errorf(
		"git refuses this repository because another user owns it (dubious ownership); " +
			"if you trust it, add it to safe.directory in your global git config")

	// ErrNotFetched reports a tree or a blob that a partial clone left out.
	ErrNotFetched = message.NotFetched.Errorf(
		"this partial clone has not fetched that content, and sigrep never fetches; " +
			"`git fetch --refetch --no-filter` gets all of it")

	// ErrUnknownRef reports a ref that names no commit.
	ErrUnknownRef = message.UnknownRef.Errorf("unknown ref")

	// ErrTooLarge reports a blob over the size limit.
	ErrTooLarge = message.OverSizeLimit.Errorf("over the size limit")
)

// ErrShallow is the remedy for a shallow clone, as a clause.
var ErrShallow = message.Unshallow.Errorf("`git fetch --unshallow` gets the rest of the history")

// explain turns the refusals that git tells apart only by their words into errors of their own.
func explain(err error) error {
	exit, ok := errors.AsType[*host.ExitError](err)
	if !ok {
		return err
	}
	switch {
	case strings.Contains(exit.Stderr, "fatal: not a git repository"):
		return ErrNotRepository
	case strings.Contains(exit.Stderr, "fatal: detected dubious ownership"),
		strings.Contains(exit.Stderr, "fatal: unsafe repository"):
		return ErrDubiousOwnership
	case strings.Contains(exit.Stderr, "promisor remote"):
		return ErrNotFetched
	}
	return err
}

// fatal is git's exit status when it gives up.
const fatal = 128

// ExitCode returns the status with which git failed, or 0 if err is anything else.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*host.ExitError](err); ok {
		return exit.Code
	}
	return 0
}
