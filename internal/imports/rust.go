package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A crate is a Cargo.toml.
type crate struct {
	dir, name string
	lib       string
	roots     []string          // the files that it names as targets
	deps      map[string]string // name in code to directory, which is empty for one from a registry
}

func (r *Resolver) crate(manifest string) *crate {
	if c := r.crates[manifest]; c != nil {
		return c
	}
	dir := path.Dir(manifest)
	c := &crate{dir: dir, lib: path.Join(dir, "src/lib.rs"), deps: map[string]string{}}
	r.crates[manifest] = c
	section := ""
	for line := range strings.Lines(string(r.read(manifest))) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			section = strings.Trim(line, "[] ")
		} else if key, value, ok := strings.Cut(line, "="); ok {
			c.set(section, strings.TrimSpace(key), value)
		}
	}
	return c
}

func (c *crate) set(section, key, value string) {
	text := strings.Trim(value, ` "'`)
	_, table, isDep := strings.Cut(section, "dependencies")
	switch {
	case isDep:
		// a.path = "p" is the same as path = "p" under [dependencies.a].
		name, setting, _ := strings.Cut(strings.TrimPrefix(table+"."+key, ".")+".", ".")
		name = rustName(name)
		if _, known := c.deps[name]; !known {
			c.deps[name] = ""
		}
		if setting == "path." {
			c.deps[name] = path.Join(c.dir, text)
		}
		for field := range strings.SplitSeq(strings.Trim(value, " {}"), ",") {
			if key, dir, _ := strings.Cut(field, "="); strings.TrimSpace(key) == "path" {
				c.deps[name] = path.Join(c.dir, strings.Trim(dir, ` "'`))
			}
		}
	case key == "name" && (section == "lib" || section == "package" && c.name == ""):
		c.name = rustName(text)
	case key == "path" && section == "lib":
		c.lib = path.Join(c.dir, text)
	case key == "path":
		c.roots = append(c.roots, path.Join(c.dir, text))
	}
}

func rustName(name string) string { return strings.ReplaceAll(strings.Trim(name, `"`), "-", "_") }

// crateOf returns the crate around a file. Without Cargo it has no name.
func (r *Resolver) crateOf(file string) *crate {
	if manifest, ok := r.above(path.Dir(file), "Cargo.toml"); ok {
		return r.crate(manifest)
	}
	return &crate{}
}

func (r *Resolver) isCrateRoot(file string) bool {
	c, base := r.crateOf(file), path.Base(file)
	place := strings.TrimPrefix(path.Dir(file), c.dir+"/")
	return base == "lib.rs" || base == "main.rs" || file == c.lib || file == path.Join(c.dir, "build.rs") || slices.Contains(c.roots, file) ||
		base != "mod.rs" && listed(" tests examples benches src/bin ", place)
}

// moduleDir returns the directory that holds the submodules of a file.
func (r *Resolver) moduleDir(file string) string {
	if path.Base(file) == "mod.rs" || r.isCrateRoot(file) {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, ".rs")
}

// parentModule returns the file that declares a file as its module, going by their places.
func (r *Resolver) parentModule(file string) (string, bool) {
	if r.isCrateRoot(file) {
		return "", false
	}
	dir, c := path.Dir(r.moduleDir(file)), r.crateOf(file)
	parents := []string{path.Join(dir, "mod.rs"), dir + ".rs", path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")}
	for _, root := range append([]string{c.lib}, c.roots...) {
		if path.Dir(root) == dir {
			parents = append(parents, root)
		}
	}
	return r.first(slices.DeleteFunc(parents, func(p string) bool { return p == file || dir == "." && p == "..rs" })...)
}

func (r *Resolver) submodule(dir, name string) (string, bool) {
	name = strings.TrimPrefix(name, "r#")
	return r.first(path.Join(dir, name+".rs"), path.Join(dir, name, "mod.rs"))
}

func (r *Resolver) rust(from string, imp syntax.Import, inside []string) Resolution {
	dir := path.Join(r.moduleDir(from), path.Join(inside...))
	switch imp.Kind {
	case syntax.ImportMod:
		if found, ok := r.submodule(dir, imp.Path); ok {
			return file(found)
		}
		// A file that #[path] names keeps its modules beside it.
		if found, ok := r.submodule(path.Dir(from), imp.Path); ok && found != from {
			return Resolution{Status: Candidate, Files: []string{found}, Why: "if this file is a crate root"}
		}
		return missing(dir)
	case syntax.ImportModPath:
		if len(inside) == 0 {
			dir = path.Dir(from)
		}
		if name := path.Join(dir, imp.Path); r.has(name) {
			return file(name)
		}
		return missing(path.Join(dir, imp.Path))
	}

	parts := strings.Split(strings.TrimPrefix(imp.Path, "::"), "::")
	at, rest := from, slices.Clone(inside)
	switch parts[0] {
	case "crate", "$crate":
		for parent, ok := r.parentModule(at); ok; parent, ok = r.parentModule(at) {
			at = parent
		}
		parts, rest = parts[1:], nil
	case "self":
		parts = parts[1:]
	case "super":
	default:
		if _, ok := r.submodule(dir, parts[0]); !ok || listed(" std core alloc ", parts[0]) && len(parts) > 1 && !r.isCrateRoot(from) {
			res := r.otherCrate(from, parts[0])
			if res.Status != Resolved {
				return res
			}
			at, parts, rest = res.Files[0], parts[1:], nil
		}
	}
	for ; len(parts) > 0 && parts[0] == "super"; parts = parts[1:] {
		if len(rest) > 0 {
			rest = rest[:len(rest)-1]
		} else if parent, ok := r.parentModule(at); ok {
			at = parent
		} else {
			return unresolved("its parent module was not found")
		}
	}
	return r.descend(at, append(rest, parts...))
}

// descend follows a path through the modules that have files.
func (r *Resolver) descend(at string, parts []string) Resolution {
	for ; len(parts) > 0; parts = parts[1:] {
		next, ok := r.submodule(r.moduleDir(at), parts[0])
		// The second test keeps a case-blind file system from taking Error for error.rs.
		if !ok || next == at || parts[0] != strings.ToLower(parts[0]) {
			break
		}
		at = next
	}
	return Resolution{Status: Resolved, Files: []string{at}, Rest: parts}
}

func (r *Resolver) otherCrate(from, name string) Resolution {
	if listed(" std core alloc proc_macro test ", name) {
		return Resolution{Status: Standard}
	}
	own := r.crateOf(from)
	if own.name == name && r.has(own.lib) {
		return file(own.lib)
	}
	dir, declared := own.deps[name]
	// A dependency may take its place from the workspace, above.
	for above := range upFrom(path.Dir(from)) {
		if manifest := path.Join(above, "Cargo.toml"); declared && dir == "" && r.has(manifest) {
			dir = r.crate(manifest).deps[name]
		}
	}
	switch {
	case dir != "":
		lib := r.crate(path.Join(dir, "Cargo.toml")).lib
		if r.has(lib) {
			return file(lib)
		}
		return missing(lib)
	case declared:
		return Resolution{Status: External}
	case own.dir != "":
		return unresolved("not a module here or a dependency in Cargo.toml")
	}
	if roots := r.endingIn(name + "/lib.rs"); len(roots) == 1 {
		return Resolution{Status: Resolved, Files: roots, Why: "the only crate of that name"}
	}
	return Resolution{Status: External}
}

func (r *Resolver) rustClues(target string) []Clue {
	dir := r.moduleDir(target)
	children := Clue{`\bsuper\b`, dir}
	if !r.isCrateRoot(target) {
		return []Clue{word(path.Base(dir)), children}
	}
	clues := []Clue{children, {`\bcrate::`, dir}, word(lang.Stem(target))}
	if c := r.crateOf(target); c.lib == target {
		clues[2] = word(c.name)
	} else if c.dir == "" {
		clues[2] = word(path.Base(dir))
	}
	return clues
}
