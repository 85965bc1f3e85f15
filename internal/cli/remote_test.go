package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
)

func TestRemoteStatusConnectsOnlyToCheck(t *testing.T) {
	testenv.Isolate(t)
	server := sshd.New(t, sshd.Options{})
	t.Setenv("SIGREP_SSH_CONFIG", server.ConfigFile)
	root := testenv.Tree(t, map[string]string{
		"w.json": `{"workspaces": {"down": {"desc": "d", "target": "dead"}, "up": {"desc": "u", "target": "direct"}}}`,
	})
	if out, err := command(t, root, "remote", "status", "--workspaces", "w.json").CombinedOutput(); err != nil || server.Logins() != 0 {
		t.Fatalf("%v after %d logins:\n%s", err, server.Logins(), out)
	}
	out, err := command(t, root, "remote", "status", "--check", "--workspaces", "w.json").CombinedOutput()
	want := `(?s)down: d\n.*FAILED +cannot connect to dead.*up: u\n.*connected +` + regexp.QuoteMeta(server.Home) + `\n.*SFTP +works\nsigrep: the check failed for down\n$`
	if err == nil || !regexp.MustCompile(want).Match(out) {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestRemoteStatusChecksAnIndex(t *testing.T) {
	testenv.Isolate(t)
	t.Setenv("INDEX_TOKEN", "t")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer t":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/api/list":
			fmt.Fprint(w, `{"List": {"Repos": [{"Repository": {"Name": "r"}}]}}`)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	root := testenv.Tree(t, map[string]string{"w.json": strings.ReplaceAll(`{"workspaces": {
		"good": {"desc": "d", "zoekt": ["URL"], "tokenEnv": "INDEX_TOKEN"},
		"half": {"desc": "d", "zoekt": ["URL", "URL/other"], "tokenEnv": "INDEX_TOKEN"},
		"shut": {"desc": "d", "zoekt": "URL"}}}`, "URL", server.URL)})
	out, err := command(t, root, "remote", "status", "--check", "--workspaces", "w.json").CombinedOutput()
	want := `(?s)good: .*repos +1\nhalf: .*/other did not answer as Zoekt.*shut: .*answered 401.*the check failed for half, shut\n$`
	if err == nil || !regexp.MustCompile(want).Match(out) {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestKilledSigrepTakesItsRemoteCommandAlong(t *testing.T) {
	testenv.Isolate(t)
	server := sshd.New(t, sshd.Options{})
	t.Setenv("SIGREP_SSH_CONFIG", server.ConfigFile)
	root := testenv.Tree(t, map[string]string{"w.json": `{"workspaces": {"up": {"desc": "u", "target": "direct"}}}`})
	cmd := command(t, root, "call", "--workspaces", "w.json", "remote_bash", `{"workspace": "up", "command": "sh -c 'sleep 900; :' $HOME/job"}`)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	await := func(text string, running bool) {
		t.Helper()
		testenv.Await(t, fmt.Sprint(text, " to have running = ", running), func() bool {
			all, err := exec.CommandContext(t.Context(), testenv.Need(t, "ps"), "-A", "-ww", "-o", "args").Output()
			return err == nil && strings.Contains(string(all), text) == running
		})
	}
	await(server.Home+"/job", true)
	if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
		t.Fatalf("sigrep was not killed: %v", err)
	}
	await(server.Home+"/job", false)
	await(server.ConfigFile, false)
}
