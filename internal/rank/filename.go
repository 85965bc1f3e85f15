package rank

import (
	"bytes"
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/rank/words"
)

// A role is a set of reasons to think that a file is not the implementation.
type role uint8

const (
	roleTest role = 1 << iota
	roleExample
	roleDoc
	roleData
	roleBorrowed // vendored, built or generated
)

// A fileName is what a path says about a file.
type fileName struct {
	parts []string // of the base name, less its extension
	stems []string // of parts
	dirs  []string // the stems of the directories' parts
	depth int
	role  role
	key   words.Key // of all the parts joined
}

func readFileName(shown string) fileName {
	dir, base := path.Split(shown)
	ext := path.Ext(base)
	if ext != base {
		base = strings.TrimSuffix(base, ext)
	}
	name := fileName{parts: splitWords(base), depth: strings.Count(dir, "/"), role: roleOf(shown)}
	switch base {
	case "index", "mod", "__init__", "init", "lib":
		if dir != "" { // the file stands for its directory
			name.parts = splitWords(path.Base(dir))
			name.depth--
		}
	}
	name.key = words.KeyOf(strings.Join(name.parts, ""))
	for _, part := range name.parts {
		name.stems = append(name.stems, words.Stem(part))
	}
	for _, part := range splitWords(dir) {
		name.dirs = append(name.dirs, words.Stem(part))
	}
	return name
}

func roleOf(shown string) (r role) {
	dir, base := path.Split(shown)
	for name := range strings.SplitSeq(strings.ToLower(dir), "/") {
		r |= roleOfDir(strings.Trim(name, "_."))
	}
	ext := path.Ext(base)
	base = strings.TrimSuffix(base, ext)
	switch strings.ToLower(ext) {
	case ".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".html", ".rdoc", ".pod", ".texi", ".1", ".3":
		r |= roleDoc
	case ".json", ".yaml", ".yml", ".toml", ".xml", ".svg", ".csv", ".tsv", ".lock", ".sum", ".po", ".snap", ".map", ".ini", ".cfg", ".api", ".golden":
		r |= roleData
	case "":
		if base == strings.ToUpper(base) || strings.HasPrefix(base, "Change") { // README, NEWS
			r |= roleDoc
		}
	}
	var buf [8]string
	if parts := words.Split(buf[:0], base); len(parts) > 0 {
		switch last := parts[len(parts)-1]; {
		case last == "test" || last == "tests" || last == "unittest" || len(parts) > 1 && (last == "spec" || last == "benchmark" || last == "bench"),
			strings.HasPrefix(base, "test_"):
			r |= roleTest
		case len(parts) > 1 && (last == "min" || last == "pb" || last == "generated"):
			r |= roleBorrowed
		}
	}
	return r
}

func roleOfDir(name string) role {
	// A suffix counts too, as in Project.Tests and integration-test.
	switch name[strings.LastIndexAny(name, ".-_")+1:] {
	case "test", "tests", "spec", "specs", "testdata", "testsuite", "selftests", "fixtures", "mocks", "e2e", "bench", "benches", "benchmark", "benchmarks", "fuzz":
		return roleTest
	case "examples", "samples", "demo", "demos":
		return roleExample
	}
	switch name {
	case "example", "sample", "playground":
		return roleExample
	case "docs", "documentation", "website", "www":
		return roleDoc
	case "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "deps", "node_modules", "dist", "generated":
		return roleBorrowed
	}
	return 0
}

// looksGenerated reports whether a program, by its own account or by the length of the lines, wrote text.
func looksGenerated(text []byte) bool {
	const headBytes, longLine = 1024, 500
	head := bytes.ToLower(text[:min(len(text), headBytes)])
	return bytes.Contains(head, []byte("do not edit")) || bytes.Contains(head, []byte("@generated")) ||
		bytes.Contains(head, []byte("auto-generated")) || bytes.Contains(head, []byte("automatically generated")) ||
		len(text) > 4*headBytes && len(text) > longLine*(bytes.Count(text, []byte{'\n'})+1)
}

// onlyDeclares reports whether a file describes code that is elsewhere. A C++
// header, unlike one in C, is often the implementation and its manual.
func onlyDeclares(shown string, text []byte) bool {
	switch ext := path.Ext(shown); ext {
	case ".h":
		return !bytes.Contains(text, []byte("::"))
	case ".ts", ".mts", ".cts":
		return strings.HasSuffix(shown, ".d"+ext)
	case ".pyi", ".rbs":
		return true
	}
	return false
}
