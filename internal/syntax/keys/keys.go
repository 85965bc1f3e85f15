// Package keys lists the keys of a JSON, YAML or TOML file, each with the text that its value covers.
//
// An item of a list counts as a key, named "[0]", if it has keys of its own.
// Values are never decoded and nothing is rejected, so that a file that is half
// typed, or is a template, still has an outline. The time is linear.
package keys

import (
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/syntax/lexer"
)

// maxDepth bounds the nesting that is listed. What is deeper belongs to the key around it.
const maxDepth = 32

// A Key is a name with its value. Offsets count bytes.
type Key struct {
	Name string
	// Span is the name and the value, and Head the name with the value's first line, unless that opens more keys.
	lexer.Span
	Head       lexer.Span
	NameOffset int
	// Parent indexes the key around this one, or is -1.
	Parent int
	// IsDocument marks one of a YAML file's several documents, which is no part of a key's path.
	IsDocument bool
}

// Reads reports whether Read knows a language.
func Reads(id lang.ID) bool { return id == lang.JSON || id == lang.YAML || id == lang.TOML }

// Read returns the keys of a text in order, each before those that it holds.
// Their names may share the text's memory.
func Read(id lang.ID, text string) []Key {
	if id == lang.YAML {
		return readYAML(text)
	}
	r := &tokenReader{text: text, tokens: lexer.For(id).Scan(text).Tokens}
	if id == lang.TOML {
		r.tables()
	} else {
		r.topValues()
	}
	return r.keys
}

func itemName(index int) string { return "[" + strconv.Itoa(index) + "]" }

// unquoted returns a name without its quotes, and how many bytes went from its start.
func unquoted(name string) (string, int) {
	if len(name) > 2 && strings.ContainsAny(name[:1], `"'`) && name[0] == name[len(name)-1] {
		return name[1 : len(name)-1], 1
	}
	return name, 0
}
