package zoekt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/sigrep/sigrep/internal/message"
)

const (
	dialTimeout = 5 * time.Second
	// lookupTimeout bounds the finding or reading of one path.
	lookupTimeout = 20 * time.Second
	// slack is the room that any one value of a reply has, besides a file's content.
	slack = 16 << 20
)

var (
	errCrashed  = message.ZoektCrashed.Errorf("has shards that crashed or are still loading")
	errNotZoekt = message.NotZoekt.Errorf(
		"did not answer as Zoekt's JSON API does; it needs zoekt-webserver's -rpc flag")
	errOversize = message.ZoektOversize.Errorf("sent more than is allowed for one file")
)

// A client speaks to one zoekt-webserver.
type client struct {
	base     *url.URL
	token    string
	http     *http.Client
	maxValue int64 // bytes of JSON
}

func newClient(address, token string, maxFileSize int64) (*client, error) {
	// The address is not quoted, since it may hold a password.
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("a server's address must be a URL such as http://127.0.0.1:6070")
	}
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, unicode.IsControl) {
		return nil, errors.New("the token holds a control character")
	}
	transport := &http.Transport{
		DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext, TLSHandshakeTimeout: dialTimeout,
		MaxIdleConnsPerHost: fetchers, IdleConnTimeout: 30 * time.Second, ForceAttemptHTTP2: true,
	}
	// Neither a proxy nor the target of a redirect may read the token.
	if base.Scheme == "https" {
		transport.Proxy = http.ProxyFromEnvironment
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{base, token, &http.Client{Transport: transport, CheckRedirect: stay}, 2*maxFileSize + slack}, nil
}

// describe puts the server's name before what went wrong with it.
func (c *client) describe(err error) error {
	netErr, isNet := errors.AsType[*net.OpError](err)
	switch {
	case isNet:
		// It is not wrapped, since a dial's timeout is not the call's deadline.
		err = message.ZoektUnreachable.Errorf("is unreachable (%v)", netErr.Err)
	case errors.Is(err, context.DeadlineExceeded):
		err = message.ZoektSilent.Errorf("did not answer in time")
	}
	return message.ZoektServer.Errorf("the Zoekt server %s %w", c.base.Host+strings.TrimRight(c.base.Path, "/"), err)
}

// A reply is read as it arrives, so that only one of its values is in memory at once.
type reply struct {
	*json.Decoder
	source   *io.LimitedReader
	maxValue int64
}

// post sends a request, and has read go through the fields of the one object
// that the reply holds under a key. read must consume each field's value.
func (c *client) post(
	ctx context.Context, endpoint string, args any, key string, read func(r *reply, field string) error,
) error {
	body, err := json.Marshal(args)
	if err != nil {
		return err
	}
	address := c.base.JoinPath("api", endpoint).String()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header["Idempotency-Key"] = nil // lets it be sent again if a kept connection has gone
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return c.cause(ctx, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return c.refusal(resp)
	}
	source := &io.LimitedReader{R: resp.Body, N: c.maxValue}
	r, answered := &reply{json.NewDecoder(source), source, c.maxValue}, false
	err = r.fields(func(field string) error {
		if field != key {
			return r.skip()
		}
		answered = true
		return r.fields(func(field string) error { return read(r, field) })
	})
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case err != nil && source.N <= 0:
		return errOversize
	case isSyntax || err == nil && !answered:
		return errNotZoekt
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return c.cause(ctx, err)
	case err == nil:
		_, _ = io.CopyN(io.Discard, source, 1<<10) // so that the connection is kept
	}
	return err
}

// cause explains a broken exchange. An error may quote what the server sent.
func (c *client) cause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	_, isNet := errors.AsType[*net.OpError](err)
	if isNet {
		return err
	}
	return message.ZoektFailed.Errorf("failed (%s)", c.scrub(err.Error()))
}

func (c *client) refusal(resp *http.Response) error {
	status := fmt.Sprintf("%d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	var body struct{ Error string }
	code := resp.StatusCode
	switch {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return message.ZoektRefusedToken.Errorf("answered %s; check the workspace's token", status)
	case code == http.StatusNotFound:
		return errNotZoekt
	case code/100 == 3:
		return message.ZoektRedirected.Errorf(
			"answered %s, and redirects are not followed; configure its final address", status)
	case json.NewDecoder(io.LimitReader(resp.Body, 64<<10)).Decode(&body) == nil && body.Error != "":
		return message.ZoektAnsweredWith.Errorf("answered %s (%s)", status, c.scrub(body.Error))
	}
	return message.ZoektAnswered.Errorf("answered %s", status)
}

// scrub makes a server's words short, and takes the token out of them.
func (c *client) scrub(text string) string {
	if c.token != "" {
		text = strings.ReplaceAll(text, c.token, "[token]")
	}
	return fmt.Sprintf("%.160s", text)
}

// fields calls read at the value of each field of an object.
func (r *reply) fields(read func(field string) error) error {
	return r.within('{', func() error {
		token, err := r.Token()
		if field, ok := token.(string); ok {
			return read(field)
		}
		return err
	})
}

// within calls read at each member of an object or array. null has none.
func (r *reply) within(open json.Delim, read func() error) error {
	if token, err := r.Token(); err != nil || token == nil {
		return err
	} else if token != open {
		return errNotZoekt
	}
	for r.More() {
		r.source.N = r.maxValue
		if err := read(); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}

func (r *reply) skip() error { return r.Decode(new(json.RawMessage)) }

// value decodes the next value.
func (r *reply) value(v any) error {
	err := r.Decode(v)
	_, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	if wrongType {
		return errNotZoekt
	}
	return err
}
