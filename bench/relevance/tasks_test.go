package main

import (
	"encoding/json"
	"testing"

	"github.com/sigrep/sigrep/bench/dataset"
)

func TestFunctionsAreScored(t *testing.T) {
	task := &dataset.Task{Functions: map[string][]dataset.Range{"a": {{300, 320}, {400, 401}}}}
	const fourLines = `{"line":300},{"line":301},{"line":310},{"line":320}`
	for _, tt := range []struct {
		reply         string
		ranked, shown bool
	}{
		{`{"ranking":[{"path":"a","line":320,"endLine":330}]}`, true, false},
		{`{"ranking":[{"path":"a","line":101,"endLine":900}]}`, true, false},
		{`{"ranking":[{"path":"a","line":100,"endLine":900}]}`, false, false},
		{`{"ranking":[{"path":"b","line":300,"endLine":320},{},{"path":"a","line":300,"endLine":320}]}`, false, false},
		{`{"excerpts":[{"path":"a","lines":[` + fourLines + `,{"line":321}]}]}`, false, false},
		{`{"excerpts":[{"path":"a","lines":[` + fourLines + `,{"line":311}]}]}`, false, true},
		{`{"excerpts":[{"path":"b","lines":[` + fourLines + `,{"line":311}]}]}`, false, false},
		{`{"excerpts":[{"path":"a","lines":[{"line":400},{"line":401}]}]}`, false, true},
	} {
		var a answer
		if err := json.Unmarshal([]byte(tt.reply), &a); err != nil {
			t.Fatal(err)
		}
		if ranked, shown := a.ranksFunction(task, 2), a.showsFunction(task); ranked != tt.ranked || shown != tt.shown {
			t.Errorf("%s: ranked %v and shown %v", tt.reply, ranked, shown)
		}
	}
}
