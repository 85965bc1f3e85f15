package toolbox_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/sigrep/sigrep/internal/toolbox"
)

// TestTheReferenceIsCurrent is also the snapshot of the schemas, which are API:
// any change to one shows in docs/tools.md.
func TestTheReferenceIsCurrent(t *testing.T) {
	const path, marker = "../../docs/tools.md", "<!-- The rest is generated: go test ./internal/toolbox -run Reference -update -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	preface, _, found := bytes.Cut(page, []byte(marker))
	if !found {
		t.Fatalf("%s lacks the line %q", path, marker)
	}
	want := bytes.NewBuffer(slices.Concat(preface, []byte(marker)))
	for _, tool := range toolbox.Catalog() {
		effect := "Read-only."
		if tool.Destructive {
			effect = "May change or destroy data."
		}
		fmt.Fprintf(want, "\n## %s\n%s\n\n%s\n\n| Argument | Type | Meaning |\n|---|---|---|\n", tool.Name, markdown(tool.Description), effect)
		writeArguments(t, want, "", tool.Schema())
		if rare := rareArguments(t, tool); rare != nil {
			want.WriteString("\nThese work too, but the schema leaves them out:\n\n| Argument | Type | Meaning |\n|---|---|---|\n")
			want.Write(rare)
		}
	}
	if *update {
		if err := os.WriteFile(path, want.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(page, want.Bytes()) {
		t.Errorf("%s is stale (-update rewrites it):\n%s", path, diff.Diff("page", page, "schemas", want.Bytes()))
	}
}

// rareArguments returns the rows of the arguments that only the full schema has.
func rareArguments(t *testing.T, tool toolbox.Tool) (rows []byte) {
	if tool.FullSchema == nil {
		return nil
	}
	var usual, all bytes.Buffer
	writeArguments(t, &usual, "", tool.Schema())
	writeArguments(t, &all, "", tool.FullSchema())
	for row := range bytes.Lines(all.Bytes()) {
		if !bytes.Contains(usual.Bytes(), row) {
			rows = append(rows, row...)
		}
	}
	return rows
}

// Some clients strip every description from a longer schema.
func TestTheSchemaIsSmall(t *testing.T) {
	if size := len(toolbox.Catalog()[0].Schema()); size >= 4800 {
		t.Errorf("the schema of signal_grep is %d bytes", size)
	}
}

type schema struct {
	Type, Description          string
	Enum, Required             []string
	Minimum, Maximum, MaxItems *int
	Items                      json.RawMessage
	Properties                 map[string]json.RawMessage
}

func parseSchema(t *testing.T, raw json.RawMessage) (s schema) {
	if err := json.Unmarshal(raw, &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// writeArguments writes a row for each property of an object, in the schema's order.
func writeArguments(t *testing.T, out *bytes.Buffer, prefix string, raw json.RawMessage) {
	object := parseSchema(t, raw)
	position := func(name string) int {
		return bytes.Index(raw, fmt.Appendf(nil, "%q:%s", name, object.Properties[name]))
	}
	for _, name := range slices.SortedFunc(maps.Keys(object.Properties), func(a, b string) int { return position(a) - position(b) }) {
		property := object.Properties[name]
		s := parseSchema(t, property)
		kind := typeOf(t, s)
		if slices.Contains(object.Required, name) {
			kind += ", required"
		}
		fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, name, kind, markdown(s.Description))
		if s.Items != nil {
			writeArguments(t, out, prefix+name+"[].", s.Items)
		}
		writeArguments(t, out, prefix+name+".", property)
	}
}

func typeOf(t *testing.T, s schema) string {
	switch {
	case s.MaxItems != nil:
		return fmt.Sprintf("list of up to %d: %s", *s.MaxItems, typeOf(t, parseSchema(t, s.Items)))
	case s.Items != nil:
		return "list: " + typeOf(t, parseSchema(t, s.Items))
	case s.Enum != nil:
		return "`" + strings.Join(s.Enum, "`, `") + "`"
	case s.Minimum != nil && s.Maximum != nil:
		return fmt.Sprintf("%s, %d–%d", s.Type, *s.Minimum, *s.Maximum)
	case s.Minimum != nil:
		return fmt.Sprintf("%s from %d", s.Type, *s.Minimum)
	}
	return s.Type
}

func markdown(text string) string {
	return strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "\n", " ").Replace(text)
}
