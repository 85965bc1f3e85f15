//go:build linux

package walk

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sigrep/sigrep/internal/search"
)

// A walk refuses most files by the last byte of their names alone.
func TestGlobsKeepWhatTheFilterKeeps(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 5))}
	var names []string
	for range 80 {
		names = append(names, g.dir()+g.pick("x.o", "x.c", "x.h", "x.go", "Makefile", "caf\u00e9", "the\u0301", "[x]", "x(", "dir.o/y.c")+g.pick("", "", "~"))
	}
	root := tree(t, names...)
	all, _ := look{}.files(t, root)
	kept := 0
	for range 300 {
		scope := search.Scope{Anchored: g.IntN(2) == 0}
		for range 1 + g.IntN(3) {
			scope.Globs = append(scope.Globs, g.pick("", "", "", "!")+g.pick("", "**/", "a/", "a/**/")+
				g.pick("*.o", "*.c", "*.{h,go}", "x.?", "Makefile", "*\u00e9", "*e", "[x]", "*~", "b", "b/", "*"))
		}
		filter, err := scope.Compile()
		if err != nil {
			t.Fatal(err)
		}
		want := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !filter.Contains(file) })
		if got, _ := (look{Scope: scope}).files(t, root); !slices.Equal(got, want) {
			t.Fatalf("%+v\ngot  %q\nwant %q", scope, got, want)
		}
		kept += len(want)
	}
	if kept < 1000 {
		t.Errorf("only %d files were kept", kept)
	}
}
