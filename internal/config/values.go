package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/glob"
)

// A value reads a setting from text, whether a flag, a variable or the file gave it.
type value = pflag.Value

type text string

func (v *text) Type() string       { return "string" }
func (v *text) String() string     { return string(*v) }
func (v *text) Set(s string) error { *v = text(s); return nil }

// A filePath may begin with ~/, which no shell expands in the config file.
type filePath string

func (v *filePath) Type() string   { return "string" }
func (v *filePath) String() string { return string(*v) }
func (v *filePath) Set(s string) (err error) {
	if rest, ok := strings.CutPrefix(s, "~/"); ok {
		s, err = os.UserHomeDir()
		s = filepath.Join(s, rest)
	}
	*v = filePath(s)
	return err
}

// A rootFlag refuses a second root, which would drop the first without a word.
type rootFlag struct {
	value
	given string
}

func (v *rootFlag) Set(s string) error {
	if v.given != "" && v.given != s {
		return fmt.Errorf(`there is one root, and it is already %q; give the directory that holds both, `+
			`or name the other in a workspace: {"dir": "PATH"} in the --workspaces file`, v.given)
	}
	v.given = s
	return v.value.Set(s)
}

type toggle bool

func (v *toggle) Type() string     { return "bool" }
func (v *toggle) IsBoolFlag() bool { return true }
func (v *toggle) String() string   { return strconv.FormatBool(bool(*v)) }
func (v *toggle) Set(s string) error {
	b, err := strconv.ParseBool(s)
	if err != nil {
		return errors.New("want true or false")
	}
	*v = toggle(b)
	return nil
}

type count int

func (v *count) Type() string   { return "int" }
func (v *count) String() string { return strconv.Itoa(int(*v)) }
func (v *count) Set(s string) error {
	n, err := strconv.ParseUint(s, 10, 31)
	if err != nil {
		return errors.New("want a whole number, 0 or more")
	}
	*v = count(n)
	return nil
}

type duration time.Duration

func (v *duration) Type() string   { return "duration" }
func (v *duration) String() string { return time.Duration(*v).String() }
func (v *duration) Set(s string) error {
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		s += "s"
	}
	d, err := time.ParseDuration(s)
	if err != nil {
		return errors.New("want a duration such as 30s or 500ms")
	}
	*v = duration(d)
	return nil
}

// A size is bytes. Its units are powers of 1024, however they are spelled.
type size int64

func (v *size) Type() string { return "size" }
func (v *size) String() string {
	if *v == 0 {
		return "" // so that the help shows no default
	}
	return FormatSize(int64(*v))
}

func (v *size) Set(s string) error {
	number := strings.ToUpper(strings.TrimSpace(s))
	number = strings.TrimSuffix(number, "B")
	number = strings.TrimSuffix(number, "I") // of KiB
	scale := 1.0
	for i, unit := range []string{"K", "M", "G"} {
		if digits, ok := strings.CutSuffix(number, unit); ok {
			number = digits
			scale = math.Pow(1024, float64(i+1))
			break
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	inRange := n >= 0 && n*scale < 1<<50
	if err != nil || !inRange {
		return errors.New("want a size such as 4096, 64KB or 10MB")
	}
	*v = size(n * scale)
	return nil
}

// A fileLimit is the setting max-file-size, which is empty until the user sets it.
type fileLimit struct{ settings *Settings }

func (v fileLimit) Type() string { return "size" }

func (v fileLimit) String() string {
	if v.settings.StreamLarge {
		return ""
	}
	return FormatSize(v.settings.MaxFileSize)
}

func (v fileLimit) Set(s string) error {
	var bytes size
	if err := bytes.Set(s); err != nil {
		return err
	}
	v.settings.LimitFileSize(int64(bytes))
	return nil
}

// An optionalSize is a size for which 0 differs from not being set.
type optionalSize struct{ bytes **int64 }

func (v optionalSize) Type() string { return "size" }
func (v optionalSize) String() string {
	if *v.bytes == nil {
		return ""
	}
	return FormatSize(**v.bytes)
}

func (v optionalSize) Set(s string) error {
	*v.bytes = new(int64)
	return (*size)(*v.bytes).Set(s)
}

// FormatSize writes bytes in the largest unit that keeps them whole.
func FormatSize(bytes int64) string {
	unit := "B"
	for _, larger := range []string{"KB", "MB", "GB"} {
		if bytes == 0 || bytes%1024 != 0 {
			break
		}
		bytes, unit = bytes/1024, larger
	}
	return strconv.FormatInt(bytes, 10) + unit
}

// A list takes a JSON array, or items one at a time. The first of them replaces
// what a weaker source had set.
type list struct {
	items   *[]string
	commas  bool // split at commas; not for regexes, which may hold one
	started bool // Set has been called
}

func (v *list) Type() string { return "list" }

// String returns text that Set reads back as the same items.
func (v *list) String() string {
	joined := strings.Join(*v.items, ",")
	if len(*v.items) == 0 || slices.Equal(v.split(joined), *v.items) {
		return joined
	}
	array, _ := json.Marshal(*v.items) // strings always encode
	return string(array)
}

func (v *list) Set(s string) error {
	if !v.started {
		*v.items, v.started = nil, true
	}
	*v.items = append(*v.items, v.split(s)...)
	return nil
}

func (v *list) split(s string) (items []string) {
	switch {
	case strings.HasPrefix(s, "[") && json.Unmarshal([]byte(s), &items) == nil:
		if v.commas {
			for i, item := range items {
				items[i] = trimItem(item)
			}
		}
		return items
	case v.commas:
		return glob.SplitList(s)
	}
	return []string{s}
}

// trimItem drops the white space around a name or a glob, where it is a slip
// that would keep the item from matching. A backslash keeps a final space.
func trimItem(item string) string {
	trimmed := strings.TrimSpace(item)
	if strings.HasSuffix(trimmed, `\`) && strings.Contains(item, trimmed+" ") {
		return trimmed + " "
	}
	return trimmed
}
