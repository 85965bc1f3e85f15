package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax"
)

const nodeModules = " assert async_hooks buffer child_process cluster console constants crypto dgram" +
	" diagnostics_channel dns domain events fs http http2 https inspector module net os path perf_hooks process" +
	" punycode querystring readline repl stream string_decoder timers tls trace_events tty url util v8 vm wasi" +
	" worker_threads zlib "

func scriptRules() rules {
	return rules{
		resolve:      (*Resolver).script,
		clues:        (*Resolver).scriptClues,
		manifests:    []string{"tsconfig.json", "jsconfig.json", "package.json"},
		keywords:     []string{"import", "from", "require"},
		loads:        (*Resolver).scriptLoads,
		loadClues:    (*Resolver).scriptLoadClues,
		loadsAnyFile: true,
		install:      (*Resolver).npmInstalled,
	}
}

func scriptRequest(from, spec string) request {
	return request{from: from, Import: syntax.Import{Path: spec, Kind: syntax.ImportESM}}
}

// script resolves an ESM or CommonJS specifier.
func (r *Resolver) script(at request) Resolution {
	// Bundlers take options after a ?, and webpack takes loaders before a !.
	at.Path, _, _ = strings.Cut(at.Path[strings.LastIndexByte(at.Path, '!')+1:], "?")
	from, spec := at.from, at.Path
	if isRelative(spec) {
		return r.relativeScript(from, spec)
	}
	// A page names its scripts from the root of its site.
	if strings.HasPrefix(spec, "/") && path.Ext(from) == ".html" {
		if res, ok := r.scriptFile(from, path.Join(path.Dir(from), spec)); ok {
			res.Why = "if the page is at the site's root"
			return res
		}
	}
	places, aliased := r.tsPlaces(from, spec)
	places = append(places, r.aliasPlaces(from, spec, lang.IsTest(from))...)
	if res, ok := r.firstScript(from, places); ok {
		return res
	}
	name, _ := splitPackage(spec)
	switch {
	case strings.HasPrefix(spec, "node:") || strings.HasPrefix(spec, "bun:") || listed(nodeModules, name):
		return Resolution{Status: Standard}
	case r.isFrameworkModule(from, spec):
		return Resolution{Status: External}
	}
	res, isDependency := r.npmImport(at)
	if res.Status == Resolved || res.Status == Candidate || isDependency {
		return res
	}
	if forTests, ok := r.firstScript(from, r.aliasPlaces(from, spec, true)); ok {
		return forTests
	}
	if aliased {
		res = unresolved("tsconfig paths lead to no file")
	}
	files := r.guessScript(from, spec, res.Status == Unresolved)
	if len(files) > 0 {
		return candidates(files, "if an alias leads there")
	}
	return res
}

func isRelative(spec string) bool {
	first, _, _ := strings.Cut(spec, "/")
	return first == "." || first == ".."
}

func (r *Resolver) relativeScript(from, spec string) Resolution {
	name := path.Join(path.Dir(from), spec)
	isDir := strings.HasSuffix(spec, "/") || strings.Trim(path.Base(spec), ".") == ""
	if res, ok := r.scriptAt(from, name, isDir); ok {
		return res
	}
	if res, ok := r.firstScript(from, r.tsMerged(from, name)); ok {
		return res
	}
	if res, ok := r.unbuilt(from, name); ok {
		return res
	}
	if path.Base(spec) == "$types" {
		return Resolution{Status: External} // SvelteKit generates it for each route
	}
	// A bundler may be told to try any extension, and many disks ignore case.
	var files []string
	for _, f := range r.byDir[path.Dir(name)] {
		if strings.EqualFold(f, name) || strings.EqualFold(strings.TrimSuffix(f, path.Ext(f)), name) {
			files = append(files, f)
		}
	}
	files = without(files, from)
	if len(files) > 0 {
		return candidates(files, "if the build allows for its case or extension")
	}
	return missing(name)
}

// unbuilt finds the source of a file that a package's build would write, as a test may import it.
func (r *Resolver) unbuilt(from, name string) (Resolution, bool) {
	manifest, ok := r.above(path.Dir(name), "package.json")
	if !ok {
		return Resolution{}, false
	}
	p := r.npmPackage(manifest)
	target := strings.TrimPrefix(name, p.dir+"/")
	// Not lib, which as often holds sources: an import of one that is gone must stay unresolved.
	output, _, hasMore := strings.Cut(target, "/")
	if !listed(" dist build out ", output) || guard.Within(path.Join(p.dir, output), from) {
		return Resolution{}, false
	}
	if !hasMore {
		target += "/index"
	}
	return r.npmTarget(from, p, target)
}

// firstScript resolves the first of some places that stands for a file.
func (r *Resolver) firstScript(from string, places []string) (Resolution, bool) {
	for _, place := range places {
		if res, ok := r.scriptAt(from, place, false); ok {
			return res, true
		}
	}
	return Resolution{}, false
}

// scriptAt finds the file that a path stands for, as a file and then as a directory.
func (r *Resolver) scriptAt(from, name string, isDir bool) (Resolution, bool) {
	if !isDir {
		if res, ok := r.scriptFile(from, name); ok {
			return res, true
		}
	}
	manifest := path.Join(name, "package.json")
	if r.has(manifest) {
		res := r.npmEntry(scriptRequest(from, name), r.npmPackage(manifest), ".")
		if res.Status == Resolved {
			res.Why = ""
			return res, true
		}
	}
	return r.scriptFile(from, path.Join(name, "index"))
}

// scriptFile finds the file that a path stands for, with or without its extension.
func (r *Resolver) scriptFile(from, name string) (Resolution, bool) {
	found, ok := r.first(scriptNames(from, name)...)
	platforms := r.platformFiles(name)
	switch {
	case ok:
		res := file(found)
		res.addAlternatives("on its platform", platforms...)
		res.addAlternatives("as its types or its code", r.counterparts(found)...)
		return res, true
	case len(platforms) == 1:
		return file(platforms[0]), true
	}
	return Resolution{Status: Resolved, Files: platforms, Why: "one for each platform"}, len(platforms) > 0
}

// scriptNames returns the files that a path may stand for, in the order in which from prefers them.
func scriptNames(from, name string) []string {
	ext := path.Ext(name)
	bare := strings.TrimSuffix(name, ext)
	typed := []string{name + ".ts", name + ".tsx"}
	plain := []string{name, name + ".js", name + ".jsx"}
	declared := []string{name + ".d.ts"}
	rare := []string{name + ".mts", name + ".mjs", name + ".cts", name + ".cjs", name + ".json", name + ".vue"}
	// TypeScript names a source by what it compiles to.
	switch ext {
	case ".js", ".jsx":
		typed = append([]string{bare + ".ts", bare + ".tsx"}, typed...)
		declared, rare = []string{bare + ".d.ts"}, []string{bare + ".jsx"}
	case ".mjs", ".cjs":
		typed = append([]string{bare + ext[:2] + "ts"}, typed...)
		declared, rare = []string{bare + ".d" + ext[:2] + "ts"}, nil
	}
	switch {
	case isDeclarations(from):
		return slices.Concat(typed, declared, plain, rare)
	case isTypeScript(from):
		return slices.Concat(typed, plain, declared, rare)
	}
	return slices.Concat(plain, typed, declared, rare)
}

func isTypeScript(file string) bool { return strings.Contains(path.Ext(file), "ts") }

func isDeclarations(file string) bool {
	return isTypeScript(file) && strings.HasSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
}

// counterparts returns the declarations beside a JavaScript file, or the JavaScript beside declarations.
func (r *Resolver) counterparts(file string) []string {
	ext := path.Ext(file)
	bare := path.Join(path.Dir(file), lang.Stem(file))
	other := ""
	switch {
	case isDeclarations(file):
		other = bare + strings.Replace(ext, "ts", "js", 1)
	case strings.HasSuffix(ext, "js"):
		other = bare + ".d" + strings.Replace(ext, "js", "ts", 1)
	}
	if !r.isListed(other) {
		return nil
	}
	return []string{other}
}

// platformFiles returns the files that React Native takes for name on one platform.
func (r *Resolver) platformFiles(name string) (files []string) {
	for _, f := range r.startingWith(name + ".") {
		platform, ext, _ := strings.Cut(f[len(name)+1:], ".")
		if listed(platforms, platform) && listed(" ts tsx js jsx ", ext) {
			files = append(files, f)
		}
	}
	return files
}

const platforms = " android ios macos native web windows "

// scriptStem returns the name that an import gives to a file.
func scriptStem(file string) string {
	stem := lang.Stem(file)
	if listed(platforms, strings.TrimPrefix(path.Ext(stem), ".")) {
		return strings.TrimSuffix(stem, path.Ext(stem))
	}
	return stem
}

// guessScript returns the files that a specifier could mean if a config that
// was not understood makes an alias of its start: those whose paths end as it
// does. Unless firstIsAlias, all of it has to match.
func (r *Resolver) guessScript(from, spec string, firstIsAlias bool) []string {
	ends := []string{strings.TrimLeft(spec, "@~#$/")}
	if _, rest, ok := strings.Cut(ends[0], "/"); ok && firstIsAlias && !strings.Contains(spec[:2], "/") {
		ends = append(ends, rest)
	}
	for _, end := range ends {
		if end == "" {
			continue
		}
		var files []string
		for _, name := range slices.Concat(scriptNames(from, end), scriptNames(from, end+"/index")) {
			files = append(files, r.endingIn(name)...)
		}
		files = without(files, from)
		slices.Sort(files)
		// An alias belongs to a package, and most likely leads into it.
		home, _ := r.above(path.Dir(from), "package.json")
		own := slices.DeleteFunc(slices.Clone(files), func(f string) bool { return !guard.Within(path.Dir(home), f) })
		if len(own) > 0 {
			return own
		}
		if len(files) > 0 {
			return files
		}
	}
	return nil
}

const (
	specifierOpens  = "['\"`]"
	specifierCloses = "/?['\"`?]"
)

// endsSpecifier matches a specifier whose last name is name, in any case and with any extension.
func endsSpecifier(name string) Clue {
	return Clue{Pattern: "['\"`/@~#$!](?i:" + quote(name) + `)(\.\w+){0,2}` + specifierCloses}
}

func (r *Resolver) scriptClues(target string) []Clue {
	clues := []Clue{endsSpecifier(scriptStem(target))}
	asDirectory := func(dir string) {
		onlyDots := Clue{Pattern: specifierOpens + `\.\.?(/\.\.)*` + specifierCloses, Under: dir}
		clues = append(clues, endsSpecifier(path.Base(dir)), onlyDots)
	}
	if scriptStem(target) == "index" {
		asDirectory(path.Dir(target))
		if listed(" src source ", path.Base(path.Dir(target))) {
			clues = append(clues, Clue{Pattern: `\./(dist|build|out)` + specifierCloses})
		}
	}
	names := slices.Clone(r.fixedAliases()[target])
	if manifest, ok := r.above(path.Dir(target), "package.json"); ok {
		p := r.npmPackage(manifest)
		for _, sub := range r.subpathsTo(p, target) {
			for _, name := range r.npmNamesOf(p) {
				names = append(names, path.Join(name, sub))
			}
			if sub == "." {
				asDirectory(p.dir)
			}
		}
	}
	for _, name := range names {
		clues = append(clues, Clue{Pattern: specifierOpens + quote(name) + specifierCloses})
	}
	return clues
}
