package lang

import (
	"path"
	"strings"
)

// The marks of a test in a file's stem, in every language that has no rule of its own.
var (
	testSuffixes = []string{
		".test", ".spec", ".test-d", ".cy", "_test", "_tests", "-test", "-tests", "_spec", "-spec",
		"_unittest", "-unittest", "_kunit", "Test", "Tests", "TestCase",
	}
	testPrefixes = []string{"test_", "test-", "tst-"}
)

// IsTest reports whether a file's name or place says that it is test code.
// PurposeOf also counts what only serves tests, such as their data.
func IsTest(file string) bool {
	language := Of(file)
	if language == nil || language.Form != Code {
		return false
	}
	if isNamedAsTest(file, language) {
		return true
	}
	if language.OnlyTestSuffixes {
		return false
	}
	for dir := range directories(file) {
		if holdsTests(dir) {
			return true
		}
	}
	return false
}

// SubjectOfTest returns the stem of the file that a test is named after: "store"
// for store_test.go. If the name has no mark of a test, it returns the file's
// own stem and false.
func SubjectOfTest(file string) (stem string, ok bool) {
	return subjectOf(Stem(file), Of(file))
}

func subjectOf(stem string, language *Language) (string, bool) {
	if language != nil {
		subject, ok := cutAnySuffix(stem, language.TestSuffixes)
		if ok || language.OnlyTestSuffixes {
			return subject, ok
		}
	}
	if subject, ok := cutAnySuffix(stem, testSuffixes); ok {
		return subject, true
	}
	for _, prefix := range testPrefixes {
		if subject, ok := strings.CutPrefix(stem, prefix); ok {
			return subject, true
		}
	}
	return stem, false
}

// cutAnySuffix cuts the first of the suffixes that leaves something of stem.
func cutAnySuffix(stem string, suffixes []string) (string, bool) {
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(stem, suffix); ok && rest != "" {
			return rest, true
		}
	}
	return stem, false
}

// isNamedAsTest reports whether a file's name alone marks it as a test. The language may be nil.
func isNamedAsTest(file string, language *Language) bool {
	stem := Stem(file)
	_, marked := subjectOf(stem, language)
	if marked {
		return true
	}
	if language != nil && language.OnlyTestSuffixes {
		return false
	}
	return stem == "test" || stem == "tests" || stem == "conftest"
}

// holdsTests reports whether a directory's name says that the code in it is tests.
func holdsTests(dir string) bool {
	switch plainName(dir) {
	case "spec", "specs", "e2e", "selftests":
		return true
	}
	last := lastWord(dir) // as in Project.Tests, AppTests and integration-test
	return last == "test" || last == "tests"
}

// servesTests reports whether a file, which need not be code, is there for tests or benchmarks.
func servesTests(file string, language *Language) bool {
	if isNamedAsTest(file, language) {
		return true
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	last := lastWord(stem)
	return len(last) < len(stem) && (last == "bench" || last == "benchmark")
}
