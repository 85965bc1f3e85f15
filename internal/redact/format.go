package redact

import (
	"path"
	"strings"
)

// A format decides what a value without quotes is.
type format int

const (
	other  format = iota // shell, prose, logs: a literal of one word
	code                 // an expression
	config               // a literal that runs to the end of the line
)

func formatOf(file string) format {
	name := strings.ToLower(path.Base(file))
	for _, suffix := range []string{".example", ".sample", ".template", ".dist", ".bak", ".j2"} {
		name = strings.TrimSuffix(name, suffix)
	}
	switch strings.TrimPrefix(path.Ext(name), ".") {
	case "go", "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "m", "mm", "rs", "zig", "java", "kt", "kts", "scala", "groovy", "gradle",
		"cs", "fs", "swift", "dart", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "py", "pyi", "rb", "php",
		"pl", "pm", "lua", "r", "jl", "ex", "exs", "erl", "hs", "ml", "clj", "tf", "proto", "graphql", "sql":
		return code
	case "yaml", "yml", "toml", "ini", "cfg", "cnf", "conf", "properties", "env", "npmrc", "pypirc":
		return config
	}
	if strings.HasPrefix(name, ".env.") {
		return config
	}
	return other
}
