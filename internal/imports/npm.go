package imports

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// An npmPackage is a package.json.
type npmPackage struct {
	dir                                  string
	Name, Version                        string
	Source, Module, Main, Types, Typings string
	Browser                              json.RawMessage
	Exports                              json.RawMessage
	Imports                              map[string]json.RawMessage

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

func (r *Resolver) npmPackage(manifest string) *npmPackage {
	return remember(r, "npm", manifest, func(p *npmPackage) {
		p.dir = path.Dir(manifest)
		r.readJSON(manifest, p)
	})
}

// wants returns what a package asks for under a name, or "".
func (p *npmPackage) wants(name string) string {
	return cmp.Or(p.Dependencies[name], p.DevDependencies[name], p.PeerDependencies[name],
		p.OptionalDependencies[name], p.DevDependencies[typesPackage(name)])
}

// typesPackage returns the name of the package that may hold another's declarations.
func typesPackage(name string) string {
	return "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
}

// fixedNames returns the # names without a star that a package defines for itself.
func (p *npmPackage) fixedNames() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(p.Imports)), func(key string) bool { return strings.Contains(key, "*") })
}

// npmNamed returns the packages in the tree that have a name.
func (r *Resolver) npmNamed(name string) []*npmPackage {
	byName := remember(r, "npm names", "", func(byName *map[string][]*npmPackage) {
		*byName = map[string][]*npmPackage{}
		for _, manifest := range r.Named("package.json") {
			p := r.npmPackage(manifest)
			(*byName)[p.Name] = append((*byName)[p.Name], p)
		}
		delete(*byName, "")
	})
	return (*byName)[name]
}

// npmNamesOf returns a package's name, and the others under which packages of the tree depend on it.
func (r *Resolver) npmNamesOf(p *npmPackage) []string {
	byDir := remember(r, "npm renames", "", func(byDir *map[string][]string) {
		*byDir = map[string][]string{}
		for _, manifest := range r.Named("package.json") {
			user := r.npmPackage(manifest)
			tables := []map[string]string{
				user.Dependencies, user.DevDependencies, user.PeerDependencies, user.OptionalDependencies,
			}
			for _, table := range tables {
				for name, wanted := range table {
					for _, local := range r.npmLocal(user, name, wanted) {
						(*byDir)[local.dir] = append((*byDir)[local.dir], name)
					}
				}
			}
		}
	})
	names := without(append([]string{p.Name}, (*byDir)[p.dir]...), "")
	slices.Sort(names)
	return slices.Compact(names)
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

// npmImport resolves a specifier that is not a path, and reports whether a
// package.json has it as a dependency.
func (r *Resolver) npmImport(at request) (res Resolution, isDependency bool) {
	name, sub := splitPackage(at.Path)
	owner := &npmPackage{} // the nearest package that depends on name
	inPackage := false
	for dir := range upFrom(path.Dir(at.from)) {
		manifest := path.Join(dir, "package.json")
		if !r.has(manifest) {
			continue
		}
		p := r.npmPackage(manifest)
		if key, star, ok := matchStar(p.Imports, at.Path); ok && !inPackage {
			return r.npmTargets(at.from, p, conditions(p.Imports[key], at), star), false
		}
		if p.Name == name && len(p.Exports) > 0 {
			return r.npmEntry(at, p, sub), true
		}
		inPackage = true
		if p.wants(name) != "" {
			owner, isDependency = p, true
			break
		}
	}
	var local []string
	for _, p := range r.npmLocal(owner, name, owner.wants(name)) {
		local = append(local, path.Join(p.dir, "package.json"))
	}
	local = closest(at.from, local)
	switch {
	case len(local) == 1:
		return r.npmEntry(at, r.npmPackage(local[0]), sub), true
	case len(local) > 1:
		var files []string
		for _, manifest := range local {
			files = append(files, r.npmEntry(at, r.npmPackage(manifest), sub).Files...)
		}
		return candidates(files, "several packages have that name"), true
	case isDependency || strings.Contains(name, ":"):
		return Resolution{Status: External}, true
	case at.Path == "" || strings.HasPrefix(at.Path, "@/") || strings.ContainsAny(at.Path[:1], "~#/$"):
		return unresolved("an alias that no config defines"), false
	case inPackage:
		return unresolved("no package.json depends on it"), false
	}
	return Resolution{Status: External}, false
}

// npmLocal returns the packages of the tree that meet what user wants under a name.
func (r *Resolver) npmLocal(user *npmPackage, name, wanted string) (local []*npmPackage) {
	protocol, rest, _ := strings.Cut(wanted, ":")
	if listed(" file link portal ", protocol) || protocol == "workspace" && isRelative(rest) {
		return []*npmPackage{r.npmPackage(path.Join(user.dir, rest, "package.json"))}
	}
	// "workspace:old@*" and "npm:old@1" give a package a new name.
	at := strings.LastIndexByte(rest, '@')
	if at > 0 {
		name, rest = rest[:at], rest[at+1:]
	}
	if protocol == "npm" {
		wanted = rest
	}
	for _, p := range r.npmNamed(name) {
		if acceptsLocal(wanted, p.Version) {
			local = append(local, p)
		}
	}
	return local
}

// acceptsLocal reports whether a wanted version may be met by a package of the
// workspace. A different major version comes from the registry.
func acceptsLocal(wanted, has string) bool {
	major := func(version string) string {
		number, _, _ := strings.Cut(strings.TrimLeft(version, "^~= "), ".")
		return number
	}
	anyVersion := wanted == "" || wanted == "*" || strings.HasPrefix(wanted, "workspace:") || strings.HasPrefix(wanted, ">")
	return anyVersion || has == "" || major(wanted) == major(has)
}

// subpaths returns a package's exports by subpath.
func (p *npmPackage) subpaths() map[string]json.RawMessage {
	table := map[string]json.RawMessage{}
	for _, m := range membersOf(p.Exports) {
		if strings.HasPrefix(m.key, ".") {
			table[m.key] = m.value
		}
	}
	if len(table) == 0 {
		table["."] = p.Exports
	}
	return table
}

// npmEntry resolves a subpath of a package.
func (r *Resolver) npmEntry(at request, p *npmPackage, sub string) Resolution {
	exports := p.subpaths()
	key, star, _ := matchStar(exports, sub)
	targets := conditions(exports[key], at)
	usual := []string{sub, path.Join("src", sub)}
	if sub == "." {
		targets = slices.Concat(targets, []string{p.Source, p.Module, p.Main, p.Types, p.Typings}, conditions(p.Browser, at))
		usual = []string{"index", "src/index"}
	}
	// What is installed is built, and its declarations say more than its code does.
	if isTypeScript(at.from) && strings.Contains("/"+p.dir, "/node_modules/") {
		declarations := slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return !isDeclarations(target) })
		targets = append(declarations, targets...)
	}
	res := r.npmTargets(at.from, p, targets, star)
	if res.Status == Resolved {
		return res
	}
	res = r.npmTargets(at.from, p, usual, "")
	res.Also = nil
	return res
}

const otherRuntimes = " browser bun deno edge-light electron react-native react-server worker workerd "

// conditions lists the files of an export in the order written, as Node tries
// them. Those for another runtime, or another way of importing, come last.
func conditions(export json.RawMessage, at request) []string {
	var one string
	if json.Unmarshal(export, &one) == nil {
		return []string{one}
	}
	var list []json.RawMessage
	_ = json.Unmarshal(export, &list) // an object is read below, and anything else names no file
	var usual, others []string
	for _, item := range list {
		usual = append(usual, conditions(item, at)...)
	}
	otherWay := "require"
	if at.Kind == syntax.ImportRequire {
		otherWay = "import"
	}
	for _, m := range membersOf(export) {
		if m.key == otherWay || m.key == "types" || listed(otherRuntimes, m.key) {
			others = append(others, conditions(m.value, at)...)
		} else {
			usual = append(usual, conditions(m.value, at)...)
		}
	}
	return append(usual, others...)
}

// npmTargets resolves to the first target that exists, with the rest as alternatives.
func (r *Resolver) npmTargets(from string, p *npmPackage, targets []string, star string) Resolution {
	first := unresolved("no such entry in " + path.Join(p.dir, "package.json"))
	for _, target := range targets {
		if target == "" {
			continue
		}
		res, ok := r.npmTarget(from, p, path.Clean(strings.ReplaceAll(target, "*", star)))
		switch {
		case !ok:
		case first.Status != Resolved:
			first = res
		default:
			first.addAlternatives("under another condition in package.json", res.allFiles()...)
		}
	}
	return first
}

// outputDirs are the directories that builds write to.
const outputDirs = " dist lib build out esm cjs es umd types typings "

// npmTarget finds a file that a package names. A build's output is seldom in the
// tree, so the source of the same name stands in for it.
func (r *Resolver) npmTarget(from string, p *npmPackage, target string) (Resolution, bool) {
	find := func(name string) (Resolution, bool) {
		if res, ok := r.scriptFile(from, path.Join(p.dir, name)); ok {
			return res, true
		}
		return r.scriptFile(from, path.Join(p.dir, name, "index"))
	}
	res, found := find(target)
	// index.esm.js and index.min.js are built from index.ts.
	stem := lang.Stem(target)
	if listed(" .esm .cjs .es .umd .min .modern .module ", path.Ext(stem)) {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
	}
	parts := strings.Split(path.Join(path.Dir(target), stem), "/")
	for len(parts) > 1 && listed(outputDirs, parts[0]) {
		parts = parts[1:]
		for _, dir := range []string{"src", "source", "."} {
			source, ok := find(path.Join(dir, path.Join(parts...)))
			switch {
			case !ok:
			case found:
				res.addAlternatives("as the source of "+target, source.Files...)
				return res, true
			default:
				source.Why = "taken as the source of " + target
				return source, true
			}
		}
	}
	return res, found
}

// subpathsTo returns the fixed subpaths by which a package offers one of its files.
func (r *Resolver) subpathsTo(p *npmPackage, target string) (found []string) {
	subpaths := p.subpaths()
	subpaths["."] = nil
	for _, sub := range slices.Sorted(maps.Keys(subpaths)) {
		if slices.Contains(r.npmEntry(scriptRequest(target, sub), p, sub).allFiles(), target) {
			found = append(found, sub)
		}
	}
	return found
}

// npmInstalled finds a package in node_modules, or else its declarations.
func (r *Resolver) npmInstalled(at request) Resolution {
	name, sub := splitPackage(at.Path)
	if name == "" || isRelative(at.Path) {
		return Resolution{Status: External}
	}
	for dir := range upFrom(path.Dir(at.from)) {
		for _, installed := range []string{name, typesPackage(name)} {
			home, ok := r.install(path.Join(dir, "node_modules", installed))
			if !ok {
				continue
			}
			res := r.npmEntry(at, r.npmPackage(path.Join(home, "package.json")), sub)
			if res.Status == Resolved {
				return res
			}
		}
	}
	return Resolution{Status: External}
}
