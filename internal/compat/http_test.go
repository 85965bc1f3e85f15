//go:build unix

package compat_test

import (
	"bufio"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serve starts sigrep serve on a free port of loopback, and returns its URL without a path.
func serve(t *testing.T, u user) string {
	t.Helper()
	u.env = append(u.env, "SIGNAL_GREP_MCP_HOST=127.0.0.1", "SIGNAL_GREP_MCP_PORT=0")
	cmd := u.command(t, "serve")
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	greeting, _ := bufio.NewReader(stderr).ReadString('\n')
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(greeting)
	if url == "" {
		t.Fatalf("no URL in %q", greeting)
	}
	return url
}

// get returns the status and body of a GET request. header is "Name: value", or empty.
func get(t *testing.T, url, header string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	name, value, _ := strings.Cut(header, ": ")
	if name == "Host" {
		request.Host = value
	} else if name != "" {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(data)
}

func TestRoutesAndMetrics(t *testing.T) {
	u := newUser(t, map[string]string{"served/a.txt": "needle\n"})
	u.env = []string{
		"SIGNAL_GREP_MCP_CWD=" + filepath.Join(u.project, "served"),
		"SIGNAL_GREP_MCP_ALLOWED_ORIGINS=https://app.invalid",
		"SIGNAL_GREP_MCP_ALLOWED_HOSTS=search.invalid",
	}
	url := serve(t, u)

	session := connect(t, &mcp.StreamableClientTransport{Endpoint: url + "/mcp"})
	text := textOf(call(t, session, "grep_search", `{"pattern":"needle"}`))
	if !strings.HasPrefix(text, "a.txt") {
		t.Errorf("/mcp: %q", text)
	}
	if status, body := get(t, url+"/healthz", ""); status != http.StatusOK || strings.TrimSpace(body) != "ok" {
		t.Errorf("/healthz: %d %q", status, body)
	}
	for header, want := range map[string]int{
		"Origin: https://app.invalid":   http.StatusOK,
		"Origin: https://other.invalid": http.StatusForbidden,
		"Host: search.invalid":          http.StatusOK,
		"Host: other.invalid":           http.StatusForbidden,
	} {
		status, _ := get(t, url+"/metrics", header)
		if status != want {
			t.Errorf("%s: status %d, want %d", header, status, want)
		}
	}

	_, metrics := get(t, url+"/metrics", "")
	var offered []string
	for line := range strings.Lines(metrics) {
		if kind, ok := strings.CutPrefix(line, "# TYPE "); ok {
			offered = append(offered, strings.TrimSpace(kind))
		} else if !strings.HasPrefix(line, "#") && !strings.Contains(line, "_bucket{") {
			series, _, _ := strings.Cut(line, " ")
			offered = append(offered, series)
		}
	}
	requireFrozen(t, "metrics.txt", offered)
}

func TestTokenVariables(t *testing.T) {
	for _, variable := range []string{"SIGNAL_GREP_MCP_TOKEN=open-sesame-0123456789", "SIGNAL_GREP_MCP_TOKEN_FILE=token"} {
		u := newUser(t, map[string]string{"token": "open-sesame-0123456789\n"})
		u.env = []string{variable}
		url := serve(t, u)
		without, _ := get(t, url+"/metrics", "")
		with, _ := get(t, url+"/metrics", "Authorization: Bearer open-sesame-0123456789")
		health, _ := get(t, url+"/healthz", "")
		if without != http.StatusUnauthorized || with != http.StatusOK || health != http.StatusOK {
			t.Errorf("%s: %d without the token, %d with it, and %d for health", variable, without, with, health)
		}
	}
}

// To refuse a bad value by its variable's name, the server must read it.
func TestOtherServerVariables(t *testing.T) {
	u := newUser(t, nil)
	for _, name := range strings.Fields("PORT MAX_SESSIONS SESSION_IDLE_MS MAX_CALLS MAX_QUEUE NO_AUTH REMOTE_TOOLS") {
		name = "SIGNAL_GREP_MCP_" + name
		// The missing file stops a server that does not read the variable.
		u.env = []string{name + "=bad", "SIGNAL_GREP_MCP_TOKEN_FILE=missing"}
		output, status := u.run(t, "serve")
		if status != 2 || !strings.Contains(output, name) {
			t.Errorf("%s: exit status %d, %s", name, status, output)
		}
	}
}
