package lang

import (
	"bytes"
	"iter"
	"path"
	"strings"
	"unicode"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A Purpose is a set of reasons to think that a file is not the product's own
// code, which is what zero means.
type Purpose uint8

// The purposes of a file.
const (
	Test Purpose = 1 << iota // a test or a benchmark, or what only they use
	Example
	Doc
	Data
	Vendored  // another project's code
	Generated // built, minified or written by a program
	Lock      // a package manager's record of versions; it is Data too
)

// Has reports whether p includes any of the purposes.
func (p Purpose) Has(purposes Purpose) bool { return p&purposes != 0 }

// PurposeOf returns what a file's path says of its purpose. See LooksGenerated for what its text says.
func PurposeOf(file string) Purpose {
	purpose := purposeOfName(file)
	for dir := range directories(file) {
		purpose |= purposeOfDir(dir)
	}
	return purpose
}

// PurposeOfDir returns the purpose that every file below a directory has.
func PurposeOfDir(dir string) Purpose {
	var purpose Purpose
	for name := range directories(dir + "/") {
		purpose |= purposeOfDir(name)
	}
	return purpose
}

// directories yields the names of the directories above a file, outermost first.
// It stops at a root such as src/main/java, below which they spell a package,
// and com/example is no example.
func directories(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir, _ := path.Split(file)
		var parent, grandparent string
		for name := range strings.SplitSeq(dir, "/") {
			if grandparent == "src" && (name == "java" || name == "kotlin" || name == "scala") {
				return
			}
			if name != "" && !yield(name) {
				return
			}
			grandparent, parent = parent, name
		}
	}
}

// plainName returns a name in lower case, and without the marks of __tests__ and .github.
func plainName(name string) string { return strings.ToLower(strings.Trim(name, "_.")) }

// lastWord returns, in lower case, what follows the last separator or starts at the last hump of a name.
func lastWord(name string) string {
	name = strings.Trim(name, "_.")
	name = name[strings.LastIndexAny(name, ".-_ ")+1:]
	for i := len(name) - 2; i > 0; i-- {
		if ascii.IsUpper(name[i]) && ascii.IsLower(name[i+1]) {
			return strings.ToLower(name[i:])
		}
	}
	return strings.ToLower(name)
}

func purposeOfDir(name string) Purpose {
	if holdsTests(name) {
		return Test
	}
	switch plainName(name) {
	case "testdata", "testsuite":
		return Test
	case "example", "sample", "playground":
		return Example
	case "docs", "documentation", "website", "www":
		return Doc
	case "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "deps", "node_modules":
		return Vendored
	case "dist", "generated":
		return Generated
	}
	switch lastWord(name) {
	case "specs", "e2e", "testdata", "testsuite", "fixtures", "mocks", "fuzz",
		"bench", "benches", "benchmark", "benchmarks":
		return Test
	case "examples", "samples", "demo", "demos":
		return Example
	}
	return 0
}

func purposeOfName(file string) Purpose {
	base := path.Base(file)
	ext := path.Ext(base)
	stem := strings.TrimSuffix(base, ext)
	language := Of(file)

	var purpose Purpose
	switch {
	case isLockFile(base):
		purpose = Lock | Data
	case language == nil:
		purpose = purposeOfUnknown(stem, strings.ToLower(ext))
	case language.Form == Text:
		purpose = Doc
	case language.Form == Values:
		purpose = Data
	}
	if servesTests(base, language) {
		purpose |= Test
	}
	if _, ok := cutAnySuffix(stem, generatedSuffixes); ok {
		purpose |= Generated
	}
	return purpose
}

// generatedSuffixes end the stem of a file that a program wrote.
var generatedSuffixes = []string{
	".min", "-min", ".pb", "_pb", "_pb2", "_pb2_grpc", ".pb.gw",
	".generated", "_generated", "-generated", "Generated", ".g", ".freezed", ".Designer", ".designer",
}

// purposeOfUnknown judges a file of no known language.
func purposeOfUnknown(stem, ext string) Purpose {
	switch ext {
	case ".html", ".1", ".3":
		return Doc
	case ".xml", ".ini", ".cfg", ".api":
		return Data
	case "":
		if stem == strings.ToUpper(stem) || strings.HasPrefix(stem, "Change") { // README, NEWS, ChangeLog
			return Doc
		}
	}
	return 0
}

func isLockFile(base string) bool {
	switch base {
	case "go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "bun.lockb",
		"packages.lock.json", "Package.resolved", "gradle.lockfile", ".terraform.lock.hcl":
		return true
	}
	return path.Ext(base) == ".lock"
}

// LooksGenerated reports whether a program wrote text, by its own account or by
// the length of the lines.
func LooksGenerated(text []byte) bool {
	const headBytes, longLine = 1024, 500
	head := bytes.ToLower(text[:min(len(text), headBytes)])
	if bytes.Contains(head, []byte("do not edit")) || bytes.Contains(head, []byte("@generated")) {
		return true
	}
	// A comment may also speak of something else that is generated, such as a program's help.
	for _, mark := range []string{"auto-generated", "automatically generated"} {
		before, _, found := bytes.Cut(head, []byte(mark))
		before = before[bytes.LastIndexByte(before, '\n')+1:]
		isOfFile := bytes.Contains(before, []byte("this ")) || bytes.Contains(before, []byte("file")) ||
			bytes.Contains(before, []byte("code")) || bytes.Contains(before, []byte("warning"))
		if found && (isOfFile || !bytes.ContainsFunc(before, unicode.IsLetter)) {
			return true
		}
	}
	return len(text) > 4*headBytes && len(text) > longLine*(bytes.Count(text, []byte{'\n'})+1)
}

// OnlyDeclares reports whether a file describes code that is elsewhere. A C++
// header, unlike one in C, is often the implementation and its manual.
func OnlyDeclares(file string, text []byte) bool {
	ext := path.Ext(file)
	switch ext {
	case ".h":
		return !bytes.Contains(text, []byte("::"))
	case ".ts", ".mts", ".cts":
		return strings.HasSuffix(file, ".d"+ext)
	case ".pyi", ".rbs":
		return true
	}
	return false
}
