package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax"
)

// pythonLoads finds the modules that are imported by a computed name, and those
// that strings name, as Django's settings, mock.patch and entry points do.
func (r *Resolver) pythonLoads(s *source) {
	for _, name := range []string{"import_module", "__import__"} {
		for offset, rest := range s.calls(name) {
			if len(rest) == 0 || rest[0] != '(' {
				continue
			}
			pattern := patternOf(rest[1:])
			if strings.Contains(pattern, hole) {
				s.addComputed(pattern, offset, r.computedModules(s.path, pattern))
			}
		}
	}
	for _, name := range []string{"iter_modules", "walk_packages"} {
		for offset, rest := range s.calls(name) {
			if len(rest) > 0 && rest[0] == '(' {
				s.addComputed(name, offset, r.walkedModules(s.path, string(rest[1:1+nameSize(rest[1:])])))
			}
		}
	}
	for name, offset := range s.quotedWords() {
		if isDottedName(name) && !s.hasRole(offset, syntax.RoleComment|syntax.RoleImport) {
			s.addPossible(Mention, name, offset, r.namedModule(s.path, name))
		}
	}
	r.mentionedPaths(s, " .py ")
}

func (r *Resolver) pythonLoadClues(target string) []Clue {
	return append(r.pythonClues(target), Clue{Pattern: `import_module|__import__|iter_modules|walk_packages`})
}

// isDottedName reports whether a string is like pkg.module.Name or module:function.
func isDottedName(name string) bool {
	module, _, hasFunction := strings.Cut(name, ":")
	isName := module != "" && nameSize([]byte(module)) == len(module) && !strings.HasSuffix(module, ".")
	return isName && module[0] != '.' && (hasFunction || strings.Contains(module, "."))
}

// namedModule returns the file of the longest start of a dotted name that is a module.
func (r *Resolver) namedModule(from, name string) []string {
	module, _, hasFunction := strings.Cut(name, ":")
	parts := strings.Split(module, ".")
	// What follows a module is a class and perhaps its member. One name alone is too often a word.
	shortest := max(len(parts)-2, 2)
	if hasFunction {
		shortest = len(parts)
	}
	for n := len(parts); n >= shortest; n-- {
		res := r.pythonAbsolute(from, strings.Join(parts[:n], "."))
		if len(res.Files) > 0 && !listed(pythonModules, parts[0]) {
			return res.Files
		}
	}
	// "app.main" may name a function of a top-level module, and "app.css" a file.
	res := r.pythonAbsolute(from, parts[0])
	isModule := res.Status == Resolved && len(res.Files) > 0
	if isModule && len(parts) == 2 && strings.Contains(string(r.read(res.Files[0])), " "+parts[1]+"(") {
		return res.Files
	}
	return nil
}

// computedModules returns the modules that a dotted pattern could name.
func (r *Resolver) computedModules(from, pattern string) []string {
	// ".name" and f"{__package__}.{name}" are beside the file.
	rest := strings.TrimPrefix(pattern, hole)
	if strings.HasPrefix(rest, ".") && strings.HasSuffix(rest, hole) {
		files := r.fitting(path.Join(path.Dir(from), modulePath(rest)) + ".py")
		if len(files) > 0 {
			return files
		}
	}
	pattern = modulePath(pattern)
	if strings.Trim(pattern, hole+"/") == "" {
		return nil
	}
	var files []string
	for _, ending := range []string{".py", "/__init__.py"} {
		files = slices.Concat(files, r.fitting(pattern+ending), r.fitting(hole+"/"+pattern+ending))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// walkedModules returns the modules that pkgutil lists for an argument such as __path__ or plugins.__path__.
func (r *Resolver) walkedModules(from, argument string) []string {
	pkg, ok := strings.CutSuffix(argument, ".__path__")
	if !ok {
		return r.fitting(path.Join(path.Dir(from), hole+".py"))
	}
	return r.computedModules(from, pkg+"."+hole)
}
