package server

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/toolbox"
)

func TestOwnLinesAreTheLinesOfTheText(t *testing.T) {
	testenv.Isolate(t)
	settings := config.Default()
	settings.Root = testenv.Tree(t, map[string]string{
		"a.go": "package a\n\nfunc Open() {}\n\nfunc use() { Open() }\n", "many.txt": strings.Repeat("item\n", 900),
		"blob.bin": "item\x00",
	})
	box, err := toolbox.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()

	for arguments, want := range map[string]message.Code{
		`{"pattern":"item"}`:                  message.SkippedBinary,
		`{"pattern":"item","mode":"matches"}`: message.NextLine,
		`{"mode":"impact","symbol":"Open"}`:   message.SectionLine,
		`{"pattern":"Open("}`:                 message.RegexOpenGroup,
		`{"pattern":"x","path":"none.go"}`:    message.PathNotFound,
		`{"pattern":"x","path":"../.."}`:      message.IsOutsideRoot,
		`{"pattern":"x","glob":"[a"}`:         message.GlobOpenSet,
		`{"pattern":"x","context":99}`:        message.MustBeBetween,
	} {
		var result *mcp.CallToolResult
		answer, err := box.Call(t.Context(), "", mainTool, json.RawMessage(arguments))
		if err != nil {
			result = failure(err, true)
		} else {
			result = success(answer, true)
		}
		encoded, _ := json.Marshal(result.StructuredContent)
		var sent struct{ OwnLines []reply.OwnLine }
		if err := json.Unmarshal(encoded, &sent); err != nil {
			t.Fatal(err)
		}
		own, _ := json.Marshal(sent.OwnLines)
		if !strings.Contains(string(own), `"code":"`+string(want)) {
			t.Errorf("%s: no %s in %s", arguments, want, own)
		}
		lines := strings.Split(result.Content[0].(*mcp.TextContent).Text, "\n")
		for _, line := range sent.OwnLines {
			if got := (reply.Style{}).Words(line.Sentence); got != lines[line.Line] {
				t.Errorf("%s: line %d is %q, but its sentence is %q", arguments, line.Line, lines[line.Line], got)
			}
		}
	}
}
