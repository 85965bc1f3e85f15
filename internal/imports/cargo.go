package imports

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A crate is a Cargo.toml.
type crate struct {
	dir string
	// pkg is the name that manifests use, and name the one that code does.
	pkg, name string
	lib       string
	roots     []string // the other files that it names as targets

	dependencies []dependency
	// shared is what a workspace offers to its members.
	shared []dependency
	// patches put directories in the place of packages from a registry.
	patches []dependency
}

// A dependency is an entry in one of a Cargo.toml's tables of them.
type dependency struct {
	key string
	// pkg differs from key if the dependency is renamed.
	pkg string
	// dir is empty for a package from a registry or from git.
	dir string
	// inherited says that the workspace gives pkg and dir.
	inherited bool
}

func (r *Resolver) crate(manifest string) *crate {
	return remember(r, "cargo", manifest, func(c *crate) {
		saved := r.readTOML(manifest)
		c.dir = path.Dir(manifest)
		c.pkg = tomlString(saved, "package", "name")
		c.name = rustName(cmp.Or(tomlString(saved, "lib", "name"), c.pkg))
		c.lib = path.Join(c.dir, cmp.Or(tomlString(saved, "lib", "path"), "src/lib.rs"))
		for _, kind := range []string{"bin", "test", "example", "bench"} {
			targets, _ := saved[kind].([]any)
			for _, target := range targets {
				c.addRoot(tomlString(target, "path"))
			}
		}
		c.addRoot(tomlString(saved, "package", "build"))

		sections := []any{saved}
		for _, target := range tomlTable(saved["target"]) {
			sections = append(sections, target)
		}
		for _, section := range sections {
			for _, table := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
				c.dependencies = append(c.dependencies, c.readDependencies(tomlAt(section, table))...)
			}
		}
		c.shared = c.readDependencies(tomlAt(saved, "workspace", "dependencies"))
		for _, registry := range tomlTable(saved["patch"]) {
			c.patches = append(c.patches, c.readDependencies(registry)...)
		}
	})
}

func (c *crate) addRoot(name string) {
	if name != "" {
		c.roots = append(c.roots, path.Join(c.dir, name))
	}
}

func (c *crate) readDependencies(table any) (dependencies []dependency) {
	for key, entry := range tomlTable(table) {
		d := dependency{key: key, pkg: cmp.Or(tomlString(entry, "package"), key)}
		d.inherited = tomlAt(entry, "workspace") == true
		dir := tomlString(entry, "path")
		if dir != "" {
			d.dir = path.Join(c.dir, dir)
		}
		dependencies = append(dependencies, d)
	}
	return dependencies
}

func rustName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// crateOf returns the crate around a file. Without Cargo it has no name.
func (r *Resolver) crateOf(file string) *crate {
	if manifest, ok := r.above(path.Dir(file), "Cargo.toml"); ok {
		return r.crate(manifest)
	}
	return &crate{}
}

func (r *Resolver) crateIn(dir string) *crate { return r.crate(path.Join(dir, "Cargo.toml")) }

// dependenciesOf maps the names that a crate's code knows to its dependencies,
// with what the workspace above says of them.
func (r *Resolver) dependenciesOf(c *crate) map[string]*dependency {
	return *remember(r, "cargo dependencies", c.dir, func(byName *map[string]*dependency) {
		*byName = map[string]*dependency{}
		var shared, patches []dependency
		for dir := range upFrom(c.dir) {
			if c.dir != "" && r.has(path.Join(dir, "Cargo.toml")) {
				shared = append(shared, r.crateIn(dir).shared...)
				patches = append(patches, r.crateIn(dir).patches...)
			}
		}
		for _, d := range c.dependencies {
			i := slices.IndexFunc(shared, func(offered dependency) bool { return offered.key == d.key })
			if i >= 0 && d.inherited {
				d = shared[i]
			}
			i = slices.IndexFunc(patches, func(patch dependency) bool { return patch.pkg == d.pkg })
			if i >= 0 && d.dir == "" {
				d.dir = patches[i].dir
			}
			// Code knows a dependency by its library's name, unless it is renamed.
			name := rustName(d.key)
			if d.dir != "" && d.key == d.pkg {
				name = cmp.Or(r.crateIn(d.dir).name, name)
			}
			known := (*byName)[name]
			if known == nil || known.dir == "" {
				(*byName)[name] = &d
			}
		}
	})
}

func (r *Resolver) dependencyNamed(c *crate, name string) *dependency {
	return r.dependenciesOf(c)[name]
}

// crateNames returns every name by which code in the tree may know a crate.
func (r *Resolver) crateNames(c *crate) []string {
	names := []string{cmp.Or(c.name, rustName(path.Base(c.dir)))}
	for _, manifest := range r.Named("Cargo.toml") {
		for name, d := range r.dependenciesOf(r.crate(manifest)) {
			if d.dir == c.dir || d.pkg == c.pkg {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// libsNamed returns the roots of the tree's libraries that have a name. One
// whose manifest gives none goes by its directory's.
func (r *Resolver) libsNamed(name string) []string {
	byName := remember(r, "cargo names", "", func(byName *map[string][]string) {
		*byName = map[string][]string{}
		for _, manifest := range r.Named("Cargo.toml") {
			c := r.crate(manifest)
			name := rustName(cmp.Or(c.pkg, path.Base(c.dir)))
			(*byName)[name] = append((*byName)[name], r.existing(c.lib)...)
		}
	})
	return (*byName)[rustName(name)]
}

// otherCrate resolves the first name of a path that is no module here.
func (r *Resolver) otherCrate(from, name string) Resolution {
	if listed(" std core alloc proc_macro test ", name) {
		return Resolution{Status: Standard}
	}
	own := r.crateOf(from)
	if own.name == name && r.has(own.lib) {
		return file(own.lib)
	}
	d := r.dependencyNamed(own, name)
	switch {
	case d != nil && d.dir != "":
		lib := r.crateIn(d.dir).lib
		if r.has(lib) {
			return file(lib)
		}
		return missing(lib)
	case d != nil:
		res := Resolution{Status: External}
		res.addAlternatives("if this copy is used instead of the registry's", r.libsNamed(d.pkg)...)
		return res
	case own.dir != "":
		res := unresolved("not a module here or a dependency in Cargo.toml")
		res.addAlternatives("although Cargo.toml does not say so", r.libsNamed(name)...)
		return res
	}
	roots := r.endingIn(name + "/lib.rs")
	if len(roots) == 1 {
		return Resolution{Status: Resolved, Files: roots, Why: "the only crate of that name"}
	}
	return Resolution{Status: External}
}

// rustInstalled finds a crate where cargo vendor puts it.
func (r *Resolver) rustInstalled(at request) Resolution {
	parts := strings.Split(strings.TrimPrefix(at.Path, "::"), "::")
	d := r.dependencyNamed(r.crateOf(at.from), parts[0])
	if d == nil {
		return Resolution{Status: External}
	}
	for dir := range upFrom(path.Dir(at.from)) {
		if home, ok := r.install(path.Join(dir, "vendor", d.pkg)); ok && r.has(r.crateIn(home).lib) {
			return r.descend(r.crateIn(home).lib, parts[1:])
		}
	}
	return Resolution{Status: External}
}
