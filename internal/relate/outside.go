package relate

import (
	"slices"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
)

// maxLinks is how many symlinks are followed. Each costs a look at the disk.
const maxLinks = 2000

// realPaths maps symlinks to what they lead to, where the guard allows that.
func (e *Explorer) realPaths(links []string) map[string]string {
	if len(links) > maxLinks {
		e.seen.Gap(message.TooManySymlinks.Errorf(
			"imports were not followed through all of the symlinks, as there are too many"))
	}
	links = slices.Sorted(slices.Values(links))
	paths := map[string]string{}
	for _, link := range links[:min(len(links), maxLinks)] {
		if target, err := e.tree.Resolve(e.ctx, link); err == nil && target.Path != link {
			paths[link] = target.Path
		}
	}
	return paths
}

// seeInstalled lets imports lead on into the dependencies that are installed
// under the root, and reports whether they did not before. It is left until a
// name is asked for that leads there, as following every type in would be slow.
func (e *Explorer) seeInstalled() bool {
	if e.installed {
		return false
	}
	e.installed = true
	e.resolver().SeeInstalled(e.listInstalled)
	e.forget()
	return true
}

// listInstalled is the [imports.Lister] of the explorer's tree, and so is behind its guard.
func (e *Explorer) listInstalled(dir string, globs ...string) (realDir string, files []string) {
	target, err := e.tree.Resolve(e.ctx, dir)
	if err != nil || !target.IsDir {
		return "", nil
	}
	files, _ = e.list(search.Scope{Targets: []guard.Target{target}, Globs: globs, Anchored: true, Ignored: true})
	return target.Path, files
}
