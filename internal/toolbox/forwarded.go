package toolbox

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/forward"
	"github.com/sigrep/sigrep/internal/reply"
)

// NewForwarded returns the tools that answer for another sigrep, under its
// settings alone.
func NewForwarded(hello forward.Hello) (*Toolbox, error) {
	settings := config.Default()
	strict := json.NewDecoder(bytes.NewReader(hello.Settings))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&settings); err != nil {
		return nil, fmt.Errorf("it cannot follow every setting: %w", err)
	}
	t, err := NewLocal(settings)
	if err == nil {
		t.standsFor = hello
	}
	return t, err
}

// Answer runs a forwarded call. The reply is rendered where the call came from.
func (t *Toolbox) Answer(ctx context.Context, request forward.Request) forward.Response {
	c := dispatch.Call{
		Session:      request.Session,
		CursorPrefix: t.standsFor.CursorPrefix,
		Style:        reply.Style{Budget: request.Budget, Lines: request.Lines, Workspace: t.standsFor.Workspace},
		Deadline:     time.Now().Add(request.Timeout),
	}
	out := t.run(ctx, c, request.Tool, request.Arguments)
	response := forward.Response{Failure: out.failure, Seen: out.record.Seen}
	if out.reply != nil {
		response.Result = out.reply.Result
	}
	return response
}
