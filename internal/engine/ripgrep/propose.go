package ripgrep

import (
	"slices"

	"github.com/sigrep/sigrep/internal/search"
)

// FilesCommand returns the command line that, followed by file names, prints
// the name of each file with a match for q and a NUL.
func FilesCommand(q *search.Query) []string {
	options := slices.DeleteFunc(optionsFor(q), func(option string) bool { return option == "--json" })
	return slices.Concat([]string{"rg", "--files-with-matches", "--null"}, options)
}
