package workspaces

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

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
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", path, 1+bytes.Count(data[:syntax.Offset], []byte("\n")), syntax)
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
		return fmt.Errorf(`workspaces: %q is reserved for this machine; describe it with a top-level "local": {"desc": "…"}`, name)
	case !isName(name, "", "_-"):
		return fmt.Errorf("workspaces: the alias %q must match [A-Za-z][A-Za-z0-9_-]*", name)
	}
	at := "workspaces." + name
	w := Workspace{Name: name, File: p.path}
	err := decodeFields(at, value, map[string]any{
		"desc": &w.Desc, "target": &w.Target, "cwd": &w.Cwd, "path": &w.Path, "sshConfig": &w.SSHConfig,
		"readOnly": &w.ReadOnly, "zoekt": &w.Zoekt, "tokenEnv": &w.TokenEnv,
	})
	if err != nil {
		return err
	}
	if err := checkDesc(at, w.Desc); err != nil {
		return err
	}
	check := p.checkSSH
	if len(w.Zoekt) > 0 {
		check = checkZoekt
	}
	if err := check(&w); err != nil {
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

func (p *parser) checkSSH(w *Workspace) error {
	// ssh may hand the host and user to a shell, in a ProxyCommand.
	unsafe := func(r rune) bool {
		return !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune("'\"`$;&|<>(){}", r)
	}
	switch {
	case w.Target == "":
		return errors.New("target: required (or zoekt, for an index)")
	case w.Target[0] == '-' || strings.Contains(w.Target, "@-") || strings.ContainsFunc(w.Target, unsafe):
		return fmt.Errorf("target: %q is not HOST, USER@HOST or ssh://USER@HOST:PORT; options belong in your ssh config", w.Target)
	case w.TokenEnv != "":
		return errors.New("tokenEnv: goes with zoekt, not with target")
	case w.SSHConfig == "":
		return nil
	case p.inProject:
		// An ssh config runs local commands, and could change after this file is trusted.
		return fmt.Errorf("sshConfig: not allowed in a project's file; set %s, or define the workspace in your own file", SSHConfigVariable)
	}
	base := filepath.Dir(p.path)
	if rest, ok := strings.CutPrefix(w.SSHConfig, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return fmt.Errorf("sshConfig: %w", err)
		}
		base, w.SSHConfig = home, rest
	}
	if !filepath.IsAbs(w.SSHConfig) {
		w.SSHConfig = filepath.Join(base, w.SSHConfig)
	}
	return nil
}

func checkZoekt(w *Workspace) error {
	for _, f := range [][2]string{{"target", w.Target}, {"cwd", w.Cwd}, {"path", w.Path}, {"sshConfig", w.SSHConfig}} {
		if f[1] != "" {
			return fmt.Errorf("%s: cannot go with zoekt; a workspace is a machine or an index", f[0])
		}
	}
	if w.TokenEnv != "" && !isName(w.TokenEnv, "_", "_") {
		return errors.New("tokenEnv: want the name of an environment variable, not the token")
	}
	for i, address := range w.Zoekt {
		u, err := url.Parse(address)
		switch {
		case err == nil && u.User != nil:
			return errors.New("zoekt: a URL may not hold credentials; name a variable in tokenEnv")
		case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.RawQuery != "" || u.Fragment != "":
			return fmt.Errorf("zoekt: %q is not a server's http or https URL", address)
		}
		if w.Zoekt[i] = strings.TrimRight(address, "/"); slices.Contains(w.Zoekt[:i], w.Zoekt[i]) {
			return fmt.Errorf("zoekt: %q is listed twice", address)
		}
	}
	return nil
}

// isName reports whether s is an ASCII letter or one of first, and then
// letters, digits or any of rest.
func isName(s, first, rest string) bool {
	for i, r := range s {
		others := first
		if i > 0 {
			others = rest + "0123456789"
		}
		if (r > unicode.MaxASCII || !unicode.IsLetter(r)) && !strings.ContainsRune(others, r) {
			return false
		}
	}
	return s != ""
}

// eachMember visits an object's members. A map would let a repeated key
// silently replace the first.
func eachMember(at string, object json.RawMessage, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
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
