// Package enginetest turns what an engine reports into values that tests compare.
//
// Engines call back in no order, so each value here is sorted or keyed by path:
// two engines that agree give equal values.
package enginetest

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/walk"
)

// Walker returns a guard and a walker of root, with default settings.
func Walker(t testing.TB, root string) (*guard.Guard, *walk.Walker) {
	t.Helper()
	g, err := guard.New(root, guard.Options{})
	if err != nil {
		t.Fatal(err)
	}
	w, err := walk.New(g, walk.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g, w
}

// Query returns a search of the whole tree for a regex.
func Query(t testing.TB, pattern string, opts match.Options) search.Query {
	t.Helper()
	p, err := match.Compile([]string{pattern}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return search.Query{Pattern: p}
}

// Encoding returns the encoding that has a label.
func Encoding(t testing.TB, label string) charset.Encoding {
	t.Helper()
	e, err := charset.Lookup(label)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// Search returns the matches as sorted path:line:text rows.
func Search(t testing.TB, e search.Engine, q search.Query) ([]string, search.Coverage) {
	t.Helper()
	var mu sync.Mutex
	var rows []string
	seen, err := e.Search(t.Context(), q, func(h *search.Hit) error {
		mu.Lock()
		defer mu.Unlock()
		lines := h.Part.Counter(h.Text)
		for _, line := range h.Lines {
			rows = append(rows, fmt.Sprintf("%s:%d:%s", h.Path, lines.Number(line.Start), h.Text[line.Start:line.End]))
		}
		return nil
	})
	if err != nil {
		t.Errorf("Search: %v", err)
	}
	slices.Sort(rows)
	return rows, seen
}

// List returns the listed files by path.
func List(t testing.TB, e search.Engine, q search.Listing) (map[string]search.File, search.Coverage) {
	t.Helper()
	var mu sync.Mutex
	files := map[string]search.File{}
	seen, err := e.List(t.Context(), q, func(f search.File) error {
		mu.Lock()
		defer mu.Unlock()
		if _, ok := files[f.Path]; ok {
			return fmt.Errorf("%s is listed twice", f.Path)
		}
		files[f.Path] = f
		return nil
	})
	if err != nil {
		t.Errorf("List: %v", err)
	}
	return files, seen
}

// Account describes the parts of a Coverage on which all engines must agree.
func Account(seen search.Coverage) string {
	return fmt.Sprintf("scanned %d, matched %d, skipped %v, missed %v", seen.Scanned, seen.Matched, seen.Skipped,
		seen.Missed)
}
