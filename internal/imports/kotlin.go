package imports

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Kotlin shares Java's packages, but neither a file's name nor its directory
// says what it declares. So its files are read.

var (
	kotlinPackageLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^\uFEFF?package +([\\pL\\pN_.`]+)")
	})
	// kotlinDeclaration finds the name in a line that declares something, after the receiver if it has one.
	kotlinDeclaration = sync.OnceValue(func() *regexp.Regexp {
		const (
			modifiers = `(?:@[\w.:]+(?:\(.*?\))? +|[a-z]+ +)*?`
			name      = "`?([\\pL\\pN_]+)`?"
			receiver  = `(?:<.*?> +)?(?:(?:[\pL\pN_.?]|<[^=]*>|\([^=]*\))+\.)??`
		)
		return regexp.MustCompile(`^` + modifiers + `(?:(?:fun +interface|class|interface|object|typealias) +` + name +
			`|(?:fun|val|var)\b *` + receiver + name + `(?:$|[\s(:;=]))`)
	})
	kotlinJVMName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`@file:\s*\[?\s*(?:kotlin\.jvm\.)?JvmName\("(\w+)"\)`)
	})
)

// kotlinPackage returns the package that a file declares.
func kotlinPackage(text []byte) string {
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("package ")) {
			m := kotlinPackageLine().FindSubmatch(line)
			if m != nil {
				return strings.ReplaceAll(string(m[1]), "`", "")
			}
		}
	}
	return ""
}

// kotlinFiles returns the Kotlin files of a package, sorted.
func (r *Resolver) kotlinFiles(pkg string) []string {
	byPackage := remember(r, "kotlin packages", "", func(byPackage *map[string][]string) {
		*byPackage = map[string][]string{}
		for _, f := range r.sorted {
			if path.Ext(f) == ".kt" {
				name := kotlinPackage(r.read(f))
				(*byPackage)[name] = append((*byPackage)[name], f)
			}
		}
	})
	return (*byPackage)[pkg]
}

// kotlinNames returns the names that a file declares at its top level.
func (r *Resolver) kotlinNames(file string) []string {
	return *remember(r, "kotlin names", file, func(names *[]string) {
		for line := range bytes.Lines(r.read(file)) {
			if line[0] != '@' && !unicode.IsLower(rune(line[0])) || bytes.HasPrefix(line, []byte("import ")) {
				continue
			}
			m := kotlinDeclaration().FindSubmatch(bytes.TrimSpace(line))
			if m != nil {
				*names = append(*names, string(m[1])+string(m[2]))
			}
		}
	})
}

// kotlinFacade returns the class in which Java finds a file's top-level functions.
func (r *Resolver) kotlinFacade(file string) string {
	return *remember(r, "kotlin facade", file, func(name *string) {
		stem := []rune(lang.Stem(file) + "Kt")
		stem[0] = unicode.ToUpper(stem[0])
		*name = string(stem)
		m := kotlinJVMName().FindSubmatch(r.read(file))
		if m != nil {
			*name = string(m[1])
		}
	})
}

// inKotlin resolves a qualified name among the Kotlin files.
func (r *Resolver) inKotlin(at request) (Resolution, bool) {
	parts := strings.Split(strings.ReplaceAll(at.Path, "`", ""), ".")
	for n := len(parts) - 1; n >= 0; n-- {
		var declaring, facades []string
		for _, f := range r.kotlinFiles(strings.Join(parts[:n], ".")) {
			switch {
			case slices.Contains(r.kotlinNames(f), parts[n]):
				declaring = append(declaring, f)
			case lang.IDOf(at.from) == lang.Java && r.kotlinFacade(f) == parts[n]:
				facades = append(facades, f)
			}
		}
		switch {
		case len(declaring) > 0 && unicode.IsLower([]rune(parts[n])[0]):
			// The import of a function brings in all its overloads.
			return Resolution{Status: Resolved, Files: declaring, Rest: parts[n:]}, true
		case len(declaring) > 0:
			res := oneOf(closest(at.from, declaring))
			res.Rest = parts[n:]
			res.addAlternatives("in the build for its platform", declaring...)
			return res, true
		case len(facades) > 0:
			return Resolution{Status: Resolved, Files: facades, Rest: parts[n+1:]}, true
		}
	}
	return Resolution{}, false
}

// jvm resolves an import of Java or Kotlin, which may lead to either.
func (r *Resolver) jvm(at request) Resolution {
	res := r.java(at)
	kotlin := r.kotlinFiles(at.Path)
	if len(kotlin) > 0 && len(at.Names) == 1 && at.Names[0].Name == syntax.Wildcard {
		if res.Dir == "" {
			res = Resolution{Status: Resolved, Dir: path.Dir(kotlin[0])}
		}
		res.Files = slices.Concat(res.Files, kotlin)
		return res
	}
	if len(res.Files) > 0 {
		return res
	}
	if found, ok := r.inKotlin(at); ok {
		return found
	}
	first, _, _ := strings.Cut(at.Path, ".")
	pkg := strings.TrimSuffix(at.Path, path.Ext(at.Path))
	switch {
	case res.Status == Standard, first == "kotlin":
		return Resolution{Status: Standard}
	case len(r.kotlinFiles(pkg)) > 0:
		return unresolved("its package is here, but no file declares that name")
	}
	return res
}

func (r *Resolver) jvmClues(target string) []Clue {
	if lang.IDOf(target) != lang.Kotlin {
		return r.javaClues(target)
	}
	pkg := kotlinPackage(r.read(target))
	if pkg == "" {
		return []Clue{{Pattern: `import +(static +)?[^.]+(\.[^.]+)?$`}}
	}
	return []Clue{{Pattern: strings.ReplaceAll(quote(pkg+"."), `\.`, "`?\\.`?")}}
}

func (r *Resolver) jvmLoadClues(target string) []Clue {
	if lang.IDOf(target) == lang.Kotlin {
		return r.jvmClues(target)
	}
	return r.javaLoadClues(target)
}
