// Package imports resolves an import to the files that it names.
//
// It works from a list of paths and a few manifests (go.mod, tsconfig.json,
// package.json, a bundler's config, Cargo.toml, composer.json), and runs no
// build tool.
//
// An import is a statement that [syntax] found. A load is any other way in which
// one file brings in another: a class that is autoloaded, a path that is
// computed, a string that names a module. A clue is a regex that lets a text
// search find the files that may import or load a given one.
//
// Two things always hold. Only [Resolved] is proof, and what merely fits is a
// [Candidate], so that no importer is lost and none is made up. And a file that
// leads to another matches one of that file's clues.
package imports

import (
	"path"
	"slices"

	"github.com/sigrep/sigrep/internal/syntax"
)

// A Status says how far an import could be followed.
type Status string

// The outcomes of resolving an import.
const (
	Resolved   Status = "resolved"
	Candidate  Status = "candidate" // the files fit, but only the build knows whether they are meant
	Standard   Status = "standard"  // part of the language's own library
	External   Status = "external"  // a dependency that is not in the tree
	Unresolved Status = "unresolved"
)

// A Resolution is what an import names.
type Resolution struct {
	Status Status
	Files  []string
	// Dir is set when the import names a directory's files as one package.
	Dir string
	// Rest is the end of a Rust or Java path, which names something inside the file.
	Rest []string
	// Why explains a failure, or a step that was inferred.
	Why string
	// Also lists files that the import may bring in as well, or in another build.
	Also []Alternative
}

// An Alternative is a file that an import brings in under some condition.
type Alternative struct{ File, Why string }

func file(name string) Resolution { return Resolution{Status: Resolved, Files: []string{name}} }

func unresolved(why string) Resolution { return Resolution{Status: Unresolved, Why: why} }

func candidates(files []string, why string) Resolution {
	return Resolution{Status: Candidate, Files: files, Why: why}
}

// oneOf resolves to a file if it is the only one.
func oneOf(files []string) Resolution {
	if len(files) == 1 {
		return file(files[0])
	}
	return candidates(files, "the build chooses")
}

// missing explains why a path that an import spells out was not found.
func missing(name string) Resolution {
	if leavesRoot(name) {
		return unresolved("outside the root")
	}
	return unresolved("no such file")
}

// addAlternatives notes the files that res does not have yet.
func (res *Resolution) addAlternatives(why string, files ...string) {
	for _, name := range files {
		known := slices.ContainsFunc(res.Also, func(other Alternative) bool { return other.File == name })
		if !known && !slices.Contains(res.Files, name) {
			res.Also = append(res.Also, Alternative{name, why})
		}
	}
}

// allFiles returns the files and their alternatives.
func (res Resolution) allFiles() []string {
	files := slices.Clone(res.Files)
	for _, other := range res.Also {
		files = append(files, other.File)
	}
	return files
}

// Toward returns what res says of the files that wanted accepts, and whether it
// leads to any. If only an alternative does, the result is a candidate.
func (res Resolution) Toward(wanted func(file string) bool) (Resolution, bool) {
	if slices.ContainsFunc(res.Files, wanted) {
		return res, true
	}
	for _, other := range res.Also {
		if wanted(other.File) {
			return candidates([]string{other.File}, other.Why), true
		}
	}
	return res, false
}

// A Resolver resolves imports within one state of a tree. It belongs to one goroutine.
type Resolver struct {
	*index
	read func(file string) []byte
	// memo keeps what has been read from manifests, and worked out from the list.
	memo map[memoKey]any
	// broken holds, for each malformed manifest, what is wrong with it.
	broken map[string]string
	// list is nil unless installed dependencies are wanted.
	list Lister
}

// New returns a resolver for a tree's files, which must not change afterwards.
// read returns a file's text, or nil.
func New(files []string, read func(file string) []byte) *Resolver {
	return &Resolver{index: newIndex(files), read: read, memo: map[memoKey]any{}, broken: map[string]string{}}
}

type memoKey struct{ kind, name string }

// remember returns the value of some kind that belongs to a name, which fill
// sets the first time.
func remember[T any](r *Resolver, kind, name string, fill func(*T)) *T {
	key := memoKey{kind, name}
	if value, ok := r.memo[key]; ok {
		return value.(*T)
	}
	value := new(T)
	r.memo[key] = value
	fill(value)
	return value
}

// Resolve resolves an import of the file from. inside names the modules that are
// written around it, outermost first, as [Inside] gives them.
func (r *Resolver) Resolve(from string, imp syntax.Import, inside ...string) Resolution {
	language := r.rulesOf(from)
	if language.resolve == nil {
		return unresolved("this language's imports are not understood")
	}
	at := request{from, imp, inside}
	res := language.resolve(r, at)
	if !res.settled() && r.list != nil && language.install != nil {
		installed := language.install(r, at)
		if installed.Status == Resolved {
			res = installed
		}
	}
	if !res.settled() {
		res = r.blameManifest(from, language.manifests, res)
	}
	return r.throughLinks(res)
}

// A request is an import and the place where it stands.
type request struct {
	from string
	syntax.Import
	inside []string
}

func (res Resolution) settled() bool { return res.Status == Resolved || res.Status == Standard }

// noteBroken records why a manifest says less than it should.
func (r *Resolver) noteBroken(manifest string, err error) {
	if err != nil {
		r.broken[manifest] = manifest + " is malformed: " + err.Error()
	}
}

// blameManifest gives a malformed manifest above from as the reason why an
// import did not resolve.
func (r *Resolver) blameManifest(from string, names []string, res Resolution) Resolution {
	for dir := range upFrom(path.Dir(from)) {
		for _, name := range names {
			why, ok := r.broken[path.Join(dir, name)]
			if !ok {
				continue
			}
			if res.Status == External {
				res.Status = Unresolved
			}
			res.Why = why
			return res
		}
	}
	return res
}

// Probing returns a resolver that also asks exists about files missing from
// the list, such as generated ones that are ignored.
func (r *Resolver) Probing(exists func(file string) bool) *Resolver {
	probing, files := *r, *r.index
	files.exists = exists
	probing.index = &files
	return &probing
}
