package args

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/message"
)

// An Object is a call's arguments as they were sent. Its numbers are json.Numbers.
type Object map[string]any

// Habitual is an argument struct that knows habits which are more than another
// name for one argument. Decode lets it rewrite the object first.
type Habitual interface {
	ReadHabits(Object)
}

// Has reports whether any of the keys is given.
func (o Object) Has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return !isAbsent(o[key]) })
}

// Text returns a value as text, or "" if it is absent or not a single value.
func (o Object) Text(key string) string {
	switch value := o[key].(type) {
	case string, json.Number, bool:
		return fmt.Sprint(value)
	}
	return ""
}

// Number returns a value that is a whole number.
func (o Object) Number(key string) (n int, ok bool) {
	x, err := strconv.ParseFloat(strings.TrimSpace(o.Text(key)), 64)
	return int(x), err == nil && float64(int(x)) == x
}

// Set gives a key a string, a number or a boolean.
func (o Object) Set(key string, value any) { o[key] = fmt.Sprint(value) }

// Rename moves a value to another key, unless that has one.
func (o Object) Rename(from, to string) {
	if o.Has(from) && !o.Has(to) {
		o[to] = o[from]
		delete(o, from)
	}
}

// Aliases returns, for each other name of an argument in the struct T, its own name.
func Aliases[T any]() map[string]string {
	aliases := map[string]string{}
	for _, f := range fieldsOf(reflect.TypeFor[T]()) {
		for _, alias := range f.list("also") {
			aliases[alias] = f.name
		}
	}
	return aliases
}

// adoptAliases gives each value that came under another name of an argument that
// argument's own name. It fails if the two names have different values.
func adoptAliases(object Object, fields []field) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		f, ok := fieldCalled(key, fields)
		switch {
		case !ok || f.name == key:
			continue
		case object[f.name] == nil || isAbsent(object[f.name]) && !f.verbatim():
			object[f.name] = object[key]
		case !isAbsent(object[key]) && !reflect.DeepEqual(object[f.name], object[key]):
			return message.GivenTwice.Err(strconv.Quote(key), strconv.Quote(f.name))
		}
		delete(object, key)
	}
	return nil
}

// fieldCalled returns the argument with a name, or else the one that is also
// called that. Letter case and underscores make no difference to a word.
func fieldCalled(key string, fields []field) (field, bool) {
	isKey := func(name string) bool { return name == key || key != "" && key[0] != '-' && fold(name) == fold(key) }
	i := slices.IndexFunc(fields, func(f field) bool { return isKey(f.name) })
	if i < 0 {
		i = slices.IndexFunc(fields, func(f field) bool { return slices.ContainsFunc(f.list("also"), isKey) })
	}
	if i < 0 {
		return field{}, false
	}
	return fields[i], true
}

func fold(name string) string {
	if strings.HasPrefix(name, "-") {
		return name // a flag's case matters
	}
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// correctNames records each unknown key. A misspelt one's value moves to the
// argument that was probably meant, for the corrected call.
func (d *decoder) correctNames(object Object, fields []field) {
	names := namesOf(fields)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if slices.Contains(names, key) || isAbsent(object[key]) {
			continue
		}
		meant, ok := fuzzy.Nearest(fold(key), names)
		if ok && !object.Has(meant) {
			object[meant] = object[key]
			d.unknown = append(d.unknown, message.UseInstead.With(strconv.Quote(key), strconv.Quote(meant)))
			continue
		}
		d.unknown = append(d.unknown, message.Of(strconv.Quote(key)))
		d.alternatives = namesOf(listed(fields))
	}
}

func namesOf(fields []field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}
