package reply

import (
	"reflect"

	"github.com/sigrep/sigrep/internal/display"
)

// Relocated returns r with its paths as the style's reader would type them. Its
// sentences and calls have them so already.
func (s Style) Relocated(r *Result) *Result {
	if s.Relocate == nil {
		return r
	}
	s.relocateIn(reflect.ValueOf(&r).Elem())
	return r
}

func (s Style) relocate(path display.Path) display.Path {
	if s.Relocate == nil || path == "" {
		return path
	}
	return display.Path(s.Relocate(string(path)))
}

// relocateIn rewrites every path that can be reached from v. It copies what v
// points to first, as pages share their rows.
func (s Style) relocateIn(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if path, ok := v.Interface().(display.Path); ok {
			v.SetString(string(s.relocate(path)))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			s.relocateIn(own.Elem())
			v.Set(own)
		}
	case reflect.Slice:
		if v.Len() > 0 {
			v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		}
		for i := range v.Len() {
			s.relocateIn(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				s.relocateIn(v.Field(i))
			}
		}
	}
}
