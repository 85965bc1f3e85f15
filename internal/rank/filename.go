package rank

import (
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// A fileName is what a path says about a file.
type fileName struct {
	parts []string // of the base name, less its extension
	stems []string // of parts
	dirs  []string // the stems of the directories' parts
	depth int
	role  lang.Purpose
	key   words.Key // of all the parts joined
}

func readFileName(shown string) fileName {
	dir, base := path.Split(shown)
	ext := path.Ext(base)
	if ext != base {
		base = strings.TrimSuffix(base, ext)
	}
	name := fileName{parts: splitWords(base), depth: strings.Count(dir, "/"), role: lang.PurposeOf(shown)}
	switch base {
	case "index", "mod", "__init__", "init", "lib":
		if dir != "" { // the file stands for its directory
			name.parts = splitWords(path.Base(dir))
			name.depth--
		}
	}
	name.key = words.KeyOf(strings.Join(name.parts, ""))
	for _, part := range name.parts {
		name.stems = append(name.stems, words.Stem(part))
	}
	for _, part := range splitWords(dir) {
		name.dirs = append(name.dirs, words.Stem(part))
	}
	return name
}
