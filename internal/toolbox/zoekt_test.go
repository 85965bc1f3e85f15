package toolbox_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/zoekt/zoekttest"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

var indexedFiles = map[string]string{
	"acme/api/go.mod":              "module example.com/api\n",
	"acme/api/.env":                "TOKEN=Lookup-hunter2\n",
	"acme/api/store/store.go":      "package store\n\n// Lookup finds a user by name.\nfunc Lookup(name string) int {\n\treturn len(name)\n}\n",
	"acme/api/store/store_test.go": "package store\n\nimport \"testing\"\n\nfunc TestLookup(t *testing.T) {\n\tLookup(\"x\")\n}\n",
	"acme/api/main.go":             "package main\n\nimport \"example.com/api/store\"\n\nfunc main() {\n\tstore.Lookup(\"root\")\n}\n",
	"acme/api/hay.txt":             strings.Repeat("hay\r\n", 250),
	"web/src/util.ts":              "export function lookup(key: string) {\n  return key; // Lookup\n}\n",
	"web/src/app.ts":               "import { lookup } from \"./util\";\n\nlookup(\"home\");\n",
}

// content is what a result shows of the tree, without what says where it is from.
func content(t *testing.T, answer *toolbox.Reply) string {
	r := *answer.Result
	r.Notes, r.Hints, r.Skipped, r.Scope, r.Cursor, r.Next = nil, nil, nil, "", "", nil
	r.NoteCodes = nil
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`"workspace":"\w+",?`).ReplaceAllString(string(text), "")
}

func TestAZoektWorkspaceAnswersAsTheDiskDoes(t *testing.T) {
	testenv.Isolate(t)
	source := testenv.Tree(t, indexedFiles)
	first, second := zoekttest.NewIndex(t), zoekttest.NewIndex(t)
	commit := zoekttest.Commit(t, filepath.Join(source, "acme/api"))
	first.AddRepo("acme/api", filepath.Join(source, "acme/api"))
	second.AddDir(filepath.Join(source, "web"))
	a, b := first.Serve(), second.Serve()
	t.Setenv("INDEX_TOKEN", "s3cret")
	settings := testenv.Tree(t, map[string]string{"w.json": fmt.Sprintf(
		`{"local":{"desc":"Here"},"workspaces":{"all":{"desc":"Everything","zoekt":[%q,%q],"tokenEnv":"INDEX_TOKEN"}}}`, a.URL, b.URL)})
	log := filepath.Join(settings, "log")
	box := open(t, testenv.Tree(t, indexedFiles), "--workspaces", filepath.Join(settings, "w.json"), "--log", log)

	call := func(workspace, tool, arguments string) (*toolbox.Reply, error) {
		return box.Call(t.Context(), "", tool, json.RawMessage(`{"workspace":"`+workspace+`",`+arguments[1:]))
	}
	both := func(tool, local, indexed, shows string) (onDisk, inIndex *toolbox.Reply) {
		t.Helper()
		onDisk, err := call("local", tool, local)
		if err != nil {
			t.Fatalf("%s: %v", local, err)
		}
		if inIndex, err = call("all", tool, indexed); err != nil {
			t.Fatalf("%s: %v", indexed, err)
		}
		if got, want := content(t, inIndex), content(t, onDisk); got != want {
			t.Errorf("%s:\n got %s\nwant %s", indexed, got, want)
		}
		revision := "acme/api at " + commit[:10]
		if strings.Contains(shows, "web/") {
			revision = "web as of 20"
		}
		if text := inIndex.Text; !strings.Contains(text, shows) || !strings.Contains(text, revision) || strings.Count(text, "from an index") != 1 || strings.Contains(text, "hunter2") {
			t.Errorf("%s: want %q and %q in:\n%s", indexed, shows, revision, text)
		}
		return onDisk, inIndex
	}
	questions := [][3]string{
		{"signal_grep", `{"pattern":"Lookup","context":1}`, "web/src/util.ts"},
		{"signal_grep", `{"pattern":"lookup|hay","mode":"summary"}`, "acme/api/hay.txt"},
		{"signal_grep", `{"anyOf":["Lookup","absent","hunter"],"path":"acme"}`, "acme/api/main.go"},
		{"signal_grep", `{"allOf":["Lookup","testing"]}`, "acme/api/store/store_test.go"},
		{"signal_grep", `{"pattern":"TestLookup\\|absent"}`, "acme/api/store/store_test.go"},
		{"signal_grep", `{"pattern":"absent"}`, "no match"},
		{"signal_grep", `{"mode":"files","pattern":"util"}`, "web/src/util.ts"},
		{"signal_grep", `{"mode":"inspect","path":"acme/api/store/store.go","line":5}`, "return len(name)"},
		{"glob_search", `{"pattern":"**/main.go","path":"/acme"}`, "acme/api/main.go"},
		{"grep_search", `{"pattern":"lookup\\(","include":"*.ts","output_mode":"content"}`, "web/src/app.ts:3:"},
		{"grep_search", `{"pattern":"^hay$","output_mode":"count"}`, "acme/api/hay.txt:250"},
	}
	if syntax.HasGrammar("a.go") {
		questions = append(questions, [][3]string{
			{"signal_grep", `{"pattern":"Lookup","roles":["call"]}`, "acme/api/main.go"},
			{"signal_grep", `{"mode":"outline","path":"acme/api/store/store.go"}`, "func Lookup"},
			{"signal_grep", `{"mode":"outline","path":"acme/api/store"}`, "Lookup"},
			{"signal_grep", `{"mode":"imports","path":"web/src/app.ts"}`, "web/src/util.ts"},
			{"signal_grep", `{"mode":"imports","path":"acme/api/main.go"}`, "acme/api/store"},
			{"signal_grep", `{"mode":"tests","path":"acme/api/store/store.go"}`, "store_test.go"},
			{"signal_grep", `{"mode":"impact","path":"acme/api/store/store.go","symbol":"Lookup"}`, "acme/api/main.go"},
			{"signal_grep", `{"mode":"find","pattern":"find a user by name"}`, "acme/api/store/store.go"},
		}...)
	}
	for _, q := range questions {
		both(q[0], q[1], q[1], q[2])
	}

	const paged = `{"pattern":"hay","mode":"matches","limit":3}`
	onDisk, inIndex := both("signal_grep", paged, paged, "acme/api/hay.txt")
	for _, more := range []string{"", `,"mode":"inspect","matchIndex":2`} {
		resume := func(from *toolbox.Reply) string { return fmt.Sprintf(`{"cursor":%q%s}`, from.Result.Cursor, more) }
		both("signal_grep", resume(onDisk), resume(inIndex), "acme/api/hay.txt")
	}

	for arguments, want := range map[string]string{
		`{"pattern":"x","changes":{}}`:                       "cannot work on a Zoekt index",
		`{"mode":"inspect","path":"acme/api/.env","line":1}`: "protected",
		`{"pattern":"x","path":"store/store.go"}`:            `"acme/api/store/store.go"`,
	} {
		if _, err := call("all", "signal_grep", arguments); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", arguments, err, want)
		}
	}

	b.Stop()
	for _, q := range questions {
		if strings.Contains(q[2], "web/") && strings.Contains(q[1], `"path"`) {
			continue // it cannot be opened at all
		}
		if q[2] == "return len(name)" || q[2] == "func Lookup" {
			continue // one file of the other server is all that it needs
		}
		answer, err := call("all", q[0], q[1])
		if err != nil || answer.Result.Complete || !strings.Contains(answer.Text, "is unreachable") {
			t.Errorf("with one server stopped, %s: %+v, %v", q[1], answer, err)
		}
	}
	if logged, err := os.ReadFile(log); err != nil || !strings.Contains(string(logged), `"engine":"zoekt"`) || strings.Contains(string(logged), "s3cret") {
		t.Errorf("the log: %s, %v", logged, err)
	}
}

func TestABroadZoektSearchFetchesOnlyLines(t *testing.T) {
	testenv.Isolate(t)
	files := map[string]string{}
	for i := range 250 {
		mark := []string{"", "\uFEFF"}[i%2]
		filler := strings.Repeat("some other line\r\n", 1000+i)
		files[fmt.Sprintf("repo/f%03d.txt", i)] = mark + filler + "a needle\ndb_password = \"hunter2hunter2\"\n" + filler
	}
	index := zoekttest.NewIndex(t)
	index.AddDir(filepath.Join(testenv.Tree(t, files), "repo"))
	target, err := url.Parse(index.Serve().URL)
	if err != nil {
		t.Fatal(err)
	}
	var sent atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(r *http.Response) error {
		body, err := io.ReadAll(r.Body)
		sent.Add(int64(len(body)))
		r.Body = io.NopCloser(bytes.NewReader(body))
		return err
	}
	counting := httptest.NewServer(proxy)
	defer counting.Close()
	settings := testenv.Tree(t, map[string]string{
		"w.json": fmt.Sprintf(`{"workspaces":{"all":{"desc":"Everything","zoekt":%q}}}`, counting.URL),
	})
	box := open(t, testenv.Tree(t, nil), "--workspaces", filepath.Join(settings, "w.json"))

	found := expect(t, box, "signal_grep", `{"workspace":"all","pattern":"a needle$"}`, "!partial", "250 matches in 250 files")
	expect(t, box, "grep_search", `{"workspace":"all","pattern":"needle","output_mode":"count"}`, "repo/f001.txt:1")
	if whole := int64(250 * 34_000); sent.Load() > whole/10 {
		t.Errorf("two searches took %d bytes, of files that have over %d", sent.Load(), whole)
	}
	// What is shown around a line is from the whole file.
	const around = `{"workspace":"all","pattern":"needle","mode":"matches","limit":2,"context":1,"redact":true}`
	expect(t, box, "signal_grep", around, "1001: a needle", "1002- db_password", "1003- db_password", "!hunter2", "!changed")
	inspect := fmt.Sprintf(`{"workspace":"all","mode":"inspect","cursor":%q,"matchIndices":[1,2]}`, found.Result.Cursor)
	expect(t, box, "signal_grep", inspect, "complete", "1001: a needle", "1002: a needle")
}
