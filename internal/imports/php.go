package imports

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func phpRules() rules {
	return rules{
		resolve:   (*Resolver).php,
		clues:     (*Resolver).phpClues,
		manifests: []string{"composer.json"},
		keywords:  []string{"use", "require", "require_once"},
		loads:     (*Resolver).phpLoads,
		loadClues: (*Resolver).phpLoadClues,
		install:   (*Resolver).phpInstalled,
	}
}

func (r *Resolver) php(at request) Resolution {
	if at.Kind == syntax.ImportUse || at.Kind == Autoload {
		return r.phpClass(at.from, strings.TrimPrefix(at.Path, `\`))
	}
	res := r.beside(at.from, at.Path)
	if res.Status == Resolved || at.Kind != syntax.ImportRequire {
		return res
	}
	name := path.Clean(at.Path)
	if r.has(name) {
		return file(name)
	}
	files := without(r.endingIn(strings.TrimLeft(name, "./")), at.from)
	if len(files) > 0 {
		return candidates(files, "the include path decides")
	}
	return res
}

func classPath(class string) string { return strings.ReplaceAll(class, `\`, "/") + ".php" }

func lastName(class string) string { return class[strings.LastIndexByte(class, '\\')+1:] }

// phpClass finds the file of a class or function as Composer would, the nearest project first.
func (r *Resolver) phpClass(from, class string) Resolution {
	manifests := r.Named("composer.json")
	slices.SortStableFunc(manifests, func(a, b string) int { return Closeness(from, b) - Closeness(from, a) })
	claimed := false
	found := ""
	for _, manifest := range manifests {
		if found == "" {
			c := r.composer(manifest)
			claimed = claimed || c.claims(class)
			found = r.composerFile(c, class)
		}
	}
	// With another autoloader, or none, a class is still likely to be in a file of its name.
	for _, f := range r.Named(lastName(class) + ".php") {
		if found == "" && slices.Contains(r.phpDeclared(f), class) {
			found = f
		}
	}
	files := r.endingIn(classPath(class))
	if found == "" && len(files) == 1 && strings.Contains(class, `\`) {
		found = files[0]
	}
	switch {
	case found != "":
		return Resolution{Status: Resolved, Files: []string{found}, Rest: []string{lastName(class)}}
	case claimed:
		return unresolved("composer.json maps it to no file")
	}
	return Resolution{Status: External}
}

// A composer is what a composer.json says of autoloading.
type composer struct {
	// prefixes has the longest first.
	prefixes []classPrefix
	// scanned are the files and directories of classmap, and eager those of files.
	scanned, eager []string
}

// A classPrefix is the directory of the classes whose names start with a prefix.
type classPrefix struct {
	prefix, dir string
	// keep says that the prefix is part of the path, as in PSR-0.
	keep bool
}

func (r *Resolver) composer(manifest string) *composer {
	return remember(r, "composer", manifest, func(c *composer) {
		type autoload struct {
			PSR4            map[string]stringList `json:"psr-4"`
			PSR0            map[string]stringList `json:"psr-0"`
			Classmap, Files []string
		}
		var saved struct {
			Autoload autoload
			Dev      autoload `json:"autoload-dev"`
		}
		r.readJSON(manifest, &saved)
		place := func(name string) string { return path.Join(path.Dir(manifest), name) }
		for _, section := range []autoload{saved.Autoload, saved.Dev} {
			for i, table := range []map[string]stringList{section.PSR4, section.PSR0} {
				for prefix, dirs := range table {
					for _, dir := range dirs {
						c.prefixes = append(c.prefixes, classPrefix{prefix, place(dir), i == 1})
					}
				}
			}
			for _, name := range section.Classmap {
				c.scanned = append(c.scanned, place(name))
			}
			for _, name := range section.Files {
				c.eager = append(c.eager, place(name))
			}
		}
		slices.SortStableFunc(c.prefixes, func(a, b classPrefix) int {
			return cmp.Or(len(b.prefix)-len(a.prefix), strings.Compare(a.prefix, b.prefix))
		})
	})
}

func (c *composer) claims(class string) bool {
	return slices.ContainsFunc(c.prefixes, func(p classPrefix) bool {
		return p.prefix != "" && strings.HasPrefix(class, p.prefix)
	})
}

// composerFile returns the file in which c finds a class, or "".
func (r *Resolver) composerFile(c *composer, class string) string {
	for _, p := range c.prefixes {
		rest, ok := strings.CutPrefix(class, p.prefix)
		if p.keep {
			rest = strings.TrimSuffix(class, lastName(class)) + strings.ReplaceAll(lastName(class), "_", `\`)
		}
		name := path.Join(p.dir, classPath(rest))
		if ok && r.has(name) {
			return name
		}
	}
	for _, place := range slices.Concat(c.scanned, c.eager) {
		name := r.classmap(place)[class]
		if name != "" {
			return name
		}
	}
	return ""
}

// classmap returns the file of each class and function in a file or directory.
func (r *Resolver) classmap(place string) map[string]string {
	return *remember(r, "classmap", place, func(files *map[string]string) {
		*files = map[string]string{}
		for _, f := range slices.Concat(r.matchingGlob(place), r.matchingGlob(path.Join(place, "**/*.{php,inc}"))) {
			for _, name := range r.phpDeclared(f) {
				(*files)[name] = cmp.Or((*files)[name], f)
			}
		}
	})
}

var phpDeclaration = sync.OnceValue(func() *regexp.Regexp {
	const starts = `(?m)(?:^|<\?php|[;{}])[ \t]*`
	const types = `(?:(?:abstract|final|readonly)\s+)*(?:class|interface|trait|enum)`
	return regexp.MustCompile(starts + `(namespace|` + types + `|function)\s+&?([\pL\pN_\\]+)`)
})

// phpDeclared returns the full names of a file's classes, or if it has none, of its functions.
func (r *Resolver) phpDeclared(file string) []string {
	return *remember(r, "php names", file, func(names *[]string) {
		var functions []string
		namespace := ""
		for _, m := range phpDeclaration().FindAllSubmatch(r.read(file), -1) {
			name := string(m[2])
			switch string(m[1]) {
			case "namespace":
				namespace = name + `\`
			case "function":
				functions = append(functions, namespace+name)
			default:
				*names = append(*names, namespace+name)
			}
		}
		if *names == nil {
			*names = functions
		}
	})
}

// phpInstalled finds a class among the packages in vendor/.
func (r *Resolver) phpInstalled(at request) Resolution {
	class := strings.TrimPrefix(at.Path, `\`)
	for dir := range upFrom(path.Dir(at.from)) {
		_, manifests := r.installFiles(path.Join(dir, "vendor"), "*/*/composer.json")
		for _, manifest := range manifests {
			c := r.composer(manifest)
			if !c.claims(class) {
				continue
			}
			r.install(path.Dir(manifest))
			name := r.composerFile(c, class)
			if name != "" {
				return Resolution{Status: Resolved, Files: []string{name}, Rest: []string{lastName(class)}}
			}
		}
	}
	return Resolution{Status: External}
}

func (r *Resolver) phpClues(target string) []Clue {
	// PSR-0 joins a class's directories to its name with underscores.
	clues := []Clue{{Pattern: `(^|[\W_])` + quote(lang.Stem(target)) + `(\W|$)`}}
	for _, name := range r.phpDeclared(target) {
		if lastName(name) != lang.Stem(target) {
			clues = append(clues, word(lastName(name)))
		}
	}
	return clues
}

func (r *Resolver) phpLoadClues(target string) []Clue {
	return append(r.phpClues(target), Clue{Pattern: `\b(require|include)(_once)?\b.*\$`})
}

var (
	phpName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\w$>:\\]|=>)(\\*[A-Za-z_]\w*(?:\\+[A-Za-z_]\w*)*)`)
	})
	phpUse = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^use\s+\\?([\w\\]+)(?:\s+as\s+(\w+))?\s*;`)
	})
	phpNamespace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bnamespace\s+([\w\\]+)\s*[;{]`) })
)

// phpLoads finds the classes and functions that a file uses with no use
// statement, and what it requires by a computed path.
func (r *Resolver) phpLoads(s *source) {
	namespace := ""
	m := phpNamespace().FindSubmatch(s.text)
	if m != nil {
		namespace = string(m[1]) + `\`
	}
	used := map[string]string{}
	for _, m := range phpUse().FindAllSubmatch(s.text, -1) {
		used[cmp.Or(string(m[2]), lastName(string(m[1])))] = string(m[1])
	}
	// A parse also finds those in a group, as in use A\{B, C}.
	if s.facts != nil {
		for _, imp := range s.facts.Imports {
			for _, b := range imp.Names {
				used[b.Local()] = strings.TrimPrefix(imp.Path, `\`)
			}
		}
	}
	tried := map[string]bool{}
	for name, offset := range s.matches(phpName()) {
		isQualified := strings.Contains(name, `\`)
		isCall := bytes.HasPrefix(s.text[offset+len(name):], []byte("("))
		isClass := isQualified || ascii.IsUpper(name[0])
		isString := s.hasRole(offset, syntax.RoleString)
		isNamespace := bytes.HasSuffix(s.text[:offset], []byte("namespace "))
		switch {
		case tried[name], !isClass && !isCall, isString && !isQualified, isNamespace, used[name] != "":
			continue
		case s.hasRole(offset, syntax.RoleComment|syntax.RoleImport|syntax.RoleDeclaration):
			continue
		}
		tried[name] = true
		name = strings.ReplaceAll(name, `\\`, `\`)
		for _, full := range phpReadings(name, namespace, used, isString || isCall || s.facts == nil) {
			res := r.phpClass(s.path, full)
			switch {
			case res.Status != Resolved:
				continue
			case isString:
				s.addPossible(Mention, name, offset, res.Files)
			default:
				s.add(Autoload, name, offset, res)
			}
			break
		}
	}
	r.computedIncludes(s)
}

// phpReadings returns the full names that a name may stand for. A function
// falls back to the global namespace, and a string has no other.
func phpReadings(name, namespace string, used map[string]string, orGlobal bool) []string {
	if full, ok := strings.CutPrefix(name, `\`); ok {
		return []string{full}
	}
	first, rest, _ := strings.Cut(name, `\`)
	if used[first] != "" {
		return []string{used[first] + `\` + rest}
	}
	if orGlobal {
		return []string{namespace + name, name}
	}
	return []string{namespace + name}
}

func (r *Resolver) computedIncludes(s *source) {
	for _, name := range []string{"require", "require_once", "include", "include_once"} {
		for offset, rest := range s.calls(name) {
			isMember := offset > 0 && strings.IndexByte(">:@", s.text[offset-1]) >= 0
			if isMember || s.hasRole(offset, syntax.RoleImport) {
				continue
			}
			pattern := tidy(phpVariable().ReplaceAllString(patternOf(rest), hole))
			files := r.computedFiles(s.path, pattern, cmp.Or(path.Ext(strings.TrimSuffix(pattern, hole)), ".php"))
			if len(files) > 0 || strings.Trim(strings.TrimSuffix(pattern, ".php"), hole+"/") == "" && pattern != "" {
				s.addComputed(pattern, offset, files)
			}
		}
	}
}

var phpVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\w+`) })
