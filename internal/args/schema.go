package args

import (
	"encoding/json"
	"reflect"
	"slices"
)

// A schema has one type and no unions: some model APIs reject anything more.
type schema struct {
	Type        string          `json:"type"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Minimum     *int            `json:"minimum,omitempty"`
	Maximum     *int            `json:"maximum,omitempty"`
	MaxItems    *int            `json:"maxItems,omitempty"`
	Items       *schema         `json:"items,omitempty"`
	Properties  json.RawMessage `json:"properties,omitempty"`
	Required    []string        `json:"required,omitempty"`
}

// Schema returns the JSON Schema of the argument struct T.
func Schema[T any]() json.RawMessage {
	return Encode(schemaOf(reflect.TypeFor[T](), field{}, listed))
}

// FullSchema is Schema with the rare arguments too.
func FullSchema[T any]() json.RawMessage {
	return Encode(schemaOf(reflect.TypeFor[T](), field{}, slices.Clone))
}

func schemaOf(t reflect.Type, f field, keep func([]field) []field) *schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), f, keep)
	case reflect.String:
		return &schema{Type: "string", Enum: f.list("enum")}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer", Minimum: f.bound("min"), Maximum: f.bound("max")}
	case reflect.Float64:
		return &schema{Type: "number", Minimum: f.bound("min"), Maximum: f.bound("max")}
	case reflect.Slice:
		items := schemaOf(t.Elem(), f, keep)
		items.Minimum, items.Maximum = nil, nil
		return &schema{Type: "array", Items: items, MaxItems: f.bound("max")}
	}
	// Properties are written by hand to keep their order, which is the order to read them in.
	s := &schema{Type: "object", Properties: []byte("{")}
	for i, f := range keep(fieldsOf(t)) {
		property := schemaOf(f.Type, f, keep)
		property.Description = f.Tag.Get("doc")
		if i > 0 {
			s.Properties = append(s.Properties, ',')
		}
		s.Properties = slices.Concat(s.Properties, Encode(f.name), []byte(":"), Encode(property))
		if f.required() {
			s.Required = append(s.Required, f.name)
		}
	}
	s.Properties = append(s.Properties, '}')
	return s
}
