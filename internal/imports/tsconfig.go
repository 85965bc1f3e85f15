package imports

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// A tsConfig is what a tsconfig.json or jsconfig.json says of module names,
// with what it inherits.
type tsConfig struct {
	baseURL    string // from the root; empty if unset
	paths      map[string][]string
	pathsDir   string // of the file that set paths
	references []string
}

// strs decodes a JSON string or list of strings.
type strs []string

func (s *strs) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*s = strs{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}

func (r *Resolver) tsConfig(name string) *tsConfig {
	if c := r.tsConfigs[name]; c != nil {
		return c
	}
	c, dir := &tsConfig{}, path.Dir(name)
	r.tsConfigs[name] = c // before extends is followed, so that a cycle ends
	var saved struct {
		Extends         strs
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	r.readJSON(name, &saved)
	for _, spec := range saved.Extends {
		base := r.tsConfig(r.tsExtended(dir, spec))
		c.baseURL = cmp.Or(base.baseURL, c.baseURL)
		if base.paths != nil {
			c.paths, c.pathsDir = base.paths, base.pathsDir
		}
	}
	if url := saved.CompilerOptions.BaseURL; url != nil {
		c.baseURL = tsJoin(dir, *url)
	}
	if paths := saved.CompilerOptions.Paths; paths != nil {
		c.paths, c.pathsDir = paths, dir
	}
	for _, ref := range saved.References {
		if name := path.Join(dir, ref.Path); path.Ext(name) == ".json" && path.Dir(name) == dir {
			c.references = append(c.references, name)
		}
	}
	return c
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
		places = nil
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

// tsPlaces returns where the nearest config sends a specifier, and whether one
// of its paths, other than a catch-all, claims it.
func (r *Resolver) tsPlaces(from, spec string) (places []string, aliased bool) {
	name, ok := r.above(path.Dir(from), "tsconfig.json", "jsconfig.json")
	if !ok {
		return nil, false
	}
	for _, name := range append([]string{name}, r.tsConfig(name).references...) {
		c := r.tsConfig(name)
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
		places[i] = path.Clean(strings.Replace(place, configDir, path.Dir(name), 1))
	}
	return places, aliased
}

// tsAliases returns the fixed names that any config gives to target.
func (r *Resolver) tsAliases(target string) (aliases []string) {
	for _, name := range slices.Concat(r.byBase["tsconfig.json"], r.byBase["jsconfig.json"]) {
		for _, config := range append([]string{name}, r.tsConfig(name).references...) {
			for key := range r.tsConfig(config).paths {
				from := path.Join(path.Dir(name), "any.ts")
				if !strings.Contains(key, "*") && slices.Contains(r.script(from, key).Files, target) {
					aliases = append(aliases, key)
				}
			}
		}
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}

// matchStar finds the key that is spec, or else the one with the longest
// prefix whose * stands for a part of it.
func matchStar[V any](table map[string]V, spec string) (key, star string, ok bool) {
	if _, exact := table[spec]; exact {
		return spec, "", true
	}
	longest := -1
	for _, k := range slices.Sorted(maps.Keys(table)) {
		prefix, suffix, wild := strings.Cut(k, "*")
		rest, starts := strings.CutPrefix(spec, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); wild && starts && ends && len(prefix) >= longest {
			key, star, longest = k, middle, len(prefix)
		}
	}
	return key, star, longest >= 0
}

// readJSON decodes what it can of a manifest. One that is broken says nothing,
// which leaves the imports that need it unresolved.
func (r *Resolver) readJSON(name string, into any) {
	_ = json.Unmarshal(plainJSON(r.read(name)), into)
}

// plainJSON drops comments and trailing commas.
func plainJSON(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for len(text) > 0 {
		n := 1
		switch {
		case bytes.HasPrefix(text, []byte("//")):
			_, text, _ = bytes.Cut(text, []byte("\n"))
			continue
		case bytes.HasPrefix(text, []byte("/*")):
			_, text, _ = bytes.Cut(text[2:], []byte("*/"))
			continue
		case text[0] == '"':
			for ; n < len(text) && text[n] != '"'; n++ {
				if text[n] == '\\' {
					n++
				}
			}
			n = min(n+1, len(text))
		case text[0] == '}' || text[0] == ']':
			out = bytes.TrimSuffix(bytes.TrimRight(out, " \t\r\n"), []byte(","))
		}
		out, text = append(out, text[:n]...), text[n:]
	}
	return out
}
