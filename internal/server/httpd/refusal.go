package httpd

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

// A refusal is a request that was turned away before it reached MCP.
type refusal struct {
	status  int
	reason  string // one word, for the metrics
	message string
}

// write answers at once, without waiting for the body, and ends the connection.
func (f *refusal) write(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	switch f.status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", `Bearer realm="sigrep"`)
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "5")
	}
	header.Set("Connection", "close")
	header.Set("Content-Type", "text/plain; charset=utf-8")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Length", strconv.Itoa(len(f.message)+1))
	control := http.NewResponseController(w)
	_ = control.EnableFullDuplex()
	w.WriteHeader(f.status)
	fmt.Fprintln(w, f.message)
	_ = control.Flush()
	// Many clients read nothing until they have sent everything, and would see a
	// broken pipe in place of the reason.
	_ = control.SetReadDeadline(time.Now().Add(2 * time.Second))
	_, _ = io.CopyN(io.Discard, r.Body, 4*maxBodyBytes)
}
