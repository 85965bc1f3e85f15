// Package forward hands whole search calls to a sigrep on another machine.
//
// That sigrep runs as "sigrep mcp --forwarded". It reads no settings of its own,
// and offers three MCP tools in place of the usual ones. Each takes one of the
// types here as its arguments, and answers in JSON text.
package forward

import (
	"encoding/json"
	"time"

	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

// Protocol must be equal at both ends. It goes up with any change to the types
// here, to a search tool's arguments, to reply.Result or to what the guard hides.
const Protocol = 2

// The tools.
const (
	ToolOpen = "open" // takes a Hello, once
	ToolCall = "call" // takes a Request, and gives a Response
	ToolEnd  = "end"  // takes a Request with only a Session
)

// A Hello is the handshake.
type Hello struct {
	Protocol int
	// Settings are a config.Settings. A field that the other end does not know
	// may be a guard, and so is refused. Without any, only Protocol is checked.
	Settings json.RawMessage `json:",omitempty"`
	// Workspace is what replies call the machine, and CursorPrefix begins its cursors.
	Workspace, CursorPrefix string
}

// A Request is one call of a search tool.
type Request struct {
	Session, Tool string
	Arguments     json.RawMessage `json:",omitempty"`
	// What is left to the call of the budget and of the time.
	Budget, Lines int
	Timeout       time.Duration
}

// A Response is the result of a Request, or its failure.
type Response struct {
	Result  *reply.Result
	Failure *reply.Failure
	// Seen is for the log.
	Seen search.Coverage
}
