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

func rubyRules() rules {
	return rules{
		resolve:   (*Resolver).ruby,
		clues:     func(_ *Resolver, target string) []Clue { return []Clue{word(lang.Stem(target))} },
		keywords:  []string{"require", "require_relative"},
		loads:     (*Resolver).rubyLoads,
		loadClues: (*Resolver).rubyLoadClues,
		install:   (*Resolver).rubyInstalled,
	}
}

func rubyFile(name string) string { return strings.TrimSuffix(name, ".rb") + ".rb" }

// ruby resolves a require, or with the kind Autoload, a constant.
func (r *Resolver) ruby(at request) Resolution {
	if at.Kind == Autoload {
		return r.rubyConstant(at.from, at.Path, at.inside)
	}
	name := rubyFile(at.Path)
	if at.Kind == syntax.ImportRequireRelative {
		return r.beside(at.from, name)
	}
	if isRelative(name) {
		// This starts at the working directory, which is likely the file's or one above it.
		files := r.fromAbove(at.from, name)
		if files != nil {
			return file(files[0])
		}
		return r.beside(at.from, name)
	}
	for dir := range upFrom(path.Dir(at.from)) {
		if found, ok := r.first(path.Join(dir, "lib", name), path.Join(dir, "test", name), path.Join(dir, "spec", name)); ok {
			return file(found)
		}
	}
	files := without(r.endingIn("lib/"+name), at.from)
	if len(files) > 0 {
		return oneOf(files)
	}
	// A library's own json.rb, in lib/shop/, is not what require "json" means.
	res := Resolution{Status: External}
	for _, f := range without(r.endingIn(name), at.from) {
		if strings.Contains(name, "/") || !strings.Contains("/"+f, "/lib/") {
			res.addAlternatives("if it is on the load path", f)
		}
	}
	return res
}

// beside resolves a path from the directory of the file that names it.
func (r *Resolver) beside(from, name string) Resolution {
	name = path.Join(path.Dir(from), name)
	if r.has(name) {
		return file(name)
	}
	return missing(name)
}

// rubyInstalled finds a file among the gems that Bundler put in vendor/.
func (r *Resolver) rubyInstalled(at request) Resolution {
	if at.Kind != syntax.ImportRequire {
		return Resolution{Status: External}
	}
	name := rubyFile(at.Path)
	for dir := range upFrom(path.Dir(at.from)) {
		_, files := r.installFiles(path.Join(dir, "vendor"), "{bundle/ruby/*,ruby/*,bundle}/gems/*/lib/"+name)
		if len(files) > 0 {
			r.install(strings.TrimSuffix(files[0], "/"+name))
			return file(files[0])
		}
	}
	return Resolution{Status: External}
}

// autoloadPath returns a Ruby file's path from the directory that an autoloader
// would start at, and whether Rails is sure to autoload it.
func autoloadPath(file string) (below string, sure bool) {
	parts := strings.Split(strings.TrimSuffix(file, ".rb"), "/")
	for i := len(parts) - 2; i >= 0; i-- {
		switch {
		case parts[i] == "app" && i+2 < len(parts):
			return strings.TrimPrefix(path.Join(parts[i+2:]...), "concerns/"), true
		case parts[i] == "lib" && (i == 0 || parts[i-1] != "app"):
			return path.Join(parts[i+1:]...), false
		}
	}
	return parts[len(parts)-1], false
}

// rubyConstants maps the folded paths of constants, such as admin/htmlpage, to
// the files that are named after them.
func (r *Resolver) rubyConstants() map[string][]string {
	return *remember(r, "ruby constants", "", func(files *map[string][]string) {
		*files = map[string][]string{}
		for _, f := range r.sorted {
			if strings.HasSuffix(f, ".rb") && r.realPath(f) == f {
				below, _ := autoloadPath(f)
				(*files)[fold(below)] = append((*files)[fold(below)], f)
			}
		}
	})
}

// rubyConstant finds the file that is named after a constant, which is where
// Zeitwerk looks. As Ruby does, it tries the innermost of the modules around it
// first. The constant's last parts may be inside the file, and are the Rest.
func (r *Resolver) rubyConstant(from, constant string, nesting []string) Resolution {
	constant, absolute := strings.CutPrefix(constant, "::")
	parts := strings.Split(constant, "::")
	own, _ := autoloadPath(from)
	scopes := []string{"."}
	if !absolute {
		written := strings.ReplaceAll(path.Join(nesting...), "::", "/")
		scopes = slices.Collect(upFrom(path.Clean(written)))
		if len(nesting) == 0 {
			scopes = slices.Collect(upFrom(own))
		}
	}
	for n := len(parts); n > 0; n-- {
		for _, scope := range scopes {
			files := r.rubyConstants()[fold(path.Join(scope, path.Join(parts[:n]...)))]
			files = slices.DeleteFunc(slices.Clone(files), func(f string) bool { return !r.definesConstant(f, parts[n-1]) })
			if len(files) == 0 {
				continue
			}
			res := oneOf(closest(from, files))
			res.Rest = parts[n-1:]
			_, sure := autoloadPath(res.Files[0])
			if !sure {
				res.Status = Candidate
			}
			return res
		}
	}
	return Resolution{Status: External}
}

// definesConstant reports whether a file that is named after a constant spells
// it as well. A config/routes.rb is not the class Routes.
func (r *Resolver) definesConstant(file, name string) bool {
	text := r.read(file)
	for _, before := range []string{"class ", "module ", "::"} {
		if bytes.Contains(text, []byte(before+name)) {
			return true
		}
	}
	return bytes.Contains(text, []byte(name+" ="))
}

var (
	rubyConstantName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\w:.@$]|\.\.)((?:::)?[A-Z]\w*(?:::[A-Z]\w*)*)`)
	})
	rubyAssociation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:belongs_to|has_one|has_many|has_and_belongs_to_many)[ (]+:(\w+)`)
	})
	rubyTemplateCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<%[^#].*?%>`) })
)

// rubyLoads finds the constants that a file uses, the models that its
// associations name, and what it requires by a computed path.
func (r *Resolver) rubyLoads(s *source) {
	if path.Ext(s.path) == ".erb" {
		s.text = keepOnly(s.text, rubyTemplateCode())
	}
	for name, offset := range s.matches(rubyConstantName()) {
		before, after := s.text[:offset], s.text[offset+len(name):]
		isWholeString := len(after) > 0 && isQuote(after[0]) && bytes.HasSuffix(before, after[:1])
		isDeclared := bytes.HasSuffix(before, []byte("class ")) || bytes.HasSuffix(before, []byte("module "))
		if isDeclared || s.hasRole(offset, syntax.RoleComment) || !s.isCode(offset) && !isWholeString {
			continue
		}
		res := r.rubyConstant(s.path, name, modulesAround(s.facts, offset))
		switch {
		case len(res.Files) == 0:
		case !isWholeString:
			s.add(Autoload, name, offset, res)
		case strings.Contains(name, "::") || bytes.Contains(s.text[max(offset-16, 0):offset], []byte("class")):
			s.addPossible(Mention, name, offset, res.Files) // class_name: "Invoice"
		}
	}
	for name, offset := range s.matches(rubyAssociation()) {
		if !s.hasRole(offset, syntax.RoleComment) {
			s.addPossible(Autoload, name, offset, r.rubyModels(name))
		}
	}
	r.computedRequires(s)
}

// keepOnly returns a text in which all but the matches of a regex is blank.
func keepOnly(text []byte, pattern *regexp.Regexp) []byte {
	kept := bytes.Clone(text)
	blank(kept)
	for _, m := range pattern.FindAllIndex(text, -1) {
		copy(kept[m[0]:], text[m[0]:m[1]])
	}
	return kept
}

// rubyModels returns the models that an association may be named after, in the singular or the plural.
func (r *Resolver) rubyModels(association string) (files []string) {
	for _, ending := range [][2]string{{"", ""}, {"s", ""}, {"es", ""}, {"ies", "y"}} {
		if stem, ok := strings.CutSuffix(association, ending[0]); ok {
			files = append(files, r.rubyConstants()[fold(stem+ending[1])]...)
		}
	}
	return slices.DeleteFunc(files, func(f string) bool { return !strings.Contains("/"+f, "/models/") })
}

// computedRequires finds a require of a path that is put together, and the globs
// whose files are required in a loop.
func (r *Resolver) computedRequires(s *source) {
	var unknown []int
	for _, name := range []string{"require", "require_relative", "require_dependency", "load"} {
		for offset, rest := range s.calls(name) {
			isMethod := offset > 0 && strings.IndexByte(".:", s.text[offset-1]) >= 0
			pattern := patternOf(bytes.TrimPrefix(rest, []byte("(")))
			if isMethod || s.hasRole(offset, syntax.RoleImport) || pattern == "" {
				continue
			}
			files := r.computedFiles(s.path, pattern, ".rb")
			if len(files) == 0 && strings.Contains(pattern, hole) && name != "load" {
				unknown = append(unknown, offset)
			}
			s.addPossible(Computed, pattern, offset, files)
		}
	}
	if len(unknown) == 0 {
		return
	}
	before := len(s.loads)
	for _, name := range []string{"Dir", "glob"} {
		for offset, rest := range s.calls(name) {
			if len(rest) > 0 && isOpening(rest[0]) {
				pattern := patternOf(rest[1:])
				s.addPossible(Computed, pattern, offset, r.computedFiles(s.path, pattern, ".rb"))
			}
		}
	}
	if len(s.loads) == before {
		s.addComputed(hole, unknown[0], nil)
	}
}

func (*Resolver) rubyLoadClues(target string) []Clue {
	// Without its y, the name also finds an association in the plural.
	name := looseWord(strings.TrimSuffix(lang.Stem(target), "y"))
	return []Clue{name, {Pattern: `\b(require|require_relative|load)[ (]+([^'" ]|"[^"]*#\{|.*\+)`}}
}
