package imports

// This file holds the languages in which an import names a namespace or a
// module and never a file: C#, Swift and Scala. One file depends on another
// where it uses a name that the other declares, and that is a load.

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

func namespaceRules(resolve func(*Resolver, request) Resolution) rules {
	return rules{
		resolve:   resolve,
		clues:     (*Resolver).declaredClues,
		keywords:  []string{"import", "using"},
		loads:     (*Resolver).declaredLoads,
		loadClues: (*Resolver).declaredClues,
		sees:      (*Resolver).seesNamespace,
	}
}

// factsOf reads a file in a language that is quick to read. The facts are empty if it cannot.
func (r *Resolver) factsOf(file string) *syntax.Facts {
	return remember(r, "facts", file, func(facts *syntax.Facts) {
		if parsed, err := syntax.NewParser(0).ParseInProcess(context.Background(), file, r.read(file)); err == nil {
			*facts = *parsed
		}
	})
}

// An offer is a name that a file declares for others.
type offer struct {
	file string
	// namespace is the one that holds the name.
	namespace string
	// extends says that the name is a member that the file adds to a type, so that only a receiver's type could prove a use.
	extends bool
}

// offersOf returns the names that a file declares for others.
func (r *Resolver) offersOf(file string) map[string]offer {
	return *remember(r, "offers", file, func(offers *map[string]offer) {
		*offers = map[string]offer{}
		facts := r.factsOf(file)
		for _, s := range facts.Symbols {
			isTop := s.Parent < 0 || facts.Symbols[s.Parent].Kind == syntax.KindModule
			extends := s.Parent >= 0 && facts.Symbols[s.Parent].Kind == syntax.KindImpl || strings.Contains(s.Signature, "(this ")
			isPrivate := slices.ContainsFunc(strings.Fields(s.Signature), func(word string) bool {
				return word == "private" || word == "fileprivate" || word == "file"
			})
			isName := s.Kind != syntax.KindModule && s.Kind != syntax.KindImpl && isNameByte(s.Name[0]) && s.Name != "init"
			if _, ok := (*offers)[s.Name]; isName && !isPrivate && (isTop || extends && !ok) {
				(*offers)[s.Name] = offer{file, namespaceAt(facts, s.NameOffset), !isTop}
			}
		}
	})
}

// namespaceAt returns the namespace around an offset.
func namespaceAt(facts *syntax.Facts, offset int) string {
	var parts []string
	for _, s := range facts.Symbols {
		if s.Start > offset {
			break
		}
		if s.Kind == syntax.KindModule && offset < s.End {
			parts = append(parts, s.Name)
		}
	}
	if parts == nil {
		return facts.Package
	}
	return strings.Join(parts, ".")
}

// Consider has the resolver read what some files declare. Until then, it looks
// for a type only in a file of that name.
func (r *Resolver) Consider(files ...string) {
	for _, file := range files {
		remember(r, "considered", file, func(*struct{}) {
			for name := range r.offersOf(file) {
				known := remember(r, "declarers", name, func(*[]string) {})
				*known = append(*known, file)
			}
		})
	}
}

// declarers returns the offers of a name by the other files in the language of from, in order.
func (r *Resolver) declarers(from, name string) []offer {
	r.Consider(r.Named(name + path.Ext(from))...)
	known, ok := r.memo[memoKey{"declarers", name}]
	if !ok {
		return nil
	}
	var offers []offer
	for _, file := range slices.Sorted(slices.Values(*known.(*[]string))) {
		if file != from && lang.IDOf(file) == lang.IDOf(from) {
			offers = append(offers, r.offersOf(file)[name])
		}
	}
	return offers
}

func (r *Resolver) declaredClues(target string) []Clue {
	r.Consider(target)
	names := slices.Sorted(maps.Keys(r.offersOf(target)))
	const namesInClue = 100
	var clues []Clue
	for some := range slices.Chunk(names, namesInClue) {
		clues = append(clues, Clue{Pattern: `(^|\W)` + anyOf(some) + `(\W|$)`})
	}
	return clues
}

func anyOf(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return "(" + strings.Join(quoted, "|") + ")"
}

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\pN_]*`) })

// TypesNamed returns the words of a text that may be other files' types, if it
// is in a language whose imports do not say which files those are. A search for
// [DeclarerClue] finds the files, for [Resolver.Consider].
func TypesNamed(file string, text []byte) []string {
	language := rulesOf(file)
	if language.sees == nil || language.loads == nil {
		return nil
	}
	var names []string
	for _, name := range namePattern().FindAll(text, -1) {
		if name[0] < 'a' || name[0] > 'z' {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// DeclarerClue returns a pattern that the declaration of any of some types matches.
func DeclarerClue(names []string) string {
	return `\b(class|struct|enum|interface|record|protocol|actor|typealias|trait|object)\s+` + anyOf(names) + `\b`
}

// declaredLoads finds the names that a file's code takes from other files.
func (r *Resolver) declaredLoads(s *source) {
	facts := r.factsOf(s.path)
	own := map[string]bool{}
	for _, symbol := range facts.Symbols {
		if symbol.Kind != syntax.KindImpl {
			own[symbol.Name] = true
		}
	}
	done := map[string]bool{}
	for name, offset := range s.matches(namePattern()) {
		role, _ := facts.RoleAt(offset)
		if done[name] || role.Has(syntax.RoleComment|syntax.RoleString|syntax.RoleImport) {
			continue
		}
		offers := r.declarers(s.path, name)
		isMember := offset > 0 && s.text[offset-1] == '.'
		if role.Has(syntax.RoleDeclaration) && !isPartial(facts, offset) {
			own[name] = true
			continue
		}
		var seen, unseen []string
		for _, o := range offers {
			isQualified := strings.HasSuffix(string(s.text[max(offset-len(o.namespace)-1, 0):offset]), o.namespace+".")
			switch {
			case o.extends && !isMember && !role.Has(syntax.RoleCall):
			case isMember && !o.extends && (o.namespace == "" || !isQualified):
			case !o.extends && (isMember || r.seesOffer(s.path, offset, o, name)):
				seen = append(seen, o.file)
			default:
				unseen = append(unseen, o.file)
			}
		}
		done[name] = len(offers) == 0 || seen != nil || unseen != nil
		switch {
		case len(seen) == 1 && !own[name]:
			s.add(Declared, name, offset, file(seen[0]))
		case seen != nil:
			s.add(Declared, name, offset, candidates(seen, "more than one file declares it"))
		case unseen != nil && (!own[name] || isMember):
			s.add(Declared, name, offset, candidates(unseen, "by its name"))
		}
	}
}

// isPartial reports whether the name at an offset declares one part of a type that has others.
func isPartial(facts *syntax.Facts, offset int) bool {
	s := facts.Enclosing(offset)
	return s != nil && s.NameOffset == offset && s.Kind.IsType() && strings.Contains(s.Signature, "partial ")
}

func (r *Resolver) seesNamespace(from string, offset int, target, name string) bool {
	o, ok := r.offersOf(target)[name]
	return ok && !o.extends && r.seesOffer(from, offset, o, name)
}

// SharesNamespace reports whether two files need no import to see each other, in a language that has no grammar.
func (r *Resolver) SharesNamespace(a, b string) bool {
	if lang.IDOf(a) == lang.Swift {
		return r.swiftModuleOf(a) == r.swiftModuleOf(b)
	}
	namespace := r.factsOf(a).Package
	return namespace != "" && namespace == r.factsOf(b).Package
}

// seesOffer reports whether a name needs no qualifier at an offset of the file from.
func (r *Resolver) seesOffer(from string, offset int, o offer, name string) bool {
	facts := r.factsOf(from)
	namespace, around := o.namespace, namespaceAt(facts, offset)
	if facts.Language == lang.Swift {
		namespace, around = r.swiftModuleOf(o.file), r.swiftModuleOf(from)
	}
	// C# also looks in the namespaces around its own.
	isOuter := facts.Language == lang.CSharp && (namespace == "" || strings.HasPrefix(around, namespace+"."))
	if namespace == around || isOuter {
		return true
	}
	brings := func(imp syntax.Import) bool {
		if len(imp.Names) != 1 || imp.Names[0].Alias != "" || imp.Kind == syntax.ImportStatic {
			return false
		}
		isNamed := imp.Names[0].Name == name && strings.TrimSuffix(imp.Path, "."+name) == namespace
		return isNamed || imp.Names[0].Name == syntax.Wildcard && imp.Path == namespace
	}
	return slices.ContainsFunc(facts.Imports, brings) || slices.ContainsFunc(r.globalUsings(from), brings)
}

// namespace resolves an import of C# or Scala: to the file of a type, or to the directory of a namespace.
func (r *Resolver) namespace(at request) Resolution {
	parts := strings.Split(at.Path, ".")
	for n := len(parts); n > 1; n-- {
		var files []string
		for _, o := range r.declarers(at.from, parts[n-1]) {
			if !o.extends && o.namespace == strings.Join(parts[:n-1], ".") {
				files = append(files, o.file)
			}
		}
		if files != nil {
			return oneOf(files)
		}
	}
	if dir, ok := r.namespaceDir(at.Path, path.Ext(at.from)); ok {
		return Resolution{Status: Resolved, Dir: dir}
	}
	outer := strings.Join(parts[:len(parts)-1], ".")
	if len(at.Names) == 1 && at.Names[0].Name != syntax.Wildcard {
		if dir, ok := r.namespaceDir(outer, path.Ext(at.from)); ok {
			return Resolution{Status: Resolved, Dir: dir}
		}
	}
	if listed(" System scala java javax ", parts[0]) {
		return Resolution{Status: Standard}
	}
	return Resolution{Status: External}
}

// namespaceDir finds a directory that is named after a namespace's last part, and has a file in that namespace.
func (r *Resolver) namespaceDir(namespace, ext string) (string, bool) {
	dir := remember(r, "namespace"+ext, namespace, func(found *string) {
		last := namespace[strings.LastIndexByte(namespace, '.')+1:]
		for _, dir := range slices.Sorted(maps.Keys(r.byDir)) {
			base := path.Base(dir)
			if base != last && !strings.HasSuffix(base, "."+last) && !strings.HasPrefix(base, namespace+".") {
				continue
			}
			const tried = 3
			files := r.FilesIn(dir, ext)
			for _, file := range files[:min(len(files), tried)] {
				if *found == "" && r.factsOf(file).Package == namespace {
					*found = dir
				}
			}
		}
	})
	return *dir, *dir != ""
}

var projectUsing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<Using\s+Include="([\w.]+)"\s*/>`)
})

// globalUsings returns the imports that hold for all of a C# file's project,
// from where they are usually written.
func (r *Resolver) globalUsings(from string) []syntax.Import {
	for dir := range upFrom(path.Dir(from)) {
		projects := r.FilesIn(dir, ".csproj")
		if projects == nil {
			continue
		}
		return *remember(r, "global usings", dir, func(usings *[]syntax.Import) {
			for _, match := range projectUsing().FindAllSubmatch(r.read(projects[0]), -1) {
				*usings = append(*usings, syntax.Import{Path: string(match[1]), Names: []syntax.Binding{{Name: syntax.Wildcard}}})
			}
			for _, file := range slices.Concat(r.FilesIn(dir, "Usings.cs"), r.FilesIn(dir, "Imports.cs")) {
				for _, imp := range r.factsOf(file).Imports {
					if imp.Reexport {
						*usings = append(*usings, imp)
					}
				}
			}
		})
	}
	return nil
}
