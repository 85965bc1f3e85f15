package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/reply"
)

// A mode is one thing that signal_grep can do without a cursor.
type mode struct {
	run func(*signalCall) (*reply.Result, error)
	// takes names the selectors that it heeds, separated by spaces.
	takes string
}

const (
	// displayOptions are let through everywhere, even where they do nothing.
	displayOptions  = "mode context limit redact maxFilesToParse "
	scopeSelectors  = "path paths glob exclude hidden ignored maxDepth changes "
	searchSelectors = scopeSelectors + "encoding pattern literal ignoreCase word multiline anyOf allOf within roles "
)

func modeNamed(name string) mode {
	switch name {
	case "inspect":
		return mode{(*signalCall).inspect, "path line symbol targets encoding changes matchIndex matchIndices"}
	case "files":
		return mode{(*signalCall).listFiles, scopeSelectors + "pattern literal"}
	case "find":
		return mode{(*signalCall).find, findSelectors}
	case "outline":
		return mode{(*signalCall).outline, outlineSelectors}
	case "imports":
		return mode{(*signalCall).imports, relationSelectors}
	case "tests":
		return mode{(*signalCall).tests, relationSelectors + "line"}
	case "impact":
		return mode{(*signalCall).impact, relationSelectors + "line"}
	}
	return mode{(*signalCall).search, searchSelectors}
}

// refuseOthers returns an error if a selector is given that is not among those
// taken: ignoring it would answer a question that was not asked.
func (a SignalArgs) refuseOthers(what, takes string) error {
	taken := strings.Fields(displayOptions + takes)
	idle := slices.DeleteFunc(args.Given(a), func(name string) bool { return slices.Contains(taken, name) })
	if len(idle) == 0 {
		return nil
	}
	args.Clear(&a, idle...)
	return fmt.Errorf("%s does not take %s. Corrected call: %s", what, strings.Join(idle, " or "), args.Encode(a))
}
