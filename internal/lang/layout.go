package lang

import (
	"path"
	"strings"
)

// A Layout is the little that a reader of lines, with no grammar, must know of a file's language.
type Layout struct {
	// Prose says that every line is a comment or a heading.
	Prose bool
	// Data says that nothing is defined.
	Data bool
	// Directives says that # begins a directive, and that a function may begin with its bare name.
	Directives bool
	// Docstrings says that a definition is described below its head.
	Docstrings bool
	// Unannounced says that a function may begin with its result type or its name, and no keyword.
	Unannounced bool
}

// LayoutOf returns the layout that a file's name implies.
func LayoutOf(file string) Layout {
	language := Of(file)
	if language == nil {
		ext := strings.ToLower(path.Ext(file))
		return Layout{Data: ext == ".xml" || ext == ".html" || ext == ".svg" || ext == ".po"}
	}
	switch language.ID {
	case Python, "cython":
		return Layout{Docstrings: true}
	case C, CPP, ObjectiveC, "cuda":
		return Layout{Directives: true, Unannounced: true}
	case Java, CSharp, Dart, JavaScript, TypeScript, TSX, Vue, Svelte, Astro, Shell, "groovy", "d":
		return Layout{Unannounced: true}
	case TOML: // its keys read as values
		return Layout{}
	}
	return Layout{Prose: language.Form == Text, Data: language.Form == Values}
}
