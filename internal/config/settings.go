// Package config holds the user's settings.
//
// A setting has three names, all made from its flag: --max-depth, the variable
// SIGREP_MAX_DEPTH, and the key maxDepth in the user's config file. They take
// precedence in that order.
//
// No setting comes from the tree being searched, and a config file is either
// used whole or refused: an unknown or repeated key is an error.
package config

import (
	"cmp"
	"fmt"
	"time"

	"github.com/sigrep/sigrep/internal/memory"
)

// Settings are everything that a user can configure.
type Settings struct {
	Root           string
	Engine         string
	Tools          []string
	AllowOutside   bool
	Protect        []string
	Unprotect      []string
	ExcludeDirs    []string
	Redact         bool
	RedactPatterns []string
	Budget         int64
	MaxFileSize    int64
	Timeout        time.Duration
	MaxDepth       int
	Cache          string
	Memory         int64  // 0 is the default
	CacheMemory    *int64 // nil is a share of Memory
	CacheSweep     bool
	Structured     bool
	Log            string
	Workspaces     string
	Languages      []string // each GLOB=NAME

	// StreamLarge lets a file over MaxFileSize be searched in parts. It is true
	// until the user sets a size, which then holds everywhere.
	StreamLarge bool
	// NoProjectWorkspaces is for a client that does not trust the project, whatever sigrep's record says.
	NoProjectWorkspaces bool
	// NoSSH withholds the remote_* tools and every SSH connection. It has no flag
	// here: a command that serves other people decides it.
	NoSSH bool
}

// MinBudget leaves room for a status line, one row and the call that goes on.
const MinBudget = 256

// Default returns the settings of a user who has chosen nothing.
func Default() Settings {
	return Settings{
		Root:        ".",
		Engine:      "native",
		Budget:      8 << 10,
		MaxFileSize: 10 << 20,
		StreamLarge: true,
		Timeout:     30 * time.Second,
		Cache:       "auto",
	}
}

// LimitFileSize sets the size that no file that is read may be over.
func (s *Settings) LimitFileSize(bytes int64) {
	s.MaxFileSize = bytes
	s.StreamLarge = false
}

// An option is one setting, named by its flag.
type option struct {
	flag  string
	usage string
	value value
}

func (s *Settings) options() []option {
	return []option{
		{"root", "search this `directory`", (*filePath)(&s.Root)},
		{"engine", "`name` of the engine: native or ripgrep", (*text)(&s.Engine)},
		{"tools", "offer only these `tools`", &list{items: &s.Tools, commas: true}},
		{"language", "read the files that match a glob as a language: `GLOB=NAME`", &list{items: &s.Languages, commas: true}},
		{"allow-outside", "let signal_grep search absolute and .. paths outside the root", (*toggle)(&s.AllowOutside)},
		{"protect", "never show files that match this `glob`", &list{items: &s.Protect, commas: true}},
		{"unprotect", "show protected files that match this `glob`", &list{items: &s.Unprotect, commas: true}},
		{
			"exclude-dir", "enter directories that match this `glob` only when they are named",
			&list{items: &s.ExcludeDirs, commas: true},
		},
		{"redact", "mask credentials in everything shown", (*toggle)(&s.Redact)},
		{"redact-pattern", "when redacting, also mask this `regex`", &list{items: &s.RedactPatterns}},
		{"budget", "`size` of the largest reply", (*size)(&s.Budget)},
		{"max-file-size", "skip files over this `size` (default 256MB, and 10MB in grep_search)", fileLimit{s}},
		{"timeout", "end a search with a partial result after this `duration`", (*duration)(&s.Timeout)},
		{"max-depth", "go at most this many `levels` down", (*count)(&s.MaxDepth)},
		{"cache", "`when` a server remembers the tree: auto, off or eager", (*text)(&s.Cache)},
		{"memory", "keep the process and its parsers within this `size` (default 512MB)", (*size)(&s.Memory)},
		{"cache-memory", "let the cache hold at most this `size` (default half of --memory)", optionalSize{&s.CacheMemory}},
		{"cache-sweep", "check every file's timestamps on each call, and use no inotify watches", (*toggle)(&s.CacheSweep)},
		{"structured", "send structuredContent beside each reply's text", (*toggle)(&s.Structured)},
		{"workspaces", "read the named workspaces from this `file`", (*filePath)(&s.Workspaces)},
		{"no-project-workspaces", "never read the project's .pi/remote-tools.json", (*toggle)(&s.NoProjectWorkspaces)},
		{"log", "append a JSON record of each search to this `file` (- is standard error)", (*filePath)(&s.Log)},
	}
}

// Project returns the directory whose workspace file may be read, or "" for none.
func (s *Settings) Project() string {
	if s.NoProjectWorkspaces {
		return ""
	}
	return cmp.Or(s.Root, ".")
}

// Shares returns the parts of the memory.
func (s *Settings) Shares() memory.Shares {
	if s.Cache == "off" {
		return memory.Divide(s.Memory, new(int64))
	}
	return memory.Divide(s.Memory, s.CacheMemory)
}

// Validate names the first setting that is out of range.
func (s *Settings) Validate() error {
	switch {
	case s.Engine != "native" && s.Engine != "ripgrep":
		return fmt.Errorf("engine: %q is neither native nor ripgrep", s.Engine)
	case s.Cache != "auto" && s.Cache != "off" && s.Cache != "eager":
		return fmt.Errorf("cache: %q is not auto, off or eager", s.Cache)
	case s.Budget < MinBudget:
		return fmt.Errorf("budget: %d bytes is below the minimum of %d", s.Budget, MinBudget)
	case s.MaxFileSize <= 0:
		return fmt.Errorf("max-file-size: %d is not a positive size", s.MaxFileSize)
	case s.Timeout <= 0:
		return fmt.Errorf("timeout: %v is not a positive duration", s.Timeout)
	case s.Memory != 0 && s.Memory < memory.Least:
		return fmt.Errorf("memory: %s is below the minimum of %s", FormatSize(s.Memory), FormatSize(memory.Least))
	case s.Memory != 0 && s.Shares().Cache > s.Memory*3/4:
		return fmt.Errorf("cache-memory: %s is over three quarters of the memory setting, %s",
			FormatSize(s.Shares().Cache), FormatSize(s.Memory))
	case s.MaxDepth < 0:
		return fmt.Errorf("max-depth: %d is negative", s.MaxDepth)
	}
	return nil
}
