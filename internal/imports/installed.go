package imports

import (
	"path"
	"strings"
)

// A Lister returns the real path of a directory that a walk may leave out, and
// the real paths of the files below it that match any of the globs, or all of
// them if there is none. It returns nothing for what is absent or may not be shown.
type Lister func(dir string, globs ...string) (realDir string, files []string)

// SeeInstalled makes imports lead on into the dependencies that are installed
// under the root, in node_modules, a virtual environment or vendor. A dependency
// is listed when an import first names it.
func (r *Resolver) SeeInstalled(list Lister) { r.list = list }

// install adds the files of a dependency to the index. It returns its real
// directory, and whether it has any files.
func (r *Resolver) install(dir string, globs ...string) (realDir string, ok bool) {
	realDir, files := r.installFiles(dir, globs...)
	return realDir, len(files) > 0
}

// installFiles is install for a caller that needs the files.
func (r *Resolver) installFiles(dir string, globs ...string) (realDir string, files []string) {
	type listing struct {
		dir   string
		files []string
	}
	key := path.Join(dir, strings.Join(globs, "\n"))
	found := remember(r, "installed", key, func(found *listing) {
		if leavesRoot(dir) {
			return
		}
		found.dir, found.files = r.list(dir, globs...)
		if len(found.files) > 0 {
			r.add(found.files)
		}
	})
	return found.dir, found.files
}
