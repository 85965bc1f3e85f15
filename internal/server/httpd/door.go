package httpd

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
)

// A door decides which requests may come in.
type door struct {
	origins, hosts map[string]bool
	// token is a hash, so that a comparison does not reveal even the length.
	token *[sha256.Size]byte
}

func newDoor(s Settings) *door {
	d := &door{origins: map[string]bool{}, hosts: map[string]bool{}}
	for _, origin := range s.AllowedOrigins {
		if origin, ok := canonicalOrigin(origin); ok {
			d.origins[origin] = true
		}
	}
	for _, host := range s.AllowedHosts {
		if host = hostName(host); host != "" {
			d.hosts[host] = true
		}
	}
	if s.Token != "" {
		d.token = new(sha256.Sum256([]byte(s.Token)))
	}
	return d
}

// checkOrigin refuses a web page that is not listed, and lets a listed one read the reply.
func (d *door) checkOrigin(w http.ResponseWriter, r *http.Request) *refusal {
	w.Header().Set("Vary", "Origin")
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return nil
	}
	if len(origins) > 1 || !d.origins[origins[0]] {
		return &refusal{http.StatusForbidden, "origin", fmt.Sprintf("the origin %.100q is not allowed; the server's owner can list it in %s", origins[0], variable("allowed-origins"))}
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
func (d *door) checkHost(r *http.Request) *refusal {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	anyName := len(d.hosts) == 0 && local != nil && !isLoopback(local.String())
	if anyName || isLoopback(r.Host) || d.hosts[hostName(r.Host)] {
		return nil
	}
	return &refusal{http.StatusForbidden, "host", fmt.Sprintf("the host %.100q is not allowed; the server's owner can list it in %s", r.Host, variable("allowed-hosts"))}
}

func (d *door) checkToken(r *http.Request) *refusal {
	if d.token == nil {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	if subtle.ConstantTimeCompare(given[:], d.token[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	return &refusal{http.StatusUnauthorized, "token", "the token is missing or wrong; send Authorization: Bearer TOKEN"}
}
