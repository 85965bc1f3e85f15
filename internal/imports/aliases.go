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
)

// An alias is a name that a bundler, a test runner or a framework gives to a place.
type alias struct {
	// name stands for place, and name/rest for place/rest.
	name string
	// pattern, if set, replaces name, and place may use its groups.
	pattern *regexp.Regexp
	place   string // from the root
	// forTests says that only a test runner knows it.
	forTests bool
}

// expand returns where the alias sends a specifier.
func (a alias) expand(spec string) (string, bool) {
	if a.pattern == nil {
		return rebase(spec, a.name, a.place), guard.Within(a.name, spec)
	}
	m := a.pattern.FindStringSubmatchIndex(spec)
	if m == nil {
		return "", false
	}
	place := string(a.pattern.ExpandString(nil, a.place, spec, m))
	return path.Join(place, spec[m[1]:]), true
}

// isToolConfig reports whether a file of this name may define aliases.
func isToolConfig(base string) bool {
	if base == "package.json" || strings.HasPrefix(base, ".babelrc") || base == "deno.json" || base == "deno.jsonc" {
		return true
	}
	isScript := lang.FamilyOf(base) == lang.JavaScript || path.Ext(base) == ".json"
	return isScript && (strings.Contains(base, ".config.") || strings.HasPrefix(base, "webpack."))
}

// frameworks gives the aliases that a framework defines unasked. It also writes
// them to a tsconfig, but that is generated, and absent from a fresh checkout.
var frameworks = []struct {
	config  string // the stem of the file that marks a project
	aliases [][2]string
	own     string // the first names of the modules that it makes up
}{
	{"nuxt.config", [][2]string{
		{"~", "app"}, {"~", "."}, {"~", "src"}, {"@", "app"}, {"@", "."}, {"@", "src"},
		{"~~", "."}, {"@@", "."}, {"#shared", "shared"}, {"#server", "server"},
	}, " #app #imports #components #build #head "},
	{"svelte.config", [][2]string{{"$lib", "src/lib"}}, " $app $env $service-worker "},
	{"vue.config", [][2]string{{"@", "src"}}, ""},
	{"docusaurus.config", [][2]string{{"@site", "."}, {"@theme", "src/theme"}}, " @theme @theme-original @generated "},
	{"quasar.config", [][2]string{
		{"app", "."}, {"src", "src"}, {"components", "src/components"}, {"layouts", "src/layouts"},
		{"pages", "src/pages"}, {"boot", "src/boot"}, {"stores", "src/stores"}, {"assets", "src/assets"},
	}, ""},
}

// toolAliases are what the configs in one directory define.
type toolAliases struct {
	aliases []alias
	own     string // as in frameworks
}

func (r *Resolver) toolAliasesIn(dir string) *toolAliases {
	return remember(r, "aliases", dir, func(found *toolAliases) {
		var implied []alias
		for _, config := range r.byDir[dir] {
			base := path.Base(config)
			if !isToolConfig(base) {
				continue
			}
			found.aliases = append(found.aliases, readAliases(config, r.read(config))...)
			for _, framework := range frameworks {
				if framework.config != lang.Stem(base) {
					continue
				}
				found.own += framework.own
				for _, pair := range framework.aliases {
					implied = append(implied, alias{name: pair[0], place: path.Join(dir, pair[1])})
				}
			}
		}
		found.aliases = append(found.aliases, implied...)
	})
}

// aliasPlaces returns where the configs above a file send a specifier, the nearest first.
func (r *Resolver) aliasPlaces(from, spec string, withTestRunners bool) (places []string) {
	for dir := range upFrom(path.Dir(from)) {
		for _, a := range r.toolAliasesIn(dir).aliases {
			if place, ok := a.expand(spec); ok && (withTestRunners || !a.forTests) {
				places = append(places, place)
			}
		}
	}
	return places
}

// isFrameworkModule reports whether the framework around a file makes up a module.
func (r *Resolver) isFrameworkModule(from, spec string) bool {
	first, _, _ := strings.Cut(spec, "/")
	for dir := range upFrom(path.Dir(from)) {
		if listed(r.toolAliasesIn(dir).own, first) {
			return true
		}
	}
	return false
}

var aliasTable = sync.OnceValue(func() *regexp.Regexp {
	const keys = `alias|aliases|resolveAlias|moduleNameMapper|_moduleAliases|extraNodeModules|imports`
	return regexp.MustCompile(`\b(` + keys + `)["']?\s*[:=]\s*[\[{]|\balias\[(["'].+?["'])\]\s*=`)
})

// readAliases finds the tables of aliases in a config. A config is a program,
// and is not run, so this reads only what is written out. Whatever it takes
// wrongly for an alias leads to no file, and so does no harm.
func readAliases(config string, text []byte) (aliases []alias) {
	text = blankComments(text)
	base := path.Base(config)
	for _, m := range aliasTable().FindAllSubmatchIndex(text, -1) {
		var entries []entry
		table := string(text[max(m[2], 0):max(m[3], 0)])
		switch {
		case m[4] >= 0:
			entries = []entry{{text[m[4]:m[5]], text[m[1]:]}}
		case table != "imports" || strings.HasPrefix(base, "deno."):
			entries = entriesOf(text[m[1]-1:])
		}
		for _, e := range entries {
			if a, ok := e.alias(path.Dir(config), table == "moduleNameMapper"); ok {
				a.forTests = table == "moduleNameMapper" || strings.HasPrefix(base, "vitest.")
				aliases = append(aliases, a)
			}
		}
	}
	return aliases
}

// An entry is a key and a value of a JavaScript object, as they are written.
type entry struct{ key, value []byte }

// entriesOf reads the object that text starts with. In a list, each item is an
// object with a find and a replacement.
func entriesOf(text []byte) (entries []entry) {
	for _, item := range itemsOf(text) {
		if text[0] == '{' {
			entries = append(entries, splitEntry(item))
			continue
		}
		var pair entry
		for _, field := range itemsOf(item) {
			e := splitEntry(field)
			switch string(e.key) {
			case "find":
				pair.key = e.value
			case "replacement":
				pair.value = e.value
			}
		}
		entries = append(entries, pair)
	}
	return entries
}

// itemsOf splits what is in the brackets that text starts with at its commas.
func itemsOf(text []byte) (items [][]byte) {
	depth, start := 0, 1
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case isQuote(c):
			i += literalSize(text[i:]) - 1
		case c == '\\':
			i++
		case isOpening(c):
			depth++
		case depth == 1 && (c == ',' || isClosing(c)):
			item := bytes.TrimSpace(text[start:i])
			if len(item) > 0 {
				items = append(items, item)
			}
			if c != ',' {
				return items
			}
			start = i + 1
		case isClosing(c):
			depth--
		}
	}
	return items
}

func splitEntry(item []byte) entry {
	size := nameSize(item)
	if isQuote(item[0]) {
		size = literalSize(item)
	}
	_, value, _ := bytes.Cut(item[size:], []byte(":"))
	return entry{item[:size], bytes.TrimSpace(value)}
}

// alias reads an entry of a config in dir. The key of a Jest mapper is always a regex.
func (e entry) alias(dir string, isRegex bool) (alias, bool) {
	if len(e.key) == 0 || len(e.value) == 0 {
		return alias{}, false
	}
	// What is computed in a value is the config's directory, in one spelling or another.
	place := strings.NewReplacer("<rootDir>", "", hole, "", `\\`, "$").Replace(patternOf(e.value))
	a := alias{name: strings.Trim(string(e.key), "\"'`"), place: path.Join(dir, place)}
	expression := ""
	switch {
	case e.key[0] == '/':
		expression = string(e.key[1:max(bytes.LastIndexByte(e.key, '/'), 1)])
	case isRegex || strings.HasPrefix(a.name, "^"):
		expression = strings.ReplaceAll(a.name, `\\`, `\`)
	default:
		a.name = strings.TrimRight(a.name, "$/*")
		return a, a.name != "" && a.name != "."
	}
	pattern, err := regexp.Compile(expression)
	a.pattern = pattern
	a.name, _ = strings.CutSuffix(strings.TrimPrefix(strings.ReplaceAll(expression, `\`, ""), "^"), "$")
	// A mapper for an extension, such as \.css$, puts a stub in the place of real files.
	return a, err == nil && strings.HasPrefix(expression, "^") && !strings.HasPrefix(expression, "^.")
}

// fixedAliases maps files to the names that lead to them as a whole, such as
// $lib for src/lib/index.js. Such a name need not resemble its file.
func (r *Resolver) fixedAliases() map[string][]string {
	return *remember(r, "fixed aliases", "", func(byFile *map[string][]string) {
		*byFile = map[string][]string{}
		dirs := map[string]bool{}
		for _, file := range r.walked {
			dir, base := splitPath(file)
			if isToolConfig(base) || strings.HasPrefix(base, "tsconfig.") || base == "jsconfig.json" {
				dirs[dir] = true
			}
		}
		for dir := range dirs {
			for _, name := range r.fixedNamesIn(dir) {
				res := r.throughLinks(r.script(scriptRequest(path.Join(dir, "any.test.ts"), name)))
				for _, f := range res.allFiles() {
					(*byFile)[f] = append((*byFile)[f], name)
				}
			}
		}
		for f, names := range *byFile {
			slices.Sort(names)
			(*byFile)[f] = slices.Compact(names)
		}
	})
}

// fixedNamesIn returns the whole names that the configs in a directory define.
func (r *Resolver) fixedNamesIn(dir string) []string {
	names := r.tsFixedNames(dir)
	for _, a := range r.toolAliasesIn(dir).aliases {
		names = append(names, a.name)
	}
	manifest := path.Join(dir, "package.json")
	if r.has(manifest) {
		names = append(names, r.npmPackage(manifest).fixedNames()...)
	}
	return names
}
