package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
)

const nodeModules = " assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs" +
	" http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder" +
	" timers tls trace_events tty url util v8 vm wasi worker_threads zlib "

// script resolves an ESM or CommonJS specifier.
func (r *Resolver) script(from, spec string) Resolution {
	spec, _, _ = strings.Cut(spec, "?") // bundlers take options there
	if isRelative(spec) {
		name := path.Join(path.Dir(from), spec)
		if found, ok := r.scriptAt(from, name, strings.HasSuffix(spec, "/") || strings.Trim(path.Base(spec), ".") == ""); ok {
			return file(found)
		}
		return missing(name)
	}
	// A page names its scripts from the root of its site.
	if strings.HasPrefix(spec, "/") && path.Ext(from) == ".html" {
		if found, ok := r.scriptFile(from, path.Join(path.Dir(from), spec)); ok {
			return Resolution{Status: Resolved, Files: []string{found}, Why: "if the page is at the site's root"}
		}
	}
	places, aliased := r.tsPlaces(from, spec)
	for _, place := range places {
		if found, ok := r.scriptAt(from, place, false); ok {
			return file(found)
		}
	}
	name, _ := splitPackage(spec)
	if strings.HasPrefix(spec, "node:") || strings.HasPrefix(spec, "bun:") || listed(nodeModules, name) {
		return Resolution{Status: Standard}
	}
	res := r.npmImport(from, spec)
	if res.Status == Unresolved && aliased {
		return unresolved("tsconfig paths lead to no file")
	}
	return res
}

func isRelative(spec string) bool {
	first, _, _ := strings.Cut(spec, "/")
	return first == "." || first == ".."
}

// scriptAt finds the file that a path stands for, as a file and then as a directory.
func (r *Resolver) scriptAt(from, name string, isDir bool) (string, bool) {
	if !isDir {
		if found, ok := r.scriptFile(from, name); ok {
			return found, true
		}
	}
	if manifest := path.Join(name, "package.json"); r.has(manifest) {
		if res := r.npmEntry(from, r.npmPackage(manifest), "."); res.Status == Resolved {
			return res.Files[0], true
		}
	}
	return r.scriptFile(from, path.Join(name, "index"))
}

func (r *Resolver) scriptFile(from, name string) (string, bool) {
	ext := path.Ext(name)
	bare := strings.TrimSuffix(name, ext)
	// TypeScript names a source by what it compiles to.
	var sources []string
	switch ext {
	case ".js", ".jsx":
		sources = []string{bare + ".ts", bare + ".tsx"}
	case ".mjs", ".cjs":
		sources = []string{bare + ext[:2] + "ts"}
	}
	typed := slices.Concat(sources, []string{name + ".ts", name + ".tsx"})
	plain := []string{name, name + ".js", name + ".jsx"}
	if !strings.Contains(path.Ext(from), "ts") {
		typed, plain = plain, typed
	}
	if found, ok := r.first(append(typed, plain...)...); ok {
		return found, true
	}
	if sources != nil {
		return r.first(bare+".d"+strings.Replace(strings.TrimSuffix(ext, "x"), "js", "ts", 1), bare+".jsx")
	}
	return r.first(name+".d.ts", name+".mts", name+".mjs", name+".cts", name+".cjs", name+".json", name+".vue")
}

func (r *Resolver) scriptClues(target string) []Clue {
	const opens, closes = "['\"`]", "/?['\"`?]"
	named := func(name string) Clue {
		return Clue{Pattern: "['\"`/@~#]" + quote(name) + `(\.d)?(\.\w+)?` + closes}
	}
	clues := []Clue{named(lang.Stem(target))}
	asDirectory := func(dir string) {
		clues = append(clues, named(path.Base(dir)), Clue{opens + `\.\.?(/\.\.)*` + closes, dir})
	}
	if lang.Stem(target) == "index" {
		asDirectory(path.Dir(target))
	}
	// The names that a manifest gives to a file need not resemble it.
	for _, alias := range r.tsAliases(target) {
		clues = append(clues, Clue{Pattern: opens + quote(alias) + closes})
	}
	if manifest, ok := r.above(path.Dir(target), "package.json"); ok {
		p := r.npmPackage(manifest)
		for _, alias := range r.npmAliases(p, target) {
			clues = append(clues, Clue{Pattern: opens + quote(alias) + closes})
			if alias == p.Name {
				asDirectory(p.dir)
			}
		}
	}
	return clues
}
