package imports

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
)

// A goModule is a go.mod or go.work file.
type goModule struct {
	dir, name string
	requires  []string
	uses      []string          // directories
	replaced  map[string]string // module path to directory
}

func (r *Resolver) goManifest(name string) *goModule {
	if m := r.goModules[name]; m != nil {
		return m
	}
	m := &goModule{dir: path.Dir(name), replaced: map[string]string{}}
	r.goModules[name] = m
	block := ""
	for line := range strings.Lines(string(r.read(name))) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(strings.NewReplacer(`"`, "", "(", " ( ").Replace(line))
		switch {
		case len(words) == 0:
		case words[0] == ")":
			block = ""
		case len(words) == 2 && words[1] == "(":
			block = words[0]
		case block != "":
			m.add(block, words)
		case len(words) > 1:
			m.add(words[0], words[1:])
		}
	}
	return m
}

func (m *goModule) add(directive string, words []string) {
	switch last := words[len(words)-1]; directive {
	case "module":
		m.name = words[0]
	case "require":
		m.requires = append(m.requires, words[0])
	case "use":
		m.uses = append(m.uses, path.Join(m.dir, words[0]))
	case "replace":
		if strings.HasPrefix(last, ".") {
			m.replaced[words[0]] = path.Join(m.dir, last)
		}
	}
}

// goModulesFor maps the module paths that a module sees in the tree to their directories.
func (r *Resolver) goModulesFor(m *goModule) map[string]string {
	visible, members := map[string]string{}, []*goModule{m}
	if name, ok := r.above(m.dir, "go.work"); ok && slices.Contains(r.goManifest(name).uses, m.dir) {
		work := r.goManifest(name)
		for _, dir := range work.uses {
			members = append(members, r.goManifest(path.Join(dir, "go.mod")))
		}
		members = append(members, work)
	}
	for _, member := range members {
		for name, dir := range member.replaced {
			visible[name] = dir
		}
	}
	for _, member := range members {
		visible[member.name] = member.dir
	}
	delete(visible, "")
	return visible
}

func (r *Resolver) goImport(from, spec string) Resolution {
	if strings.HasPrefix(spec, ".") {
		return r.goPackage(path.Join(path.Dir(from), spec))
	}
	manifest, ok := r.above(path.Dir(from), "go.mod")
	if !ok {
		return r.goWithoutModule(spec)
	}
	m := r.goManifest(manifest)
	// The longest module path wins, whether it is in the tree or only required.
	owner, visible := "", r.goModulesFor(m)
	for name := range upFrom(spec) {
		if _, local := visible[name]; local || slices.Contains(m.requires, name) {
			owner = name
			break
		}
	}
	if dir, local := visible[owner]; local {
		return r.goPackage(path.Join(dir, strings.TrimPrefix(spec, owner)))
	}
	for dir := range upFrom(m.dir) {
		if dir != m.dir && !r.has(path.Join(dir, "go.work")) {
			continue
		}
		if res := r.goPackage(path.Join(dir, "vendor", spec)); res.Status == Resolved {
			return res
		}
	}
	if owner == "" && isGoStandard(spec) {
		return r.goStandard(m, spec)
	}
	for _, name := range r.byBase["go.mod"] {
		if other := r.goManifest(name); other.name != "" && other != m && Within(other.name, spec) && len(other.name) >= len(owner) {
			if res := r.goPackage(path.Join(other.dir, strings.TrimPrefix(spec, other.name))); res.Status == Resolved {
				res.Status, res.Why = Candidate, "no go.work or replace points to this copy"
				return res
			}
		}
	}
	if owner == "" {
		return unresolved("go.mod does not require it")
	}
	return Resolution{Status: External}
}

// goStandard finds a standard package in the tree if that is Go's own source.
func (r *Resolver) goStandard(m *goModule, spec string) Resolution {
	for dir := range upFrom(m.dir) {
		if name := path.Join(dir, "go.mod"); spec != "C" && r.has(name) && r.goManifest(name).name == "std" {
			return r.goPackage(path.Join(dir, spec))
		}
	}
	return Resolution{Status: Standard}
}

// goWithoutModule serves a root that lies inside its module.
func (r *Resolver) goWithoutModule(spec string) Resolution {
	if isGoStandard(spec) {
		return Resolution{Status: Standard}
	}
	for end, more := spec, true; more; _, end, more = strings.Cut(end, "/") {
		if res := r.goPackage(end); res.Status == Resolved {
			res.Status, res.Why = Candidate, "there is no go.mod under the root"
			return res
		}
	}
	return Resolution{Status: External}
}

func isGoStandard(spec string) bool {
	first, _, _ := strings.Cut(spec, "/")
	return !strings.Contains(first, ".")
}

func (r *Resolver) goPackage(dir string) Resolution {
	files := slices.DeleteFunc(r.FilesIn(dir, ".go"), func(f string) bool { return strings.HasSuffix(f, "_test.go") })
	switch {
	case leavesRoot(dir):
		return missing(dir)
	case len(files) == 0:
		return unresolved("no Go files in " + dir)
	}
	return Resolution{Status: Resolved, Dir: dir, Files: files}
}

// GoPathEnd returns the last element of the import path of the package in dir.
func (r *Resolver) GoPathEnd(dir string) string {
	if name := path.Join(dir, "go.mod"); r.has(name) && r.goManifest(name).name != "" {
		return path.Base(r.goManifest(name).name)
	}
	return path.Base(dir)
}

// GoName returns the name by which a file knows a package that it imports
// without an alias. For a package outside the tree it follows convention.
func (r *Resolver) GoName(spec string, res Resolution) string {
	usual := path.Base(spec)
	if len(usual) > 1 && usual[0] == 'v' && strings.Trim(usual[1:], "0123456789") == "" && res.Dir == "" {
		usual = path.Base(path.Dir(spec))
	}
	if res.Dir == "" {
		usual, _, _ = strings.Cut(strings.TrimPrefix(usual, "go-"), ".")
		return usual
	}
	if name, ok := r.goNames[res.Dir]; ok {
		return name
	}
	name := usual
	for _, f := range res.Files {
		// Generators sit among a package's files, as package main.
		if parsed, err := parser.ParseFile(token.NewFileSet(), f, string(r.read(f)), parser.PackageClauseOnly); err == nil && parsed.Name.Name != "main" {
			name = parsed.Name.Name
			break
		}
	}
	r.goNames[res.Dir] = name
	return name
}
