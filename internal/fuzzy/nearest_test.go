package fuzzy

import (
	"slices"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	for _, tt := range []struct{ name, candidates, want string }{
		{"scr", "docs scm src test", "src"},
		{"SRC", "src sro", "src"},
		{"ignore_case", "ignored ignoreCase", "ignoreCase"},
		{"patern", "path paths pattern", "pattern"},
		{"globs", "glob literal", "glob"},
		{"parseint", "ParseInt parseInt ParseUint", "parseInt"},
		{"internal/serach/qeury.go", "internal/search/query.go internal/search/terms.go", "internal/search/query.go"},
		{"cafe\u0301", "caf\u00e9 cafe", "caf\u00e9"},
		{"cat", "hat bat", "bat"},
		{"query", "pattern path cursor", ""},
		{"lib", "src bin", ""},
		{"a", "b ab", ""},
		{"", "a _", ""},
		{"src", "", ""},
	} {
		candidates := strings.Fields(tt.candidates)
		for range 2 {
			if got, ok := Nearest(tt.name, candidates); got != tt.want || ok != (tt.want != "") {
				t.Errorf("Nearest(%q, %q) = %q, %v; want %q", tt.name, candidates, got, ok, tt.want)
			}
			slices.Reverse(candidates)
		}
	}
}
