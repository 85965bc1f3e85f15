package httpd

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
)

// An access decides which requests are let in: by origin, by host and by token.
type access struct {
	origins, hosts map[string]bool
	// tokens is nil if the server needs none.
	tokens atomic.Pointer[[]Token]
}

func newAccess(s Settings) *access {
	a := &access{origins: map[string]bool{}, hosts: map[string]bool{}}
	for _, origin := range s.AllowedOrigins {
		if origin, ok := canonicalOrigin(origin); ok {
			a.origins[origin] = true
		}
	}
	for _, host := range s.AllowedHosts {
		host = hostName(host)
		if host != "" {
			a.hosts[host] = true
		}
	}
	if len(s.Tokens) > 0 {
		a.tokens.Store(&s.Tokens)
	}
	return a
}

// checkOrigin refuses a web page that is not listed, and lets a listed one read the reply.
func (a *access) checkOrigin(w http.ResponseWriter, r *http.Request) *refusal {
	w.Header().Set("Vary", "Origin")
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return nil
	}
	if len(origins) > 1 || !a.origins[origins[0]] {
		return notListed("origin", origins[0], "allowed-origins")
	}
	w.Header().Set("Access-Control-Allow-Origin", origins[0])
	w.Header().Set("Access-Control-Expose-Headers", sessionHeader+", "+versionHeader+", WWW-Authenticate, Retry-After")
	return nil
}

// answerPreflight reports whether r was a preflight, which carries no token.
// Its origin must have passed.
func answerPreflight(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodOptions || r.Header.Get("Origin") == "" {
		return false
	}
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	// The protocol's Mcp-Param-* headers cannot be listed in advance.
	w.Header().Set("Access-Control-Allow-Headers", strings.Join(r.Header.Values("Access-Control-Request-Headers"), ", "))
	w.Header().Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// checkHost stops DNS rebinding, in which a page's own name comes to mean this
// machine. Beyond loopback the right names are known only if they are listed.
func (a *access) checkHost(r *http.Request) *refusal {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	anyName := len(a.hosts) == 0 && local != nil && !isLoopback(local.String())
	if anyName || isLoopback(r.Host) || a.hosts[hostName(r.Host)] {
		return nil
	}
	return notListed("host", r.Host, "allowed-hosts")
}

func notListed(what, value, flag string) *refusal {
	message := fmt.Sprintf("the %s %.100q is not allowed; the server's owner can list it in %s", what, value, variable(flag))
	return &refusal{http.StatusForbidden, what, message}
}

// authenticate returns the name of the request's token, which may be empty.
func (a *access) authenticate(r *http.Request) (caller string, refused *refusal) {
	tokens := a.tokens.Load()
	if tokens == nil {
		return "", nil
	}
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(strings.TrimSpace(secret)))
	for _, token := range *tokens {
		if subtle.ConstantTimeCompare(given[:], token.hash[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
			return token.Name, nil
		}
	}
	return "", &refusal{http.StatusUnauthorized, "token", "the token is missing or wrong; send Authorization: Bearer TOKEN"}
}
