package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/forward"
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
	c, cancel := t.newCall(ctx, request.Session, request.Tool, request.Timeout)
	defer cancel()
	c.style.Budget, c.style.Lines = request.Budget, request.Lines
	c.style.Workspace, c.cursorPrefix = t.standsFor.Workspace, t.standsFor.CursorPrefix
	answer, err := c.run(request.Arguments)
	response := forward.Response{Mode: c.record.Mode, Pattern: c.record.Pattern, Seen: c.record.Seen}
	if err == nil {
		response.Result = answer.Result
		return response
	}
	response.Error, response.ErrorToLog = err.Error(), err.Error()
	if private, ok := errors.AsType[*quotingError](err); ok {
		response.ErrorToLog, _, _ = strings.Cut(response.Error, private.detail)
	}
	return response
}
