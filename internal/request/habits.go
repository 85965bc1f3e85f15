package request

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
)

// This file reads what agents send out of habit from other tools. Each rewrite
// has one clear meaning; anything else is left for the decoder to refuse. Plain
// renamings are in the fields' "also" tags, and have been applied already.

const (
	// maxLimit is the most rows that limit takes.
	maxLimit = 100
	// usualReadLines is how much a tool for reading files shows from an offset.
	usualReadLines = 2000
)

// ReadHabits implements [args.Habitual].
func (*Args) ReadHabits(o args.Object) {
	readSearchHabits(o, maxLimit)
	readModeHabits(o)
	readRangeHabits(o)
	readSymbolHabits(o)
	// changes:"main" and changes:true
	text := o.Text("changes")
	switch {
	case text == "true":
		o["changes"] = map[string]any{}
	case text == "false":
		delete(o, "changes")
	case text != "" && !strings.HasPrefix(strings.TrimSpace(text), "{"):
		o["changes"] = map[string]any{"base": text}
	}
}

// ReadHabits implements [args.Habitual].
func (*Grep) ReadHabits(o args.Object) {
	readSearchHabits(o, math.MaxInt32)
	if o.Has("context", "before", "after") && !o.Has("output_mode") {
		o.Set("output_mode", "content")
	}
}

// ReadHabits implements [args.Habitual].
func (*Glob) ReadHabits(o args.Object) { readHeadLimit(o, math.MaxInt32) }

func readSearchHabits(o args.Object, mostRows int) {
	readHeadLimit(o, mostRows)
	// Lines always come with their numbers.
	for _, key := range []string{"-n", "line_numbers", "lineNumbers"} {
		delete(o, key)
	}
	for _, key := range []string{"case_sensitive", "caseSensitive", "-s"} {
		sensitive, err := strconv.ParseBool(o.Text(key))
		if err == nil && !o.Has("ignoreCase") {
			o.Set("ignoreCase", !sensitive)
			delete(o, key)
		}
	}
}

// readHeadLimit reads a limit on rows that may be any size, and 0 for none.
func readHeadLimit(o args.Object, mostRows int) {
	for _, key := range []string{"head_limit", "max_results", "maxResults"} {
		n, ok := o.Number(key)
		if !ok || o.Has("limit") {
			continue
		}
		delete(o, key)
		if n != 0 {
			o.Set("limit", min(n, mostRows))
		}
	}
}

func readModeHabits(o args.Object) {
	switch o.Text("mode") {
	case "references", "usages":
		o.Set("mode", "impact")
	case "definition", "read":
		o.Set("mode", "inspect")
	case "symbols":
		o.Set("mode", "outline")
	case "blame", "log":
		o.Set("mode", "history")
	case "content":
		o.Set("mode", "matches")
	case "files_with_matches", "count":
		o.Set("mode", "summary")
	case "search", "grep":
		delete(o, "mode")
	}
	switch o.Text("mode") {
	case "inspect":
		if !o.Has("cursor") {
			o.Rename("pattern", "symbol")
		}
	case "", "auto", "summary", "matches", "files", "find", "outline":
		if !o.Has("symbol", "line") {
			o.Rename("depth", "maxDepth")
		}
	case "impact", "tests", "callers", "callees", "implementations", "history":
		readOneTarget(o)
	}
}

// readSymbolHabits reads a list of names to inspect, and a name after its file,
// as in store/db.py::connect.
func readSymbolHabits(o args.Object) {
	if list, ok := o["symbol"].([]any); ok && len(list) > 1 && (!o.Has("mode") || o.Text("mode") == "inspect") {
		names := make([]string, len(list))
		for i, name := range list {
			names[i] = fmt.Sprint(name)
		}
		o.Set("symbol", strings.Join(names, ","))
	}
	path, name, found := strings.Cut(o.Text("symbol"), ":")
	if found && strings.Contains(path, "/") && !strings.Contains(path, " ") && !o.Has("path") {
		o.Set("path", path)
		o.Set("symbol", strings.TrimPrefix(name, ":"))
	}
}

// readOneTarget reads a list of one place as that place.
func readOneTarget(o args.Object) {
	target := o["targets"]
	if list, ok := target.([]any); ok && len(list) == 1 {
		target = list[0]
	}
	if place, ok := target.(map[string]any); ok && !o.Has("path", "line") {
		delete(o, "targets")
		maps.Copy(o, place)
	}
}

// readRangeHabits reads the ways in which tools for reading files name some lines.
func readRangeHabits(o args.Object) {
	for _, key := range []string{"lines", "range", "view_range"} {
		first, last, ok := rangeOf(o[key])
		if ok && !o.Has("line", "endLine") {
			delete(o, key)
			o.Set("line", first)
			o.Set("endLine", last)
		}
	}
	asksMore := o.Has("pattern", "shape", "anyOf", "allOf", "symbol", "cursor", "endLine")
	reads := o.Has("path") && !asksMore && (!o.Has("mode") || o.Text("mode") == "inspect")
	if !reads || !o.Has("offset") && (!o.Has("limit") || o.Has("line")) {
		return
	}
	first, hasOffset := o.Number("offset")
	count, hasLimit := o.Number("limit")
	if o.Has("line") || hasOffset != o.Has("offset") || hasLimit != o.Has("limit") {
		return
	}
	delete(o, "offset")
	delete(o, "limit")
	first = cmp.Or(first, 1) // offset 0 is the first line too
	o.Set("line", first)
	o.Set("endLine", first+cmp.Or(count, usualReadLines)-1)
}

// rangeOf reads "12-40" and [12, 40]. A last line of -1 is the end of the file.
func rangeOf(value any) (first, last int, ok bool) {
	format := "%d-%d"
	_, isList := value.([]any)
	if isList {
		format = "[%d %d]"
	}
	_, err := fmt.Sscanf(fmt.Sprint(value), format, &first, &last)
	if last == -1 {
		last = math.MaxInt32
	}
	return first, last, err == nil
}
