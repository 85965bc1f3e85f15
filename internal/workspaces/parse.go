package workspaces

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/fuzzy"
)

const exampleForm = `{"workspaces": {"NAME": {"desc": "What is there", "target": "HOST", "cwd": "/srv/app"}}}`

// parse reads one file. An error begins with the file and the field.
func parse(path string, raw []byte, inProject bool) (*Config, error) {
	data := charset.Encoding{}.Decode(raw)
	if len(bytes.TrimSpace(data)) == 0 {
		return &Config{}, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", path, line, syntax)
	}
	p := parser{path: path, inProject: inProject}
	if err := eachMember("", data, p.topLevel); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &p.config, nil
}

type parser struct {
	path      string
	inProject bool
	config    Config
}

func (p *parser) topLevel(key string, value json.RawMessage) error {
	switch key {
	case "$schema":
		return nil
	case "local":
		if err := decodeFields(key, value, map[string]any{"desc": &p.config.LocalDesc}); err != nil {
			return err
		}
		return checkDesc(key, p.config.LocalDesc)
	case "workspaces":
		return eachMember(key, value, p.workspace)
	case "target", "cwd", "path":
		return fmt.Errorf("%s: belongs inside a named workspace, as in %s", key, exampleForm)
	}
	return unknownField("", key, []string{"local", "workspaces"})
}

func (p *parser) workspace(name string, value json.RawMessage) error {
	switch {
	case strings.EqualFold(name, Local):
		return fmt.Errorf(`workspaces: %q is reserved for this machine; `+
			`describe it with a top-level "local": {"desc": "…"}`, name)
	case !isName(name, "", "_-"):
		return fmt.Errorf("workspaces: the alias %q must match [A-Za-z][A-Za-z0-9_-]*", name)
	}
	at := "workspaces." + name
	w := Workspace{Name: name, File: p.path}
	err := decodeFields(at, value, map[string]any{
		"desc": &w.Desc, "readOnly": &w.ReadOnly, "dir": &w.Dir, "zoekt": &w.Zoekt, "tokenEnv": &w.TokenEnv,
		"target": &w.Target, "exec": (*words)(&w.Exec), "sshConfig": &w.SSHConfig, "ports": &w.Ports,
		"cwd": &w.Cwd, "path": &w.Path, "env": &w.Env, "init": &w.Init,
	})
	if err != nil {
		return err
	}
	if err := checkDesc(at, w.Desc); err != nil {
		return err
	}
	if err := p.check(&w); err != nil {
		return fmt.Errorf("%s.%w", at, err)
	}
	p.config.Workspaces = append(p.config.Workspaces, w)
	return nil
}

func checkDesc(at, desc string) error {
	if strings.TrimSpace(desc) == "" {
		return fmt.Errorf("%s.desc: required; agents choose a workspace by it", at)
	}
	return nil
}

// eachMember visits an object's members. A map would let a repeated key
// silently replace the first.
func eachMember(at string, object json.RawMessage, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	open, _ := decoder.Token()
	if open != json.Delim('{') {
		return fmt.Errorf("%swant a JSON object, as in %s", prefix(at), exampleForm)
	}
	seen := map[string]bool{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key := fmt.Sprint(token)
		if seen[key] {
			return fmt.Errorf("%sthe key %q is repeated", prefix(at), key)
		}
		seen[key] = true
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return nil
}

// words are a command line. One string does not stand for them, as no shell splits it.
type words []string

// decodeVariables reads an object of strings. A number or a boolean stands for its own text.
func decodeVariables(at string, object json.RawMessage, variables *map[string]string) error {
	if object[0] != '{' {
		return fmt.Errorf(`%s: want an object, as in {"NODE_ENV": "test"}`, at)
	}
	*variables = map[string]string{}
	return eachMember(at, object, func(name string, value json.RawMessage) error {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		if value[0] == '{' || value[0] == '[' || value[0] == 'n' || strings.Contains(text, "\x00") {
			return fmt.Errorf("%s.%s: want a string of text", at, name)
		}
		(*variables)[name] = text
		return nil
	})
}

// decodeFields reads an object's members into the variables named for them.
func decodeFields(at string, object json.RawMessage, fields map[string]any) error {
	return eachMember(at, object, func(key string, value json.RawMessage) error {
		var want string
		switch dst := fields[key].(type) {
		case *string:
			if json.Unmarshal(value, dst) != nil || strings.Contains(*dst, "\x00") {
				want = "a string of text"
			}
		case *bool:
			if json.Unmarshal(value, dst) != nil {
				want = "true or false"
			}
		case *[]string:
			if value[0] == '"' {
				value = slices.Concat([]byte("["), value, []byte("]"))
			}
			if json.Unmarshal(value, dst) != nil {
				want = "a string or a list of strings"
			}
		case *words:
			if json.Unmarshal(value, dst) != nil {
				want = `a list of words, as in ["docker", "exec", "-i", "app"]`
			}
		case *[]Port:
			if json.Unmarshal(value, dst) != nil {
				want = `a list of ports from 1 to 65535, each a number or "LOCAL:REMOTE"`
			}
		case *map[string]string:
			return decodeVariables(at+"."+key, value, dst)
		default:
			return unknownField(at, key, slices.Sorted(maps.Keys(fields)))
		}
		if want != "" {
			return fmt.Errorf("%s.%s: want %s", at, key, want)
		}
		return nil
	})
}

// A mistyped "readOnly" must not pass for one that is in force.
func unknownField(at, key string, known []string) error {
	if near, ok := fuzzy.Nearest(key, known); ok {
		return fmt.Errorf("%sunknown field %q; did you mean %q?", prefix(at), key, near)
	}
	return fmt.Errorf("%sunknown field %q; the fields are %s", prefix(at), key, strings.Join(known, ", "))
}

func prefix(at string) string {
	if at == "" {
		return ""
	}
	return at + ": "
}
