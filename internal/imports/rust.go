package imports

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func rustRules() rules {
	return rules{
		resolve:       (*Resolver).rust,
		clues:         (*Resolver).rustClues,
		manifests:     []string{"Cargo.toml"},
		keywords:      []string{"use", "mod"},
		loads:         (*Resolver).rustLoads,
		loadClues:     (*Resolver).rustClues,
		loadsAnyFile:  true,
		install:       (*Resolver).rustInstalled,
		inlineModules: true,
		brief:         briefRustPath,
	}
}

// briefRustPath keeps a crate, and its first module.
func briefRustPath(usePath string) string {
	parts := strings.Split(usePath, "::")
	if len(parts) > 1 && parts[1] == strings.ToLower(parts[1]) {
		return parts[0] + "::" + parts[1]
	}
	return parts[0]
}

func (r *Resolver) isCrateRoot(file string) bool {
	c, base := r.crateOf(file), path.Base(file)
	place := strings.TrimPrefix(path.Dir(file), c.dir+"/")
	isNamed := file == c.lib || file == path.Join(c.dir, "build.rs") || slices.Contains(c.roots, file)
	isFound := base != "mod.rs" && listed(" tests examples benches src/bin ", place)
	return base == "lib.rs" || base == "main.rs" || isNamed || isFound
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
	return r.first(without(without(parents, file), "..rs")...)
}

func (r *Resolver) submodule(dir, name string) (string, bool) {
	name = strings.TrimPrefix(name, "r#")
	return r.first(path.Join(dir, name+".rs"), path.Join(dir, name, "mod.rs"))
}

func (r *Resolver) rust(at request) Resolution {
	from, imp, inside := at.from, at.Import, at.inside
	dir := path.Join(r.moduleDir(from), path.Join(inside...))
	switch imp.Kind {
	case syntax.ImportMod:
		if found, ok := r.submodule(dir, imp.Path); ok {
			return file(found)
		}
		// A file that #[path] names keeps its modules beside it.
		if found, ok := r.submodule(path.Dir(from), imp.Path); ok && found != from {
			return candidates([]string{found}, "if this file is a crate root")
		}
		return missing(dir)
	case syntax.ImportModPath:
		if len(inside) == 0 {
			dir = path.Dir(from)
		}
		name := path.Join(dir, imp.Path)
		if r.has(name) {
			return file(name)
		}
		return missing(name)
	}
	return r.rustPath(from, imp.Path, inside)
}

// rustPath resolves a path such as crate::a::B to the file of its last module.
func (r *Resolver) rustPath(from, usePath string, inside []string) Resolution {
	dir := path.Join(r.moduleDir(from), path.Join(inside...))
	parts := strings.Split(strings.TrimPrefix(usePath, "::"), "::")
	at, rest := from, slices.Clone(inside)
	switch parts[0] {
	case "crate", "$crate":
		at, parts, rest = r.crateRoot(from), parts[1:], nil
	case "self":
		parts = parts[1:]
	case "super":
	default:
		_, isModule := r.submodule(dir, parts[0])
		isStandard := listed(" std core alloc ", parts[0]) && len(parts) > 1 && !r.isCrateRoot(from)
		if !isModule || isStandard {
			return r.intoCrate(r.otherCrate(from, parts[0]), parts[1:])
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

// crateRoot returns the file that crate:: means in a file.
func (r *Resolver) crateRoot(file string) string {
	for {
		parent, ok := r.parentModule(file)
		if !ok {
			break
		}
		file = parent
	}
	// A module that #[path] names is not where its parent would put it.
	lib := r.crateOf(file).lib
	if !r.isCrateRoot(file) && r.has(lib) && guard.Within(path.Dir(lib), file) {
		return lib
	}
	return file
}

// intoCrate follows the rest of a path from the root of the crate that res leads to.
func (r *Resolver) intoCrate(res Resolution, parts []string) Resolution {
	for _, other := range res.Also {
		res.addAlternatives(other.Why, r.descend(other.File, parts).Files...)
	}
	if len(res.Files) == 1 {
		root := res.Files[0]
		inner := r.descend(root, parts)
		res.Files, res.Rest = inner.Files, inner.Rest
		res.addAlternatives("as the root of the crate whose module it uses", root)
	}
	return res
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

func (r *Resolver) rustClues(target string) []Clue {
	dir := r.moduleDir(target)
	children := Clue{`\bsuper\b`, dir}
	if !r.isCrateRoot(target) {
		return []Clue{word(path.Base(dir)), children}
	}
	clues := []Clue{children, {`\bcrate::`, dir}, {Pattern: quote(path.Base(target))}}
	c := r.crateOf(target)
	switch {
	case c.lib == target:
		for _, name := range r.crateNames(c) {
			clues = append(clues, word(name))
		}
	case c.dir == "":
		clues = append(clues, word(path.Base(dir)), word(lang.Stem(target)))
	default:
		clues = append(clues, word(lang.Stem(target)))
	}
	return clues
}

var rustFullPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\w:])([a-z_]\w*(?:::\w+)+)`)
})

// rustLoads finds modules that a macro declares, files that are taken in whole,
// and paths that start at a crate and so need no use.
func (r *Resolver) rustLoads(s *source) {
	for offset, rest := range s.calls("mod") {
		name := string(rest[:nameSize(rest)])
		if name == "" || !bytes.HasPrefix(rest[len(name):], []byte(";")) || s.hasRole(offset, syntax.RoleImport) {
			continue
		}
		imp := syntax.Import{Kind: syntax.ImportMod, Path: name}
		res := r.rust(request{s.path, imp, modulesAround(s.facts, offset)})
		if len(res.Files) > 0 {
			s.add(syntax.ImportMod, name, offset, res)
		}
	}
	for _, macro := range []string{"include", "include_str", "include_bytes"} {
		for offset, rest := range s.calls(macro) {
			if argument, ok := bytes.CutPrefix(rest, []byte("!(")); ok {
				name := patternOf(argument)
				res := r.beside(s.path, name)
				if res.Status == Resolved {
					s.seen[string(Mention)+" "+name] = true
					s.add(Embed, name, offset, res)
				}
			}
		}
	}
	r.mentionedPaths(s, " .rs ")
	own := r.crateOf(s.path)
	for name, offset := range s.matches(rustFullPath()) {
		first, _, _ := strings.Cut(name, "::")
		isCrate := first == "crate" || first == own.name || r.dependencyNamed(own, first) != nil
		if !isCrate || !s.isCode(offset) || s.hasRole(offset, syntax.RoleImport) {
			continue
		}
		res := r.rustPath(s.path, name, nil)
		if len(res.allFiles()) > 0 {
			s.add(FullName, name, offset, res)
		}
	}
}
