package imports

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
)

// An npmPackage is a package.json.
type npmPackage struct {
	dir                         string
	Name, Version               string
	Source, Module, Main, Types string
	Exports                     json.RawMessage
	Imports                     map[string]json.RawMessage

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

func (r *Resolver) npmPackage(manifest string) *npmPackage {
	p := r.packages[manifest]
	if p == nil {
		p = &npmPackage{dir: path.Dir(manifest)}
		r.readJSON(manifest, p)
		r.packages[manifest] = p
	}
	return p
}

// npmNamed returns the packages in the tree that have a name.
func (r *Resolver) npmNamed(name string) []*npmPackage {
	if r.byName == nil {
		r.byName = map[string][]*npmPackage{}
		for _, manifest := range r.byBase["package.json"] {
			if p := r.npmPackage(manifest); p.Name != "" {
				r.byName[p.Name] = append(r.byName[p.Name], p)
			}
		}
	}
	return r.byName[name]
}

// splitPackage splits "@scope/name/sub" into the package and "./sub", or ".".
func splitPackage(spec string) (name, sub string) {
	n := 1
	if strings.HasPrefix(spec, "@") {
		n = 2
	}
	parts := strings.Split(spec, "/")
	n = min(n, len(parts))
	return path.Join(parts[:n]...), strings.Join(append([]string{"."}, parts[n:]...), "/")
}

// npmImport resolves a specifier that is not a path.
func (r *Resolver) npmImport(from, spec string) Resolution {
	name, sub := splitPackage(spec)
	var owner *npmPackage // the nearest package that depends on name
	version, inPackage := "", false
	for dir := range upFrom(path.Dir(from)) {
		manifest := path.Join(dir, "package.json")
		if !r.has(manifest) {
			continue
		}
		p := r.npmPackage(manifest)
		if key, star, ok := matchStar(p.Imports, spec); ok && !inPackage {
			return r.npmTargets(from, p, conditions(p.Imports[key]), star)
		}
		if p.Name == name && len(p.Exports) > 0 {
			return r.npmEntry(from, p, sub)
		}
		inPackage = true
		if version = cmp.Or(p.Dependencies[name], p.DevDependencies[name], p.PeerDependencies[name],
			p.OptionalDependencies[name], p.DevDependencies["@types/"+name]); version != "" {
			owner = p
			break
		}
	}
	if protocol, dir, _ := strings.Cut(version, ":"); protocol == "file" || protocol == "link" {
		return r.npmEntry(from, r.npmPackage(path.Join(owner.dir, dir, "package.json")), sub)
	}
	var local []string
	for _, p := range r.npmNamed(name) {
		if acceptsLocal(version, p.Version) {
			local = append(local, path.Join(p.dir, "package.json"))
		}
	}
	switch local = closest(from, local); {
	case len(local) == 1:
		return r.npmEntry(from, r.npmPackage(local[0]), sub)
	case len(local) > 1:
		return oneOf(local)
	case owner != nil || strings.Contains(name, ":"):
		return Resolution{Status: External}
	case spec == "" || strings.HasPrefix(spec, "@/") || strings.ContainsAny(spec[:1], "~#/$"):
		return unresolved("an alias that no tsconfig or package.json defines")
	case inPackage:
		return unresolved("no package.json depends on it")
	}
	return Resolution{Status: External}
}

// acceptsLocal reports whether a wanted version may be met by a package of the
// workspace. A different major version comes from the registry.
func acceptsLocal(wanted, has string) bool {
	major := func(v string) string { v, _, _ = strings.Cut(strings.TrimLeft(v, "^~= "), "."); return v }
	return wanted == "" || wanted == "*" || strings.HasPrefix(wanted, "workspace:") || strings.HasPrefix(wanted, ">") || major(wanted) == major(has)
}

// subpaths returns a package's exports by subpath.
func (p *npmPackage) subpaths() map[string]json.RawMessage {
	var table map[string]json.RawMessage
	if json.Unmarshal(p.Exports, &table) == nil {
		for key := range table {
			if strings.HasPrefix(key, ".") {
				return table
			}
		}
	}
	return map[string]json.RawMessage{".": p.Exports}
}

func (r *Resolver) npmEntry(from string, p *npmPackage, sub string) Resolution {
	var targets []string
	exports := p.subpaths()
	key, star, ok := matchStar(exports, sub)
	if ok {
		targets = conditions(exports[key])
	}
	if sub == "." {
		targets = append(targets, p.Source, p.Module, p.Main, p.Types, "index", "src/index")
	} else {
		targets = append(targets, sub, path.Join("src", sub))
	}
	return r.npmTargets(from, p, targets, star)
}

// conditions lists the files under any condition of an export, with type
// declarations last.
func conditions(export json.RawMessage) (targets []string) {
	var one string
	var list []json.RawMessage
	var table map[string]json.RawMessage
	switch {
	case json.Unmarshal(export, &one) == nil:
		return []string{one}
	case json.Unmarshal(export, &table) == nil:
		keys := slices.Sorted(maps.Keys(table))
		rank := map[string]int{"source": -4, "import": -3, "default": -2, "require": -1, "types": 1}
		slices.SortStableFunc(keys, func(a, b string) int { return rank[a] - rank[b] })
		for _, key := range keys {
			list = append(list, table[key])
		}
	default:
		_ = json.Unmarshal(export, &list) // anything else names no file
	}
	for _, item := range list {
		targets = append(targets, conditions(item)...)
	}
	return targets
}

// npmTargets returns the first target that exists. A build's output is seldom
// in the tree, so the source of the same name stands in for it.
func (r *Resolver) npmTargets(from string, p *npmPackage, targets []string, star string) Resolution {
	find := func(name string) (string, bool) {
		if found, ok := r.scriptFile(from, path.Join(p.dir, name)); ok {
			return found, true
		}
		return r.scriptFile(from, path.Join(p.dir, name, "index"))
	}
	for _, target := range targets {
		if target == "" {
			continue
		}
		target = path.Clean(strings.ReplaceAll(target, "*", star))
		if found, ok := find(target); ok {
			return file(found)
		}
		parts := strings.Split(path.Join(path.Dir(target), lang.Stem(target)), "/")
		for len(parts) > 1 && listed(" dist lib build out esm cjs es types ", parts[0]) {
			parts = parts[1:]
			if found, ok := find("src/" + path.Join(parts...)); ok {
				return Resolution{Status: Resolved, Files: []string{found}, Why: "taken as the source of " + target}
			}
		}
	}
	return unresolved("no such entry in " + path.Join(p.dir, "package.json"))
}

// npmAliases returns the fixed names that a package gives to one of its files.
func (r *Resolver) npmAliases(p *npmPackage, target string) (aliases []string) {
	leadsThere := func(res Resolution) bool { return slices.Contains(res.Files, target) }
	subpaths := p.subpaths()
	subpaths["."] = nil
	for sub := range subpaths {
		if leadsThere(r.npmEntry(target, p, sub)) {
			aliases = append(aliases, p.Name+strings.TrimPrefix(sub, "."))
		}
	}
	for name, export := range p.Imports {
		if leadsThere(r.npmTargets(target, p, conditions(export), "")) {
			aliases = append(aliases, name)
		}
	}
	slices.Sort(aliases)
	return aliases
}
