// Package sigrep gives an agent written in Go the same search tools that the
// sigrep command serves over MCP: open a root, list the tools, call one.
package sigrep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/toolbox"
)

// Options are the settings of the flags with the same names. A zero field takes
// the default. Neither the user's config file nor SIGREP_ variables are read.
type Options struct {
	Root         string   // the directory to search; the default is the current one
	Engine       string   // "native" or "ripgrep"
	Tools        []string // the tools to offer; the default is all
	AllowOutside bool     // let signal_grep take absolute and .. paths outside Root
	// Workspaces is a file that names other machines and indexes. With it come the
	// user's own workspaces and the project's, if trusted; without it there are none.
	Workspaces string

	Protect        []string // globs of more files never to show
	Unprotect      []string // globs of protected files to show after all
	ExcludeDirs    []string // globs of directories to enter only when named
	Redact         bool     // mask credentials in every reply
	RedactPatterns []string // more regexes to mask when redacting

	Budget      int           // bytes in one reply
	MaxFileSize int64         // bytes; without it, signal_grep reads a large file in parts
	Timeout     time.Duration // of one search
	MaxDepth    int
	Cache       string // "auto", "off" or "eager"
	CacheMemory int64  // bytes
	// Memory, in bytes, sizes what the toolbox keeps and what one call may hold. The
	// garbage collector is the calling program's, so unlike the flag it bounds no total.
	Memory int64
	Log    string // a file to append a record of each call to
}

// A Toolbox is the tools of one root, and the results that their cursors refer
// to. It is safe for concurrent use.
type Toolbox struct {
	box *toolbox.Toolbox
}

// Open checks the options and returns their tools. It reads none of the tree.
func Open(opts Options) (*Toolbox, error) {
	s := config.Default()
	s.Root, s.Engine = cmp.Or(opts.Root, s.Root), cmp.Or(opts.Engine, s.Engine)
	s.Tools, s.AllowOutside = opts.Tools, opts.AllowOutside
	s.Protect, s.Unprotect, s.ExcludeDirs = opts.Protect, opts.Unprotect, opts.ExcludeDirs
	s.Redact, s.RedactPatterns = opts.Redact, opts.RedactPatterns
	s.Budget = cmp.Or(int64(opts.Budget), s.Budget)
	if opts.MaxFileSize != 0 {
		s.LimitFileSize(opts.MaxFileSize)
	}
	s.Timeout, s.MaxDepth, s.Log = cmp.Or(opts.Timeout, s.Timeout), opts.MaxDepth, opts.Log
	s.Cache, s.Memory = cmp.Or(opts.Cache, s.Cache), opts.Memory
	if opts.CacheMemory != 0 {
		s.CacheMemory = &opts.CacheMemory
	}
	s.Workspaces = opts.Workspaces
	open := toolbox.NewLocal
	if s.Workspaces != "" {
		open = toolbox.New
	}
	box, err := open(s)
	if err != nil {
		return nil, err
	}
	return &Toolbox{box}, nil
}

// Close frees all that the toolbox holds. Calls must have returned.
func (t *Toolbox) Close() error {
	t.box.EndSession("")
	return t.box.Close()
}

// A Tool is what a model needs to know to call one.
type Tool struct {
	Name        string
	Description string
	InputSchema json.RawMessage // the JSON Schema of its arguments
	ReadOnly    bool            // it changes nothing
}

// Tools lists the tools on offer.
func (t *Toolbox) Tools() []Tool {
	var list []Tool
	for _, tool := range t.box.Tools() {
		list = append(list, Tool{tool.Name, tool.Description, tool.Schema(), tool.ReadOnly})
	}
	return list
}

// Guidance tells a model which workspaces there are and how to choose one, for
// its system prompt. It is empty if there are none.
func (t *Toolbox) Guidance() string { return t.box.Guidance() }

// WithProgress returns a context whose calls report on work that takes long, such
// as the latest output of remote_bash.
func WithProgress(ctx context.Context, progress func(message string)) context.Context {
	return toolbox.WithProgress(ctx, func(news *toolbox.Reply) { progress(news.Text) })
}

// A Reply is a tool's answer.
type Reply struct {
	// Text is the whole answer, for the model.
	Text string
	// Structured is the same answer as a JSON object, for programs. It is nil
	// from the remote_* tools.
	Structured json.RawMessage
	// Image is set, with its MIMEType, when remote_read is given a picture.
	Image    []byte
	MIMEType string
}

// Call runs a tool. Its arguments are the model's JSON, as a json.RawMessage,
// []byte or string, or else any value that encodes to a JSON object.
//
// An error's message names the cause and the remedy, and is meant for the model too.
func (t *Toolbox) Call(ctx context.Context, tool string, arguments any) (*Reply, error) {
	var raw []byte
	switch arguments := arguments.(type) {
	case json.RawMessage:
		raw = arguments
	case []byte:
		raw = arguments
	case string:
		raw = []byte(arguments)
	default:
		var err error
		if raw, err = json.Marshal(arguments); err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", tool, err)
		}
	}
	answer, err := t.box.Call(ctx, "", tool, raw)
	if err != nil {
		return nil, err
	}
	r := &Reply{Text: answer.Text, Image: answer.Image, MIMEType: answer.MIMEType}
	if answer.Result != nil {
		r.Structured = args.Encode(answer.Result)
	}
	return r, nil
}
