package args

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

// Decode reads a call's arguments into the struct that v points to.
//
// null, "" and [] mean absent. One item stands for a list of one, and the
// reverse. A number, boolean, list or object may come encoded in a string.
// For a verbatim field, only null means absent.
func Decode(raw json.RawMessage, v any) error {
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}")
	}
	given, err := parse(raw)
	if err != nil {
		return message.ArgumentsNotJSON.Errorf("the arguments are not valid JSON: %w", err)
	}
	if isAbsent(given) {
		given = map[string]any{}
	}
	var d decoder
	err = d.set(reflect.ValueOf(v).Elem(), field{name: "the arguments"}, given)
	if len(d.unknown) == 0 {
		return err
	}
	unknown := message.Join(message.Commas, d.unknown...)
	if err != nil {
		return message.UnknownArgumentsAnd.Err(unknown, err)
	}
	if d.alternatives != nil {
		return message.NoSuchArguments.Err(unknown, message.Join(message.Commas, d.alternatives...))
	}
	return message.UnknownArguments.Err(unknown, message.Call{Arguments: v})
}

func parse(data []byte) (v any, err error) {
	// Unmarshal checks that nothing follows the value, which a Decoder does not.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&v)
	return v, err
}

func isAbsent(v any) bool {
	list, isList := v.([]any)
	return v == nil || v == "" || isList && len(list) == 0
}

type decoder struct {
	unknown []message.Message
	// alternatives is set if an unknown key is near no argument. No corrected call
	// could then ask the same thing.
	alternatives []string
}

func (d *decoder) set(dst reflect.Value, f field, given any) error {
	if f.verbatim() {
		return setVerbatim(dst, f, given)
	}
	if list, ok := given.([]any); ok && len(list) == 1 && dst.Kind() != reflect.Slice {
		given = list[0]
	}
	if isAbsent(given) {
		return nil
	}
	switch dst.Kind() {
	case reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return d.set(dst.Elem(), f, given)
	case reflect.Slice:
		return d.setList(dst, f, given)
	case reflect.Struct:
		return d.setObject(dst, f, given)
	}
	var text string
	switch given := given.(type) {
	case string, json.Number, bool:
		text = fmt.Sprint(given)
	default:
		return message.MustBeOneValue.Errorf("%s must be one %s", f.name, schemaOf(dst.Type(), f, listed).Type)
	}
	return setScalar(dst, f, text)
}

// setVerbatim reads text that ends up in a file, where any guess would be damage.
func setVerbatim(dst reflect.Value, f field, given any) error {
	switch given.(type) {
	case nil:
		return nil
	case string, json.Number, bool:
		dst.Set(reflect.ValueOf(new(fmt.Sprint(given))))
		return nil
	}
	return message.MustBeOneString.Errorf("%s must be one string", f.name)
}

func setScalar(dst reflect.Value, f field, text string) error {
	switch dst.Kind() {
	case reflect.Bool:
		b, err := strconv.ParseBool(text)
		if err != nil {
			return message.MustBeBoolean.Errorf("%s must be true or false, not %q", f.name, text)
		}
		dst.SetBool(b)
	case reflect.Int:
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		n := int(x)
		if err != nil || float64(n) != x {
			return message.MustBeWhole.Errorf("%s must be a whole number, not %q", f.name, text)
		}
		if f.Type.Kind() != reflect.Slice {
			if err := f.checkBounds(n, f.name); err != nil {
				return err
			}
		}
		dst.SetInt(int64(n))
	case reflect.Float64:
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(x) || math.Abs(x) > math.MaxInt32 {
			return message.MustBeNumber.Errorf("%s must be a number within its bounds, not %q", f.name, text)
		}
		// Bounds are whole, so rounding away from zero takes nothing back inside them.
		if err := f.checkBounds(int(math.Copysign(math.Ceil(math.Abs(x)), x)), f.name); err != nil {
			return err
		}
		dst.SetFloat(x)
	default:
		values := f.list("enum")
		if len(values) > 0 && !slices.Contains(values, text) {
			return message.MustBeOneOf.Errorf("%s must be one of %s, not %q", f.name, strings.Join(values, ", "), text)
		}
		dst.SetString(text)
	}
	return nil
}

func (f field) checkBounds(n int, what any) error {
	lo, hi := f.bound("min"), f.bound("max")
	switch {
	case (lo == nil || n >= *lo) && (hi == nil || n <= *hi):
		return nil
	case lo == nil:
		return message.MustBeAtMost.Errorf("%s must be at most %d, not %d", what, *hi, n)
	case hi == nil:
		return message.MustBeAtLeast.Errorf("%s must be at least %d, not %d", what, *lo, n)
	}
	return message.MustBeBetween.Errorf("%s must be from %d to %d, not %d", what, *lo, *hi, n)
}

func (d *decoder) setList(dst reflect.Value, f field, given any) error {
	if text, ok := given.(string); ok {
		// [1] is a list only where numbers are wanted: elsewhere it is a glob.
		wantsText := dst.Type().Elem().Kind() == reflect.String
		if decoded, err := parse([]byte(text)); err == nil && (!wantsText || isTextList(text)) {
			given = decoded
		}
	}
	items, ok := given.([]any)
	if !ok {
		items = []any{given}
	}
	items = slices.DeleteFunc(items, isAbsent)
	if len(items) == 0 {
		return nil
	}
	if err := f.checkBounds(len(items), message.LengthOf.Errorf("the length of %s", f.name)); err != nil {
		return err
	}
	dst.Set(reflect.MakeSlice(dst.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.set(dst.Index(i), f, item); err != nil {
			return err
		}
	}
	return nil
}

func isTextList(s string) bool {
	return strings.HasPrefix(strings.TrimSpace(s), "[") && json.Unmarshal([]byte(s), new([]string)) == nil
}

func (d *decoder) setObject(dst reflect.Value, f field, given any) error {
	if text, ok := given.(string); ok {
		given, _ = parse([]byte(text))
	}
	fields := fieldsOf(dst.Type())
	object, ok := given.(map[string]any)
	if !ok {
		return message.MustBeObject.Errorf(
			"%s must be a JSON object; its keys are %s", f.name, strings.Join(namesOf(listed(fields)), ", "))
	}
	if err := adoptAliases(object, fields); err != nil {
		return err
	}
	if habitual, ok := dst.Addr().Interface().(Habitual); ok {
		habitual.ReadHabits(object)
	}
	d.correctNames(object, fields)
	var errs error
	for _, f := range fields {
		value := dst.FieldByIndex(f.Index)
		err := d.set(value, f, object[f.name])
		if err == nil && f.required() && value.IsZero() {
			err = message.ArgumentRequired.Errorf("%s is required", f.name)
		}
		errs = cmp.Or(errs, err)
	}
	return errs
}
