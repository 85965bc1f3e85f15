package imports

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// readTOML decodes a manifest. Its values are left untyped, as most keys of
// these formats take either a string or a table.
func (r *Resolver) readTOML(name string) map[string]any {
	var document map[string]any
	err := toml.Unmarshal(r.read(name), &document)
	var malformed *toml.DecodeError
	if errors.As(err, &malformed) {
		line, _ := malformed.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	r.noteBroken(name, err)
	return document
}

// tomlAt returns the value at a path of keys, or nil.
func tomlAt(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// tomlString returns the string at a path of keys, or "".
func tomlString(value any, keys ...string) string {
	text, _ := tomlAt(value, keys...).(string)
	return text
}

// tomlStrings returns a string, or the strings of a list.
func tomlStrings(value any) (texts []string) {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// tomlTable yields the keys and values of a table, sorted.
func tomlTable(value any) iter.Seq2[string, any] {
	table, _ := value.(map[string]any)
	return func(yield func(string, any) bool) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(key, table[key]) {
				return
			}
		}
	}
}
