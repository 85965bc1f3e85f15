//go:build cgo

package syntax

import (
	"strings"
	"testing"
)

// Tests all over the project skip where HasGrammar is false. This keeps that to builds without cgo.
func TestABuildWithCgoHasItsGrammars(t *testing.T) {
	for path := range strings.FieldsSeq("a.go a.js a.ts a.tsx a.py a.rs a.java a.c a.cc a.rb a.php") {
		if !HasGrammar(path) || !InProcess(path) {
			t.Errorf("%s has no grammar", path)
		}
	}
}
