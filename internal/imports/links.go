package imports

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
)

// A link is a symlink, and the real path of the file or directory that it leads to.
type link struct{ name, real string }

// maxLinkedFiles bounds the second names that links give to files, since each
// link to a large directory repeats all of it.
const maxLinkedFiles = 200_000

// AddLinks lets imports pass through symlinks. It maps each link to the real
// path that it leads to. Resolutions always give real paths.
func (r *Resolver) AddLinks(links map[string]string) {
	var second []string
	for _, name := range slices.Sorted(maps.Keys(links)) {
		target := links[name]
		behind := r.Below(target)
		if r.isListed(target) {
			behind = []string{target}
		}
		if len(behind) == 0 || len(second)+len(behind) > maxLinkedFiles {
			continue
		}
		r.links = append(r.links, link{name, target})
		r.targets[name] = target
		for _, f := range behind {
			second = append(second, rebase(f, target, name))
		}
	}
	r.add(second)
}

// rebase returns the path that name has if the directory from is called to.
func rebase(name, from, to string) string {
	if from == "." {
		return path.Join(to, name)
	}
	return path.Join(to, strings.TrimPrefix(name, from))
}

// realPath returns the path of a file or directory with no link in it.
func (x *index) realPath(name string) string {
	for end := 1; end <= len(name); end++ {
		if end < len(name) && name[end] != '/' {
			continue
		}
		target, isLink := x.targets[name[:end]]
		if isLink {
			return rebase(name, name[:end], target)
		}
	}
	return name
}

// namesOf returns a file's real path, and the paths that reach it through a link.
func (x *index) namesOf(file string) []string {
	names := []string{file}
	for _, l := range x.links {
		if guard.Within(l.real, file) {
			names = append(names, rebase(file, l.real, l.name))
		}
	}
	return names
}

// throughLinks gives the real path of everything in a resolution.
func (x *index) throughLinks(res Resolution) Resolution {
	if len(x.links) == 0 {
		return res
	}
	res.Files = slices.Clone(res.Files)
	for i, f := range res.Files {
		res.Files[i] = x.realPath(f)
	}
	res.Files = slices.Compact(res.Files)
	res.Also = slices.Clone(res.Also)
	for i := range res.Also {
		res.Also[i].File = x.realPath(res.Also[i].File)
	}
	if res.Dir != "" {
		res.Dir = x.realPath(res.Dir)
	}
	return res
}
