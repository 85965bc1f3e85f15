package imports

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func isStylesheet(file string) bool { return listed(" .css .scss .sass .less .styl ", path.Ext(file)) }

// scriptLoads finds what a script, a component, a stylesheet or a package.json
// brings in without a plain import.
func (r *Resolver) scriptLoads(s *source) {
	if path.Base(s.path) == "package.json" {
		r.packageLoads(s)
		return
	}
	r.computedScripts(s)
	r.globbedScripts(s)
	r.mentionedScripts(s)
	r.styleImports(s)
	r.autoImports(s)
}

func (r *Resolver) scriptLoadClues(target string) []Clue {
	const computed = `\b(import|require)\s*\(\s*($|[^'"\s]|['"][^'"]*['"]\s*\+)|import\.meta\.glob|require\.context`
	clues := append(r.scriptClues(target), Clue{Pattern: computed}, Clue{Pattern: quote(path.Base(target))})
	if isStylesheet(target) {
		// Sass knows _colors.scss as colors.
		plain := path.Join(path.Dir(target), strings.TrimPrefix(path.Base(target), "_"))
		clues = append(clues, endsSpecifier(lang.KnownAs(plain)))
	}
	return append(clues, r.autoImportClues(target)...)
}

// scriptPlaces returns where a path that may have holes in it starts from the root.
func (r *Resolver) scriptPlaces(from, pattern string) []string {
	home, _ := r.above(path.Dir(from), "package.json")
	switch {
	case isRelative(pattern):
		return []string{path.Join(path.Dir(from), pattern)}
	case strings.HasPrefix(pattern, hole+"/"): // __dirname
		if strings.Trim(pattern, hole+"/") == "" {
			return nil
		}
		return []string{path.Join(path.Dir(from), pattern[1:]), path.Join(path.Dir(home), pattern[1:])}
	case strings.HasPrefix(pattern, hole):
		return nil
	}
	places, _ := r.tsPlaces(from, pattern)
	places = append(places, r.aliasPlaces(from, pattern, true)...)
	rest := strings.TrimLeft(pattern, "@~")
	if strings.HasPrefix(rest, "/") {
		places = append(places, path.Join(path.Dir(home), rest), path.Join(path.Dir(home), "src", rest))
	}
	return places
}

// computedScripts finds import() and require() of a path that is put together.
func (r *Resolver) computedScripts(s *source) {
	for _, name := range []string{"import", "require"} {
		for offset, rest := range s.calls(name) {
			argument, isCall := bytes.CutPrefix(rest, []byte("("))
			isMethod := offset > 0 && s.text[offset-1] == '.'
			if !isCall || isMethod {
				continue
			}
			pattern := patternOf(blankComments(argument[:min(len(argument), maxExpression)]))
			pattern, _, _ = strings.Cut(pattern, "?")
			if !strings.Contains(pattern, hole) {
				continue
			}
			var files []string
			for _, place := range r.scriptPlaces(s.path, pattern) {
				if files == nil {
					files = r.fitting(place, ".js", ".jsx", ".ts", ".tsx", ".json", ".vue", "/index.js", "/index.ts")
				}
			}
			// With a package's name at its start, it leads to no file of the tree.
			if files != nil || strings.HasPrefix(pattern, hole) {
				s.addComputed(pattern, offset, files)
			}
		}
	}
}

// globbedScripts finds Vite's import.meta.glob and webpack's require.context.
func (r *Resolver) globbedScripts(s *source) {
	for _, name := range []string{"import.meta.glob", "import.meta.globEager", "require.context"} {
		for offset, rest := range s.calls(name) {
			_, rest, _ = bytes.Cut(rest[:min(len(rest), 4*maxExpression)], []byte("("))
			arguments := itemsOf(slices.Concat([]byte("("), blankComments(rest)))
			if len(arguments) == 0 {
				continue
			}
			globs := arguments[:1]
			if arguments[0][0] == '[' {
				globs = itemsOf(arguments[0])
			}
			for _, written := range globs {
				pattern := strings.Trim(string(written), "\"'`")
				keeps := func(string) bool { return true }
				if name == "require.context" {
					pattern, keeps = contextGlob(pattern, arguments[1:])
				}
				for _, place := range r.scriptPlaces(s.path, pattern) {
					files := slices.DeleteFunc(r.matchingGlob(place), func(f string) bool { return !keeps(f) })
					s.addPossible(Computed, pattern, offset, files)
				}
			}
		}
	}
}

// contextGlob reads require.context(dir, recursive, regex) as a glob, and a test of each file.
func contextGlob(dir string, options [][]byte) (pattern string, keeps func(file string) bool) {
	pattern = strings.TrimSuffix(dir, "/") + "/**"
	if len(options) > 0 && string(options[0]) == "false" {
		pattern = strings.TrimSuffix(pattern, "*")
	}
	keeps = func(string) bool { return true }
	if len(options) > 1 && options[1][0] == '/' {
		written := options[1][1:max(bytes.LastIndexByte(options[1], '/'), 1)]
		// One that starts at ./ is not for a path from the root.
		if compiled, err := regexp.Compile("(?i)" + string(written)); err == nil && !bytes.Contains(written, []byte(`\.\/`)) {
			keeps = compiled.MatchString
		}
	}
	return pattern, keeps
}

var takesModule = sync.OnceValue(func() *regexp.Regexp {
	const functions = `mock|doMock|unmock|requireActual|importActual|import|require\.resolve`
	return regexp.MustCompile(`(\b(` + functions + `)\s*\(\s*|<reference path=).$`)
})

// mentionedScripts finds the strings that name a file, as for a worker, a mock,
// an entry point in a config, or a type in a JSDoc comment.
func (r *Resolver) mentionedScripts(s *source) {
	for name, offset := range s.quotedWords() {
		if !strings.ContainsAny(name, "./") || s.hasRole(offset, syntax.RoleImport) {
			continue
		}
		isRelativeFile := isRelative(name) && strings.Trim(path.Base(name), ".") != ""
		switch {
		case takesModule().Match(s.text[max(offset-40, 0):offset]):
			res := r.script(scriptRequest(s.path, name))
			if res.Status == Resolved {
				s.addPossible(Mention, name, offset, res.Files)
			} else if path.Ext(name) != "" {
				s.addPossible(Mention, name, offset, r.existing(path.Join(path.Dir(s.path), name)))
			}
		case s.hasRole(offset, syntax.RoleComment):
		case path.Ext(path.Base(name)) == "" || strings.HasSuffix(name, "."):
			// A config names a script without its extension. Elsewhere that is a directory or a route.
			if isRelativeFile && isToolConfig(path.Base(s.path)) {
				res, _ := r.scriptFile(s.path, path.Join(path.Dir(s.path), name))
				s.addPossible(Mention, name, offset, res.Files)
			}
		case isRelativeFile || importerFamily(name) == lang.JavaScript && name != "package.json":
			files := r.fromAbove(s.path, strings.TrimPrefix(name, "<rootDir>"))
			for _, place := range r.scriptPlaces(s.path, name) {
				if res, ok := r.scriptFile(s.path, place); ok && files == nil {
					files = res.Files
				}
			}
			// A server's templates name scripts from a directory of static files.
			if files == nil && path.Ext(s.path) == ".html" && !isRelativeFile {
				files = r.endingIn(strings.TrimPrefix(name, "/"))
			}
			s.addPossible(Mention, name, offset, files)
		}
	}
}

var styleImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:@(?:import|use|forward)\s+(?:\(\w+\)\s*)?|\burl\()["']?([^"'\s();]+)`)
})

// styleImports finds what a stylesheet takes in. Sass leaves out the _ and the extension.
func (r *Resolver) styleImports(s *source) {
	if !isStylesheet(s.path) && !EmbedsScript(s.path) {
		return
	}
	for name, offset := range s.matches(styleImport()) {
		name, _, _ = strings.Cut(name, "?")
		places := append([]string{path.Join(path.Dir(s.path), name)}, r.scriptPlaces(s.path, strings.TrimPrefix(name, "~"))...)
		var names []string
		for _, place := range places {
			names = append(names, place)
			for _, ext := range []string{".scss", ".sass", ".less", ".css", ".styl"} {
				partial := path.Join(path.Dir(place), "_"+path.Base(place))
				names = append(names, place+ext, partial, partial+ext, place+"/index"+ext, place+"/_index"+ext)
			}
		}
		if found, ok := r.first(names...); ok {
			s.seen[string(Mention)+" "+name] = true
			s.addPossible(Embed, name, offset, []string{found})
		}
	}
}

// packageLoads finds the scripts that a package.json offers or runs.
func (r *Resolver) packageLoads(s *source) {
	for name, offset := range s.words() {
		name = strings.TrimSuffix(name, `\`) // before a quote inside a command
		if lang.FamilyOf(name) == lang.JavaScript {
			s.addPossible(Mention, name, offset, r.existing(path.Join(path.Dir(s.path), name)))
		}
	}
}
