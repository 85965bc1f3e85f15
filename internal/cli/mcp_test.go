package cli_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/testenv"
)

func connect(t *testing.T, root string, flags ...string) *mcp.ClientSession {
	t.Helper()
	// The server starts elsewhere: paths are relative to its root, not to its directory.
	cmd := command(t, t.TempDir(), append([]string{"mcp", "--root", root}, flags...)...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func grepOver(t *testing.T, session *mcp.ClientSession, arguments string) (*mcp.CallToolResult, string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "grep_search", Arguments: json.RawMessage(arguments)})
	if err != nil || len(result.Content) != 1 {
		t.Fatalf("%s: %+v, %v", arguments, result, err)
	}
	return result, result.Content[0].(*mcp.TextContent).Text
}

func TestRepliesAreTextAloneAndFailuresAreResults(t *testing.T) {
	testenv.Isolate(t)
	session := connect(t, testenv.Tree(t, map[string]string{"src/a.txt": "needle\n"}))
	result, text := grepOver(t, session, `{"pattern":"needle","path":"src/a.txt","include":null}`)
	if text != "src/a.txt" || result.IsError || result.StructuredContent != nil {
		t.Errorf("got %q in %+v", text, result)
	}
	result, text = grepOver(t, session, `{"pattern":"needle","path":"scr"}`)
	if !result.IsError || !strings.Contains(text, `the nearest that does is "src"`) {
		t.Errorf("got %q in %+v", text, result)
	}
}

func TestStructuredContentIsWhatJSONPrints(t *testing.T) {
	testenv.Isolate(t)
	root := testenv.Tree(t, map[string]string{"a.txt": "needle <&>\n", ".env": ""})
	const arguments = `{"pattern":"needle","output_mode":"content"}`
	result, text := grepOver(t, connect(t, root, "--structured"), arguments)
	if !strings.HasPrefix(text, "a.txt:1:needle <&>\n") {
		t.Errorf("the text is not the whole answer: %q", text)
	}
	printed, err := command(t, root, "call", "--json", "grep_search", arguments).Output()
	if err != nil {
		t.Fatal(err)
	}
	var object map[string]any
	if err := json.Unmarshal(printed, &object); err != nil || !bytes.Equal(args.Encode(object), args.Encode(result.StructuredContent)) {
		t.Errorf("%v:\n%s\n%s", err, printed, args.Encode(result.StructuredContent))
	}
	for _, key := range []string{"complete", "reasons", "view", "totalMatches", "totalFiles", "files", "matches", "symbols", "skipped"} {
		if object[key] == nil {
			t.Errorf("no %s in %s", key, printed)
		}
	}
}

func TestSchemasSuitEveryClient(t *testing.T) {
	testenv.Isolate(t)
	root := testenv.Tree(t, nil)
	list, err := connect(t, root).ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 3 {
		t.Fatalf("%+v, %v", list, err)
	}
	if size := len(args.Encode(list.Tools)); size >= 10_000 {
		t.Errorf("the tools take %d bytes", size)
	}
	var check func(name string, schema map[string]any)
	check = func(name string, schema map[string]any) {
		if _, single := schema["type"].(string); !single || schema["oneOf"] != nil || schema["anyOf"] != nil || schema["allOf"] != nil {
			t.Errorf("%s is a union: %v", name, schema)
		}
		properties, _ := schema["properties"].(map[string]any)
		for key, property := range properties {
			check(name+"."+key, property.(map[string]any))
		}
		if schema["type"] == "array" {
			check(name+"[]", schema["items"].(map[string]any))
		}
	}
	for _, tool := range list.Tools {
		check(tool.Name, tool.InputSchema.(map[string]any))
		if len(tool.Name) > 20 || !tool.Annotations.ReadOnlyHint || *tool.Annotations.DestructiveHint {
			t.Errorf("%s: %+v", tool.Name, tool.Annotations)
		}
	}

	list, err = connect(t, root, "--tools", "glob_search").ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 1 || list.Tools[0].Name != "glob_search" {
		t.Errorf("with --tools: %+v, %v", list, err)
	}
}
