package remote

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
	"github.com/sigrep/sigrep/internal/workspaces"
)

// A box is a workspace called "box", in a directory named app.
type box struct {
	Workspace
	t        *testing.T
	machines *Machines
	server   *sshd.Server // nil for a container on this machine
	cwd      string       // as seen from here
	local    string       // the root here
}

// newBox returns a box in ~/app on a real server.
func newBox(t *testing.T, files map[string]string, changes ...func(*workspaces.Workspace)) *box {
	t.Helper()
	server := sshd.New(t, sshd.Options{})
	b := &box{t: t, server: server, cwd: server.Home + "/app"}
	testenv.Write(t, b.cwd, ".keep", "")
	for path, content := range files {
		testenv.Write(t, b.cwd, path, content)
	}
	w := workspaces.Workspace{Name: "box", Target: sshd.Relayed, SSHConfig: server.ConfigFile, Cwd: "app"}
	for _, change := range changes {
		change(&w)
	}
	b.start(w)
	return b
}

// eachBox runs a test on a server, in a container here, and in one behind a server.
func eachBox(t *testing.T, test func(t *testing.T, b *box)) {
	t.Parallel()
	t.Run("server", func(t *testing.T) {
		t.Parallel()
		test(t, newBox(t, nil))
	})
	for name, behind := range map[string]bool{"container": false, "container behind a server": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			container := sshd.NewContainer(t)
			b := &box{t: t, cwd: container.Root + "/app"}
			w := workspaces.Workspace{Name: "box", Exec: container.Exec, Cwd: "/app"}
			if behind {
				b.server = sshd.New(t, sshd.Options{Shell: "fish", NoSFTP: true})
				testenv.Write(t, b.server.Home, ".local/share/fish/generated_completions/none", "")
				w.Target, w.SSHConfig = sshd.Relayed, b.server.ConfigFile
			}
			b.start(w)
			test(t, b)
		})
	}
}

// start is a start of sigrep, with the box and any other workspaces.
func (b *box) start(w workspaces.Workspace, others ...workspaces.Workspace) {
	if b.machines != nil {
		b.machines.Close()
	} else {
		b.local = testenv.Tree(b.t, nil)
	}
	local, err := guard.New(b.local, guard.Options{})
	if err != nil {
		b.t.Fatal(err)
	}
	b.machines = NewMachines(&workspaces.Config{Workspaces: append(others, w)}, local, nil)
	b.Workspace = b.machines.byName[w.Name]
	b.t.Cleanup(b.machines.Close)
}

// call runs a tool on JSON members, and returns its reply or error with the home directory as HOME.
func call[A any](b *box, tool func(context.Context, Workspace, A, Progress) (Reply, error), members string) string {
	var a A
	var answer Reply
	err := args.Decode([]byte(`{"workspace": "box", `+members+`}`), &a)
	if err == nil {
		answer, err = tool(b.t.Context(), b.Workspace, a, nil)
	}
	return b.show(answer, err)
}

// words returns a reply in English, uncut.
func words(answer Reply) string {
	return reply.NewFrame(answer.Above, answer.Body, answer.Below).Text(math.MaxInt)
}

func (b *box) show(answer Reply, err error) string {
	text := words(answer)
	if len(text) > MaxReply {
		b.t.Errorf("a reply of %d bytes", len(text))
	}
	if err != nil {
		text = "error: " + reply.Style{}.Words(err)
	} else if answer.Failed {
		text = "failed: " + text
	}
	if b.server == nil {
		return text
	}
	return strings.ReplaceAll(text, b.server.Home, "HOME")
}

// expect compares got with want, in which … stands for any text.
func (b *box) expect(got, want string) {
	b.t.Helper()
	parts := strings.Split(want, "…")
	rest, ok := strings.CutPrefix(got, parts[0])
	for i := 1; ok && i < len(parts)-1; i++ {
		_, rest, ok = strings.Cut(rest, parts[i])
	}
	if !ok || len(parts) == 1 && rest != "" || len(parts) > 1 && !strings.HasSuffix(rest, parts[len(parts)-1]) {
		b.t.Errorf("got  %.400q … %q\nwant %.800q", got, got[max(len(got)-400, min(len(got), 400)):], want)
	}
}

func (b *box) file(path string) string {
	data, err := os.ReadFile(filepath.Join(b.cwd, path))
	if err != nil {
		return "(missing)"
	}
	return string(data)
}

func numbers(from, to int) string {
	var out strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintln(&out, i)
	}
	return out.String()
}

func TestRead(t *testing.T) {
	t.Parallel()
	const png = "\x89PNG\r\n\x1a\n\x00\x00"
	b := newBox(t, map[string]string{
		"small": "a\n\tb\n", "empty": "", "long": numbers(1, 2500), "huge": numbers(1, 600_000),
		"wide": strings.Repeat(strings.Repeat("x", 1023)+"\n", 60), "line": strings.Repeat("中", 60_000) + "\nb\n",
		"huge16": "\xff\xfe" + strings.Repeat("a\x00\n\x00", 300_000) + "b\x00\n\x00",
		"dos":    "\ufeffa\r\ncaf\xe9\x1b", "utf16": "\xff\xfea\x00\n\x00", "binary": "a\x00", "picture": png, "poster": png + strings.Repeat("x", maxImage),
	})
	for members, want := range map[string]string{
		`"path": "small", "offset": null, "limit": ""`:  "a\n\tb\n\n[box:HOME/app/small: lines 1-2 of 2]",
		`"path": "small", "offset": 3`:                  "error: box: offset 3 is beyond the end of HOME/app/small, which has 2 lines",
		`"path": "empty"`:                               "[box:HOME/app/empty is empty]",
		`"path": "long"`:                                numbers(1, 2000) + "\n" + `[box:HOME/app/long: lines 1-2000 of 2500; use offset=2001 to continue: {"workspace":"box","path":"long","offset":2001}]`,
		`"path": "long", "offset": 2499, "limit": 9`:    "2499\n2500\n\n[box:HOME/app/long: lines 2499-2500 of 2500]",
		`"path": "huge", "offset": 200000, "limit": 1`:  "200000\n\n[box:HOME/app/huge: lines 200000-200000 of a file of 4088895 bytes; use offset=200001 …",
		`"path": "huge", "offset": 600000`:              "600000\n\n[box:HOME/app/huge: lines 600000-600000 of 600000]",
		`"path": "wide"`:                                "x…lines 1-29 of 60; use offset=30 …",
		`"path": "small", "offset": -1`:                 "\tb\n\n[box:HOME/app/small: lines 2-2 of 2]",
		`"path": "small", "offset": -9`:                 "a\n\tb\n\n[box:HOME/app/small: lines 1-2 of 2]",
		`"path": "empty", "offset": -9`:                 "[box:HOME/app/empty is empty]",
		`"path": "huge", "offset": -2`:                  "599999\n600000\n\n[…: lines -2 to -1, counted from the end of a file of 4088895 bytes]",
		`"path": "huge", "offset": -100000, "limit": 2`: "500001\n500002\n\n[…use offset=-99998 …",
		`"path": "huge", "offset": -600000, "limit": 1`: "1\n\n[…lines 1-1 of 600000; use offset=2 …",
		`"path": "huge16", "offset": -1`:                "b\n\n[…UTF-16]",
		`"path": "line"`:                                "中…lines 1-1 of 2; line 1 is cut short…use offset=2 …",
		`"path": "dos"`:                                 "a\ncaf\\xe9\\x1b\n\n[…CRLF line endings; UTF-8 with a BOM; unprintable…no final newline]",
		`"path": "utf16"`:                               "a\n\n[…; UTF-16]",
		`"path": "binary"`:                              "error: box: HOME/app/binary is a binary file of 2 bytes…",
		`"path": "poster"`:                              "error: …is an image of 3750010 bytes, over the limit…",
		`"path": "missing"`:                             "error: box: read HOME/app/missing: file does not exist",
		`"path": "."`:                                   "error: box: read HOME/app: is a directory; list it…",
	} {
		b.expect(call(b, Read, members), want)
	}
	if got, err := Read(t.Context(), b.Workspace, ReadArgs{Path: "picture"}, nil); string(got.Image) != png || got.MIMEType != "image/png" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWrite(t *testing.T) {
	t.Parallel()
	b := newBox(t, nil)
	b.expect(call(b, Write, `"path": "~/a.txt", "content": "x"`), "Created box:HOME/a.txt (1 byte)")
	b.expect(b.file("../a.txt"), "x")
	b.expect(call(b, Write, `"path": "`+b.local+`/d/e", "content": "[\"a\"]"`), "Created box:HOME/app/d/e (5 bytes)")
	b.expect(call(b, Write, `"path": "d/e"`), "error: content is required")
	b.expect(call(b, Write, `"path": "d/e", "content": null`), "error: content is required")
	b.expect(call(b, Write, `"path": "d/e", "content": ["b"]`), "error: content must be one string")
	b.expect(b.file("d/e"), `["a"]`)
	b.expect(call(b, Write, `"path": "d/e", "content": ""`), "Replaced box:HOME/app/d/e (0 bytes)")
	b.expect(b.file("d/e"), "")
	b.expect(call(b, Write, `"path": "d/", "content": ""`), "error: box: write HOME/app/d/: is a directory. Nothing was written")
	b.expect(call(b, Write, `"path": "d/e/f", "content": ""`), "error: box: write HOME/app/d/e/f: not a directory. Nothing was written")

	const name = "-a b 'c' \"d\" $(echo e) *\n中文"
	b.expect(call(b, Write, `"content": "odd", "path": `+string(args.Encode(name))), `Created box:"HOME/app/-a b 'c' \"d\" $(echo e) *\n中文" (3 bytes)`)
	b.expect(b.file(name), "odd")
	b.expect(call(b, Read, `"path": `+string(args.Encode(fmt.Sprintf("%q", b.cwd+"/"+name)))), "odd\n…")
}

func TestPathsAreTakenAsTheyArePrinted(t *testing.T) {
	t.Parallel()
	b := newBox(t, map[string]string{"@types/a": ""})
	for name, file := range map[string]string{
		"box:" + b.cwd + "/NOTE.md": "NOTE.md", "remote:box:NOTE.md": "NOTE.md", "box:NOTE.md": "NOTE.md", "@NOTE.md": "NOTE.md",
		`box:"` + b.cwd + `/a:b"`: "a:b", "a:b": "a:b", "./box:a": "box:a", "@types/b": "@types/b", "./@c": "@c",
	} {
		quoted := string(args.Encode(name))
		b.expect(call(b, Write, `"path": `+quoted+`, "content": `+quoted), "…bytes)")
		b.expect(b.file(file), name)
	}
	b.expect(call(b, Write, `"path": "local:a", "content": ""`), `error: …is in workspace local, but the call is to box…`)
	for name, want := range map[string]string{b.local + "/src": "./src", "box:src": "src", "/elsewhere": "/elsewhere"} {
		if got, err := b.SearchPath(t.Context(), name); got != want {
			t.Errorf("%s in a search: got %s, %v", name, got, err)
		}
	}
}

func TestTheFileToolsWorkEverywhere(t *testing.T) {
	eachBox(t, func(_ *testing.T, b *box) {
		b.expect(call(b, Write, `"path": "d/f", "content": "a b\r\na\n"`), "Created box:…/app/d/f (7 bytes)")
		b.expect(call(b, Edit, `"path": "d/f", "oldText": "a", "newText": "c"`), "error: …or set replaceAll…")
		b.expect(call(b, Edit, `"path": "d/f", "oldText": "a", "newText": "c", "replaceAll": true`), "Edited …(2 replacements)…")
		b.expect(call(b, Read, `"path": "d/f", "offset": -1`), "c\n\n[…lines 2-2 of 2]")
		b.expect(call(b, Bash, `"command": "cat f; exit 3", "cwd": "d"`), "failed: c b\nc\n[box: exit status 3]")
		b.expect(call(b, Bash, `"command": "true", "cwd": "missing"`), "error: box: the command was not run: cannot enter …")
		b.expect(call(b, Read, `"path": "d"`), "error: …is a directory…")
		b.expect(call(b, Write, `"path": "d/f/g", "content": ""`), "error: …not a directory. Nothing was written")
	})
}

func TestEdit(t *testing.T) {
	t.Parallel()
	b := newBox(t, map[string]string{"r.md": "one  \ntwo  \nthree  \none\n"})
	if err := os.Symlink("r.md", b.cwd+"/l.md"); err != nil {
		t.Fatal(err)
	}
	for members, want := range map[string]string{
		`"edits": [{"oldText": "two", "newText": ""}, {"oldText": "one", "newText": ""}]`: `error: …the oldText of edit 2 occurs more than once (line 1 "one  ", line 4 "one")…Nothing was written`,
		`"oldText": "three3", "newText": ""`:                                              `error: …oldText was not found; the nearest is line 3: "three  ". Nothing was written`,
		`"oldText": "two\n3", "newText": ""`:                                              `error: …first differs at line 3, and lines 2-3 are "two  \nthree  "…`,
		`"oldText": "two"`:                                                                "error: newText is required…",
		`"edits": [{"oldText": "two"}]`:                                                   "error: newText is required",
		`"edits": [], "newText": ""`:                                                      `error: give "edits"…`,
		`"oldText": "two", "newText": "two"`:                                              "error: …the same as the old. Nothing was written",
		`"oldTxt": "two", "newText": ""`:                                                  `error: unknown argument…"oldText":"two","newText":""}`,
	} {
		b.expect(call(b, Edit, `"path": "r.md", `+members), want)
	}
	b.expect(call(b, Edit, `"path": "l.md", "oldText": "", "newText": "", "edits": "[{\"oldText\": \"two\\nthree\", \"newText\": \"$1\"}]"`),
		"Edited box:HOME/app/l.md (1 replacement)\n[the path leads to HOME/app/r.md]\n[oldText matched apart from…]\n@@ -1,4 +1,3 @@\n one  \n-two  \n-three  \n+$1  \n one")
	b.expect(call(b, Edit, `"path": "l.md", "edits": {"oldText": "$1", "newText": ""}`), "Edited …")
	b.expect(b.file("r.md"), "one  \n  \none\n")
	b.expect(call(b, Edit, `"path": "d/missing", "oldText": "a", "newText": "b"`), "error: …file does not exist. Nothing was written")
}

func TestFiftyConcurrentEditsAllLand(t *testing.T) {
	t.Parallel()
	b := newBox(t, map[string]string{"file": numbers(100, 149)})
	if err := os.Symlink("file", b.cwd+"/link"); err != nil {
		t.Fatal(err)
	}
	var all sync.WaitGroup
	for i := range 50 {
		all.Go(func() {
			path := []string{"file", "link", "~/app/../app/file"}[i%3]
			b.expect(call(b, Edit, fmt.Sprintf(`"path": %q, "oldText": "%d", "newText": "%d"`, path, 100+i, 200+i)), "Edited …")
		})
	}
	all.Wait()
	b.expect(b.file("file"), numbers(200, 249))
}

func TestReadOnly(t *testing.T) {
	t.Parallel()
	b := newBox(t, map[string]string{"a": "a\n"})
	b.ReadOnly = true
	const refusal = "error: the workspace box is read-only…"
	b.expect(call(b, Write, `"path": "a", "content": "b"`), refusal)
	b.expect(call(b, Edit, `"path": "a", "oldText": "a", "newText": "b"`), refusal)
	b.expect(call(b, Bash, `"command": "echo b >a"`), refusal)
	b.expect(call(b, Read, `"path": "a"`), "a\n…")
}

func TestRedaction(t *testing.T) {
	t.Parallel()
	const file = "port = 1\ncode = swordfish\n"
	b := newBox(t, map[string]string{"conf": file})
	b.Redactor, _ = redact.New([]string{"swordfish"})
	b.expect(call(b, Read, `"path": "conf"`), "port = 1\ncode = [redacted]\n…secrets are masked]")
	b.expect(call(b, Bash, `"command": "cat conf; printf 'sword\\033[1mfish'"`), "port = 1\ncode = [redacted]\n[redacted]\n…")
	b.expect(call(b, Edit, `"path": "conf", "oldText": "code = sword?", "newText": ""`), `error: …line 2: "code = [redacted]"…`)
	b.expect(call(b, Edit, `"path": "conf", "oldText": "[redacted]", "newText": ""`), "error: …is a mask…")
	b.expect(call(b, Write, `"path": "conf", "content": "port = 2\ncode = [redacted]\n"`), "error: …in place of secrets…")
	b.expect(call(b, Write, `"path": "new", "content": "[redacted]"`), "Created …")
	testenv.Write(t, b.cwd, "large", file+strings.Repeat("\n", maxEdited))
	b.expect(call(b, Write, `"path": "large", "content": "code = [redacted]\n"`), "error: …could not be checked…too large. Nothing was written")
	b.expect(call(b, Edit, `"path": "conf", "oldText": "1", "newText": "2"`), "Edited …+port = 2\n code = [redacted]")
	b.expect(b.file("conf"), strings.Replace(file, "1", "2", 1))
}

func TestRemotePath(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("the local paths here are Unix paths")
	}
	dir := testenv.Tree(t, map[string]string{"real/.keep": ""})
	if err := os.Symlink("real", dir+"/link"); err != nil {
		t.Fatal(err)
	}
	if got, err := (Workspace{LocalRoot: dir + "/real"}).remotePath(ssh.Info{Cwd: "/srv"}, dir+"/link/new/a"); got != "/srv/new/a" {
		t.Errorf("through a link: got %s, %v", got, err)
	}
	for _, c := range []struct{ cwd, name, want string }{
		{"/srv", "./a//b", "/srv/a/b"},
		{"/srv", "link/../a", "/srv/link/../a"},
		{"/srv", "~", "/home/far"},
		{"/srv", "~a", "/srv/~a"},
		{"/srv", "/me/p", "/srv"},
		{"/srv", "/me/p/a", "/srv/a"},
		{"/srv", "/me/p2/a", "/me/p2/a"},
		{"/srv", "/me/p/../a", "/me/p/../a"},
		{"/me", "/me/p/a", "/me/a"},
		{"/me/p/sub", "/me/p/sub/a", "/me/p/sub/a"},
	} {
		if got, err := (Workspace{LocalRoot: "/me/p"}).remotePath(ssh.Info{Cwd: c.cwd, Home: "/home/far"}, c.name); got != c.want {
			t.Errorf("%s in %s: got %s, %v; want %s", c.name, c.cwd, got, err, c.want)
		}
	}
}

func TestGet(t *testing.T) {
	local, err := guard.New(t.TempDir(), guard.Options{})
	if err != nil {
		t.Fatal(err)
	}
	config := &workspaces.Config{Workspaces: []workspaces.Workspace{{Name: "box", Target: "box"}, {Name: "index", Zoekt: []string{"http://z"}}}}
	for name, want := range map[string]string{"local": "never act on this machine", "*": "no default", "index": "only be searched", "Box": "unknown workspace"} {
		if _, err := NewMachines(config, local, nil).Get(name); err == nil || !strings.Contains(reply.Style{}.Words(err), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
