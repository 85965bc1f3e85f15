package guard

import (
	"strings"
	"testing"
)

func mustNew(t *testing.T, root string, opts Options) *Guard {
	t.Helper()
	g, err := New(root, opts)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// expect takes for each name its shown path, or ! and a part of its error.
func expect(t *testing.T, g *Guard, outcomes map[string]string) {
	t.Helper()
	for name, want := range outcomes {
		target, err := g.Resolve(name)
		if !isOutcome(want, target.Path, err) {
			t.Errorf("Resolve(%.40q) = %q, %v; want %q", name, target.Path, err, want)
		}
	}
}

func isOutcome(want, got string, err error) bool {
	if part, ok := strings.CutPrefix(want, "!"); ok {
		return err != nil && strings.Contains(err.Error(), part)
	}
	return err == nil && got == want
}
