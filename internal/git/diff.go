package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Mode is the type and permissions of an entry, in octal as git prints it.
type Mode string

// The modes that are not those of a plain file.
const (
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Submodule  Mode = "160000"
)

// A Version is one state of a path.
type Version struct {
	Path string
	Mode Mode
	// ID names the blob, or a submodule's commit. It is empty where the path is
	// absent, and for a working file that git has not hashed.
	ID string
}

// Regular reports whether v is a file, and not absent, a symlink or a submodule.
func (v Version) Regular() bool { return strings.HasPrefix(string(v.Mode), "100") }

// An Entry is a path that differs between two states. Its two paths differ if
// it was renamed.
type Entry struct{ Old, New Version }

// rawOptions ask for entries alone, whatever the settings say. With --relative,
// a file that moved across the root's edge is added or deleted, not renamed.
var rawOptions = []string{"--raw", "-z", "--no-abbrev", "--relative", "-l1000", "--no-ext-diff", "--no-textconv"}

// DiffCommits lists what differs between two commits or trees.
func (r *Repo) DiffCommits(ctx context.Context, base, target string) ([]Entry, error) {
	return r.diff(ctx, "diff-tree", "-r", "--ignore-submodules=none", base, target)
}

// DiffWorkTree lists the tracked paths that differ from a commit or tree, and
// those that may: "git diff" would settle that by rewriting the index. It needs
// [Repo.WithoutFilters]. It does not look into submodules, which would run git
// there with their own filters.
func (r *Repo) DiffWorkTree(ctx context.Context, base string) ([]Entry, error) {
	return r.diff(ctx, "diff-index", "--ignore-submodules=dirty", base)
}

func (r *Repo) diff(ctx context.Context, subcommand string, args ...string) ([]Entry, error) {
	run := func(renames string) (string, error) {
		return r.Output(ctx, "", slices.Concat([]string{subcommand, renames}, rawOptions, args, r.pathspec(nil))...)
	}
	out, err := run("-M")
	if errors.Is(err, ErrNotFetched) { // Exact renames are found without reading blobs.
		out, err = run("-M100%")
	}
	if err != nil {
		return nil, err
	}
	return r.readEntries(bufio.NewReader(strings.NewReader(out)))
}

// readEntries reads raw entries until something else comes. Each is
// ":mode mode id id status", a path, and a second path for a rename.
func (r *Repo) readEntries(in *bufio.Reader) ([]Entry, error) {
	var entries []Entry
	for {
		next, err := in.Peek(1)
		switch {
		case errors.Is(err, io.EOF):
			return entries, nil
		case err != nil:
			return entries, err
		case next[0] == '\n': // It parts a commit's message from its entries.
			_, _ = in.Discard(1) // It is buffered.
			continue
		case next[0] != ':':
			return entries, nil
		}
		entry, err := r.readEntry(in)
		if err != nil {
			return entries, err
		}
		entries = append(entries, entry)
	}
}

func (r *Repo) readEntry(in *bufio.Reader) (Entry, error) {
	records, err := readRecords(in, 2)
	if err != nil {
		return Entry{}, err
	}
	header := strings.Fields(records[0][1:])
	if len(header) != 5 {
		return Entry{}, fmt.Errorf("git printed the unexpected record %q", records[0])
	}
	oldPath, newPath := records[1], records[1]
	if header[4][0] == 'R' {
		if records, err = readRecords(in, 1); err != nil {
			return Entry{}, err
		}
		newPath = records[0]
	}
	return Entry{
		Old: Version{Path: r.Shown(oldPath), Mode: Mode(header[0]), ID: unlessZero(header[2])},
		New: Version{Path: r.Shown(newPath), Mode: Mode(header[1]), ID: unlessZero(header[3])},
	}, nil
}

// readRecords reads n records that each end with a NUL.
func readRecords(in *bufio.Reader, n int) ([]string, error) {
	records := make([]string, n)
	for i := range records {
		record, err := in.ReadString(0)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, err
		}
		records[i] = record[:len(record)-1]
	}
	return records, nil
}

func unlessZero(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// Files lists every file, symlink and submodule of a commit.
func (r *Repo) Files(ctx context.Context, commit string) ([]Version, error) {
	out, err := r.Output(ctx, "", "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var files []Version
	for _, record := range Records(out) { // Each is "mode type id", a tab and a path.
		header, local, _ := strings.Cut(record, "\t")
		mode, _, _ := strings.Cut(header, " ")
		id := header[strings.LastIndexByte(header, ' ')+1:]
		files = append(files, Version{Path: r.Shown(local), Mode: Mode(mode), ID: id})
	}
	return files, nil
}

// A Step is a commit and the one to compare it with, usually its parent. That
// is empty for a first commit.
type Step struct{ Commit, Parent string }

// DiffSteps lists what each step changes within paths, or everywhere if there
// are none. It finds no renames, and so reads no blob.
func (r *Repo) DiffSteps(ctx context.Context, steps []Step, paths ...string) ([][]Entry, error) {
	return r.diffSteps(ctx, steps, paths, "--no-renames")
}

func (r *Repo) diffSteps(ctx context.Context, steps []Step, paths []string, options ...string) ([][]Entry, error) {
	if len(steps) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, step := range steps {
		input.WriteString(strings.TrimSpace(step.Commit+" "+step.Parent) + "\n")
	}
	diffTree := []string{"diff-tree", "--stdin", "--always", "--root", "-r"}
	args := slices.Concat(diffTree, rawOptions, options, r.pathspec(paths))
	out, stop := r.start(ctx, strings.NewReader(input.String()), args...)
	defer stop()
	all := make([][]Entry, len(steps))
	for i := range all {
		_, err := readRecords(out, 1) // the commit's id
		if err == nil {
			all[i], err = r.readEntries(out)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
