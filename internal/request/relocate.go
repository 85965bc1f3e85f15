package request

import "slices"

// Relocated returns the same call for a caller who is not at the root. relocate
// gives a path from the root as that caller would type it.
func (a Args) Relocated(relocate func(path string) string) any {
	if a.Path != "" {
		a.Path = relocate(a.Path)
	}
	a.Paths = slices.Clone(a.Paths)
	for i, path := range a.Paths {
		a.Paths[i] = relocate(path)
	}
	a.Targets = slices.Clone(a.Targets)
	for i, target := range a.Targets {
		a.Targets[i].Path = relocate(target.Path)
	}
	return a
}
