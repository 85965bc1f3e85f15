//go:build unix

package forward_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
	"github.com/sigrep/sigrep/internal/toolbox"
)

func search(t *testing.T, box *toolbox.Toolbox, workspace string) answer {
	return call(t, box, "signal_grep", fmt.Sprintf(`{"workspace":%q,"pattern":"needle","mode":"matches","limit":2}`, workspace))
}

func resume(t *testing.T, box *toolbox.Toolbox, workspace, cursor string) answer {
	return call(t, box, "signal_grep", fmt.Sprintf(`{"workspace":%q,"cursor":%q}`, workspace, cursor))
}

func TestCursorsKeepToTheirWorkspace(t *testing.T) {
	f := newFixture(t)
	root := testenv.Tree(t, needles(5))
	f.add("far", sshd.Relayed, root, "sigrep")
	f.add("bare", sshd.Relayed, root)
	box := f.open(root, nil)
	if f.Logins() != 0 {
		t.Error("opening the tools made a connection")
	}
	cursors := map[string]string{}
	for _, name := range []string{"local", "far", "bare"} {
		cursors[name] = search(t, box, name).has(t, "1-2").Result.Cursor
	}
	for owner, cursor := range cursors {
		for name := range cursors {
			if name != owner {
				resume(t, box, name, cursor).has(t, "ERROR this cursor is from workspace "+owner+", not "+name)
			}
		}
		resume(t, box, owner, cursor).has(t, "3-4")
		if a := resume(t, box, "", cursor).has(t, "3-4"); owner != "local" {
			a.has(t, "[workspace "+owner+"]")
		}
		if _, err := box.Call(t.Context(), "stranger", "signal_grep", fmt.Appendf(nil, `{"cursor":%q}`, cursor)); err == nil {
			t.Errorf("another session used a cursor of %s", owner)
		}
	}
	resume(t, box, "", strings.TrimPrefix(cursors["bare"], "bare.0000.")).has(t, "unknown cursor")
	resume(t, box, "far", "far.0000."+cursors["local"]).has(t, "unknown cursor")
	search(t, box, "fra").has(t, `unknown workspace "fra"; the workspaces are bare, far`)

	f.Relay.Cut()
	resume(t, box, "far", cursors["far"]).has(t, "ended with the connection; search again")
	search(t, box, "far").has(t, "1-2")
	resume(t, box, "far", cursors["far"]).has(t, "ended with the connection")
	f.Relay.Cut()
	testenv.Write(t, root, "new.txt", "needle\n")
	search(t, box, "far").has(t, "10 matches")
	search(t, box, "bare").has(t, "10 matches")
	f.Relay.CutAfter(1)
	search(t, box, "bare").has(t, "complete: [workspace bare] 10 matches")
	resume(t, box, "bare", cursors["bare"]).has(t, "3-4") // it is held here
}

func TestLabelsFitTheBudget(t *testing.T) {
	f := newFixture(t)
	name := "a-workspace-with-a-rather-long-name"
	f.add(name, sshd.Direct, testenv.Tree(t, needles(20)), "sigrep")
	const budget = 420
	box := f.open(t.TempDir(), func(s *config.Settings) { s.Budget = budget })
	for tool, mode := range map[string]string{"signal_grep": `"mode":"matches"`, "grep_search": `"output_mode":"content"`} {
		rows := 0
		for next := fmt.Sprintf(`{"workspace":%q,"pattern":"needle",%s}`, name, mode); next != ""; {
			a := call(t, box, tool, next).has(t, "[workspace "+name+"]")
			if len(a.text) > budget || strings.Contains(a.text, "…") {
				t.Fatalf("%d bytes:\n%s", len(a.text), a.text)
			}
			rows, next = rows+len(a.Result.Matches), string(a.Result.Next)
		}
		if rows != 39 {
			t.Errorf("%s paged through %d matches, want 39", tool, rows)
		}
	}
}

func TestEverywhere(t *testing.T) {
	f := newFixture(t)
	f.add("far", sshd.Direct, testenv.Tree(t, needles(300)), "sigrep")
	f.add("bare", sshd.Direct, testenv.Tree(t, needles(3)))
	f.add("dead", sshd.Dead, "/srv")
	box := f.open(testenv.Tree(t, needles(1)), nil)

	a := call(t, box, "signal_grep", `{"workspace":"*","pattern":"needle"}`)
	a.has(t, "partial: no result from dead; 607 matches in 304 files across 3 workspaces", "[workspace dead]\nerror: cannot connect")
	t.Log(a.text)
	for _, part := range a.Result.Parts {
		if part.Result != nil {
			a.has(t, "next: "+string(part.Next))
			if page := call(t, box, "signal_grep", string(part.Next)); page.Reply == nil || page.Result.TotalMatches != part.TotalMatches {
				t.Errorf("the next page of %s:\n%s", part.Name, page.text)
			}
		}
	}
	for tool, arguments := range map[string]string{"glob_search": `"pattern":"**"`, "grep_search": `"pattern":"needle"`, "signal_grep": `"pattern":"needle","mode":"matches"`} {
		a := call(t, box, tool, `{"workspace":"*",`+arguments+`}`).has(t, "304 files across 3", `next: {"workspace":"far"`)
		if len(a.text) > 8<<10 || strings.Count(a.text, "\n") >= reply.MaxLines || strings.Contains(a.text, "…") {
			t.Errorf("%s is over the budget:\n%s", tool, a.text)
		}
	}
	call(t, box, "signal_grep", `{"workspace":"*","pattern":"x","path":"nowhere"}`).has(t, "ERROR the call failed in every workspace", `far: path "nowhere" does not exist`)
	search(t, f.open(t.TempDir(), func(s *config.Settings) { s.Budget = 512 }), "*").has(t, "no room for 4 workspaces")
}

func TestSilentMachineEndsAtTheDeadline(t *testing.T) {
	f := newFixture(t)
	root := testenv.Tree(t, needles(2))
	f.add("far", sshd.Relayed, root, "sigrep")
	box := f.open(root, func(s *config.Settings) { s.Timeout = 3 * time.Second })
	testenv.Await(t, "a connection", func() bool { return strings.Contains(search(t, box, "far").text, "3 matches") })
	f.Relay.Freeze()
	search(t, box, "*").has(t, "partial: no result from far; 3 matches", "did not answer within the 3s deadline")
}

func TestSearchInAContainerBehindAHost(t *testing.T) {
	f := newFixture(t)
	container := sshd.NewContainer(t)
	for name, text := range map[string]string{"src/a.py": "def needle():\n    pass\n", "@x/b": "needle\n", ".env": "needle\n"} {
		testenv.Write(t, container.Root+"/app", name, text)
	}
	f.workspaces["ctr"] = map[string]any{"desc": "BusyBox", "target": sshd.Direct, "exec": container.Exec, "cwd": "/app"}
	root := testenv.Tree(t, nil)
	box := f.open(root, nil)
	search(t, box, "ctr").has(t, "2 matches in 2 files", "1 protected")
	call(t, box, "signal_grep", `{"workspace":"ctr","mode":"outline","path":"src/a.py"}`).has(t, "needle")
	for _, path := range []string{root + "/src", "ctr:/app/src", "remote:ctr:src", "@src", "@x"} {
		call(t, box, "signal_grep", `{"workspace":"ctr","pattern":"needle","paths":["`+path+`"]}`).has(t, "1 match in 1 file")
	}
	call(t, box, "glob_search", `{"workspace":"ctr","pattern":"*.py","path":"`+root+`/src"}`).has(t, "src/a.py")
}

func TestDirectoryWorkspaces(t *testing.T) {
	f := newFixture(t)
	top := testenv.Tree(t, map[string]string{"root/a": "needle\n", "sdk/b": "needle\n", "sdk/.env": "needle\n"})
	f.workspaces["sdk"] = map[string]any{"desc": "The SDK", "dir": top + "/sdk"}
	f.workspaces["later"] = map[string]any{"desc": "Not there yet", "dir": top + "/later"}
	box := f.open(top+"/root", func(s *config.Settings) { s.NoSSH = true })
	search(t, box, "sdk").has(t, "[workspace sdk] 1 match", "1 protected")
	call(t, box, "signal_grep", `{"workspace":"sdk","pattern":"needle","path":"../root"}`).has(t, "outside the root")
	search(t, box, "*").has(t, "partial: no result from later; 2 matches", "does not exist")
	testenv.Write(t, top, "later/c", "needle\n")
	search(t, box, "*").has(t, "complete: 3 matches")
	call(t, box, "remote_read", `{"workspace":"sdk","path":"b"}`).has(t, "ERROR", "needs an SSH workspace")
}

func TestWithoutSSH(t *testing.T) {
	f := newFixture(t)
	root := testenv.Tree(t, needles(1))
	f.add("far", sshd.Direct, root)
	size := 0
	for _, tool := range f.open(root, nil).Tools()[:3] {
		if size += len(tool.Description) + len(tool.Schema()); !strings.Contains(string(tool.Schema()), `"workspace"`) {
			t.Errorf("%s does not offer a workspace", tool.Name)
		}
	}
	if size > 10_000 {
		t.Errorf("the search tools take %d bytes", size)
	}

	box := f.open(root, func(s *config.Settings) { s.NoSSH = true })
	for _, tool := range box.Tools() {
		if strings.Contains(string(tool.Schema()), `"workspace"`) {
			t.Errorf("%s offers a workspace", tool.Name)
		}
	}
	search(t, box, "far").has(t, "--remote-tools")
	search(t, box, "*").has(t, "complete: 1 match in 1 file across 1 workspace")
	if f.Logins() != 0 || box.Guidance() != "" {
		t.Errorf("%d logins, and the guidance is %q", f.Logins(), box.Guidance())
	}
}

func TestInstall(t *testing.T) {
	f := newFixture(t)
	bin := f.add("far", sshd.Direct, testenv.Tree(t, needles(501)))
	f.must(os.WriteFile(filepath.Join(bin, "sigrep"), []byte("#!/bin/sh\necho 'unknown flag: --forwarded' >&2; exit 2"), 0o755))
	box, file := f.open(t.TempDir(), nil), f.file()
	install := func(flags ...string) (a answer) {
		out, err := exec.CommandContext(t.Context(), f.binary, append([]string{"remote", "install", "far", "--workspaces", file}, flags...)...).CombinedOutput()
		a.text = fmt.Sprintf("%s%v", out, err)
		return a
	}
	installed := func() []string {
		paths, _ := filepath.Glob(filepath.Join(f.Home, ".local/share/sigrep/*"))
		return paths
	}

	search(t, box, "far").has(t, "1002 matches", "note: sigrep there cannot be used: unknown flag: --forwarded")
	const noLiteral = `{"workspace":"far","pattern":"\\w{6}"}`
	call(t, box, "signal_grep", noLiteral).has(t, "ERROR", "`sigrep remote install far`", "install ripgrep")

	install("--binary", file).has(t, "is not a sigrep binary", "exit status 2")
	uname := filepath.Join(bin, "uname")
	f.must(os.Rename(uname, uname+".real"))
	f.must(os.WriteFile(uname, []byte("#!/bin/sh\necho FreeBSD aarch64"), 0o755))
	install().has(t, "that machine is freebsd/arm64", "--binary")
	f.must(os.Rename(uname+".real", uname))
	whole, err := os.ReadFile(f.binary)
	f.must(err)
	broken := filepath.Join(t.TempDir(), "sigrep")
	f.must(os.WriteFile(broken, []byte(strings.ReplaceAll(string(whole), "forwarded", "forwardeX")), 0o755))
	install("--binary", broken).has(t, "nothing was installed")
	if paths := installed(); paths != nil {
		t.Fatalf("installed unasked, or left behind: %q", paths)
	}

	install().has(t, "/.local/share/sigrep/sigrep", "<nil>")
	if a := call(t, box, "signal_grep", noLiteral).has(t, "1002 matches"); a.engine != "native" || len(installed()) != 1 {
		t.Errorf("the engine is %q, and the files are %q", a.engine, installed())
	}
}

func TestHandshakeRefusals(t *testing.T) {
	f := newFixture(t)
	for hello, want := range map[string]string{
		fmt.Sprintf(`{"Protocol":%d}`, forward.Protocol+1):                            "speaks protocol",
		fmt.Sprintf(`{"Protocol":%d,"Settings":{"NewGuard":true}}`, forward.Protocol): "cannot follow every setting",
	} {
		cmd := exec.CommandContext(t.Context(), f.binary, "mcp", "--forwarded")
		cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"open","arguments":` + hello + "}}\n")
		out, err := cmd.Output()
		f.must(err)
		answer{text: string(out)}.has(t, want, `"isError":true`)
	}
}
