package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/git"
)

// fatal is git's exit status when it gives up.
const fatal = 128

func (r *repository) compareWorkTree(ctx context.Context, set *Set) (err error) {
	if r.options, err = git.NoFilters(ctx, r.src, ""); err != nil {
		return err
	}
	tracked, err := r.trackedChanges(ctx, set.Base)
	if err != nil {
		return err
	}
	untracked, nested, err := r.untracked(ctx)
	if err != nil {
		return err
	}
	submodules, err := r.submodules(ctx)
	if err != nil {
		return err
	}
	set.Submodules = slices.Concat(submodules, nested)

	untracked = rejoin(tracked, untracked)
	if tracked, err = r.dropUnchanged(ctx, tracked); err != nil {
		return err
	}
	for _, e := range tracked {
		if file, ok := e.file(); ok {
			file.NewBlob = ""
			set.Files = append(set.Files, file)
		}
	}
	moved := r.pairMoves(ctx, set.Files, untracked)
	for _, path := range untracked {
		if !moved[path] {
			set.Files = append(set.Files, File{Path: path, Status: Untracked})
		}
	}
	return ctx.Err()
}

// trackedChanges lists what differs from base, and what may: "git diff" would
// settle that by rewriting the index. Looking into a submodule would run git
// there, with the submodule's own filters.
func (r *repository) trackedChanges(ctx context.Context, base string) ([]entry, error) {
	if base == "" {
		emptyTree, err := r.git(ctx, "", "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		base = strings.TrimSpace(emptyTree)
	}
	return r.diff(ctx, "diff-index", "--ignore-submodules=all", base)
}

func (r *repository) submodules(ctx context.Context) ([]string, error) {
	out, err := r.git(ctx, "", "ls-files", "-z", "--stage")
	var paths []string
	for record := range strings.SplitSeq(out, "\x00") {
		if strings.HasPrefix(record, submoduleMode) {
			_, path, _ := strings.Cut(record, "\t")
			paths = append(paths, path)
		}
	}
	return paths, err
}

// untracked lists the regular files and the nested repositories that are
// neither tracked nor ignored.
func (r *repository) untracked(ctx context.Context) (files, nested []string, err error) {
	out, err := r.git(ctx, "", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, nil, err
	}
	for _, path := range records(out) {
		if dir, ok := strings.CutSuffix(path, "/"); ok {
			nested = append(nested, dir)
		} else {
			files = append(files, path)
		}
	}
	files, err = r.dropSymlinks(ctx, files)
	return files, nested, err
}

// dropSymlinks removes the symlinks from a list of untracked paths. No git
// command prints an untracked file's type without reading all of it, but
// check-ignore stops at the first path that leads through a symlink, so it is
// asked about a path below each one, and asked again from where it stopped.
func (r *repository) dropSymlinks(ctx context.Context, paths []string) ([]string, error) {
	const fieldsPerAnswer = 4
	var questions strings.Builder
	starts := make([]int, len(paths))
	for i, path := range paths {
		starts[i] = questions.Len()
		questions.WriteString("./" + path + "/x\x00") // "./" keeps a leading colon from being pathspec magic.
	}
	var regular []string
	for i := 0; i < len(paths); {
		out, err := r.git(ctx, questions.String()[starts[i]:],
			"--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
		noneIgnored := git.ExitCode(err) == 1
		if err != nil && !noneIgnored && !strings.Contains(err.Error(), "beyond a symbolic link") {
			return nil, err
		}
		answered := min(strings.Count(out, "\x00")/fieldsPerAnswer, len(paths)-i)
		regular = append(regular, paths[i:i+answered]...)
		i += answered + 1
	}
	return regular, nil
}

// rejoin finds the files that left the index but not the disk, which git calls
// both deleted and untracked, and makes each one entry to be compared. It
// returns the other untracked paths.
func rejoin(tracked []entry, untracked []string) []string {
	deleted := map[string]*entry{}
	for i, e := range tracked {
		if e.old.regular() && !e.new.regular() {
			deleted[e.old.path] = &tracked[i]
		}
	}
	return slices.DeleteFunc(untracked, func(path string) bool {
		e := deleted[path]
		if e != nil {
			e.new = version{path: path, mode: e.old.mode}
		}
		return e != nil
	})
}

// dropUnchanged removes the entries whose working file still has the old
// content. A file is hashed as git would store it, and then as it is, because
// hash-object converts line endings even where the stored blob has CRLF.
func (r *repository) dropUnchanged(ctx context.Context, entries []entry) ([]entry, error) {
	for _, conversion := range []string{"--filters", "--no-filters"} {
		var paths []string
		for _, e := range entries {
			if e.new.blob == "" && e.new.regular() && e.new.mode == e.old.mode && e.new.path == e.old.path {
				paths = append(paths, e.new.path)
			}
		}
		blobs, err := r.hash(ctx, conversion, paths)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e entry) bool {
			blob, ok := blobs[e.new.path]
			return ok && blob == e.old.blob
		})
	}
	return entries, nil
}

// hash returns the blob id of each working file that can be read. The others
// stay changed, so that the search reports them as unreadable.
func (r *repository) hash(ctx context.Context, conversion string, paths []string) (map[string]string, error) {
	blobs := make(map[string]string, len(paths))
	for len(paths) > 0 {
		var lines strings.Builder
		for _, path := range paths {
			lines.WriteString(quote(r.prefix+path) + "\n")
		}
		out, err := r.git(ctx, lines.String(), "hash-object", conversion, "--stdin-paths")
		if err != nil && git.ExitCode(err) != fatal {
			return nil, err
		}
		ids := strings.Fields(out)
		for i := range min(len(ids), len(paths)) {
			blobs[paths[i]] = ids[i]
		}
		paths = paths[min(len(ids)+1, len(paths)):]
	}
	return blobs, nil
}

// quote writes a path in git's C style, so that any name fits on a line.
func quote(path string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(path) {
		if c < ' ' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + `"`
}
