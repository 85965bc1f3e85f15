package imports

import (
	"hash/maphash"
	"iter"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
)

// An index answers questions about which files exist.
type index struct {
	sorted []string
	byDir  map[string][]string
	// walked holds only the files that a walk finds, each by its real path. byBase has
	// a number for each, in order: the hash of its base name, and then its index.
	walked []string
	byBase []uint64
	seed   maphash.Seed
	exists func(file string) bool // asked about files that are not in sorted, unless nil
	links  []link
	// targets gives the real path of each link, by its name.
	targets map[string]string
}

func newIndex(files []string) *index {
	if !slices.IsSorted(files) {
		files = slices.Sorted(slices.Values(files))
	}
	x := &index{
		sorted: files, walked: files, byDir: map[string][]string{}, byBase: make([]uint64, len(files)),
		seed: maphash.MakeSeed(), targets: map[string]string{},
	}
	for i, f := range files {
		_, base := splitPath(f)
		x.byBase[i] = x.hash(base) | uint64(i)
	}
	slices.Sort(x.byBase)
	x.addByDir(files)
	return x
}

// addByDir files some sorted paths under their directories. Where those of
// one directory are all together, as most are, they are not copied.
func (x *index) addByDir(files []string) {
	for len(files) > 0 {
		dir, _ := splitPath(files[0])
		end := slices.IndexFunc(files, func(f string) bool {
			other, _ := splitPath(f)
			return other != dir
		})
		if end < 0 {
			end = len(files)
		}
		together := files[:end:end]
		if x.byDir[dir] != nil {
			together = append(x.byDir[dir], together...)
		}
		x.byDir[dir], files = together, files[end:]
	}
}

// hash leaves the lower half of its result for an index.
func (x *index) hash(base string) uint64 { return maphash.String(x.seed, base) << 32 }

// splitPath is path.Dir and path.Base for a path that is already clean.
func splitPath(file string) (dir, base string) {
	i := strings.LastIndexByte(file, '/')
	if i >= 0 {
		return file[:i], file[i+1:]
	}
	return ".", file
}

// add makes files known that a walk does not find. Only an import that spells
// out the way to one reaches it.
func (x *index) add(files []string) {
	files = slices.DeleteFunc(slices.Clone(files), x.isListed)
	slices.Sort(files)
	files = slices.Compact(files)
	x.addByDir(files)
	x.sorted = merged(x.sorted, files)
}

// merged returns the files of a long list and a short one, which are sorted, in order.
func merged(long, short []string) []string {
	all := make([]string, 0, len(long)+len(short))
	for _, f := range short {
		before, _ := slices.BinarySearch(long, f)
		all = append(all, long[:before]...)
		all = append(all, f)
		long = long[before:]
	}
	return append(all, long...)
}

func (x *index) isListed(file string) bool {
	_, found := slices.BinarySearch(x.sorted, file)
	return found
}

func (x *index) has(file string) bool {
	return x.isListed(file) || x.exists != nil && !leavesRoot(file) && x.exists(file)
}

// existing returns those of the files that exist.
func (x *index) existing(files ...string) (found []string) {
	for _, f := range files {
		if x.has(f) {
			found = append(found, f)
		}
	}
	return found
}

// startingWith returns the files whose paths start with prefix. The caller must not change them.
func (x *index) startingWith(prefix string) []string {
	start, _ := slices.BinarySearch(x.sorted, prefix)
	rest := x.sorted[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], prefix) })]
}

// Below returns the files under a directory, sorted. The caller must not change them.
func (x *index) Below(dir string) []string {
	if dir == "." {
		return x.sorted
	}
	return x.startingWith(dir + "/")
}

// first returns the first of the files that exists.
func (x *index) first(files ...string) (string, bool) {
	i := slices.IndexFunc(files, x.has)
	if i >= 0 {
		return files[i], true
	}
	return "", false
}

// hasDir reports whether there is any file below dir.
func (x *index) hasDir(dir string) bool { return dir == "." || len(x.Below(dir)) > 0 }

// FilesIn returns a directory's own files that have an extension, sorted.
func (x *index) FilesIn(dir, ext string) (files []string) {
	for _, f := range x.byDir[dir] {
		if strings.HasSuffix(f, ext) {
			files = append(files, f)
		}
	}
	return files
}

// Named returns the files that have a base name, in any directory, sorted.
func (x *index) Named(base string) (files []string) {
	hash := x.hash(base)
	first, _ := slices.BinarySearch(x.byBase, hash)
	for _, key := range x.byBase[first:] {
		if key>>32 != hash>>32 {
			break
		}
		f := x.walked[uint32(key)]
		if path.Base(f) == base {
			files = append(files, f)
		}
	}
	return files
}

// endingIn returns the files whose last names are those of suffix.
func (x *index) endingIn(suffix string) (files []string) {
	for _, f := range x.Named(path.Base(suffix)) {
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
			if x.isListed(path.Join(dir, name)) {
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
		n := Closeness(from, f)
		switch {
		case n > most:
			most, best = n, []string{f}
		case n == most:
			best = append(best, f)
		}
	}
	return best
}

func leavesRoot(name string) bool { return guard.Within("..", name) }

// without returns the files but one.
func without(files []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(f string) bool { return f == unwanted })
}

// listed reports whether name is in a list of words that begins and ends with a space.
func listed(list, name string) bool { return strings.Contains(list, " "+name+" ") }
