package shell

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/message"
)

// maxMirror bounds the bytes that one mirror is made from: a few million files.
const maxMirror = 256 << 20

// listings are the directories of a mirror. A walk's start is listed three
// levels deep, which shows the usual ignored directories without entering them,
// and then whatever the walk wants from there is listed to the bottom.
type listings struct {
	dirs     map[string]*listing // by absolute path, as are the others
	edges    map[string]bool     // directories at which a listing stopped for depth
	large    map[string]bool     // files over the size limit
	wanted   map[string]bool     // directories that the current try could not list
	received int
}

type listing struct {
	entries []dirfd.Entry
	err     error
}

func newListings() listings {
	return listings{dirs: map[string]*listing{}, edges: map[string]bool{}, large: map[string]bool{}}
}

func (l *listings) charge(bytes int) error {
	l.received += bytes
	if l.received > maxMirror {
		return &BeyondError{Why: message.TreeTooLargeFromAfar.Errorf("the tree is too large to list from afar")}
	}
	return nil
}

// A request is a step that lists some directories.
type request struct {
	step
	base string   // the directory that it runs in
	dirs []string // as it names them
}

func (r request) abs(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(r.base, name)
}

// requests returns the steps that list what is wanted; without deep, only the starts.
func (p *mirror) requests(deep bool) (requests []request) {
	size := strconv.FormatInt(p.host.opts.MaxFileSize, 10)
	var edges []string
	for _, dir := range slices.Sorted(maps.Keys(p.wanted)) {
		if !p.edges[dir] {
			requests = append(requests, request{command("peek", size, dir), dir, []string{"."}})
		} else if deep {
			edges = append(edges, operand(p.host.guard.Shown(dir)))
		}
	}
	steps, given := overNames([]string{"list", size, ""}, edges)
	for i, step := range steps {
		requests = append(requests, request{step, p.host.guard.Root(), given[i]})
	}
	return requests
}

// add takes in the outcome of a request: records of a letter, a path and a NUL.
func (l *listings) add(r request, o outcome) {
	entries, opened := map[string][]dirfd.Entry{}, map[string]error{}
	for _, name := range r.dirs {
		opened[r.abs(name)] = fs.ErrNotExist
	}
	for record := range strings.SplitSeq(string(o.out), "\x00") {
		if record == "" {
			continue
		}
		e := dirfd.Entry{Path: r.abs(record[1:])}
		switch record[0] {
		case 'd':
			e.Kind, opened[e.Path] = dirfd.Directory, nil
		case 'x':
			e.Kind, opened[e.Path] = dirfd.Directory, fs.ErrPermission
		case 'p':
			// Listed as an edge, one that was pruned for its name would be pruned again.
			name := path.Base(e.Path)
			e.Kind, l.edges[e.Path] = dirfd.Directory, name != "node_modules" && name != ".git"
		case 'F':
			e.Kind, l.large[e.Path] = dirfd.Regular, true
		case 'f':
			e.Kind = dirfd.Regular
		case 'l':
			e.Kind = dirfd.Symlink
		}
		entries[path.Dir(e.Path)] = append(entries[path.Dir(e.Path)], e)
	}
	if err := unexplained(o); err != nil {
		// Any part of the output may be missing, so none of it can be called whole.
		for _, name := range r.dirs {
			opened[r.abs(name)] = err
		}
	}
	for dir, err := range opened {
		if l.dirs[dir] == nil {
			l.dirs[dir] = &listing{entries[dir], err}
		}
	}
}

// unexplained returns a failure of find that its records do not account for.
func unexplained(o outcome) error {
	if o.status == 0 || o.status == statusWrongKind {
		return nil
	}
	for complaint := range strings.SplitSeq(o.stderr, "\n") {
		cause := causeOf(complaint)
		expected := dirfd.Gone(cause) || errors.Is(cause, fs.ErrPermission)
		if !strings.HasPrefix(complaint, "find: ") || !expected {
			return errors.New("find failed: " + complaint)
		}
	}
	return nil
}

// listed returns the kind of an entry, if its directory's listing settles that.
func (l *listings) listed(abs string) (dirfd.Kind, error) {
	parent := l.dirs[path.Dir(abs)]
	if parent == nil || parent.err != nil {
		return 0, errPending
	}
	var err error = syscall.ENOENT
	for _, e := range parent.entries {
		if e.Path == abs {
			return e.Kind, nil
		} else if strings.EqualFold(e.Path, abs) {
			err = errPending // that disk may ignore case
		}
	}
	return 0, err
}

// Open returns a directory of the mirror. Whether it exists shows when it is used.
func (p *mirror) Open(abs string) (dirfd.Dir, error) { return dir{p, path.Clean(abs)}, nil }

type dir struct {
	mirror *mirror
	path   string
}

func (d dir) OpenDir(name string) (dirfd.Dir, error) { return d.mirror.Open(d.path + "/" + name) }

// Entries gives absolute paths, which is the only prefix that the walk asks for.
func (d dir) Entries(string, *dirfd.Buffer) ([]dirfd.Entry, error) {
	p := d.mirror
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.dirs[d.path]
	if l != nil {
		return l.entries, l.err
	}
	p.wanted[d.path] = true
	return nil, errPending
}

// Read serves the ignore files. What is searched is read in batches instead.
func (d dir) Read(name string, buf *dirfd.Buffer) ([]byte, error) {
	abs := path.Join(d.path, name)
	if _, err := d.mirror.listed(abs); errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	o, err := d.mirror.ask("show", strconv.FormatInt(buf.Limit, 10), abs)
	return o.out, err
}

func (dir) Open(string) (*os.File, error)   { return nil, errors.ErrUnsupported }
func (dir) Stat(string) (dirfd.Stat, error) { return dirfd.Stat{}, errors.ErrUnsupported }
func (dir) Local() (int, bool)              { return 0, false }
func (dir) Close()                          {}
