package imports

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An index answers questions about which files exist.
type index struct {
	sorted []string
	exists func(file string) bool // asked about files that are not in sorted, unless nil
	byBase map[string][]string
	byDir  map[string][]string
}

func newIndex(files []string) *index {
	x := &index{sorted: slices.Sorted(slices.Values(files)), byBase: map[string][]string{}, byDir: map[string][]string{}}
	for _, f := range x.sorted {
		dir, base := ".", f
		if i := strings.LastIndexByte(f, '/'); i >= 0 {
			dir, base = f[:i], f[i+1:]
		}
		x.byBase[base] = append(x.byBase[base], f)
		x.byDir[dir] = append(x.byDir[dir], f)
	}
	return x
}

func (x *index) has(file string) bool {
	_, found := slices.BinarySearch(x.sorted, file)
	return found || x.exists != nil && !leavesRoot(file) && x.exists(file)
}

// first returns the first of the files that exists.
func (x *index) first(files ...string) (string, bool) {
	if i := slices.IndexFunc(files, x.has); i >= 0 {
		return files[i], true
	}
	return "", false
}

// hasDir reports whether there is any file below dir.
func (x *index) hasDir(dir string) bool {
	i, _ := slices.BinarySearch(x.sorted, dir+"/")
	return dir == "." || i < len(x.sorted) && strings.HasPrefix(x.sorted[i], dir+"/")
}

// FilesIn returns a directory's own files that have an extension, sorted.
func (x *index) FilesIn(dir, ext string) (files []string) {
	for _, f := range x.byDir[dir] {
		if strings.HasSuffix(f, ext) {
			files = append(files, f)
		}
	}
	return files
}

// Named returns the files that have a base name, in any directory.
func (x *index) Named(base string) []string { return x.byBase[base] }

// endingIn returns the files whose last names are those of suffix.
func (x *index) endingIn(suffix string) (files []string) {
	for _, f := range x.byBase[path.Base(suffix)] {
		if endsIn(f, suffix) {
			files = append(files, f)
		}
	}
	return files
}

// dirsEndingIn returns the directories that hold files and whose last names are those of suffix.
func (x *index) dirsEndingIn(suffix string) (dirs []string) {
	for dir := range x.byDir {
		if endsIn(dir, suffix) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}

// above returns the nearest file with one of the names, in dir or a directory above it.
func (x *index) above(dir string, names ...string) (string, bool) {
	for dir := range upFrom(dir) {
		for _, name := range names {
			if _, found := slices.BinarySearch(x.sorted, path.Join(dir, name)); found {
				return path.Join(dir, name), true
			}
		}
	}
	return "", false
}

func endsIn(name, suffix string) bool {
	rest, ok := strings.CutSuffix(name, suffix)
	return ok && (rest == "" || strings.HasSuffix(rest, "/"))
}

// upFrom yields dir and each directory above it.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}

// Within reports whether name is dir or lies below it.
func Within(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// Closeness counts the leading directories that two files share.
func Closeness(a, b string) (shared int) {
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}

// closest returns those of the files that share the most directories with from.
func closest(from string, files []string) (best []string) {
	most := -1
	for _, f := range files {
		if n := Closeness(from, f); n > most {
			most, best = n, []string{f}
		} else if n == most {
			best = append(best, f)
		}
	}
	return best
}

// oneOf resolves to a file if it is the only one.
func oneOf(files []string) Resolution {
	if len(files) == 1 {
		return file(files[0])
	}
	return Resolution{Status: Candidate, Files: files, Why: "the build chooses"}
}

func leavesRoot(name string) bool { return Within("..", name) }

// missing explains why a path that an import spells out was not found.
func missing(name string) Resolution {
	if leavesRoot(name) {
		return unresolved("outside the root")
	}
	return unresolved("no such file")
}

// listed reports whether name is in a list of words that begins and ends with a space.
func listed(list, name string) bool { return strings.Contains(list, " "+name+" ") }

func quote(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) }

func word(name string) Clue { return Clue{Pattern: `(^|\W)` + quote(name) + `(\W|$)`} }
