package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"strconv"
)

// A server is a running language server, asked one thing at a time.
type server struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     *textproto.Reader
	lastID  int
	// busy says that the server has told of work that it must finish before its answers are whole.
	busy bool
}

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *refusal
}

// A refusal is an error with which a server answers a request.
type refusal struct{ Message string }

func (r *refusal) Error() string { return r.Message }

type object = map[string]any

func startServer(ctx context.Context, dir string, words []string, settings string) (*server, error) {
	s := &server{command: exec.CommandContext(ctx, words[0], words[1:]...)}
	s.command.Dir = dir
	in, err := s.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := s.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.in, s.out = in, textproto.NewReader(bufio.NewReader(out))
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	if err := s.initialize(dir, settings); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *server) initialize(dir, settings string) error {
	var about struct{ ServerInfo struct{ Name string } }
	err := s.call("initialize", object{
		"processId":             nil,
		"rootUri":               uriOf(dir),
		"workspaceFolders":      []object{{"uri": uriOf(dir), "name": "project"}},
		"initializationOptions": json.RawMessage(settings),
		"capabilities": object{
			"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}},
			"experimental": object{"serverStatusNotification": true},
		},
	}, &about)
	if err != nil {
		return err
	}
	if err := s.notify("initialized", object{}); err != nil {
		return err
	}
	// The others finish loading a file before they answer about it.
	for s.busy = about.ServerInfo.Name == "rust-analyzer"; s.busy; {
		if _, err := s.receive(); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) stop() {
	_ = s.command.Process.Kill() // it has nothing to save
	_ = s.command.Wait()
}

func (s *server) send(fields object) error {
	fields["jsonrpc"] = "2.0"
	body, err := json.Marshal(fields)
	if err == nil {
		_, err = fmt.Fprintf(s.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}

func (s *server) notify(method string, params any) error {
	return s.send(object{"method": method, "params": params})
}

func (s *server) call(method string, params, result any) error {
	s.lastID++
	if err := s.send(object{"id": s.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		m, err := s.receive()
		switch {
		case err != nil:
			return err
		case m.Method != "" || string(m.ID) != strconv.Itoa(s.lastID):
		case m.Error != nil:
			return fmt.Errorf("%s: %w", method, m.Error)
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
}

// receive reads one message. It agrees to whatever the server asks.
func (s *server) receive() (m message, err error) {
	header, err := s.out.ReadMIMEHeader()
	if err != nil {
		return m, fmt.Errorf("the server stopped: %w", err)
	}
	size, err := strconv.Atoi(header.Get("Content-Length"))
	if err != nil {
		return m, err
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.out.R, body); err != nil {
		return m, err
	}
	if err := json.Unmarshal(body, &m); err != nil {
		return m, err
	}
	switch {
	case m.Method == "experimental/serverStatus":
		var status struct{ Quiescent bool }
		err = json.Unmarshal(m.Params, &status)
		s.busy = !status.Quiescent
	case m.Method != "" && m.ID != nil:
		err = s.send(object{"id": m.ID, "result": nil})
	}
	return m, err
}
