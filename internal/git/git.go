// Package git is the one place that starts git.
//
// A searched repository is not trusted: its settings can name programs, and
// the caller's environment can point git at another repository. Every run
// here finds the repository from its directory alone, starts no other
// program, uses no network and writes nothing.
package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/host"
)

// A Runner runs programs in a workspace. Every [host.Source] is one.
type Runner interface {
	Run(ctx context.Context, cmd host.Command) error
}

var (
	// ErrNotRepository reports a directory that no repository contains.
	ErrNotRepository = errors.New("not in a git repository")

	// ErrDubiousOwnership reports a repository that git refuses to read.
	ErrDubiousOwnership = errors.New("git refuses this repository because another user owns it (dubious ownership); " +
		"if you trust it, add it to safe.directory in your global git config")
)

// emptyVariable holds the empty string, for --config-env to refer to.
const emptyVariable = "SIGREP_GIT_EMPTY"

var safeOptions = []string{
	"--no-pager",
	"-c", "core.fsmonitor=", // Git before 2.36 would run "false" as a program.
	"-c", "core.hooksPath=/dev/null",
	"-c", "core.useReplaceRefs=false",
	"-c", "safe.bareRepository=explicit", // A checkout can carry a bare repository, settings and all.
}

var safeEnv = []string{
	"LC_ALL=C", // Failures are told apart by their messages.
	"GIT_OPTIONAL_LOCKS=0",
	"GIT_TERMINAL_PROMPT=0",
	"GIT_NO_LAZY_FETCH=1",
	"GIT_ALLOW_PROTOCOL=none", // Stops the fetch in a git too old for the line above.
	"GIT_NO_REPLACE_OBJECTS=1",
	"GIT_LITERAL_PATHSPECS=1",
	emptyVariable + "=",

	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE",
	"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE", "GIT_CONFIG", "GIT_ATTR_SOURCE",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	"GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS", "GIT_TRACE", "GIT_TRACE_SETUP", "GIT_TRACE_PERFORMANCE",
}

// Run runs git in dir, which is relative to the workspace root. A command that
// reads the content of working files must also be given [NoFilters].
//
// A failure is [ErrNotRepository], [ErrDubiousOwnership] or the Runner's error.
func Run(ctx context.Context, r Runner, dir string, stdin io.Reader, stdout io.Writer, args ...string) error {
	err := r.Run(ctx, host.Command{
		Name:   "git",
		Args:   slices.Concat(safeOptions, args),
		Dir:    dir,
		Env:    safeEnv,
		Stdin:  stdin,
		Stdout: stdout,
	})
	if exit, ok := errors.AsType[*host.ExitError](err); ok {
		switch {
		case strings.Contains(exit.Stderr, "fatal: not a git repository"):
			return ErrNotRepository
		case strings.Contains(exit.Stderr, "fatal: detected dubious ownership"),
			strings.Contains(exit.Stderr, "fatal: unsafe repository"):
			return ErrDubiousOwnership
		}
	}
	return err
}

// ExitCode returns the status with which git failed, or 0 if err is anything else.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*host.ExitError](err); ok {
		return exit.Code
	}
	return 0
}

// NoFilters returns the options, to go before a subcommand, that turn off every
// clean, smudge and process filter configured for dir. Git has no switch for
// this, so each driver is blanked by name.
func NoFilters(ctx context.Context, r Runner, dir string) ([]string, error) {
	var keys bytes.Buffer
	err := Run(ctx, r, dir, nil, &keys, "config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process|required)$`)
	if err != nil && ExitCode(err) != 1 { // 1 is "no such key".
		return nil, err
	}
	var options []string
	for key := range strings.SplitSeq(keys.String(), "\x00") {
		switch {
		case strings.Contains(key, "="): // -c would cut the name there.
			options = append(options, "--config-env="+key+"="+emptyVariable)
		case key != "":
			options = append(options, "-c", key+"=")
		}
	}
	return options, nil
}
