package imports

import (
	"bytes"
	"cmp"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/syntax"
)

func goRules() rules {
	return rules{
		resolve:      (*Resolver).goImport,
		clues:        (*Resolver).goClues,
		manifests:    []string{"go.mod", "go.work"},
		keywords:     []string{"import"},
		scan:         scanGo,
		lastName:     (*Resolver).goLastName,
		loads:        (*Resolver).goEmbeds,
		loadsAnyFile: true,
		install:      (*Resolver).goInstalled,
	}
}

// A goModule is a go.mod or go.work file.
type goModule struct {
	dir, name string
	requires  []string
	uses      []string          // directories
	replaced  map[string]string // module path to directory
}

func (r *Resolver) goManifest(name string) *goModule {
	return remember(r, "go", name, func(m *goModule) {
		m.dir = path.Dir(name)
		m.replaced = map[string]string{}
		read := m.readModule
		if path.Base(name) == "go.work" {
			read = m.readWorkspace
		}
		r.noteBroken(name, read(r.read(name)))
	})
}

// anyVersion accepts a branch or a short version, as the go command does before
// it tidies them. Which version is required does not matter here.
func anyVersion(modulePath, _ string) (string, error) {
	_, major, _ := module.SplitPathVersion(modulePath)
	return cmp.Or(module.PathMajorPrefix(major), "v0") + ".0.0", nil
}

func (m *goModule) readModule(text []byte) error {
	// The module's own packages resolve even if the rest is malformed.
	m.name = modfile.ModulePath(text)
	parsed, err := modfile.Parse("go.mod", text, anyVersion)
	if err != nil {
		return err
	}
	for _, required := range parsed.Require {
		m.requires = append(m.requires, required.Mod.Path)
	}
	m.addReplacements(parsed.Replace)
	return nil
}

func (m *goModule) readWorkspace(text []byte) error {
	parsed, err := modfile.ParseWork("go.work", text, anyVersion)
	if err != nil {
		return err
	}
	for _, used := range parsed.Use {
		m.uses = append(m.uses, path.Join(m.dir, used.Path))
	}
	m.addReplacements(parsed.Replace)
	return nil
}

func (m *goModule) addReplacements(replacements []*modfile.Replace) {
	for _, replacement := range replacements {
		if isRelative(replacement.New.Path) {
			m.replaced[replacement.Old.Path] = path.Join(m.dir, replacement.New.Path)
		}
	}
}

// goModulesFor maps the module paths that a module sees in the tree to their directories.
func (r *Resolver) goModulesFor(m *goModule) map[string]string {
	members := []*goModule{m}
	if name, ok := r.above(m.dir, "go.work"); ok && slices.Contains(r.goManifest(name).uses, m.dir) {
		work := r.goManifest(name)
		for _, dir := range work.uses {
			members = append(members, r.goManifest(path.Join(dir, "go.mod")))
		}
		members = append(members, work)
	}
	visible := map[string]string{}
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

func (r *Resolver) goImport(at request) Resolution {
	spec := at.Path
	if strings.HasPrefix(spec, ".") {
		return r.goPackage(path.Join(path.Dir(at.from), spec))
	}
	manifest, ok := r.above(path.Dir(at.from), "go.mod")
	if !ok {
		return r.goWithoutModule(spec)
	}
	m := r.goManifest(manifest)
	// The longest module path wins, whether it is in the tree or only required.
	owner, visible := "", r.goModulesFor(m)
	for name := range upFrom(spec) {
		if visible[name] != "" || slices.Contains(m.requires, name) {
			owner = name
			break
		}
	}
	if dir, ok := visible[owner]; ok {
		return r.goPackage(path.Join(dir, strings.TrimPrefix(spec, owner)))
	}
	for _, vendor := range r.goVendors(m.dir) {
		res := r.goPackage(path.Join(vendor, spec))
		if res.Status == Resolved {
			return res
		}
	}
	if owner == "" && isGoStandard(spec) {
		return r.goStandard(m, spec)
	}
	if res, ok := r.goUnlinkedCopy(m, owner, spec); ok {
		return res
	}
	if owner == "" {
		return unresolved("go.mod does not require it")
	}
	return Resolution{Status: External}
}

// goVendors returns where the module in dir may keep its dependencies.
func (r *Resolver) goVendors(dir string) (vendors []string) {
	for above := range upFrom(dir) {
		if above == dir || r.has(path.Join(above, "go.work")) {
			vendors = append(vendors, path.Join(above, "vendor"))
		}
	}
	return vendors
}

// goInstalled finds a package in a vendor directory that is ignored.
func (r *Resolver) goInstalled(at request) Resolution {
	manifest, _ := r.above(path.Dir(at.from), "go.mod")
	for _, vendor := range r.goVendors(path.Dir(manifest)) {
		if dir, ok := r.install(path.Join(vendor, at.Path), "*.go"); ok {
			return r.goPackage(dir)
		}
	}
	return Resolution{Status: External}
}

// goUnlinkedCopy finds a package in a module of the tree that m is not told to use.
func (r *Resolver) goUnlinkedCopy(m *goModule, owner, spec string) (Resolution, bool) {
	for _, name := range r.Named("go.mod") {
		other := r.goManifest(name)
		if other == m || other.name == "" || !guard.Within(other.name, spec) || len(other.name) < len(owner) {
			continue
		}
		res := r.goPackage(path.Join(other.dir, strings.TrimPrefix(spec, other.name)))
		if res.Status == Resolved {
			res.Status, res.Why = Candidate, "no go.work or replace points to this copy"
			return res, true
		}
	}
	return Resolution{}, false
}

// goStandard finds a standard package in the tree if that is Go's own source.
func (r *Resolver) goStandard(m *goModule, spec string) Resolution {
	for dir := range upFrom(m.dir) {
		manifest := path.Join(dir, "go.mod")
		if spec != "C" && r.has(manifest) && r.goManifest(manifest).name == "std" {
			return r.goPackage(path.Join(dir, spec))
		}
	}
	return Resolution{Status: Standard}
}

// goWithoutModule serves a root that lies inside its module, by the longest end
// of the import path that is a directory.
func (r *Resolver) goWithoutModule(spec string) Resolution {
	parts := strings.Split(spec, "/")
	for start := range parts {
		res := r.goPackage(path.Join(parts[start:]...))
		// A module may be called "app", which looks like a standard package's first name.
		if res.Status == Resolved && (start == 1 && !listed(goStandardRoots, parts[0]) || !isGoStandard(spec)) {
			res.Status, res.Why = Candidate, "there is no go.mod under the root"
			return res
		}
	}
	if isGoStandard(spec) {
		return Resolution{Status: Standard}
	}
	return Resolution{Status: External}
}

// goStandardRoots are the first names of the standard packages that have several.
const goStandardRoots = " archive compress container crypto database debug encoding go hash html image index internal io" +
	" log math mime net os path regexp runtime sync syscall testing text time unicode "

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

func (r *Resolver) goLastName(file string) string { return r.goPathEnd(path.Dir(file)) }

// goPathEnd returns the last element of the import path of the package in dir.
func (r *Resolver) goPathEnd(dir string) string {
	manifest := path.Join(dir, "go.mod")
	if r.has(manifest) && r.goManifest(manifest).name != "" {
		return path.Base(r.goManifest(manifest).name)
	}
	return path.Base(dir)
}

// GoMaySpell returns a test, safe for concurrent use, that a file passes if it can mean
// a top-level name of the package in a directory. It is beside it, or seems to import it.
func (r *Resolver) GoMaySpell(dir, pkg, name string) func(file string, text []byte) bool {
	pathEnd, qualified := []byte(r.goPathEnd(dir)+`"`), []byte(pkg+"."+name)
	return func(file string, text []byte) bool {
		return path.Dir(file) == dir || bytes.Contains(text, pathEnd) || bytes.Contains(text, qualified)
	}
}

func (r *Resolver) goClues(target string) []Clue {
	return []Clue{{Pattern: "[\"/`]" + quote(r.goLastName(target)) + "[\"`]"}}
}

// GoName returns the name by which a file knows a package that it imports
// without an alias. The files of a module share the answer.
func (r *Resolver) GoName(from string, imp syntax.Import) string {
	origin := from
	if !strings.HasPrefix(imp.Path, ".") {
		origin, _ = r.above(path.Dir(from), "go.mod")
	}
	kind := "go name from " + origin
	if r.list != nil {
		kind = "installed " + kind
	}
	return *remember(r, kind, imp.Path, func(name *string) { *name = r.goName(imp.Path, r.Resolve(from, imp)) })
}

// goName returns the name of a package. For one outside the tree it follows convention.
func (r *Resolver) goName(spec string, res Resolution) string {
	usual := path.Base(spec)
	if res.Dir == "" {
		isVersion := len(usual) > 1 && usual[0] == 'v' && strings.Trim(usual[1:], "0123456789") == ""
		if isVersion {
			usual = path.Base(path.Dir(spec))
		}
		usual, _, _ = strings.Cut(strings.TrimPrefix(usual, "go-"), ".")
		return usual
	}
	return *remember(r, "go name", res.Dir, func(name *string) {
		*name = usual
		for _, f := range res.Files {
			parsed, err := parser.ParseFile(token.NewFileSet(), f, string(r.read(f)), parser.PackageClauseOnly)
			// Generators sit among a package's files, as package main.
			if err == nil && parsed.Name.Name != "main" {
				*name = parsed.Name.Name
				return
			}
		}
	})
}

func scanGo(text []byte) (found []syntax.Import, ok bool) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return nil, false
	}
	for _, spec := range parsed.Imports {
		name, _ := strconv.Unquote(spec.Path.Value)
		at := positions.PositionFor(spec.Path.Pos(), false)
		found = append(found, syntax.Import{Path: name, Kind: syntax.ImportPackage, Line: at.Line, Offset: at.Offset})
	}
	return found, true
}

const embedDirective = "//go:embed "

// goEmbeds finds the files that a Go file embeds.
func (r *Resolver) goEmbeds(s *source) {
	for offset := range s.occurrences(embedDirective) {
		before := s.text[bytes.LastIndexByte(s.text[:offset], '\n')+1 : offset]
		if len(bytes.TrimSpace(before)) > 0 || s.hasRole(offset, syntax.RoleString) {
			continue
		}
		line, _, _ := bytes.Cut(s.text[offset+len(embedDirective):], []byte("\n"))
		for pattern := range strings.FieldsSeq(string(line)) {
			pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
			place := path.Join(path.Dir(s.path), pattern)
			files := slices.Concat(r.matchingGlob(place), r.matchingGlob(place+"/**"))
			if len(files) > 0 {
				s.add(Embed, pattern, offset, Resolution{Status: Resolved, Files: files})
			}
		}
	}
}
