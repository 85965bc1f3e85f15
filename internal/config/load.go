package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/fuzzy"
	"github.com/sigrep/sigrep/internal/lang"
)

// AddFlags defines a flag for each setting, to be parsed into s.
func (s *Settings) AddFlags(flags *pflag.FlagSet) {
	for _, o := range s.options() {
		if o.flag == "root" {
			o.value = &rootFlag{value: o.value}
		}
		flag := flags.VarPF(o.value, o.flag, "", o.usage)
		if o.value.Type() == "bool" {
			flag.NoOptDefVal = "true"
		}
	}
}

// Load fills in each setting that no flag gave from its variable, or else from
// the config file, and then validates them all.
func (s *Settings) Load(flags *pflag.FlagSet) error {
	path := FilePath()
	file, err := readFile(path)
	if err != nil {
		return err
	}
	var keys []string
	for _, o := range s.options() {
		keys = append(keys, o.key())
		source, given := o.variable(), os.Getenv(o.variable())
		if given == "" {
			source = path + ": " + o.key()
			if given, err = textOf(file[o.key()], o.value); err != nil {
				return fmt.Errorf("%s: %w", source, err)
			}
		}
		if given == "" || flags.Changed(o.flag) {
			continue
		}
		if err := o.value.Set(given); err != nil {
			return fmt.Errorf("%s: %q is not valid: %w", source, given, err)
		}
	}
	// A mistyped "protect" must not pass for a guard that is in force.
	for _, key := range slices.Sorted(maps.Keys(file)) {
		if slices.Contains(keys, key) {
			continue
		}
		if near, ok := fuzzy.Nearest(key, keys); ok {
			return fmt.Errorf("%s: unknown setting %q; did you mean %q?", path, key, near)
		}
		return fmt.Errorf("%s: unknown setting %q", path, key)
	}
	if err := s.assignLanguages(); err != nil {
		return err
	}
	return s.Validate()
}

// assignLanguages puts the language setting in force, for the whole process.
func (s *Settings) assignLanguages() error {
	assignments, err := lang.ParseAssignments(s.Languages)
	if err != nil {
		return fmt.Errorf("language: %w", err)
	}
	lang.Assign(assignments)
	return nil
}

// FilePath returns where the user's config file is, or would be.
func FilePath() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "sigrep", "config.json")
}

// readFile returns the values in the config file by key. A missing or blank file has none.
func readFile(path string) (settings map[string]json.RawMessage, err error) {
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	data := charset.Encoding{}.Decode(raw)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	err = json.Unmarshal(data, &settings)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", path, lineOf(data, syntax.Offset), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: want a JSON object of settings", path)
	}
	// Unmarshal keeps the last value of a key, which would drop an earlier "protect" without a word.
	if key, offset, ok := repeatedKey(data); ok {
		return nil, fmt.Errorf("%s:%d: the setting %q is repeated; give it once", path, lineOf(data, offset), key)
	}
	return settings, nil
}

// repeatedKey finds the first key that a valid JSON object has for the second time.
func repeatedKey(object []byte) (key string, offset int64, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, _ = decoder.Token() // the opening brace
	seen := map[json.Token]bool{}
	for decoder.More() {
		name, _ := decoder.Token()
		if seen[name] {
			return fmt.Sprint(name), decoder.InputOffset(), true
		}
		seen[name] = true
		_ = decoder.Decode(new(json.RawMessage))
	}
	return "", 0, false
}

func lineOf(text []byte, offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// textOf turns a value in the file into what its flag would take.
func textOf(raw json.RawMessage, v value) (string, error) {
	var s string
	if raw == nil || json.Unmarshal(raw, &s) == nil {
		return s, nil
	}
	if v.Type() == "list" && json.Unmarshal(raw, new([]string)) != nil {
		return "", errors.New("want a list of strings")
	}
	if v.Type() == "string" {
		return "", errors.New("want a string")
	}
	return string(raw), nil
}

// variable turns max-depth into SIGREP_MAX_DEPTH.
func (o option) variable() string {
	return "SIGREP_" + strings.ToUpper(strings.ReplaceAll(o.flag, "-", "_"))
}

// key turns max-depth into maxDepth.
func (o option) key() string {
	words := strings.Split(o.flag, "-")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}
