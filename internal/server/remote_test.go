//go:build unix

package server_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/server"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/testenv/sshd"
	"github.com/sigrep/sigrep/internal/toolbox"
	"github.com/sigrep/sigrep/internal/workspaces"
)

func TestRemoteToolsOverMCP(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := testenv.Isolate(t)
	t.Setenv(workspaces.SSHConfigVariable, sshd.New(t, sshd.Options{}).ConfigFile)
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	cwd := testenv.Tree(t, map[string]string{"dot.png": png})
	testenv.Write(t, home, "w.json", fmt.Sprintf(`{"workspaces": {"far": {"desc": "The API", "target": %q, "cwd": %q, "path": "/usr/bin:/bin"},
		"index": {"desc": "Everything", "zoekt": "http://127.0.0.1:1"}}}`, sshd.Direct, cwd))
	settings := config.Default()
	settings.Root, settings.Workspaces, settings.Log = t.TempDir(), filepath.Join(home, "w.json"), filepath.Join(home, "log")
	box, err := toolbox.New(settings)
	must(err)
	defer box.Close()

	ours, theirs := mcp.NewInMemoryTransports()
	_, err = server.New(box, "test", true).Connect(t.Context(), theirs, nil)
	must(err)
	news := make(chan string, 100)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) { news <- req.Params.Message },
	}).Connect(t.Context(), ours, nil)
	must(err)
	defer session.Close()

	if said := session.InitializeResult().Instructions; !strings.Contains(said, "- far (SSH): The API") || !strings.Contains(said, "signal_grep") {
		t.Errorf("instructions: %s", said)
	}
	listed, err := session.ListTools(t.Context(), nil)
	must(err)
	var hints []string
	for _, tool := range listed.Tools {
		hints = append(hints, fmt.Sprint(tool.Name, " ", tool.Annotations.ReadOnlyHint, *tool.Annotations.DestructiveHint))
	}
	if got, want := strings.Join(hints, ", "), "glob_search true false, grep_search true false, remote_bash false true, "+
		"remote_copy false true, remote_edit false true, remote_job false true, "+
		"remote_read true false, remote_write false true, signal_grep true false"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	call := func(tool string, arguments map[string]any, wantError bool, want string) *mcp.CallToolResult {
		t.Helper()
		params := &mcp.CallToolParams{Name: tool, Arguments: arguments}
		params.SetProgressToken("token")
		result, err := session.CallTool(t.Context(), params)
		must(err)
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != wantError || !strings.Contains(text, want) {
			t.Errorf("%s: error %v, and no %q in:\n%s", tool, result.IsError, want, text)
		}
		return result
	}
	call("remote_write", map[string]any{"workspace": "far", "path": "a.txt", "content": "hay\n"}, false, "far:")
	call("remote_edit", map[string]any{"workspace": "far", "path": "a.txt", "oldText": "hay", "newText": "needle"}, false, "+needle")
	call("grep_search", map[string]any{"workspace": "far", "pattern": "needle"}, false, "a.txt\n[workspace far]")
	call("remote_read", map[string]any{"workspace": "local", "path": "a.txt"}, true, "never act on this machine")
	call("remote_read", map[string]any{"workspace": "index", "path": "a.txt"}, true, "can only be searched")
	picture := call("remote_read", map[string]any{"workspace": "far", "path": "dot.png"}, false, "dot.png")
	if image, ok := picture.Content[len(picture.Content)-1].(*mcp.ImageContent); !ok || string(image.Data) != png || image.MIMEType != "image/png" {
		t.Errorf("the picture came as %+v", picture.Content)
	}

	call("remote_bash", map[string]any{"workspace": "far", "command": "echo private; echo words; sleep 2; exit 7"}, true, "private\nwords\n")
	for heard := ""; !strings.Contains(heard, "words"); {
		select {
		case heard = <-news:
		case <-time.After(10 * time.Second):
			t.Fatal("the command's output never came as progress")
		}
	}
	if log, _ := os.ReadFile(settings.Log); strings.Contains(string(log), "private") || !strings.Contains(string(log), `"tool":"remote_bash","workspace":"far"`) {
		t.Errorf("the log:\n%s", log)
	}
}
