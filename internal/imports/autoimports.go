package imports

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// autoNames are what the files of a Vue or Nuxt project may use with no import.
type autoNames struct {
	components map[string][]string // by the folded name of a tag
	exports    map[string][]string // by name
}

// fold drops what tells the spellings of one name apart: MediaCard, media-card and media_card.
func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '-' || c == '_' {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

// projectOf returns the directory of the project around a file, and whether it imports by itself.
func (r *Resolver) projectOf(file string) (dir string, importsExports bool) {
	if config, ok := r.above(path.Dir(file), "nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs"); ok {
		return path.Dir(config), true
	}
	manifest, ok := r.above(path.Dir(file), "package.json")
	return path.Dir(manifest), ok && r.npmPackage(manifest).wants("unplugin-auto-import") != ""
}

func (r *Resolver) autoNamesOf(from string) *autoNames {
	dir, importsExports := r.projectOf(from)
	return remember(r, "auto imports", dir, func(names *autoNames) {
		names.components = map[string][]string{}
		names.exports = map[string][]string{}
		for _, f := range r.Below(dir) {
			for _, tag := range componentTags(f) {
				names.components[tag] = append(names.components[tag], f)
			}
			if importsExports && isAutoImported(f) {
				for _, name := range r.exportedNames(f) {
					names.exports[name] = append(names.exports[name], f)
				}
			}
		}
	})
}

// componentStem returns a component's own name: Card for Card.client.vue and for Card/index.vue.
func componentStem(file string) string {
	stem, _, _ := strings.Cut(lang.KnownAs(file), ".")
	return stem
}

// componentTags returns the folded tags that may stand for a file. Nuxt puts the
// directories below components/ in front of its name.
func componentTags(file string) []string {
	if path.Ext(file) != ".vue" {
		return nil
	}
	stem := fold(componentStem(file))
	tags := []string{stem}
	if _, below, ok := strings.Cut("/"+path.Dir(file), "/components/"); ok {
		dirs := strings.Split(fold(below), "/")
		// The directories that the name already starts with are not repeated.
		for n := len(dirs); n > 0; n-- {
			if strings.HasPrefix(stem, strings.Join(dirs[n:], "")) {
				tags = append(tags, strings.Join(dirs[:n], "")+stem)
			}
		}
	}
	return tags
}

func isAutoImported(file string) bool {
	dir := path.Base(path.Dir(file))
	if lang.Stem(file) == "index" && !listed(autoImportedDirs, dir) {
		dir = path.Base(path.Dir(path.Dir(file)))
	}
	return lang.FamilyOf(file) == lang.JavaScript && !lang.IsTest(file) && listed(autoImportedDirs, dir)
}

const autoImportedDirs = " composables utils stores "

var exportedName = sync.OnceValue(func() *regexp.Regexp {
	const declares = `(?:async\s+)?(?:function\*?|const|let|class|enum)`
	return regexp.MustCompile(`(?m)^export\s+(?:` + declares + `\s+([\w$]+)|\{([^}]*)\}|default\b)`)
})

// exportedNames returns the names under which a file's exports are imported automatically.
func (r *Resolver) exportedNames(file string) (names []string) {
	for _, m := range exportedName().FindAllSubmatch(r.read(file), -1) {
		switch {
		case m[1] != nil:
			names = append(names, string(m[1]))
		case m[2] != nil:
			for item := range strings.SplitSeq(string(m[2]), ",") {
				words := strings.Fields(item)
				if len(words) > 0 {
					names = append(names, words[len(words)-1])
				}
			}
		default:
			names = append(names, camelCase(lang.KnownAs(file)))
		}
	}
	return names
}

func camelCase(name string) string {
	words := strings.FieldsFunc(name, func(c rune) bool { return c == '-' || c == '_' })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

var (
	componentTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:<|resolveComponent\(["'])([A-Z][\w-]*|[a-z]\w*-[\w-]+)`)
	})
	freeName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\w$.]|\.\.\.)([A-Za-z_$][\w$]*)`)
	})
)

// autoImports finds the components and functions that a file uses and does not import.
func (r *Resolver) autoImports(s *source) {
	isComponent := path.Ext(s.path) == ".vue"
	_, importsExports := r.projectOf(s.path)
	if isComponent {
		components := r.autoNamesOf(s.path).components
		for tag, offset := range s.matches(componentTag()) {
			files := slices.Concat(components[fold(tag)], components[fold(strings.TrimPrefix(tag, "Lazy"))])
			if len(files) > 0 && !s.importsName(tag) {
				s.addPossible(Autoload, tag, offset, slices.Compact(files))
			}
		}
	}
	if importsExports && (isComponent || lang.FamilyOf(s.path) == lang.JavaScript) {
		exports := r.autoNamesOf(s.path).exports
		for name, offset := range s.matches(freeName()) {
			if exports[name] != nil && s.isCode(offset) && !s.hasRole(offset, syntax.RoleDeclaration) && !s.importsName(name) {
				s.addPossible(Autoload, name, offset, exports[name])
			}
		}
	}
}

var importClause = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bimport\s([^'"();]*)\sfrom\s*['"]`)
})

// importsName reports whether an import statement of s binds a name, in any spelling.
func (s *source) importsName(name string) bool {
	if s.imported == nil {
		s.imported = map[string]bool{}
		for clause := range s.matches(importClause()) {
			for word := range strings.FieldsFuncSeq(clause, func(c rune) bool { return strings.ContainsRune("{}, \t\r\n", c) }) {
				s.imported[fold(word)] = true
			}
		}
	}
	return s.imported[fold(name)]
}

func (r *Resolver) autoImportClues(target string) (clues []Clue) {
	if path.Ext(target) == ".vue" {
		letters := strings.Split(fold(componentStem(target)), "")
		clues = append(clues, looseWord(strings.Join(letters, "-")))
	}
	_, importsExports := r.projectOf(target)
	if importsExports && isAutoImported(target) {
		for _, name := range r.exportedNames(target) {
			clues = append(clues, word(name))
		}
	}
	return clues
}
