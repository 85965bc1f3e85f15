package imports

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
)

// A tsConfig is what a tsconfig.json or jsconfig.json says of module names.
type tsConfig struct {
	baseURL    string // from the root; empty if unset
	paths      map[string][]string
	pathsDir   string   // of the file that set paths
	rootDirs   []string // directories that relative imports see as one
	references []string
	extends    []string
}

// tsConfig returns a config with what it inherits.
func (r *Resolver) tsConfig(name string) *tsConfig {
	return remember(r, "tsconfig", name, func(c *tsConfig) {
		seen := map[string]bool{}
		var inherit func(name string)
		inherit = func(name string) {
			if seen[name] {
				return
			}
			seen[name] = true
			own := r.ownTSConfig(name)
			for _, base := range own.extends {
				inherit(base)
			}
			c.inherit(own)
		}
		inherit(name)
		c.references = r.ownTSConfig(name).references
	})
}

// ownTSConfig returns what one file says.
func (r *Resolver) ownTSConfig(name string) *tsConfig {
	return remember(r, "own tsconfig", name, func(own *tsConfig) {
		var saved struct {
			Extends         stringList
			References      []struct{ Path string }
			CompilerOptions struct {
				BaseURL  *string
				Paths    map[string][]string
				RootDirs []string
			}
		}
		r.readJSON(name, &saved)
		dir := path.Dir(name)
		for _, spec := range saved.Extends {
			own.extends = append(own.extends, r.tsExtended(dir, spec))
		}
		options := saved.CompilerOptions
		own.paths, own.pathsDir = options.Paths, dir
		if options.BaseURL != nil {
			own.baseURL = tsJoin(dir, *options.BaseURL)
		}
		for _, root := range options.RootDirs {
			own.rootDirs = append(own.rootDirs, path.Join(dir, root))
		}
		// A reference to a directory is another project, whose files have their own config.
		for _, reference := range saved.References {
			if path.Ext(reference.Path) == ".json" {
				own.references = append(own.references, path.Join(dir, reference.Path))
			}
		}
	})
}

// inherit takes the settings that base has.
func (c *tsConfig) inherit(base *tsConfig) {
	c.baseURL = cmp.Or(base.baseURL, c.baseURL)
	if base.paths != nil {
		c.paths, c.pathsDir = base.paths, base.pathsDir
	}
	if base.rootDirs != nil {
		c.rootDirs = base.rootDirs
	}
}

// configDir stands for the directory of the config that inherits a setting.
const configDir = "${configDir}"

func tsJoin(dir, name string) string {
	if strings.HasPrefix(name, configDir) {
		return name
	}
	return path.Join(dir, name)
}

// tsExtended finds the file that extends names.
func (r *Resolver) tsExtended(dir, spec string) string {
	places := []string{path.Join(dir, spec)}
	if !isRelative(spec) {
		name, sub := splitPackage(spec)
		for _, p := range r.npmNamed(name) {
			places = append(places, path.Join(p.dir, sub))
		}
		for dir := range upFrom(dir) {
			places = append(places, path.Join(dir, "node_modules", spec))
		}
	}
	for _, place := range places {
		for _, name := range []string{place, place + ".json", place + "/tsconfig.json"} {
			if r.read(name) != nil {
				return name
			}
		}
	}
	return places[0]
}

// tsConfigsOf returns the configs that may govern a file: the nearest, and those
// that it refers to, unless they are another package's. dir is the nearest's directory.
func (r *Resolver) tsConfigsOf(from string) (configs []*tsConfig, dir string) {
	name, ok := r.above(path.Dir(from), "tsconfig.json", "jsconfig.json", "tsconfig.base.json", "tsconfig.app.json")
	if !ok {
		return nil, ""
	}
	dir = path.Dir(name)
	configs = append(configs, r.tsConfig(name))
	home, _ := r.above(dir, "package.json")
	for _, reference := range configs[0].references {
		theirs, _ := r.above(path.Dir(reference), "package.json")
		if theirs == home || guard.Within(path.Dir(reference), from) {
			configs = append(configs, r.tsConfig(reference))
		}
	}
	return configs, dir
}

// tsPlaces returns where a file's configs send a specifier, and whether one of
// their paths, other than a catch-all, claims it.
func (r *Resolver) tsPlaces(from, spec string) (places []string, aliased bool) {
	configs, dir := r.tsConfigsOf(from)
	for _, c := range configs {
		if key, star, ok := matchStar(c.paths, spec); ok {
			aliased = aliased || key != "*"
			for _, to := range c.paths[key] {
				places = append(places, tsJoin(cmp.Or(c.baseURL, c.pathsDir), strings.Replace(to, "*", star, 1)))
			}
		}
		if c.baseURL != "" {
			places = append(places, path.Join(c.baseURL, spec))
		}
	}
	for i, place := range places {
		places[i] = path.Clean(strings.Replace(place, configDir, dir, 1))
	}
	return places, aliased
}

// tsMerged returns the places that rootDirs make the same as name.
func (r *Resolver) tsMerged(from, name string) (places []string) {
	configs, _ := r.tsConfigsOf(from)
	for _, c := range configs {
		for _, own := range c.rootDirs {
			for _, other := range c.rootDirs {
				if own != other && guard.Within(own, name) {
					places = append(places, rebase(name, own, other))
				}
			}
		}
	}
	return places
}

// tsFixedNames returns the names without a star that the configs of a directory map.
func (r *Resolver) tsFixedNames(dir string) (names []string) {
	configs, _ := r.tsConfigsOf(path.Join(dir, "any.ts"))
	for _, c := range configs {
		for key := range c.paths {
			if !strings.Contains(key, "*") {
				names = append(names, key)
			}
		}
	}
	return names
}

// matchStar finds the key that is spec, or else the one with the longest
// prefix whose * stands for a part of it.
func matchStar[V any](table map[string]V, spec string) (key, star string, ok bool) {
	if _, ok := table[spec]; ok {
		return spec, "", true
	}
	longest := -1
	for _, k := range slices.Sorted(maps.Keys(table)) {
		prefix, suffix, wild := strings.Cut(k, "*")
		rest, starts := strings.CutPrefix(spec, prefix)
		middle, ends := strings.CutSuffix(rest, suffix)
		if wild && starts && ends && len(prefix) >= longest {
			key, star, longest = k, middle, len(prefix)
		}
	}
	return key, star, longest >= 0
}
