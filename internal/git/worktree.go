package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// An Index is what git knows about a working tree besides its changes.
type Index struct {
	Submodules []string
	// Absent holds the files that git does not look for on disk, as a sparse
	// checkout left them out.
	Absent map[string]bool
	// Untracked are the files and symlinks that are neither tracked nor ignored,
	// and Nested are such repositories.
	Untracked, Nested []string
}

// Index lists the paths of the working tree that are not plain tracked files.
func (r *Repo) Index(ctx context.Context) (*Index, error) {
	out, err := r.Output(ctx, "", "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	index := &Index{Absent: map[string]bool{}}
	// Each record is "? path", or a letter, "mode id stage", a tab and a path.
	for _, record := range Records(out) {
		letter, rest, _ := strings.Cut(record, " ")
		header, tracked, _ := strings.Cut(rest, "\t")
		switch {
		case letter == "?" && strings.HasSuffix(rest, "/"):
			index.Nested = append(index.Nested, r.Shown(strings.TrimSuffix(rest, "/")))
		case letter == "?":
			index.Untracked = append(index.Untracked, r.Shown(rest))
		case strings.HasPrefix(header, string(Submodule)):
			index.Submodules = append(index.Submodules, r.Shown(tracked))
		case letter == "S":
			index.Absent[r.Shown(tracked)] = true
		}
	}
	index.Submodules = slices.Compact(index.Submodules) // One in conflict has several stages.
	return index, nil
}

// Hash returns the blob id of each working file that can be read. If converted
// is set, line endings and the encoding are first made as git would store them.
// It needs [Repo.WithoutFilters].
func (r *Repo) Hash(ctx context.Context, paths []string, converted bool) (map[string]string, error) {
	conversion := "--no-filters"
	if converted {
		conversion = "--filters"
	}
	blobs := make(map[string]string, len(paths))
	for len(paths) > 0 {
		var lines strings.Builder
		for _, shown := range paths {
			lines.WriteString(quote(r.Prefix+r.Local(shown)) + "\n")
		}
		out, err := r.Output(ctx, lines.String(), "hash-object", conversion, "--stdin-paths")
		if err != nil && ExitCode(err) != fatal {
			return nil, err
		}
		ids := strings.Fields(out)
		for i := range min(len(ids), len(paths)) {
			blobs[paths[i]] = ids[i]
		}
		// Git stops at a file that it cannot read, so go on after that one.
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

// Encodings returns the working-tree-encoding attribute of those paths that have one.
func (r *Repo) Encodings(ctx context.Context, paths []string) (map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, shown := range paths {
		input.WriteString(r.Local(shown) + "\x00")
	}
	out, err := r.Output(ctx, input.String(), "check-attr", "-z", "--stdin", "working-tree-encoding")
	if err != nil {
		return nil, err
	}
	encodings := map[string]string{}
	for answer := range slices.Chunk(Records(out), 3) { // a path, the attribute and its value
		if len(answer) == 3 && !slices.Contains([]string{"unspecified", "unset", "set", ""}, answer[2]) {
			encodings[r.Shown(answer[0])] = answer[2]
		}
	}
	return encodings, nil
}

// IsIgnored reports whether a rule of the repository ignores Dir.
func (r *Repo) IsIgnored(ctx context.Context) bool {
	_, err := r.Output(ctx, "", "--no-literal-pathspecs", "check-ignore", "--quiet", "--", ".")
	return err == nil
}
