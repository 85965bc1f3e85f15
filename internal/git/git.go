// Package git is the one place that starts git.
//
// [Nearest] finds the [Repo] that a directory belongs to, and the Repo answers
// in plain data: commits, the files of a tree, raw diffs and blobs. A ref is a
// name that a user typed, and an id is the hash that it resolves to. Refs reach
// git only as its input, and paths only after "--", so neither can be an option.
//
// A searched repository is not trusted: its settings can name programs, and
// the caller's environment can point git at another repository. Every run
// here finds the repository from its directory alone, starts no other
// program, uses no network and writes nothing.
//
// Nothing here applies the guard. That is the caller's duty before it shows a
// path, or the content behind one.
package git

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/host"
)

// A Runner runs programs in a workspace. Every [host.Source] is one.
type Runner interface {
	Run(ctx context.Context, cmd host.Command) error
}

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

// Run runs git in dir, which is relative to the workspace root.
//
// A failure is [ErrNotRepository], [ErrDubiousOwnership], [ErrNotFetched] or
// the Runner's error.
func Run(ctx context.Context, r Runner, dir string, stdin io.Reader, stdout io.Writer, args ...string) error {
	return explain(r.Run(ctx, command(dir, stdin, stdout, args)))
}

// RunAtTop is [Run] for the absolute path of a repository's top. If that
// repository is broken, git does not take the one above it instead.
func RunAtTop(ctx context.Context, r Runner, top string, stdout io.Writer, args ...string) error {
	cmd := command(top, nil, stdout, args)
	// --git-dir would do the same, but turns off git's check of the owner.
	cmd.Env = append(slices.Clip(cmd.Env), "GIT_CEILING_DIRECTORIES="+path.Dir(path.Clean(top)))
	return explain(r.Run(ctx, cmd))
}

func command(dir string, stdin io.Reader, stdout io.Writer, args []string) host.Command {
	return host.Command{
		Name:   "git",
		Args:   slices.Concat(safeOptions, args),
		Dir:    dir,
		Env:    safeEnv,
		Stdin:  stdin,
		Stdout: stdout,
	}
}

// Records splits output in which each record ends with a NUL, as -z asks.
func Records(out string) []string {
	records := strings.Split(out, "\x00")
	return records[:len(records)-1]
}
