package rank

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/rank/weights"
	"github.com/sigrep/sigrep/internal/search"
)

// A pointer is a path of the task that leads to a file.
type pointer struct {
	*task.Path
	// sureness is 1 if the path can mean no other file.
	sureness float64
	// depth counts, for a frame, the frames in the scope that are further in.
	depth int
}

// followPaths returns the pointers to each file. A path from another machine
// leads to the files that share the most of its end.
func followPaths(paths []task.Path, files []search.File) map[string][]pointer {
	if len(paths) == 0 {
		return nil
	}
	byName := map[string][]string{}
	for _, p := range paths {
		for _, segment := range p.Segments {
			byName[plainName(segment)] = nil
		}
	}
	for _, f := range files {
		for _, name := range []string{plainName(path.Base(f.Path)), plainName(lang.KnownAs(f.Path))} {
			if known, ok := byName[name]; ok {
				byName[name] = append(known, f.Path)
			}
		}
	}
	pointers := map[string][]pointer{}
	depth := 0
	for i := range paths {
		p := &paths[i]
		targets, sureness := follow(p, byName)
		for _, target := range targets {
			pointers[target] = append(pointers[target], pointer{p, sureness / float64(len(targets)), depth})
		}
		if p.Frame && sureness == 1 {
			depth++
		}
	}
	return pointers
}

// plainName is how names of files and modules are compared: HttpClient is http_client.
func plainName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// follow returns the files that a path fits best, and how sure it is to mean one of them.
func follow(p *task.Path, byName map[string][]string) (targets []string, sureness float64) {
	// A qualified name goes on past its file, to a type or a member.
	first := len(p.Segments) - 1
	if p.Qualified {
		first = 0
	}
	best, whole := 0, false
	for end := len(p.Segments) - 1; end >= first; end-- {
		for _, file := range byName[plainName(p.Segments[end])] {
			if p.Qualified && !lang.IsSource(file) {
				continue
			}
			dir := path.Dir(file)
			if p.Qualified && !strings.HasPrefix(path.Base(file), lang.KnownAs(file)) {
				dir = path.Dir(dir) // the file stands for its directory
			}
			shared, all := sharedEnd(p.Segments[:end], dir)
			if shared+1 > best {
				best, targets, whole = shared+1, nil, false
			}
			if shared+1 == best && !slices.Contains(targets, file) {
				targets = append(targets, file)
				whole = whole || all
			}
		}
	}
	switch {
	case best > 1, whole && !p.Qualified, p.Qualified && p.Frame:
		return targets, 1
	case p.Qualified:
		return nil, 0 // a variable or a type, which other signals follow
	}
	const nameAlone = 0.3 // it may be another project's file of the same name
	return targets, nameAlone
}

// sharedEnd counts the last segments that are also the last of a directory's,
// and reports whether that used up either.
func sharedEnd(segments []string, dir string) (shared int, all bool) {
	for dir != "." && dir != "/" && shared < len(segments) {
		if plainName(path.Base(dir)) != plainName(segments[len(segments)-1-shared]) {
			return shared, false
		}
		dir = path.Dir(dir)
		shared++
	}
	return shared, true
}

// readPointers sets the signals that come from the task's paths.
func (c *candidate) readPointers() {
	for _, p := range c.pointers {
		switch {
		case p.Frame:
			c.raise(weights.InTrace, p.sureness)
			c.raise(weights.InnermostFrame, p.sureness/float64(1+p.depth))
		case p.Qualified:
			c.raise(weights.ModuleGiven, p.sureness)
		default:
			c.raise(weights.PathGiven, p.sureness)
			if p.Line > 0 {
				c.raise(weights.InnermostFrame, p.sureness)
			}
		}
	}
}
