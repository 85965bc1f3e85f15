package imports

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func (r *Resolver) php(from string, imp syntax.Import) Resolution {
	if imp.Kind != syntax.ImportUse {
		res := r.beside(from, imp.Path)
		if name := path.Clean(imp.Path); res.Status != Resolved && imp.Kind == syntax.ImportRequire && r.has(name) {
			return file(name)
		}
		return res
	}
	class, claimed := strings.TrimPrefix(imp.Path, `\`), false
	asPath := func(name string) string { return strings.ReplaceAll(name, `\`, "/") + ".php" }
	found := func(name string) Resolution {
		return Resolution{Status: Resolved, Files: []string{name}, Rest: []string{lang.Stem(name)}}
	}
	for _, manifest := range r.byBase["composer.json"] {
		namespaces := r.composer(manifest)
		for _, prefix := range slices.Sorted(maps.Keys(namespaces)) {
			rest, ok := strings.CutPrefix(class, prefix)
			if !ok {
				continue
			}
			claimed = claimed || prefix != ""
			for _, dir := range namespaces[prefix] {
				if name := path.Join(path.Dir(manifest), dir, asPath(rest)); r.has(name) {
					return found(name)
				}
			}
		}
	}
	switch files := r.endingIn(asPath(class)); {
	case !strings.Contains(class, `\`):
	case len(files) == 1:
		return found(files[0])
	case claimed:
		return unresolved("composer.json maps it to no file")
	}
	return Resolution{Status: External}
}

// composer returns the directories of each namespace in a composer.json.
func (r *Resolver) composer(manifest string) map[string][]string {
	if namespaces := r.composers[manifest]; namespaces != nil {
		return namespaces
	}
	type autoload struct {
		PSR4 map[string]strs `json:"psr-4"`
	}
	var saved struct {
		Autoload autoload
		Dev      autoload `json:"autoload-dev"`
	}
	r.readJSON(manifest, &saved)
	namespaces := map[string][]string{}
	for _, section := range []autoload{saved.Autoload, saved.Dev} {
		for prefix, dirs := range section.PSR4 {
			namespaces[prefix] = append(namespaces[prefix], dirs...)
		}
	}
	r.composers[manifest] = namespaces
	return namespaces
}
