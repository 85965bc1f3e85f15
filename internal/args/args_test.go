package args_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/reply"
)

type place struct {
	Path string `json:"path" required:"true"`
	Line int    `json:"line,omitempty" min:"1"`
}

type call struct {
	Pattern string   `json:"pattern,omitempty" doc:"What to find." also:"query"`
	Order   string   `json:"order,omitempty" enum:"path,time"`
	Fold    *bool    `json:"ignoreCase,omitempty" also:"-i"`
	Globs   []string `json:"glob,omitempty" max:"2"`
	Numbers []int    `json:"numbers,omitempty"`
	Limit   int      `json:"limit,omitempty" min:"1" max:"100"`
	Wait    float64  `json:"wait,omitempty" max:"60" rare:"true"`
	Place   *place   `json:"place,omitempty"`
	Content *string  `json:"content,omitempty" verbatim:"true"`
}

func TestDecodeReadsWhatModelsSend(t *testing.T) {
	for sent, want := range map[string]string{
		``:     `{}`,
		`null`: `{}`,
		`{"pattern":"","glob":[],"limit":null,"place":""}`: `{}`,
		`{"query":"a","-i":false}`:                         `{"pattern":"a","ignoreCase":false}`,
		`{"query":"a","pattern":"a"}`:                      `{"pattern":"a"}`,
		`{"ignore_case":"true"}`:                           `{"ignoreCase":true}`,
		`{"pattern":["a"],"glob":"*.go"}`:                  `{"pattern":"a","glob":["*.go"]}`,
		`{"pattern":404,"limit":"5","wait":"1.5"}`:         `{"pattern":"404","limit":5,"wait":1.5}`,
		`{"glob":"[\"a\",\"b\"]"}`:                         `{"glob":["a","b"]}`,
		`{"glob":"[1]","numbers":"[1]"}`:                   `{"glob":["[1]"],"numbers":[1]}`,
		`{"place":"{\"path\":\"a\",\"line\":2.0}"}`:        `{"place":{"path":"a","line":2}}`,
		`{"content":""}`:                                   `{"content":""}`,
		`{"pattern":"<内存>"}`:                               `{"pattern":"<内存>"}`,
	} {
		var got call
		if err := args.Decode([]byte(sent), &got); err != nil || string(args.Encode(got)) != want {
			t.Errorf("%s is read as %s (%v), want %s", sent, args.Encode(got), err, want)
		}
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	for sent, want := range map[string]string{
		`{"pattern":"a"} x`:           "not valid JSON",
		`[1,2]`:                       "must be a JSON object",
		`{"pattern":["a","b"]}`:       "pattern must be one string",
		`{"order":"size"}`:            `order must be one of path, time, not "size"`,
		`{"limit":101}`:               "limit must be from 1 to 100, not 101",
		`{"limit":1.5}`:               "limit must be a whole number",
		`{"wait":60.5}`:               "wait must be at most 60",
		`{"ignoreCase":"maybe"}`:      "ignoreCase must be true or false",
		`{"glob":["a","b","c"]}`:      "the length of glob must be at most 2",
		`{"place":{"line":3}}`:        "path is required",
		`{"content":["a"]}`:           "content must be one string",
		`{"query":"a","pattern":"b"}`: `"query"`,
		`{"-I":true}`:                 `"-I"`,
		`{"patern":"a","limit":3}`:    `{"pattern":"a","limit":3}`,
	} {
		err := args.Decode([]byte(sent), new(call))
		if err == nil || !strings.Contains(reply.Withheld(err), want) {
			t.Errorf("%s gives %v, want an error with %s", sent, err, want)
		}
	}
}

func TestNoCorrectedCallDropsAnArgument(t *testing.T) {
	err := args.Decode([]byte(`{"pattern":"a","colour":"red"}`), new(call))
	if said := reply.Withheld(err); !strings.Contains(said, `"colour"`) || strings.Contains(said, `{"pattern":"a"}`) {
		t.Errorf("got %s", said)
	}
}

func TestTheSchemaKeepsTheOrderOfFields(t *testing.T) {
	want := `{"type":"object","properties":{"path":{"type":"string"},"line":{"type":"integer","minimum":1}},"required":["path"]}`
	if got := string(args.Schema[place]()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyTheFullSchemaHasRareArguments(t *testing.T) {
	usual, full := string(args.Schema[call]()), string(args.FullSchema[call]())
	if strings.Contains(usual, `"wait"`) || !strings.Contains(full, `"wait":{"type":"number","maximum":60}`) {
		t.Errorf("the schemas are\n%s\n%s", usual, full)
	}
}

func TestBindTakesWhatUntakenDoesNotName(t *testing.T) {
	type scope struct{ Globs []string }
	type request struct {
		scope
		Pattern string
	}
	given := call{Pattern: "a", Globs: []string{"*.go"}, Limit: 3, Fold: new(false)}
	if got := args.Bind[request](given); got.Pattern != "a" || !slices.Equal(got.Globs, given.Globs) {
		t.Errorf("bound %+v", got)
	}
	if got := args.Untaken[request](given); !slices.Equal(got, []string{"ignoreCase", "limit"}) {
		t.Errorf("untaken: %v", got)
	}
}
