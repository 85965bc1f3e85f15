package imports

// This file holds the languages whose imports are little more than a path:
// Dart, Zig, Lua, shell, Elixir, Protocol Buffers and HCL.

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func pathRules(resolve func(*Resolver, request) Resolution, keywords ...string) rules {
	return rules{resolve: resolve, clues: (*Resolver).pathClues, keywords: keywords, alsoData: true}
}

// pathClues look for a file's name, or for its directory's where that stands for it.
func (*Resolver) pathClues(target string) []Clue {
	switch {
	case lang.IDOf(target) == lang.HCL: // a module may be ".."
		return []Clue{{Pattern: `\bsource\s*=\s*"\.`}}
	case lang.Stem(target) == "init":
		return []Clue{word("init"), word(path.Base(path.Dir(target)))}
	}
	return []Clue{word(lang.Stem(target))}
}

// onSearchPath resolves a path that starts from a directory that only the build or the run knows.
func (r *Resolver) onSearchPath(from string, suffixes ...string) Resolution {
	var files []string
	for _, suffix := range suffixes {
		files = append(files, without(r.endingIn(path.Clean(suffix)), from)...)
	}
	if files == nil {
		return Resolution{Status: External}
	}
	res := oneOf(closest(from, files))
	res.addAlternatives("if the search path has this copy", files...)
	return res
}

func dartRules() rules {
	dart := pathRules((*Resolver).dart, "import", "export", "part")
	dart.sees, dart.alsoData = (*Resolver).seesLibrary, false
	return dart
}

var pubspecName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^name:\s*["']?(\w+)`) })

func (r *Resolver) dart(at request) Resolution {
	uri, inPackage := strings.CutPrefix(at.Path, "package:")
	switch {
	case strings.HasPrefix(uri, "dart:"):
		return Resolution{Status: Standard}
	case !inPackage:
		return r.beside(at.from, at.Path)
	}
	pkg, rest, _ := strings.Cut(uri, "/")
	for _, manifest := range r.Named("pubspec.yaml") {
		own := remember(r, "pubspec", manifest, func(name *string) {
			match := pubspecName().FindSubmatch(r.read(manifest))
			if match != nil {
				*name = string(match[1])
			}
		})
		if *own == pkg {
			return r.beside(manifest, "lib/"+rest)
		}
	}
	return Resolution{Status: External}
}

// seesLibrary reports whether a Dart file gets a name from target, by an import and any exports after it.
func (r *Resolver) seesLibrary(from string, _ int, target, name string) bool {
	const mostFiles = 200
	brings := func(b syntax.Binding) bool { return b.Alias == "" && (b.Name == name || b.Name == syntax.Wildcard) }
	reached := []string{from}
	for i := 0; i < len(reached) && i < mostFiles; i++ {
		for _, imp := range r.factsOf(reached[i]).Imports {
			isPart := imp.Kind == syntax.ImportInclude
			if !isPart && imp.Reexport != (i > 0) || !slices.ContainsFunc(imp.Names, brings) {
				continue
			}
			for _, file := range r.Resolve(reached[i], imp).Files {
				if file == target {
					return true
				}
				if !slices.Contains(reached, file) {
					reached = append(reached, file)
				}
			}
		}
	}
	return false
}

func (r *Resolver) zig(at request) Resolution {
	switch {
	case path.Ext(at.Path) != "":
		return r.beside(at.from, at.Path)
	case listed(" std builtin root ", at.Path):
		return Resolution{Status: Standard}
	}
	files := r.Named(at.Path + ".zig")
	if files != nil {
		return candidates(files, "build.zig decides")
	}
	return Resolution{Status: External}
}

func (r *Resolver) lua(at request) Resolution {
	if listed(" string table math io os coroutine debug utf8 ffi jit bit ", at.Path) {
		return Resolution{Status: Standard}
	}
	name := strings.ReplaceAll(at.Path, ".", "/")
	return r.onSearchPath(at.from, name+".lua", name+"/init.lua")
}

// shell resolves a path that starts from the working directory or from a variable, which are not known.
func (r *Resolver) shell(at request) Resolution {
	if path.IsAbs(at.Path) || strings.HasPrefix(at.Path, "~") {
		return Resolution{Status: External}
	}
	res := r.beside(at.from, at.Path)
	if res.Status == Resolved {
		return res
	}
	end := withoutClimb(at.Path)
	res = r.onSearchPath(at.from, end, end+".bash")
	if res.Status != External {
		return res
	}
	return unresolved("no such file")
}

func (r *Resolver) protobuf(at request) Resolution {
	res := r.onSearchPath(at.from, at.Path)
	if res.Status == External && strings.HasPrefix(at.Path, "google/protobuf/") {
		res.Status = Standard
	}
	return res
}

// hcl resolves the source of a module to the files in its directory.
func (r *Resolver) hcl(at request) Resolution {
	if !strings.HasPrefix(at.Path, ".") {
		return Resolution{Status: External}
	}
	dir := path.Join(path.Dir(at.from), at.Path)
	files := r.FilesIn(dir, ".tf")
	if files != nil {
		return Resolution{Status: Resolved, Files: files, Dir: dir}
	}
	return missing(dir)
}

func elixirRules() rules {
	return rules{
		resolve: (*Resolver).elixir, clues: (*Resolver).elixirClues, keywords: []string{"alias", "import", "use"},
		loads: (*Resolver).elixirLoads, loadClues: (*Resolver).elixirClues,
	}
}

// elixir finds a module in the file that is named after it, or after a module around it.
func (r *Resolver) elixir(at request) Resolution {
	byName := *remember(r, "elixir files", "", func(byName *map[string][]string) {
		*byName = map[string][]string{}
		for _, file := range r.Below(".") {
			if lang.IDOf(file) == lang.Elixir {
				name := strings.ReplaceAll(lang.Stem(file), "_", "")
				(*byName)[name] = append((*byName)[name], file)
			}
		}
	})
	parts := strings.Split(at.Path, ".")
	for n := len(parts); n > 0; n-- {
		for _, name := range byName[strings.ToLower(parts[n-1])] {
			if slices.Contains(r.elixirModules(name), at.Path) {
				return file(name)
			}
		}
	}
	files := *remember(r, "elixir module", at.Path, func(*[]string) {})
	if files != nil {
		return oneOf(files)
	}
	return Resolution{Status: External}
}

// elixirModules returns the full names of the modules that a file defines.
func (r *Resolver) elixirModules(file string) []string {
	return *remember(r, "elixir modules", file, func(modules *[]string) {
		facts := r.factsOf(file)
		for _, s := range facts.Symbols {
			if s.Kind == syntax.KindModule || s.Kind == syntax.KindInterface {
				*modules = append(*modules, s.Qualified())
				files := remember(r, "elixir module", s.Qualified(), func(*[]string) {})
				*files = append(*files, file)
			}
		}
	})
}

func (r *Resolver) elixirClues(target string) []Clue {
	var clues []Clue
	for _, module := range r.elixirModules(target) {
		clues = append(clues, word(module[strings.LastIndexByte(module, '.')+1:]))
	}
	return clues
}

var elixirModuleName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]\w*(?:\.[A-Z]\w*)*`) })

// elixirLoads finds the modules that code names in full.
func (r *Resolver) elixirLoads(s *source) {
	for name, offset := range s.matches(elixirModuleName()) {
		if !s.isCode(offset) || s.hasRole(offset, syntax.RoleImport|syntax.RoleDeclaration) || s.seen[string(FullName)+" "+name] {
			continue
		}
		res := r.elixir(request{from: s.path, Import: syntax.Import{Path: name}})
		if res.Files != nil {
			s.add(FullName, name, offset, res)
		}
	}
}

// withoutClimb returns a path in its shortest form, less any "../" that it then starts with.
func withoutClimb(name string) string {
	name = path.Clean(name)
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	return name
}
