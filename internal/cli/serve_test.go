//go:build unix

package cli_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/testenv"
)

// serve starts sigrep serve on a free port of loopback, and connects to it.
func serve(t *testing.T, root string, flags ...string) (_ *exec.Cmd, _ *mcp.ClientSession, address string) {
	t.Helper()
	cmd := command(t, t.TempDir(), append([]string{"serve"}, flags...)...)
	cmd.Env = append(cmd.Env, "SIGNAL_GREP_MCP_HOST=127.0.0.1", "SIGNAL_GREP_MCP_PORT=0", "SIGNAL_GREP_MCP_CWD="+root)
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("sigrep serve did not start: ", err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	greeting, _ := bufio.NewReader(stderr).ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(greeting), "sigrep: serving MCP at ")
	if !ok {
		t.Fatal(greeting)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return cmd, session, strings.TrimSuffix(strings.TrimPrefix(url, "http://"), "/mcp")
}

func TestServeAnswersAsStdioDoes(t *testing.T) {
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{"a.txt": "needle password=\"hunter2hunter2\"\n", ".env": "needle\n"})
	_, overHTTP, _ := serve(t, root, "--redact")
	const arguments = `{"pattern":"needle","output_mode":"content"}`
	_, got := grepOver(t, overHTTP, arguments)
	if _, want := grepOver(t, connect(t, root, "--redact"), arguments); got != want || !strings.HasPrefix(got, "a.txt:1:") || strings.Contains(got, "hunter2") {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestServeNamesABadSetting(t *testing.T) {
	testenv.Isolate(t)
	for _, setting := range []string{"SIGNAL_GREP_MCP_MAX_SESSIONS=many", "SIGNAL_GREP_MCP_CWD=nowhere"} {
		cmd := command(t, t.TempDir(), "serve", "--port=0")
		cmd.Env = append(cmd.Env, setting)
		name, _, _ := strings.Cut(setting, "=")
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), name) {
			t.Errorf("%s: %q, %v", setting, out, err)
		}
	}
}

func TestServeOffersRemoteToolsOnlyWhenTold(t *testing.T) {
	testenv.Isolate(t)
	file := filepath.Join(testenv.Tree(t, map[string]string{
		"w.json": `{"local":{"desc":"Here"},"workspaces":{"box":{"desc":"Never contacted","target":"127.0.0.1","cwd":"/srv/x"}}}`,
	}), "w.json")
	for _, allowed := range []bool{false, true} {
		_, session, _ := serve(t, t.TempDir(), "--workspaces", file, "--remote-tools="+strconv.FormatBool(allowed))
		list, err := session.ListTools(t.Context(), nil)
		if err != nil || slices.ContainsFunc(list.Tools, func(tool *mcp.Tool) bool { return tool.Name == "remote_bash" }) != allowed {
			t.Errorf("--remote-tools=%v: %+v, %v", allowed, list, err)
		}
	}
}

func TestServeEndsChildrenAndDrains(t *testing.T) {
	testenv.Isolate(t)
	// This rg says who it is, and runs once the test lets it, or else gives up.
	bin := t.TempDir()
	script := "#!/bin/sh\ncd '" + bin + "'; echo $$ >pid; for i in $(seq 2000); do [ -e go ] && break; sleep 0.01; done\n" +
		"cd \"$OLDPWD\"; exec '" + testenv.Need(t, "rg") + "' \"$@\"\n"
	if err := os.WriteFile(filepath.Join(bin, "rg"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	server, session, address := serve(t, testenv.Tree(t, map[string]string{"a.txt": "needle\n"}), "--engine", "ripgrep")

	eventually := func(what string, holds func() bool) {
		t.Helper()
		for limit := time.Now().Add(10 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(limit) {
				t.Fatalf("it never happened that %s", what)
			}
		}
	}
	search := func(ctx context.Context) (child int, answer chan string) {
		answer = make(chan string, 1)
		os.Remove(filepath.Join(bin, "pid"))
		go func() {
			result, _ := session.CallTool(ctx, &mcp.CallToolParams{Name: "grep_search", Arguments: map[string]string{"pattern": "needle"}})
			text, _ := json.Marshal(result)
			answer <- string(text)
		}()
		eventually("rg starts", func() bool {
			pid, _ := os.ReadFile(filepath.Join(bin, "pid"))
			child, _ = strconv.Atoi(strings.TrimSpace(string(pid)))
			return child > 0
		})
		return child, answer
	}

	ctx, cancel := context.WithCancel(t.Context())
	child, _ := search(ctx)
	cancel()
	eventually("the cancelled call's rg ends", func() bool { return syscall.Kill(child, 0) != nil })

	_, answer := search(t.Context())
	if err := server.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	eventually("the server stops listening", func() bool {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
	testenv.Write(t, bin, "go", "")
	if text := <-answer; !strings.Contains(text, `"a.txt"`) {
		t.Errorf("the call in progress got %s", text)
	}
	if err := server.Wait(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}

func TestHangupReloadsTheTokensAndReopensTheLog(t *testing.T) {
	testenv.Isolate(t)
	dir := testenv.Tree(t, map[string]string{"root/a.txt": "", "tokens": "ada first\n"})
	cmd := command(t, dir, "serve", "--port=0", "--root=root", "--token-file=tokens", "--log=log")
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("sigrep serve did not start: ", err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	said := bufio.NewScanner(stderr)
	said.Scan()
	url := strings.TrimPrefix(said.Text(), "sigrep: serving MCP at ")
	search := func(token string) error {
		transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: bearer(token)}}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		if err == nil {
			grepOver(t, session, `{"pattern":"x"}`)
			_ = session.Close()
		}
		return err
	}
	if err := errors.Join(search("first"), os.Rename(dir+"/log", dir+"/log.1")); err != nil {
		t.Fatal(err)
	}
	testenv.Write(t, dir, "tokens", "bob second\nci third\n")
	if cmd.Process.Signal(syscall.SIGHUP) != nil || !said.Scan() || said.Text() != "sigrep: reloaded 2 tokens" {
		t.Fatalf("after SIGHUP it said %q", said.Text())
	}
	if search("first") == nil || search("second") != nil {
		t.Error("the old token still works, or the new one does not")
	}
	for file, caller := range map[string]string{"log.1": `"caller":"ada"`, "log": `"caller":"bob"`} {
		log, _ := os.ReadFile(filepath.Join(dir, file))
		if strings.Count(string(log), "\n") != 1 || !strings.Contains(string(log), caller) {
			t.Errorf("%s holds %q", file, log)
		}
	}
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}
