package git

import (
	"bufio"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
)

// A Repo is the part of one repository that lies under a workspace's root.
// The paths that its methods take and give are relative to the root. It is safe
// for concurrent use.
type Repo struct {
	// Dir is where that part begins: the repository's top, or "." if the top is
	// the root or lies above it.
	Dir string
	// Prefix is the path from the top to Dir, with a final slash. It is empty
	// unless the top lies above the root.
	Prefix string
	// Bare says that there is no working tree. The files of its commits are
	// shown under Dir.
	Bare bool
	// Shallow says that the history was cut short when it was cloned.
	Shallow bool
	// Linked says that the working tree was made by "git worktree add".
	Linked bool
	// Store is the absolute path of the directory that holds the objects. It is
	// the same for all worktrees of a repository, and is never shown.
	Store string

	runner  Runner
	options []string // go before every subcommand
	blobs   *blobReader
}

// allowBare lets git open a bare repository. Only commands that read objects run in one.
var allowBare = []string{"-c", "safe.bareRepository=all"}

// Nearest returns the repository that holds the directory dir, which exists and
// has no symlink in its path.
func Nearest(ctx context.Context, runner Runner, dir string) (*Repo, error) {
	r := &Repo{Dir: path.Clean(dir), runner: runner, options: allowBare, blobs: new(blobReader)}
	out, err := r.Output(ctx, "", "rev-parse",
		"--is-bare-repository", "--is-inside-work-tree", "--is-shallow-repository", "--absolute-git-dir", "--show-prefix")
	if err != nil {
		return nil, err
	}
	answers := strings.SplitN(strings.TrimSuffix(out, "\n"), "\n", 5)
	if len(answers) < 5 {
		return nil, message.GitTooOld.Errorf("git rev-parse answered %q; sigrep needs git 2.15 or later", out)
	}
	r.Bare = answers[0] == "true"
	r.Shallow = answers[2] == "true"
	r.Store = answers[3]
	if path.Base(path.Dir(r.Store)) == "worktrees" && path.Base(r.Store) != ".git" && !r.Bare {
		r.Linked = true
		r.Store = path.Dir(path.Dir(r.Store))
	}
	if r.Bare {
		return r, nil
	}
	if answers[1] != "true" { // core.worktree can have git list some other directory.
		return nil, message.RootOutsideWorkingTree.Errorf("the root is not inside its git repository's working tree")
	}
	r.options = nil
	r.Dir, r.Prefix = climb(r.Dir, answers[4])
	return r, nil
}

// climb goes up from dir, which lies at prefix in its repository, until it
// reaches the repository's top or the root.
func climb(dir, prefix string) (top, rest string) {
	for dir != "." && prefix != "" {
		dir = path.Dir(dir)
		prefix, _ = path.Split(strings.TrimSuffix(prefix, "/"))
	}
	return dir, prefix
}

// Holds reports whether a path lies in Dir. It may still belong to a repository further down.
func (r *Repo) Holds(shown string) bool { return guard.Within(r.Dir, shown) }

// Shown returns the path from the root for one that git printed in Dir.
func (r *Repo) Shown(local string) string {
	if r.Dir == "." {
		return local
	}
	return r.Dir + "/" + local
}

// Local is the reverse of [Repo.Shown], for a path that r holds.
func (r *Repo) Local(shown string) string {
	switch r.Dir {
	case ".":
		return shown
	case shown:
		return "."
	}
	return shown[len(r.Dir)+1:]
}

// pathspec returns the arguments that limit a command to paths, or else to Dir.
func (r *Repo) pathspec(paths []string) []string {
	args := []string{"--"}
	for _, shown := range paths {
		args = append(args, r.Local(shown))
	}
	if slices.Contains(args, ".") {
		args = args[:1]
	}
	// At the top, "." would make git leave out the commits that change nothing.
	if len(args) == 1 && r.Prefix != "" {
		args = append(args, ".")
	}
	return args
}

// Output runs git in Dir and returns what it printed, also when it failed.
func (r *Repo) Output(ctx context.Context, stdin string, args ...string) (string, error) {
	var input io.Reader
	if stdin != "" {
		input = strings.NewReader(stdin)
	}
	var out strings.Builder
	err := r.run(ctx, input, &out, args)
	return out.String(), err
}

func (r *Repo) run(ctx context.Context, stdin io.Reader, stdout io.Writer, args []string) error {
	return Run(ctx, r.runner, r.Dir, stdin, stdout, slices.Concat(r.options, args)...)
}

// start runs git in the background. Reading its output ends with io.EOF or with
// git's failure. The caller calls stop, which ends git and waits for it.
func (r *Repo) start(ctx context.Context, stdin io.Reader, args ...string) (output *bufio.Reader, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	reader, writer := io.Pipe()
	// Output that nobody reads must not keep git waiting.
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	done := make(chan struct{})
	go func() {
		defer close(done)
		writer.CloseWithError(r.run(ctx, stdin, writer, args))
	}()
	stop = func() {
		cancel()
		<-done
	}
	return bufio.NewReaderSize(reader, 64<<10), stop
}

// WithoutFilters returns r with every clean, smudge and process filter turned
// off, which a command that reads working files needs. Git has no switch for
// this, so each driver is blanked by name.
func (r *Repo) WithoutFilters(ctx context.Context) (*Repo, error) {
	const drivers = `^filter\..*\.(clean|smudge|process|required)$`
	keys, err := r.Output(ctx, "", "config", "-z", "--name-only", "--get-regexp", drivers)
	if err != nil && ExitCode(err) != 1 { // 1 is "no such key".
		return nil, err
	}
	plain := *r
	plain.options = slices.Clone(r.options)
	for _, key := range Records(keys) {
		if strings.Contains(key, "=") { // -c would cut the name there.
			plain.options = append(plain.options, "--config-env="+key+"="+emptyVariable)
		} else {
			plain.options = append(plain.options, "-c", key+"=")
		}
	}
	return &plain, nil
}

// internals are the entries of a bare repository.
var internals = []string{
	"HEAD", "FETCH_HEAD", "config", "description", "packed-refs", "hooks", "info", "logs", "objects", "refs", "worktrees",
}

// IsInternal reports whether a path of a commit lies in a bare repository that
// was committed along with the code. Only the name can tell: NAME.git or .bare.
func IsInternal(local string) bool {
	if !strings.Contains(local, ".git/") && !strings.Contains(local, ".bare/") {
		return false
	}
	names := strings.Split(local, "/")
	for i, dir := range names[:len(names)-1] {
		if (strings.HasSuffix(dir, ".git") || dir == ".bare") && slices.Contains(internals, names[i+1]) {
			return true
		}
	}
	return false
}
