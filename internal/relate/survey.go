package relate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Survey is a map of a directory. Every file in it is counted in one of the
// Dirs, or is one of the Sources, Tests or Others.
type Survey struct {
	Total   int
	Dirs    []*Dir   // the product's own code first, then by size
	Sources []Source // the most referred to first
	Tests   []string
	Others  []string
}

// A Dir is a directory that a survey sums up and does not open.
type Dir struct {
	Path  string
	Files int
	// Kind is the commonest extension of its code, or else of any file.
	Kind string
	// Largest names what it holds, by bytes of code. A directory ends in a slash.
	Largest []string
	// Aside marks tests, examples, vendored code and what is not code.
	Aside bool

	code  int64
	kinds map[string]int
	dirs  map[string]*Dir
	files []search.File
}

// A Source is a file and the symbols that best describe it.
type Source struct {
	Path string
	File *File // nil if it was not parsed
	// Symbols are the public ones before the others, and the most referred to first.
	Symbols []*syntax.Symbol
	weight  float64
}

// Survey maps the directory dir, which is the start of the question's scope. It
// opens subdirectories for as long as the map stays within about rows lines.
func (e *Explorer) Survey(dir string, rows int) Survey {
	root := &Dir{Path: dir}
	var mu sync.Mutex
	seen, err := e.tree.List(e.ctx, search.Listing{Scope: e.opts.Scope, Stat: true}, func(f search.File) error {
		mu.Lock()
		defer mu.Unlock()
		root.add(f, search.Below(dir, f.Path))
		return nil
	})
	e.fail(err)
	e.cover(seen)

	s := Survey{Total: root.Files}
	var sources []string
	open := func(d *Dir) {
		for _, f := range d.files {
			switch rel := search.Below(dir, f.Path); {
			case lang.IsTest(rel) && root.code > 0:
				s.Tests = append(s.Tests, f.Path)
			case lang.IsSource(rel) || hasHeadings(rel) && (d == root || root.code == 0):
				sources = append(sources, f.Path)
			default:
				s.Others = append(s.Others, f.Path)
			}
		}
		for _, sub := range d.dirs {
			for len(sub.files) == 0 && len(sub.dirs) == 1 {
				sub = slices.Collect(maps.Values(sub.dirs))[0]
			}
			isMinor := lang.PurposeOfDir(search.Below(dir, sub.Path)) != 0 || strings.HasPrefix(path.Base(sub.Path), ".")
			sub.Aside = root.code > 0 && (sub.code == 0 || isMinor)
			s.Dirs = append(s.Dirs, sub)
		}
		slices.SortFunc(s.Dirs, func(a, b *Dir) int {
			return cmp.Or(
				compareBool(a.Aside, b.Aside),
				cmp.Compare(b.code, a.code),
				b.Files-a.Files,
				strings.Compare(a.Path, b.Path))
		})
	}
	for open(root); ; {
		n := toOpen(s.Dirs, root.code, rows-len(sources))
		if n == 0 {
			break
		}
		opening := slices.Clone(s.Dirs[:n])
		s.Dirs = s.Dirs[n:]
		for _, d := range opening {
			open(d)
		}
	}
	for _, d := range s.Dirs {
		d.describe()
	}
	slices.Sort(s.Tests)
	slices.Sort(s.Others)
	slices.Sort(sources)
	s.Sources = e.rankSources(sources)
	return s
}

// toOpen says how many of the first directories to open, given room for some
// rows: all that hold the product's code, or else one that holds most of it.
// Opening some and not their peers would make those look unimportant.
func toOpen(dirs []*Dir, code int64, room int) int {
	n, rows := 0, len(dirs)
	for ; n < len(dirs) && !dirs[n].Aside; n++ {
		rows += dirs[n].rows() - 1
	}
	switch {
	case rows <= room:
		return n
	case n > 0 && dirs[0].code*2 > code && len(dirs)-1+dirs[0].rows() <= room:
		return 1
	}
	return 0
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func codeBytes(f search.File, rel string) int64 {
	if !lang.IsSource(rel) || lang.PurposeOf(rel) != 0 {
		return 0
	}
	// One generated table should not outweigh a package.
	return min(f.Size+1, 100<<10)
}

func (d *Dir) add(f search.File, rel string) {
	code, ext := codeBytes(f, rel), path.Ext(rel)
	weight := 1
	if lang.IsSource(rel) {
		weight = 4
	}
	for {
		if d.kinds == nil {
			d.kinds, d.dirs = map[string]int{}, map[string]*Dir{}
		}
		d.Files++
		d.code += code
		d.kinds[ext] += weight
		name, rest, below := strings.Cut(rel, "/")
		if !below {
			d.files = append(d.files, f)
			return
		}
		if d.dirs[name] == nil {
			d.dirs[name] = &Dir{Path: path.Join(d.Path, name)}
		}
		d, rel = d.dirs[name], rest
	}
}

// rows is how many lines opening d would add.
func (d *Dir) rows() int {
	n := len(d.dirs)
	for _, f := range d.files {
		name := path.Base(f.Path)
		if lang.IsSource(name) && !lang.IsTest(name) || d.code == 0 && hasHeadings(name) {
			n++
		}
	}
	return n
}

func (d *Dir) describe() {
	d.Kind = slices.MaxFunc(slices.Sorted(maps.Keys(d.kinds)), func(a, b string) int { return d.kinds[a] - d.kinds[b] })
	size := map[string]int64{}
	d.measure("", size)
	maps.DeleteFunc(size, func(_ string, n int64) bool { return n == 0 && d.code > 0 })
	d.Largest = slices.Sorted(maps.Keys(size))
	slices.SortStableFunc(d.Largest, func(a, b string) int { return cmp.Compare(size[b], size[a]) })
}

// measure sizes up what d holds. It looks through a directory that holds nearly all of it, such as src.
func (d *Dir) measure(prefix string, size map[string]int64) {
	for name, sub := range d.dirs {
		if sub.code*10 > d.code*8 && strings.Count(prefix, "/") < 2 {
			sub.measure(prefix+name+"/", size)
		} else {
			size[prefix+name+"/"] = sub.code
		}
	}
	for _, f := range d.files {
		size[prefix+path.Base(f.Path)] = min(codeBytes(f, path.Base(f.Path)), d.code)
	}
}

// hasHeadings reports whether a file is a document that has an outline.
func hasHeadings(file string) bool { return syntax.InProcess(file) && lang.Of(file).Form == lang.Text }
