package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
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

func TestNewFieldsAreShownTrustedAndKeptOutOfTheLog(t *testing.T) {
	testenv.Isolate(t)
	server := sshd.New(t, sshd.Options{})
	t.Setenv("SIGREP_SSH_CONFIG", server.ConfigFile)
	busy := httptest.NewServer(nil)
	defer busy.Close()
	port := busy.URL[strings.LastIndex(busy.URL, ":")+1:]
	root := testenv.Tree(t, map[string]string{"a.txt": "a", ".pi/remote-tools.json": `{"workspaces": {
		"up": {"desc": "u", "target": "direct", "exec": ["env"], "env": {"TOKEN": "hunter2"}, "init": "A=swordfish", "ports": [` + port + `]},
		"nopath": {"desc": "n", "target": "direct", "path": "~/nowhere"},
		"noinit": {"desc": "n", "target": "direct", "init": "false"}}}`})
	run := func(succeeds bool, want string, words ...string) {
		t.Helper()
		out, err := command(t, root, words...).CombinedOutput()
		if (err == nil) != succeeds || !regexp.MustCompile("(?s)"+want).Match(out) || strings.Contains(string(out), "hunter2") {
			t.Errorf("%q: %v:\n%s", words, err, out)
		}
	}
	run(false, "not trusted", "remote", "status", "--check", "up")
	run(true, `exec +\["env"\].*env +TOKEN\n +init +A=swordfish\n +ports +`+port, "trust")
	run(true, `^up: u\n.*WARNING +its port `+port+` is not forwarded.*search +(from here|by sigrep).*without SFTP\n$`,
		"remote", "status", "--check", "up")
	run(false, `FAILED +the PATH lacks.*FAILED +init fails`, "remote", "status", "--check", "nopath", "noinit")

	log := root + "/log"
	run(true, `^\[warning for up: its port.*\n7 9\n`, "call", "--log", log, "remote_bash",
		`{"workspace": "up", "command": "echo ${#TOKEN} ${#A}", "timeout": 600.5}`)
	run(true, `^Copied local:a.txt to up:`, "call", "--log", log, "remote_copy", `{"from": "local:a.txt", "to": "up:"}`)
	run(true, `up has no jobs`, "call", "--log", log, "remote_job", `{"workspace": "up"}`)
	logged, err := os.ReadFile(log)
	if err != nil || !strings.Contains(string(logged), `"workspace":"local>up"`) || regexp.MustCompile("hunter2|swordfish").Match(logged) {
		t.Errorf("%v:\n%s", err, logged)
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
