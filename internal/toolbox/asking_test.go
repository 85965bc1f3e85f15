package toolbox_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// This file asks every registered mode the same questions about one small
// project, for the tests in promises_test.go.

// project returns a repository with two commits and an edit. Each file holds
// filler wherever a reply may quote it, and the edit ends far.py with tail.
func project(t *testing.T, filler, tail string) string {
	t.Helper()
	lib := func(result string) string {
		return fmt.Sprintf(`class Base:
    def target(self, %[1]s):
        """Opens the store (%[1]s)."""
        return helper(%[1]s) + %[2]s


def helper(%[1]s):
    return 1
`, filler, result)
	}
	far := func(result string) string {
		return fmt.Sprintf(`from lib import Base, helper


class Far(Base):
    def target(self, %[1]s):
        return helper(%[1]s) + %[2]s


def use(base: Base):
    base.target(%[1]s)  # target %[1]s
`, filler, result)
	}
	root := testenv.Tree(t, map[string]string{
		"lib.py":      lib("1"),
		"far.py":      far("1"),
		"test_lib.py": fmt.Sprintf("from lib import Base\n\n\ndef test_it(%[1]s):\n    Base().target(%[1]s)\n", filler),
		"notes.md":    fmt.Sprintf("# target %[1]s\n\nThe target opens the store: %[1]s\n", filler),
	})
	testenv.Git(t, root, "init", "-q")
	for _, result := range []string{"2", "3"} {
		testenv.Git(t, root, "add", ".")
		testenv.Git(t, root, "commit", "-qm", "Open the store with "+filler)
		testenv.Write(t, root, "lib.py", lib(result))
		testenv.Write(t, root, "far.py", far(result))
	}
	testenv.Write(t, root, "far.py", far("3")+tail)
	return root
}

// questions are the ways to name something in the project.
var questions = []request.Args{
	{},
	{Pattern: "target", Context: new(2)},
	{Pattern: "helper", Roles: []string{"call"}},
	{Pattern: "opens the store"},
	{Pattern: "lib"},
	{Pattern: "helper", Ref: "HEAD~"},
	{Shape: "helper($$$ALL)"},
	{AllOf: []string{"helper", "return"}, Within: "function"},
	{Symbol: "Base.target"},
	{Symbol: "Base"},
	{Symbol: "target"},
	{Symbol: "use"},
	{Symbol: "helper", Depth: 3},
	{Symbol: "helpr"},
	{Path: "lib.py"},
	{Path: "far.py"},
	{Path: "."},
	{Path: "lib.py", Line: 4},
	{Path: "far.py", Line: 5, EndLine: 10},
	{Changes: &request.Changes{}},
}

// everyQuestion returns each question in each mode that takes its arguments.
func everyQuestion() (calls []request.Args) {
	for _, mode := range dispatch.Modes() {
		for _, question := range questions {
			question.Mode = mode.Name
			if mode.Untaken(question) == nil {
				calls = append(calls, question)
			}
		}
	}
	return calls
}

// An exchange is a call and all that its caller gets.
type exchange struct {
	call     json.RawMessage
	text     string
	failed   bool
	complete bool
	// data is the structured result, or the failure's sentence, as decoded JSON.
	data any
}

func ask(t *testing.T, box *toolbox.Toolbox, call any) exchange {
	t.Helper()
	e := exchange{call: args.Encode(call)}
	var data any
	answer, err := box.Call(t.Context(), "", "signal_grep", e.call)
	if failure, ok := errors.AsType[*toolbox.Failure](err); ok {
		e.text, e.failed, data = failure.Error(), true, failure.OwnLines
	} else {
		e.text, e.complete, data = answer.Text, answer.Result.Complete, answer.Result
	}
	if err := json.Unmarshal(args.Encode(data), &e.data); err != nil {
		t.Fatal(err)
	}
	return e
}

// objects returns every object in decoded JSON, at any depth.
func objects(data any) (found []map[string]any) {
	switch data := data.(type) {
	case map[string]any:
		found = append(found, data)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			found = append(found, objects(data[key])...)
		}
	case []any:
		for _, item := range data {
			found = append(found, objects(item)...)
		}
	}
	return found
}

// suggestions returns the arguments of each call that a reply offers.
func (e exchange) suggestions() (calls []map[string]any) {
	for _, object := range objects(e.data) {
		for _, key := range []string{"call", "next"} {
			if call, ok := object[key].(map[string]any); ok {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// places returns each path:line that a result holds. The symbols around the
// matches of a text search are only labels, and do not count.
func (e exchange) places() (places []string) {
	result, _ := e.data.(map[string]any)
	if result["view"] == reply.ViewMatches || result["view"] == reply.ViewSummary {
		result = maps.Clone(result)
		delete(result, "symbols")
	}
	for _, object := range objects(result) {
		_, isRow := object["line"]
		_, isFile := object["count"]
		if path, ok := object["path"].(string); ok && (isRow || isFile) {
			places = append(places, fmt.Sprint(path, ":", object["line"]))
		}
	}
	return places
}

// converse asks every question, and makes the calls that the replies suggest, to
// two steps. It gives check each exchange and the one that suggested it, if any.
func converse(t *testing.T, box *toolbox.Toolbox, check func(e exchange, before *exchange)) {
	t.Helper()
	made := map[string]bool{}
	var visit func(call any, before *exchange, steps int)
	visit = func(call any, before *exchange, steps int) {
		key := string(args.Encode(call))
		if made[key] {
			return
		}
		made[key] = true
		e := ask(t, box, call)
		check(e, before)
		for _, next := range e.suggestions() {
			if steps > 0 {
				visit(next, &e, steps-1)
			}
		}
	}
	for _, question := range everyQuestion() {
		visit(question, nil, 2)
	}
}
