package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

const revision = "2025-11-25"

// A client is one session. It speaks the protocol by hand, so as to leave the
// cores to the server.
type client struct {
	ctx          context.Context
	http         http.Client
	url, session string
	number       int
	rng          *rand.Rand
	latencies    []time.Duration
}

func connect(ctx context.Context, url string, number int) (*client, error) {
	c := &client{
		ctx:    ctx,
		http:   http.Client{Transport: &http.Transport{}},
		url:    url,
		number: number,
		rng:    rand.New(rand.NewPCG(1, uint64(number))),
	}
	_, err := c.send(http.MethodPost,
		`{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":"`+revision+
			`","capabilities":{},"clientInfo":{"name":"load","version":"1"}}}`)
	if err == nil {
		_, err = c.send(http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return c, err
}

func (c *client) close() error {
	defer c.http.CloseIdleConnections()
	_, err := c.send(http.MethodDelete, "")
	return err
}

func (c *client) send(method, message string) ([]byte, error) {
	req, err := http.NewRequestWithContext(c.ctx, method, c.url, strings.NewReader(message))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {revision}, "Mcp-Session-Id": {c.session},
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if c.session == "" {
		c.session = resp.Header.Get("Mcp-Session-Id")
	}
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("%s: %s", resp.Status, body)
	}
	return body, err
}

// expect calls a tool, and returns its text if that holds every one of parts, in
// which ^ and $ stand for its start and end.
func (c *client) expect(tool, arguments string, parts ...string) (string, error) {
	started := time.Now()
	body, err := c.send(http.MethodPost, fmt.Sprintf(
		`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`,
		len(c.latencies), tool, arguments))
	if err != nil {
		return "", err
	}
	c.latencies = append(c.latencies, time.Since(started))
	var reply struct {
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	_, event, _ := bytes.Cut(body, []byte("data: "))
	if json.Unmarshal(event, &reply) != nil || reply.Result.IsError || len(reply.Result.Content) != 1 {
		return "", fmt.Errorf("%s %s failed: %s", tool, arguments, body)
	}
	text := reply.Result.Content[0].Text
	for _, part := range parts {
		if !strings.Contains("^"+text+"$", part) {
			return "", fmt.Errorf("%s %s: no %q in the answer:\n%s", tool, arguments, part, text)
		}
	}
	return text, nil
}
