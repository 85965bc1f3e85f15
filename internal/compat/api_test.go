package compat_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/sigrep/sigrep"
	"github.com/sigrep/sigrep/internal/testenv"
)

// has compiles only if its argument has the type T.
func has[T any](T) {}

func TestGoAPI(t *testing.T) {
	has[func(sigrep.Options) (*sigrep.Toolbox, error)](sigrep.Open)
	has[func(context.Context, func(string)) context.Context](sigrep.WithProgress)
	has[interface {
		Close() error
		Tools() []sigrep.Tool
		Guidance() string
		Call(context.Context, string, any) (*sigrep.Reply, error)
	}]((*sigrep.Toolbox)(nil))

	testenv.Isolate(t)
	box, err := sigrep.Open(sigrep.Options{
		Root:           testenv.Tree(t, map[string]string{"a.txt": "needle\n"}),
		Engine:         string("native"),
		Tools:          []string{"grep_search"},
		AllowOutside:   bool(false),
		Workspaces:     string(""),
		Protect:        []string{"*.p12"},
		Unprotect:      []string{".env"},
		ExcludeDirs:    []string{"vendor"},
		Redact:         bool(true),
		RedactPatterns: []string{`ACME-\d+`},
		Budget:         int(4096),
		MaxFileSize:    int64(1 << 20),
		Timeout:        time.Hour,
		MaxDepth:       int(3),
		Cache:          string("off"),
		CacheMemory:    int64(1 << 20),
		Log:            string(""),
	})
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()

	tool := box.Tools()[0]
	has[string](tool.Description)
	has[json.RawMessage](tool.InputSchema)
	has[bool](tool.ReadOnly)

	const call = `{"pattern":"needle"}`
	for _, arguments := range []any{call, []byte(call), json.RawMessage(call), map[string]string{"pattern": "needle"}} {
		reply, err := box.Call(t.Context(), tool.Name, arguments)
		if err != nil {
			t.Fatalf("arguments of type %T: %v", arguments, err)
		}
		has[json.RawMessage](reply.Structured)
		has[[]byte](reply.Image)
		has[string](reply.MIMEType)
		if !strings.HasPrefix(reply.Text, "a.txt") || !json.Valid(reply.Structured) {
			t.Errorf("arguments of type %T: %+v", arguments, reply)
		}
	}
}
