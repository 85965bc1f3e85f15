// Package args gives a tool's argument struct its JSON Schema, and reads what
// models really send into it.
//
// A field is described by its tags:
//
//	json      the argument's name
//	doc       its description
//	enum      the values that a string, or a list's items, may have
//	min, max  bounds on a number, or on the length of a list
//	required  "true" if it may not be absent
//	verbatim  "true" on a *string that is taken as it comes, "" included
//	also      other names that can only mean this argument, and are taken for it
//	rare      "true" if the schema leaves it out, to stay small; it works all the same
//
// Nothing that a caller sends is dropped: it is read, or the error names it.
package args

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type field struct {
	reflect.StructField
	name string
}

// knownFields holds the fields of each type that has been asked about.
var knownFields sync.Map

// fieldsOf lists a struct's arguments in order, those of embedded structs included.
// Callers share the list, and must not change it.
func fieldsOf(t reflect.Type) (fields []field) {
	if known, ok := knownFields.Load(t); ok {
		return known.([]field)
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			fields = append(fields, field{f, name})
		}
	}
	knownFields.Store(t, fields)
	return fields
}

func (f field) required() bool { return f.Tag.Get("required") == "true" }

func (f field) verbatim() bool { return f.Tag.Get("verbatim") == "true" }

// listed returns the arguments that the schema has.
func listed(fields []field) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.Tag.Get("rare") == "true" })
}

func (f field) list(tag string) []string {
	return strings.FieldsFunc(f.Tag.Get(tag), func(r rune) bool { return r == ',' })
}

func (f field) bound(tag string) *int {
	if n, err := strconv.Atoi(f.Tag.Get(tag)); err == nil {
		return &n
	}
	return nil
}

// Given returns the names of the arguments in the struct v that are not zero.
func Given(v any) (names []string) {
	value := reflect.Indirect(reflect.ValueOf(v))
	for _, f := range fieldsOf(value.Type()) {
		if !value.FieldByIndex(f.Index).IsZero() {
			names = append(names, f.name)
		}
	}
	return names
}

// Same returns the names of the arguments that are equal in two structs of one type.
func Same(a, b any) (names []string) {
	x, y := reflect.Indirect(reflect.ValueOf(a)), reflect.Indirect(reflect.ValueOf(b))
	for _, f := range fieldsOf(x.Type()) {
		if reflect.DeepEqual(x.FieldByIndex(f.Index).Interface(), y.FieldByIndex(f.Index).Interface()) {
			names = append(names, f.name)
		}
	}
	return names
}

// Clear makes the named arguments of the struct that v points to absent.
func Clear(v any, names ...string) {
	value := reflect.ValueOf(v).Elem()
	for _, f := range fieldsOf(value.Type()) {
		if slices.Contains(names, f.name) {
			value.FieldByIndex(f.Index).SetZero()
		}
	}
}

// Encode writes arguments as compact JSON for a model to copy.
func Encode(v any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // arguments are strings, numbers and lists of them
	}
	return bytes.TrimSpace(out.Bytes())
}
