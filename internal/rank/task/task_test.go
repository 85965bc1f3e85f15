package task

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/lang"
)

func read(t *testing.T, text string) *Task {
	t.Helper()
	task, err := Read(text)
	if err != nil {
		t.Fatalf("%.80q: %v", text, err)
	}
	return task
}

func wordsOf(task *Task, section Section) string {
	var list []string
	for _, word := range task.Words {
		if word.Counts[section] > 0 {
			list = append(list, word.Text)
		}
	}
	return strings.Join(list, " ")
}

const report = `### Describe the bug
<!-- A clear account of the crash.
Please be brief. -->
Cookies vanish after a redirect

- [x] I have searched the tracker

### Steps to reproduce
It seems that the jar is emptied, see https://example.com/wiki/Biscuits
` + "```python\nsession.get(url)\n```" + `
    close_all()

### Versions
- Python: 3.11.2
urllib3==2.0.7
`

func TestSections(t *testing.T) {
	task := read(t, report)
	for section, want := range map[Section]string{
		Lead:  "cookies vanish redirect",
		Prose: "jar emptied",
		Code:  "session get close",
	} {
		if got := wordsOf(task, section); got != want {
			t.Errorf("section %d has %q, want %q", section, got, want)
		}
	}
}

func TestHowATextWasSavedDoesNotMatter(t *testing.T) {
	want := read(t, report)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(report, "\n", "\r\n"),
		"CR":   strings.ReplaceAll(report, "\n", "\r"),
		"BOM":  "\uFEFF\n\n" + report,
	} {
		if got := read(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the lead is %v and the prose %q", name, got.Lead, wordsOf(got, Prose))
		}
	}
}

func TestLead(t *testing.T) {
	filler := strings.Repeat(" Then the pool grows.", 10)
	for text, want := range map[string]string{
		"retry":                       "retry",
		"with":                        "with",
		"Upgrade parser to 2.1\nbody": "upgrade parser to 2 1",
		"Idle sockets are never closed." + filler:                                           "idle sockets are never closed",
		"Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 'id'": "key error id",
		"<!-- only\na comment -->":                                                          "only a comment",
	} {
		if got := strings.Join(read(t, text).Lead, " "); got != want {
			t.Errorf("%.40q has the lead %q, want %q", text, got, want)
		}
	}
}

func TestWordsOfALead(t *testing.T) {
	for text, want := range map[string]string{
		"how does a request get routed":             "request routed",
		"how do I get a route":                      "get route",
		"when does a before filter run":             "before filter run",
		"flush before a filter runs":                "flush filter runs",
		"Proxy hangs on https://example.com/a/page": "proxy hangs",
		"https://example.com":                       "https example com",
	} {
		var got []string
		for _, word := range read(t, text).Words {
			got = append(got, word.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestFrames(t *testing.T) {
	for _, tt := range []struct{ from, trace, want string }{
		{"Python", "  File \"/v/lib/app/a.py\", line 7, in run\n    go()\n  File \"C:\\v\\app\\b.py\", line 9, in go",
			"v/app/b.py:9 go, v/lib/app/a.py:7 run"},
		{"pytest", "app/a.py:7: in run\n    go()\napp/b.py:9: in go", "app/b.py:9 go, app/a.py:7 run"},
		{"IPython", "~/app/a.py in run(self)\n--> 7 go()\n~/app/b.py in go(x)", "~/app/b.py:0 go, ~/app/a.py:0 run"},
		{"Go", "app/db.(*Store).List(0x1, {0x2})\n\t/src/db/store.go:41 +0x1d\nmain.main()\n\t/src/main.go:8 +0x2",
			"src/db/store.go:41 List, src/main.go:8 main"},
		{"Java", "\tat org.app.Store.list(Store.java:41)", "Store.java:41 list"},
		{"Node", "    at Store.list (/app/store.js:41:7)\n    at /app/main.ts:8:1", "app/store.js:41 list, app/main.ts:8 "},
		{"Ruby", "lib/store.rb:41:in 'App::Store#list'\n\tfrom lib/a.rb:8:in `block in run'", "lib/store.rb:41 list, lib/a.rb:8 run"},
		{"Rust", "  3: app::store::list\n       at ./src/store.rs:41:9", "./src/store.rs:41 list"},
		{"C#", "   at App.Store.List(Int32 n) in /src/Store.cs:line 41\n   at App.Main.Run()", "src/Store.cs:41 List, App/Main/Run:0 Run"},
		{"PHP", "#0 /app/Store.php(41): App\\Db->query()", "app/Store.php:41 query"},
		{"gdb", "#1  0x0055 in list (n=1) at src/store.c:41", "src/store.c:41 list"},
		{"no trace", "see src/store.go:41 and the README.md", ""},
	} {
		var frames []string
		for _, p := range read(t, "It crashes\n"+tt.trace).Paths {
			if p.Frame {
				frames = append(frames, fmt.Sprintf("%s:%d %s", strings.Join(p.Segments, "/"), p.Line, p.Function))
			}
		}
		if got := strings.Join(frames, ", "); got != tt.want {
			t.Errorf("%s:\n got %s\nwant %s", tt.from, got, tt.want)
		}
	}
}

func TestLinksAndQualifiedNames(t *testing.T) {
	task := read(t, "Store.list is slow\nsee https://example.com/o/r/blob/main/db/store.go#L41")
	want := []Path{
		{Segments: []string{"Store", "list"}, Qualified: true},
		{Segments: []string{"example.com", "o", "r", "blob", "main", "db", "store.go"}, Line: 41},
	}
	if !reflect.DeepEqual(task.Paths, want) {
		t.Errorf("got %+v", task.Paths)
	}
	if list := task.Names[1]; list.Text != "list" || !list.CodeLike || !slices.Equal(list.Owners, []string{"Store"}) {
		t.Errorf("got %+v", list)
	}
}

func TestWhatIsAskedFor(t *testing.T) {
	for text, want := range map[string]lang.Purpose{
		"tests for retry":                     lang.Test,
		"show me the unit tests of the cache": lang.Test,
		"Add a test for empty names":          lang.Test,
		"retry tests":                         lang.Test,
		"where is the redirect logic tested":  lang.Test,
		"examples of middleware":              lang.Example,
		"docs on proxies":                     lang.Doc,
		"readme":                              lang.Doc,

		"Follow the spec so that < can start an attribute name": 0,
		"Follow the spec":                                  0,
		"parse names as in the spec":                       0,
		"the example in the docs crashes":                  0,
		"Tests fail on Windows when a path has a space":    0,
		"Fix collection of tests":                          0,
		"how it runs tests":                                0,
		"test runner":                                      0,
		"Cookies vanish\nThe tests for it and docs on it.": 0,
	} {
		if got := read(t, text).AsksFor; got != want {
			t.Errorf("%q asks for %b, want %b", text, got, want)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	longest := strings.Repeat("word ", MaxBytes)[:MaxBytes]
	read(t, longest)
	if _, err := Read(longest + "x"); err == nil || !strings.Contains(err.Error(), "65537 bytes, and the limit is 65536") {
		t.Errorf("got %v", err)
	}
}

func TestAnyTextIsReadWithinBounds(t *testing.T) {
	pieces := strings.Split("a.b|/x/y.go:1|\n|```|<!--|-->| |at |(|)|File \"|\", line 3|, in f|重试|\xff|::|\\|#|Ab|.|:|\t|\r|0", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 2000 {
		var text strings.Builder
		size := 1 + random.IntN(60)
		if i%500 == 0 {
			size = MaxBytes - 20
		}
		for text.Len() < size {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		task, err := Read(text.String())
		if err != nil {
			continue
		}
		if len(task.Words) == 0 || len(task.Paths) > maxPaths {
			t.Fatalf("%.200q gives %+v", text.String(), task)
		}
	}
}
