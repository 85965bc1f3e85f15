package forward_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// shapes has a digest of what each protocol sends. A released row never changes.
var shapes = map[int]string{
	1: "f37f1647403f2501",
	2: "02c5958e0bd26a12",
}

// Two builds with one protocol number would silently drop each other's new fields.
func TestTheProtocolChangesWithItsShape(t *testing.T) {
	digest := sha256.New()
	for _, message := range []any{forward.Hello{}, forward.Request{}, forward.Response{}} {
		describe(digest, reflect.TypeOf(message), map[reflect.Type]bool{})
	}
	for _, tool := range toolbox.Catalog() {
		if strings.HasPrefix(tool.Name, "remote_") {
			continue
		}
		var schema struct {
			Properties map[string]struct{ Enum []string }
		}
		if err := json.Unmarshal(tool.FullSchema(), &schema); err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			fmt.Fprintln(digest, tool.Name, name, schema.Properties[name].Enum)
		}
	}
	if got := fmt.Sprintf("%.8x", digest.Sum(nil)); got != shapes[forward.Protocol] {
		t.Errorf("the messages or the search arguments changed: raise forward.Protocol, and add %q to shapes", got)
	}
}

// describe writes the kinds and the exported fields that make up a type.
func describe(w io.Writer, t reflect.Type, seen map[reflect.Type]bool) {
	fmt.Fprintln(w, t.Kind())
	switch kind := t.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
		describe(w, t.Elem(), seen)
	case kind == reflect.Struct && !seen[t]:
		seen[t] = true
		for field := range t.Fields() {
			if field.IsExported() {
				fmt.Fprintln(w, field.Name, field.Tag.Get("json"))
				describe(w, field.Type, seen)
			}
		}
	}
}
