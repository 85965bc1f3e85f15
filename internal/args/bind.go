package args

import "reflect"

// Bind returns a T whose fields have the values of the arguments with the same
// Go names. T may gather its fields in embedded structs. It panics if T has a
// field that the arguments lack, or have with another type.
func Bind[T any](arguments any) T {
	var bound T
	from, to := reflect.ValueOf(arguments), reflect.ValueOf(&bound).Elem()
	for _, f := range reflect.VisibleFields(to.Type()) {
		if !f.Anonymous {
			to.FieldByIndex(f.Index).Set(from.FieldByName(f.Name))
		}
	}
	return bound
}

// Untaken returns the names of the given arguments that [Bind] would drop.
func Untaken[T any](arguments any) (names []string) {
	from := reflect.ValueOf(arguments)
	for _, f := range fieldsOf(from.Type()) {
		if from.FieldByIndex(f.Index).IsZero() {
			continue
		}
		if _, ok := reflect.TypeFor[T]().FieldByName(f.Name); !ok {
			names = append(names, f.name)
		}
	}
	return names
}

// Overlay sets, in the struct that v points to, each argument that is given in another.
func Overlay(v, other any) {
	to, from := reflect.ValueOf(v).Elem(), reflect.ValueOf(other)
	for _, f := range fieldsOf(to.Type()) {
		if value := from.FieldByIndex(f.Index); !value.IsZero() {
			to.FieldByIndex(f.Index).Set(value)
		}
	}
}
