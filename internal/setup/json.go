package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A jsonFormat is JSON, with the comments and trailing commas that editors allow.
type jsonFormat struct {
	key string // of the object that holds the servers
}

// A jsonConfig is a parsed config, from which every byte can be written again.
type jsonConfig struct {
	whole   hujson.Value
	top     *hujson.Object
	servers *hujson.Object // nil if the config has none
}

func (f jsonFormat) parse(text string) (*jsonConfig, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	whole, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := whole.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	config := &jsonConfig{whole: whole, top: top}
	i := memberIndex(top, f.key)
	if i < 0 {
		return config, nil
	}
	config.servers, ok = top.Members[i].Value.Value.(*hujson.Object)
	if !ok {
		return nil, fmt.Errorf("its %q is not an object", f.key)
	}
	return config, nil
}

func (f jsonFormat) get(text string) (map[string]any, error) {
	config, err := f.parse(text)
	if err != nil {
		return nil, err
	}
	i := memberIndex(config.servers, serverName)
	if i < 0 {
		return nil, nil
	}
	plain := config.servers.Members[i].Value.Clone()
	plain.Standardize()
	var old map[string]any
	if json.Unmarshal(plain.Pack(), &old) != nil || old == nil {
		return nil, fmt.Errorf("its %q is not an object", serverName)
	}
	return old, nil
}

func (f jsonFormat) set(text string, e entry) (string, error) {
	config, err := f.parse(text)
	if err != nil {
		return "", err
	}
	step := indentOf(config.top)
	if config.servers == nil {
		setMember(config.top, f.key, entry{{serverName, e}}, "", step)
	} else {
		setMember(config.servers, serverName, e, step, step)
	}
	return string(config.whole.Pack()), nil
}

func (f jsonFormat) remove(text string) (string, error) {
	config, err := f.parse(text)
	if err != nil {
		return "", err
	}
	removeMember(config.servers, serverName)
	if isBlank(config.servers) {
		removeMember(config.top, f.key)
	}
	return string(config.whole.Pack()), nil
}

// memberIndex finds the member that a client would use: of several, the last.
func memberIndex(object *hujson.Object, name string) int {
	if object == nil {
		return -1
	}
	for i, member := range slices.Backward(object.Members) {
		if member.Name.Value.(hujson.Literal).String() == name {
			return i
		}
	}
	return -1
}

// indentOf returns one level of the config's indentation.
func indentOf(top *hujson.Object) string {
	if len(top.Members) == 0 {
		return "  "
	}
	before := string(top.Members[0].Name.BeforeExtra)
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	return cmp.Or(lastLine[:len(lastLine)-len(strings.TrimLeft(lastLine, " \t"))], "  ")
}

// setMember replaces a member's value, or adds the member at the end. The object's
// braces are indented by outer, and its members by one step more.
func setMember(object *hujson.Object, name string, e entry, outer, step string) {
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(encode(e)), outer+step, step)
	value, _ := hujson.Parse(indented.Bytes()) // it was just encoded
	i := memberIndex(object, name)
	if i >= 0 {
		object.Members[i].Value.Value = value.Value
		return
	}
	value.BeforeExtra = hujson.Extra(" ")
	if hasTrailingComma(object) {
		value.AfterExtra = hujson.Extra{}
	}
	// Comments after the last member are about that one, so they stay before ours.
	comments := strings.TrimRight(string(object.AfterExtra), " \t\r\n")
	key := hujson.Value{BeforeExtra: hujson.Extra(comments + "\n" + outer + step), Value: hujson.String(name)}
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: value})
	object.AfterExtra = hujson.Extra("\n" + outer)
}

// removeMember keeps the comments that stand before the member.
func removeMember(object *hujson.Object, name string) {
	i := memberIndex(object, name)
	comments := strings.TrimRight(string(object.Members[i].Name.BeforeExtra), " \t\r\n")
	trailingComma := hasTrailingComma(object)
	object.Members = slices.Delete(object.Members, i, i+1)
	following := &object.AfterExtra
	switch {
	case i < len(object.Members):
		following = &object.Members[i].Name.BeforeExtra
	case i > 0 && trailingComma:
		object.Members[i-1].Value.AfterExtra = append(hujson.Extra{}, object.Members[i-1].Value.AfterExtra...)
	case i > 0:
		comments = string(object.Members[i-1].Value.AfterExtra) + comments
		object.Members[i-1].Value.AfterExtra = nil
	}
	if comments != "" && !bytes.HasPrefix(*following, []byte("\n")) {
		comments += "\n" // the last may be a line comment
	}
	*following = hujson.Extra(comments + string(*following))
}

// hasTrailingComma knows how hujson marks one: the last value has an AfterExtra.
func hasTrailingComma(object *hujson.Object) bool {
	return len(object.Members) > 0 && object.Members[len(object.Members)-1].Value.AfterExtra != nil
}

func isBlank(object *hujson.Object) bool {
	return len(object.Members) == 0 && len(bytes.TrimSpace(object.AfterExtra)) == 0
}
