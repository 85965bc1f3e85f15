package request

// Relocated returns the same call for a caller who is not at the root. relocate
// gives a path from the root as that caller would type it.
func (a Args) Relocated(relocate func(path string) string) any {
	return a.WithPaths(func(path string) string {
		if path == "" {
			return ""
		}
		return relocate(path)
	})
}
