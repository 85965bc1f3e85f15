package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const submoduleMode = "160000"

// A version is a path's state on one side of a comparison.
type version struct {
	path, mode string
	blob       string // empty when absent, or a working file that git has not hashed
}

func (v version) regular() bool { return strings.HasPrefix(v.mode, "100") }

// An entry is one record of git's raw diff format.
type entry struct{ old, new version }

// file describes e, unless neither side is a regular file. A file that became
// a symlink is therefore deleted, and the reverse is added.
func (e entry) file() (File, bool) {
	switch {
	case !e.old.regular():
		return File{Path: e.new.path, Status: Added, NewBlob: e.new.blob}, e.new.regular()
	case !e.new.regular():
		return File{Path: e.old.path, OldPath: e.old.path, Status: Deleted, OldBlob: e.old.blob}, true
	}
	file := File{Path: e.new.path, OldPath: e.old.path, Status: Modified, OldBlob: e.old.blob, NewBlob: e.new.blob}
	if file.Path != file.OldPath {
		file.Status = Renamed
	}
	return file, true
}

// diff runs diff-tree or diff-index under the root. With --relative, a file
// that moved across the root's edge is added or deleted, not renamed.
func (r *repository) diff(ctx context.Context, command string, args ...string) ([]entry, error) {
	options := []string{command, "--raw", "-z", "--no-abbrev", "--relative", "-l1000", "--no-ext-diff", "--no-textconv"}
	run := func(renames string) (string, error) {
		return r.git(ctx, "", slices.Concat(options, []string{renames}, args, []string{"--", "."})...)
	}
	out, err := run("-M")
	if wouldFetch(err) { // Exact renames are found without reading blobs.
		out, err = run("-M100%")
	}
	if err != nil {
		return nil, err
	}
	var entries []entry
	// Each is ":mode mode blob blob status", a path, and a second path for a rename.
	for fields := records(out); len(fields) > 0; {
		header := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		last := 1
		if len(header) == 5 && header[4][0] == 'R' {
			last = 2
		}
		if len(header) != 5 || last >= len(fields) {
			return nil, fmt.Errorf("git %s printed an unexpected record", command)
		}
		entries = append(entries, entry{
			old: version{path: fields[1], mode: header[0], blob: unlessZero(header[2])},
			new: version{path: fields[last], mode: header[1], blob: unlessZero(header[3])},
		})
		fields = fields[last+1:]
	}
	return entries, nil
}

func unlessZero(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}
