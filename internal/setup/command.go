package setup

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
)

// An ownCommand is the method of a client that keeps its servers in a file that
// only it should write.
type ownCommand struct {
	add    func(Server) []string
	remove []string
	// What the client prints when add finds the server there, and when remove does not.
	taken, absent string
}

func (c ownCommand) Text(s Server) string { return display.Command(c.add(s)) }

func (ownCommand) byHand(Server) string { return "Run this in the project, or give --write." }

func (c ownCommand) Add(ctx context.Context, s Server) (string, error) {
	err := run(ctx, c.add(s))
	if printed(err, c.taken) {
		err = run(ctx, c.remove)
		if err == nil {
			err = run(ctx, c.add(s))
		}
	}
	if err != nil {
		return "", err
	}
	return "Ran " + c.Text(s), nil
}

func (c ownCommand) Remove(ctx context.Context) (string, error) {
	err := run(ctx, c.remove)
	if printed(err, c.absent) {
		return "Nothing to remove: " + c.remove[0] + " does not have sigrep here.", nil
	}
	if err != nil {
		return "", err
	}
	return "Ran " + display.Command(c.remove), nil
}

// A commandError is a client's command that failed.
type commandError struct {
	words  []string
	output string
	cause  error
}

func (e *commandError) Error() string {
	if errors.Is(e.cause, exec.ErrNotFound) {
		return fmt.Sprintf("%s is not on PATH; install it, then try again or run: %s", e.words[0], display.Command(e.words))
	}
	return fmt.Sprintf("%s failed (%v)\n%s", display.Command(e.words), e.cause, e.output)
}

func run(ctx context.Context, words []string) error {
	output, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput()
	if err != nil {
		return &commandError{words, string(output), err}
	}
	return nil
}

// printed reports whether err is a command's failure with this text in its output.
func printed(err error, text string) bool {
	failure, ok := errors.AsType[*commandError](err)
	return ok && text != "" && strings.Contains(failure.output, text)
}
