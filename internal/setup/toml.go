package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlFormat is TOML, in which a server is a table.
type tomlFormat struct {
	key string // of the table that holds the servers
}

func (f tomlFormat) get(text string) (map[string]any, error) {
	var config map[string]any
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			err = fmt.Errorf("line %d: %s", line, strings.TrimPrefix(err.Error(), "toml: "))
		}
		return nil, fmt.Errorf("it is not valid TOML (%w)", err)
	}
	servers, _ := config[f.key].(map[string]any)
	old, _ := servers[serverName].(map[string]any)
	return old, nil
}

// set puts the table at the end, where no other table's keys can fall under it.
func (f tomlFormat) set(text string, e entry) (string, error) {
	text = f.without(text)
	if text != "" {
		text = strings.TrimSuffix(text, "\n") + "\n\n"
	}
	text += "[" + f.key + "." + serverName + "]\n"
	for _, field := range e {
		text += tomlLine(field)
	}
	if _, err := f.get(text); err != nil {
		return "", f.errInline()
	}
	return text, nil
}

func (f tomlFormat) remove(text string) (string, error) {
	text = f.without(text)
	if old, err := f.get(text); err != nil || old != nil {
		return "", f.errInline()
	}
	return text, nil
}

func (f tomlFormat) errInline() error {
	return fmt.Errorf("its %s is written inline, not as [%[1]s.NAME] tables", f.key)
}

func tomlLine(f field) string {
	switch f.value.(type) {
	case string, []string:
		// These read the same in JSON, whose double quotes are the usual ones.
		if !strings.ContainsAny(f.key, ` ."'`) {
			return f.key + " = " + encode(f.value) + "\n"
		}
	}
	var line strings.Builder
	_ = toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{f.key: f.value})
	return line.String()
}

// without returns a valid text less the lines that define sigrep's table.
func (f tomlFormat) without(text string) string {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var kept string
	var table []string
	done := 0 // text before here has been kept or dropped
	for parser.NextExpression() {
		key, start, end := describe(parser.Expression())
		isHeader := parser.Expression().Kind != unstable.KeyValue
		if isHeader {
			table = key
		} else {
			key = slices.Concat(table, key)
		}
		if len(key) < 2 || key[0] != f.key || key[1] != serverName {
			continue
		}
		kept += text[done : strings.LastIndexByte(text[:start], '\n')+1]
		if isHeader && strings.HasSuffix(kept, "\n\n") {
			kept = kept[:len(kept)-1] // the blank line that set it apart
		}
		_, rest, _ := strings.Cut(text[end:], "\n")
		done = len(text) - len(rest)
	}
	return kept + text[done:]
}

// describe returns the key of a header or an assignment, and offsets on its first and last lines.
func describe(expression *unstable.Node) (key []string, start, end int) {
	span := expression.Raw
	for names := expression.Key(); names.Next(); {
		key = append(key, string(names.Node().Data))
		if expression.Kind != unstable.KeyValue {
			span = names.Node().Raw
		}
	}
	return key, int(span.Offset), int(span.Offset + span.Length)
}
