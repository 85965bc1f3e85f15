package toolbox

import (
	"context"
	"encoding/json"
	"time"

	"github.com/sigrep/sigrep/internal/calllog"
	"github.com/sigrep/sigrep/internal/dispatch"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/reply"
)

// A Reply is a tool's answer, as text and as the result that the text shows.
type Reply struct {
	Text string
	// OwnLines are those of the text that are in sigrep's own words.
	OwnLines []reply.OwnLine
	Result   *reply.Result // nil from the remote_* tools
	// Image is set when remote_read is given a picture.
	Image    []byte
	MIMEType string
}

// A Failure is a call that failed. Its message is within the budget, is safe to
// show, and names the cause and the remedy.
type Failure struct {
	// OwnLines are those of the message that are in sigrep's own words: all but a command's output.
	OwnLines []reply.OwnLine

	message string
	cause   error
}

func (f *Failure) Error() string { return f.message }
func (f *Failure) Unwrap() error { return f.cause }

// A Caller is who makes a call.
type Caller struct {
	// Session, which may be empty, owns the cursors that come back.
	Session string
	// Shell, unless nil, spells the calls that a reply suggests as commands.
	Shell func(call json.RawMessage) string
	// Relocate, unless nil, gives a path from the root as it is from where the caller is.
	Relocate func(path string) string
}

// Call runs a tool for a session. Any error is a *Failure.
func (t *Toolbox) Call(ctx context.Context, session, name string, arguments json.RawMessage) (*Reply, error) {
	return t.CallFor(ctx, Caller{Session: session}, name, arguments)
}

// CallFor is Call for any caller.
func (t *Toolbox) CallFor(ctx context.Context, caller Caller, name string, arguments json.RawMessage) (*Reply, error) {
	started := time.Now()
	c := dispatch.Call{
		Session:  caller.Session,
		Style:    reply.Style{Budget: int(t.settings.Budget), Shell: caller.Shell, Relocate: caller.Relocate},
		Deadline: started.Add(t.settings.Timeout),
	}
	out := t.run(ctx, c, name, arguments)
	out.record.Tool, out.record.Started = name, started
	observe(ctx, out.record, out.reply)
	if out.failure == nil {
		t.log.Write(ctx, out.record, nil)
		return out.reply, nil
	}
	t.log.Write(ctx, out.record, out.failure)
	if out.output != nil {
		return nil, &Failure{out.output.OwnLines, out.output.Text, out.failure}
	}
	return nil, &Failure{[]reply.OwnLine{{Sentence: out.failure.Line()}}, c.Style.Error(out.failure), out.failure}
}

// An outcome is how a call ended.
type outcome struct {
	reply   *Reply
	failure *reply.Failure
	// output is that of a command that ran and failed, and is shown in place of the failure's words.
	output *Reply
	record calllog.Record
}

func failed(c dispatch.Call, err error) outcome { return outcome{failure: c.Style.Fail(err)} }

// run runs a tool. A panic in it fails only this call.
func (t *Toolbox) run(ctx context.Context, c dispatch.Call, name string, arguments json.RawMessage) (out outcome) {
	tool, ok := find(t.offered, name)
	if !ok {
		return failed(c, t.unknownTool(name, t.offered))
	}
	err := pool.Protect(func() error {
		out = tool.run(ctx, t, c, arguments)
		return nil
	})
	if err != nil {
		return failed(c, err)
	}
	return out
}
