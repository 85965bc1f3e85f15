//go:build unix

package forward_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/syntax"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// scenarios are run in order. $CURSOR is the latest cursor, $NEXT the latest
// reply's next call, and want is a part of the local reply.
var scenarios = []struct{ tool, arguments, want string }{
	{"signal_grep", `{"pattern":"func Open"}`, "store/store.go"},
	{"signal_grep", `{"pattern":"needle"}`, "1 file over the"},
	{"signal_grep", `{"pattern":"needle","path":"many","mode":"summary","limit":5}`, "in 30 files"},
	{"signal_grep", `$NEXT`, "6-10"},
	{"signal_grep", `{"cursor":"$CURSOR","paths":["many/file002.txt"]}`, "needle number 2"},
	{"signal_grep", `{"cursor":"$CURSOR","matchIndices":[1,4]}`, "2 places"},
	{"signal_grep", `{"cursor":"$CURSOR","pattern":"other"}`, "For a new search"},
	{"signal_grep", `{"cursor":"$CURSOR","mode":"inspect"}`, "ERROR"},
	{"signal_grep", `{"cursor":"$CURSOR","mode":"matches","paths":["many"],"limit":40}`, "1-40 of 60"},
	{"signal_grep", `{"pattern":"odd name"}`, `"line\nbreak.txt"`},
	{"signal_grep", `{"pattern":"odd","path":"it's $(touch ran) 中文.txt"}`, "1 match"},
	{"signal_grep", `{"pattern":"^saved été$"}`, "3 files"},
	{"signal_grep", `{"pattern":"中文","encoding":"gbk"}`, "gbk.txt"},
	{"signal_grep", `{"pattern":"\\{\\n\\treturn","multiline":true}`, "store.go"},
	{"signal_grep", `{"pattern":"(?<=store\\.)Open"}`, "main.go"},
	{"signal_grep", `{"pattern":"\\d{5}","exclude":["*.big"]}`, "main.go"},
	{"signal_grep", `{"pattern":"Open("}`, "nothing matched as written"},
	{"signal_grep", `{"pattern":"only in a log"}`, "under ignore rules"},
	{"signal_grep", `{"pattern":"only in a log","ignored":true}`, "debug.log"},
	{"signal_grep", `{"anyOf":["Open","Absent"],"glob":"*.go"}`, "Absent"},
	{"signal_grep", `{"allOf":["Open","List"],"within":"function"}`, "main.go"},
	{"signal_grep", `{"pattern":"List","roles":["call"]}`, "main.go"},
	{"signal_grep", `{"mode":"files","pattern":"strtest"}`, "store/store_test.go"},
	{"signal_grep", `{"mode":"find","pattern":"list the stored items","glob":"*.go"}`, "Store.List"},
	{"signal_grep", `{"symbol":"Store.List"}`, "return s.items"},
	{"signal_grep", `{"path":"store","line":1}`, "ERROR"},
	{"signal_grep", `{"mode":"outline","path":"store/store.go"}`, "func Open"},
	{"signal_grep", `{"mode":"outline","path":"store"}`, "store.go"},
	{"signal_grep", `{"mode":"imports","path":"main.go"}`, "store"},
	{"signal_grep", `{"mode":"tests","symbol":"Open"}`, "TestOpen"},
	{"signal_grep", `{"mode":"impact","symbol":"Open"}`, "main.go"},
	{"signal_grep", `{"mode":"impact","symbol":"Twice"}`, `"line":`},
	{"signal_grep", `{"mode":"callers","symbol":"Store.List"}`, "main.go"},
	{"signal_grep", `{"mode":"callees","symbol":"main"}`, "Store.List"},
	{"signal_grep", `{"mode":"implementations","symbol":"Lister"}`, "store/store.go"},
	{"signal_grep", `{"mode":"explore","pattern":"Open List"}`, "return &Store{}"},
	{"signal_grep", `{"shape":"store.Open().$M()"}`, "main.go"},
	{"signal_grep", `{"path":"store/store.go:5-6"}`, "return &Store{}"},
	{"signal_grep", `{"pattern":"Open","changes":{}}`, "main.go"},
	{"signal_grep", `{"pattern":"Open","changes":{"scope":"lines","side":"old"}}`, "before"},
	{"signal_grep", `{"mode":"impact","changes":{}}`, "main"},
	{"signal_grep", `{"mode":"diff"}`, "+\tstore.Open().List()"},
	{"signal_grep", `{"mode":"history","path":"main.go:6-6"}`, "test: first"},
	{"signal_grep", `{"mode":"history","pattern":"ticket"}`, "+ticket [redacted]"},
	{"signal_grep", `{"mode":"history","pattern":"hunter2|it's \\$\\("}`, "0 commits"},
	{"signal_grep", `{"pattern":"before","ref":"HEAD"}`, "main.go"},
	{"signal_grep", `{"mode":"impact","symbol":"Open","ref":"HEAD"}`, "// before"},
	{"glob_search", `{"pattern":"short*"}`, "shortcut"},
	{"signal_grep", `{"pattern":"hunter2","glob":"*"}`, "3 protected"},
	{"signal_grep", `{"pattern":"hunter2","changes":{"side":"old"},"path":".env"}`, "is protected"},
	{"signal_grep", `{"pattern":"hunter2","path":"notes.private"}`, "is protected"},
	{"signal_grep", `{"pattern":"hunter2","path":"escape/secret.txt"}`, "leads outside"},
	{"signal_grep", `{"pattern":"hunter2","path":".."}`, "outside the root"},
	{"signal_grep", `{"pattern":"core","path":".git/config"}`, "internals"},
	{"signal_grep", `{"pattern":"Open","path":"shortcut"}`, "store/store.go"},
	{"signal_grep", `{"pattern":"Open","path":"stoer/store.go"}`, `nearest that does is "store/store.go"`},
	{"signal_grep", `{"pattern":"ticket"}`, "ticket [redacted]"},
	{"glob_search", `{"pattern":"**/*.go"}`, "main.go\n"},
	{"glob_search", `{"pattern":"store.go"}`, "in subdirectories"},
	{"grep_search", `{"pattern":"Open","path":"/store","output_mode":"content"}`, "store/store.go:"},
	{"grep_search", `{"pattern":"needle","path":"$ROOT/many","output_mode":"count","offset":28}`, "many/file029.txt:3"},
	{"grep_search", `{"pattern":"Open("}`, "To find this text"},
}

func project(f *fixture) string {
	t := f.t
	files := map[string]string{
		"go.mod":  "module example.com/app\n",
		"main.go": "package main\n\nimport \"example.com/app/store\"\n\nfunc main() {\n\tstore.Open() // before\n}\n",
		"store/store.go": "package store\n\ntype Store struct{ items []string }\n\nfunc Open() *Store {\n\treturn &Store{}\n}\n\n" +
			"// List returns the stored items.\nfunc (s *Store) List() []string {\n\treturn s.items\n}\n",
		"store/store_test.go": "package store\n\nimport \"testing\"\n\nfunc TestOpen(t *testing.T) { Open() }\n",
		"lister.go":           "package main\n\ntype Lister interface{ List() []string }\n",
		"a/a.go":              "package a\n\nfunc Twice() {}\n", "b/b.go": "package b\n\nfunc Twice() {}\n",

		".gitignore": "*.log\n", "debug.log": "only in a log\n", "image.png": "\x00needle", "huge.big": strings.Repeat("needle\n", 20_000),
		".env": "hunter2\n", "notes.private": "hunter2\n", ".ssh/config": "hunter2\n", "notes.txt": "ticket TK-1x2y\n",
		"crlf.txt": "saved été\r\n", "bom.txt": "\uFEFFSAVED ÉTÉ\n", "gbk.txt": "\xd6\xd0\xce\xc4\n",
		"wide.txt":        "\xff\xfes\x00a\x00v\x00e\x00d\x00 \x00\xe9\x00t\x00\xe9\x00",
		"line\nbreak.txt": "odd name\n", "it's $(touch ran) 中文.txt": "odd name\n", "-n": "odd name\n", `"quoted"`: "odd name\n",
	}
	maps.Copy(files, needles(30))
	root := testenv.Tree(t, files)
	_ = os.WriteFile(filepath.Join(root, "latin\xe9.txt"), []byte("odd name\n"), 0o644) // macOS refuses such a name
	f.must(os.Symlink(testenv.Tree(t, map[string]string{"secret.txt": "hunter2\n"}), filepath.Join(root, "escape")))
	f.must(os.Symlink("store", filepath.Join(root, "shortcut")))
	testenv.Git(t, root, "init")
	testenv.Git(t, root, "add", ".")
	testenv.Git(t, root, "commit", "-m", "first")
	testenv.Write(t, root, "main.go", strings.Replace(files["main.go"], "() // before", "().List() // 12345", 1))
	return root
}

var (
	anyCursor = regexp.MustCompile(`([cC]ursor":")[^"]+`)
	anyCall   = regexp.MustCompile(`(?:[: ]|"next":|"call":)\{"(workspace|pattern|mode|cursor|sourceCursor|path)":`)
)

// play runs the scenarios in a workspace, and returns each reply's text and
// structured form without what may differ: cursors and the workspace's name.
func play(t *testing.T, box *toolbox.Toolbox, root, name string) (replies []string, engine string) {
	var cursor, next string
	for _, s := range scenarios {
		arguments := strings.NewReplacer("$CURSOR", cursor, "$ROOT", root, "$NEXT", next).Replace(s.arguments)
		if s.arguments != "$NEXT" {
			arguments = `{"workspace":"` + name + `",` + arguments[1:]
		}
		a := call(t, box, s.tool, arguments)
		if name != "local" {
			a.has(t, "[workspace "+name+"]")
			for _, found := range anyCall.FindAllStringSubmatch(a.text, -1) {
				if found[1] != "workspace" {
					t.Errorf("a call would go to this machine:\n%s", a.text)
				}
			}
		}
		text := a.text
		if a.Reply != nil {
			if text += "\n" + string(args.Encode(a.Result)); a.Result.Cursor != "" {
				cursor, next = a.Result.Cursor, string(a.Result.Next)
			}
		}
		if engine == "" {
			engine = a.engine
		}
		text = strings.NewReplacer("[workspace "+name+"] ", "", "\n[workspace "+name+"]", "", `"workspace":"`+name+`",`, "").Replace(text)
		replies = append(replies, anyCursor.ReplaceAllString(text, "$1@"))
	}
	return replies, engine
}

func TestEveryRouteGivesTheSameReplies(t *testing.T) {
	if !syntax.HasGrammar("a.go") {
		t.Skip("this build has no grammars")
	}
	f := newFixture(t)
	root := project(f)
	f.add("ripgrep", sshd.Direct, root, "git", "rg")
	f.add("bare", sshd.Direct, root, "git")
	f.workspaces["directory"] = map[string]any{"desc": "Here", "dir": root}
	f.workspaces["prefixed"] = map[string]any{"desc": "Entered", "exec": []string{"env"}, "cwd": root, "path": f.workspaces["bare"]["path"]}
	// Nothing that is set on that machine may loosen our guard.
	bin := f.add("forwarded", sshd.Direct, root, "git")
	script := "#!/bin/sh\nSIGREP_UNPROTECT='*' SIGREP_ALLOW_OUTSIDE=true SIGREP_BUDGET=nonsense exec " + f.binary + ` "$@"`
	f.must(os.WriteFile(filepath.Join(bin, "sigrep"), []byte(script), 0o755))
	testenv.Write(t, f.Home, ".config/sigrep/config.json", `{"unprotect": ["*"], "redact": false, "maxFileSize": "1GB"}`)
	strict := func(s *config.Settings) {
		s.Protect, s.Redact, s.RedactPatterns = []string{"*.private"}, true, []string{`TK-\w+`}
		s.LimitFileSize(100 << 10)
		// The handshake, and the other readings after an empty result, each get a share of this.
		s.Timeout = 24 * time.Hour
	}

	want, _ := play(t, f.open(root, strict), root, "local")
	for i, s := range scenarios {
		if !strings.Contains(want[i], s.want) {
			t.Errorf("%s: no %q in:\n%s", s.arguments, s.want, want[i])
		}
	}
	box := f.open(testenv.Tree(t, nil), strict)
	for name, wantEngine := range map[string]string{
		"forwarded": "native", "ripgrep": "remote-ripgrep", "bare": "remote-grep", "directory": "native", "prefixed": "remote-grep",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, engine := play(t, box, root, name)
			if engine != wantEngine {
				t.Errorf("the engine was %q, want %q", engine, wantEngine)
			}
			for i, s := range scenarios {
				if got[i] != want[i] {
					t.Errorf("%s %s:\n%s\n\nbut locally:\n%s", s.tool, s.arguments, got[i], want[i])
				}
			}
		})
	}
	t.Cleanup(func() {
		if _, err := os.Stat(filepath.Join(root, "ran")); err == nil {
			t.Error("a file's name was run as a command")
		}
	})
}
