package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/bench/dataset"
	"github.com/sigrep/sigrep/internal/testenv"
)

func TestFixesBecomeTasksAtARevisionBeforeThem(t *testing.T) {
	const code = "func open() {\n\ta()\n}\n\nfunc shut() {\n\tb()\n}\n"
	root := testenv.Tree(t, map[string]string{"door.go": code, "door_test.go": ""})
	commit := func(message, door string) string {
		testenv.Write(t, root, "door.go", door)
		testenv.Write(t, root, "door_test.go", message)
		testenv.Git(t, root, "add", "-A")
		testenv.Git(t, root, "commit", "-qm", message)
		return strings.TrimSpace(testenv.Git(t, root, "rev-parse", "HEAD"))
	}
	testenv.Git(t, root, "init", "-q")
	base := commit("Begin", code)
	longer := strings.Replace(code, "a()", "a()\n\tc()", 1)
	commit("fix(door): do not open it twice over (#12)\n\nSigned-off-by: A <a@example.com>", longer)
	commit("Fix a typo in the comments of it", longer+"// A door.\n")
	commit("Avoid slamming it when it is shut", strings.Replace(longer, "b()", "d()", 1)+"// A door.\n")

	clone := dataset.Clone(root)
	tasks, err := makeTasks(t.Context(), clone, "HEAD", 10)
	if err != nil || len(tasks) != 2 {
		t.Fatalf("got %v, %v", tasks, err)
	}
	for i, want := range []struct {
		query string
		lines dataset.Range
	}{{"Avoid slamming it when it is shut", dataset.Range{5, 7}}, {"do not open it twice over", dataset.Range{1, 3}}} {
		wanted := &dataset.Task{
			ID: tasks[i].ID, Kind: "commit", Revision: base, Query: want.query,
			Files: []string{"door.go"}, Functions: map[string][]dataset.Range{"door.go": {want.lines}},
		}
		if !reflect.DeepEqual(tasks[i], wanted) {
			t.Errorf("got %+v, want %+v", tasks[i], wanted)
		}
	}
	var logs []string
	err = clone.Replay(t.Context(), tasks, func(*dataset.Task) error {
		logs = append(logs, strings.TrimSpace(testenv.Git(t, root, "log", "--format=%s")))
		return nil
	})
	if err != nil || !reflect.DeepEqual(logs, []string{"Begin", "Begin"}) {
		t.Errorf("the tasks saw the history %q, %v", logs, err)
	}
}
