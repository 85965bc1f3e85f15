package relate

import (
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/imports"
)

// otherSources are the extensions of code that has no grammar here.
const otherSources = " .asm .bash .clj .cs .cu .d .dart .el .elm .erl .ex .exs .f .f90 .fs .gd .groovy .hs .jl .kt .kts .lisp .lua .m .ml .mm .nim" +
	" .pas .pl .pm .proto .ps1 .pyx .r .s .scala .sh .sol .sql .sv .svelte .swift .tcl .tf .v .vb .vhd .vim .vue .astro .zig .zsh "

// IsSource reports whether a file's name says that it holds code.
func IsSource(file string) bool {
	return imports.FamilyOf(file) != "" || strings.Contains(otherSources, " "+strings.ToLower(path.Ext(file))+" ")
}

func inDir(file string, names ...string) bool {
	for dir := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(names, dir) {
			return true
		}
	}
	return false
}

// IsTest reports whether a file's name or place says that it is test code.
func IsTest(file string) bool {
	if path.Ext(file) == ".go" {
		return strings.HasSuffix(file, "_test.go")
	}
	_, named := subjectOf(file)
	return IsSource(file) && (named || slices.Contains([]string{"test", "tests", "conftest"}, imports.Stem(file)) ||
		inDir(file, "test", "tests", "__tests__", "spec", "specs", "e2e", "selftests"))
}

// subjectOf returns the stem of the file that a test is named after, and
// whether its name has the mark of a test.
func subjectOf(test string) (subject string, marked bool) {
	stem := imports.Stem(test)
	for _, suffix := range []string{".test", ".spec", ".test-d", ".cy", "_test", "_tests", "-test", "_spec", "_unittest", "_kunit", "Test", "Tests", "TestCase"} {
		if subject, ok := strings.CutSuffix(stem, suffix); ok && subject != "" {
			return subject, true
		}
	}
	for _, prefix := range []string{"test_", "test-", "tst-"} {
		if subject, ok := strings.CutPrefix(stem, prefix); ok {
			return subject, true
		}
	}
	return stem, false
}

// IsAside reports whether a file is not the product's own code.
func IsAside(file string) bool {
	return IsTest(file) || inDir(file, "vendor", "third_party", "node_modules", "testdata", "fixtures", "examples", "samples", "playground", "docs")
}

// stemOf returns the name by which a file is known, which for an index is its directory's.
func stemOf(file string) string {
	if stem := imports.Stem(file); stem != "index" && stem != "mod" && stem != "__init__" {
		return stem
	}
	return path.Base(path.Dir(file))
}
