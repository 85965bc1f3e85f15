package httpd

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxBodyBytes = 16 << 20
	// A body over smallBodyBytes needs one of maxLargeBodies slots, which bounds
	// the memory that many clients can take together.
	smallBodyBytes = 64 << 10
	maxLargeBodies = 4
	// exchangeHeader ties a message to its POST: of the request, the SDK hands on
	// only the headers.
	exchangeHeader = "Sigrep-Exchange"
)

// An exchange is a POST in progress.
type exchange struct {
	// ctx ends when the client goes away.
	ctx context.Context
	// caller is the name of its token.
	caller string
	// reservation is held for the session that this POST may begin.
	reservation *reservation
}

func (s *Server) servePost(
	handler http.Handler, w http.ResponseWriter, r *http.Request, caller string, maybeInitialize bool,
) *refusal {
	release, refused := s.readBody(r)
	defer release()
	if refused != nil {
		return refused
	}
	x := &exchange{ctx: r.Context(), caller: caller}
	if maybeInitialize {
		x.reservation = s.sessions.reserve()
		if x.reservation == nil {
			return &refusal{http.StatusServiceUnavailable, "sessions", fmt.Sprintf(
				"too many sessions: the limit is %d; try again later, or use protocol revision %s, which needs none",
				s.sessions.limit, firstStateless)}
		}
		defer x.reservation.release()
	}
	id := rand.Text()
	r.Header.Set(exchangeHeader, id)
	s.exchanges.Store(id, x)
	defer s.exchanges.Delete(id)
	handler.ServeHTTP(w, r)
	return nil
}

// exchangeOf returns nil if the request's POST is over.
func (s *Server) exchangeOf(req mcp.Request) *exchange {
	extra := req.GetExtra()
	if extra == nil {
		return nil
	}
	found, _ := s.exchanges.Load(extra.Header.Get(exchangeHeader))
	x, _ := found.(*exchange)
	return x
}

// readBody takes the whole body in, so that a slow client holds nothing but its
// connection. release must be called once the body is no longer needed.
func (s *Server) readBody(r *http.Request) (release func(), refused *refusal) {
	release = func() {}
	tooLarge := &refusal{http.StatusRequestEntityTooLarge, "body",
		fmt.Sprintf("the request body is over the limit of %d MiB", maxBodyBytes>>20)}
	if r.ContentLength > maxBodyBytes {
		return release, tooLarge
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, r.Body, smallBodyBytes+1)
	if err == nil {
		select {
		case s.largeBodies <- struct{}{}:
			release = func() { <-s.largeBodies }
		default:
			return release, &refusal{http.StatusServiceUnavailable, "busy",
				"busy: too many large requests at once; try again shortly"}
		}
		_, err = io.CopyN(&body, r.Body, maxBodyBytes-smallBodyBytes)
		if err == nil {
			return release, tooLarge
		}
	}
	if !errors.Is(err, io.EOF) {
		return release, &refusal{http.StatusRequestTimeout, "slow", "the request body did not all arrive in time"}
	}
	r.Body = io.NopCloser(&body)
	return release, nil
}
