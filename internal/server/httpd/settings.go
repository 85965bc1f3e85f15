package httpd

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/sigrep/sigrep/internal/server/queue"
)

// VariablePrefix begins the name of each variable that the server reads.
const VariablePrefix = "SIGNAL_GREP_MCP_"

// Settings are the choices that concern HTTP alone.
type Settings struct {
	Host           string
	Port           int
	AllowedOrigins []string
	AllowedHosts   []string
	MaxSessions    int
	SessionIdleMS  int
	MaxCalls       int
	MaxQueue       int
	// Tokens come from TokenFile or a variable. No flag takes one, since other
	// users can read a command line.
	Tokens      []Token
	TokenFile   string
	NoAuth      bool
	RemoteTools bool
}

// Default returns the settings of a user who has chosen nothing.
func Default() Settings {
	return Settings{
		Host: "127.0.0.1", Port: 3000, MaxSessions: 100, SessionIdleMS: 600_000,
		// One search can use every core, so more at once would only add memory.
		MaxCalls: queue.DefaultSearches(), MaxQueue: 256,
	}
}

// Flags returns a flag for each setting, to be parsed into s.
func (s *Settings) Flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("serve", pflag.ContinueOnError)
	flags.StringVar(&s.Host, "host", s.Host, "listen on this `address`")
	flags.IntVar(&s.Port, "port", s.Port, "listen on this `port`; 0 takes a free one")
	flags.StringSliceVar(&s.AllowedOrigins, "allowed-origins", nil,
		"let web pages from these `origins` call the server")
	flags.StringSliceVar(&s.AllowedHosts, "allowed-hosts", nil,
		"accept these `names` in the Host header, besides loopback's")
	flags.IntVar(&s.MaxSessions, "max-sessions", s.MaxSessions, "keep at most this many `sessions`")
	flags.IntVar(&s.SessionIdleMS, "session-idle-ms", s.SessionIdleMS,
		"end a session after this many idle `milliseconds`")
	flags.IntVar(&s.MaxCalls, "max-calls", s.MaxCalls, "run at most this many `searches` at once")
	flags.IntVar(&s.MaxQueue, "max-queue", s.MaxQueue, "let at most this many `searches` wait their turn")
	flags.StringVar(&s.TokenFile, "token-file", "",
		"require a bearer token from this `file`, which has one, or lines of NAME TOKEN (or set "+VariablePrefix+"TOKEN)")
	flags.BoolVar(&s.NoAuth, "no-auth", false,
		"listen beyond loopback with no token, behind a gateway that authenticates")
	flags.BoolVar(&s.RemoteTools, "remote-tools", false,
		"allow SSH workspaces and the remote_* tools, which run callers' commands")
	return flags
}

func variable(flag string) string {
	return VariablePrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// valueKinds says in words what a flag of each type takes.
var valueKinds = map[string]string{
	"int": "a whole number", "bool": "true or false", "stringSlice": "a comma-separated list",
}

// Load fills in each setting that its flag, from Flags, did not give from its
// variable, and then validates them all.
func (s *Settings) Load(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		given := strings.TrimSpace(os.Getenv(variable(f.Name)))
		if given != "" && !f.Changed && f.Value.Set(given) != nil {
			err = errors.Join(err, fmt.Errorf("%s: %q is not %s", variable(f.Name), given, valueKinds[f.Value.Type()]))
		}
	})
	if err != nil {
		return err
	}
	if err := s.loadTokens(flags.Changed("token-file")); err != nil {
		return err
	}
	return s.Validate()
}

func (s *Settings) loadTokens(fileIsFromFlag bool) (err error) {
	secret := os.Getenv(variable("token"))
	switch {
	case s.TokenFile != "" && secret != "" && !fileIsFromFlag:
		return invalid("token-file", "cannot go with %s", variable("token"))
	case s.TokenFile != "":
		s.Tokens, err = readTokens(s.TokenFile)
		if err != nil {
			return invalid("token-file", "%w", err)
		}
	case secret != "" && !fileIsFromFlag:
		token, err := newToken("", secret)
		if err != nil {
			return fmt.Errorf("%s: %w", variable("token"), err)
		}
		s.Tokens = []Token{token}
	}
	return nil
}

func invalid(flag, format string, a ...any) error {
	return fmt.Errorf("--%s (%s): %w", flag, variable(flag), fmt.Errorf(format, a...))
}

// Validate names the first setting that is wrong.
func (s *Settings) Validate() error {
	const year = 365 * 24 * 3600 * 1000
	for _, n := range []struct {
		flag        string
		value       int
		least, most int64
	}{
		{"port", s.Port, 0, 65535},
		{"max-sessions", s.MaxSessions, 1, 1e6},
		{"session-idle-ms", s.SessionIdleMS, 1, year},
		{"max-calls", s.MaxCalls, 1, 1e4},
		{"max-queue", s.MaxQueue, 0, 1e6},
	} {
		if int64(n.value) < n.least || int64(n.value) > n.most {
			return invalid(n.flag, "%d is not between %d and %d", n.value, n.least, n.most)
		}
	}
	for _, origin := range s.AllowedOrigins {
		_, ok := canonicalOrigin(origin)
		if !ok && strings.TrimSpace(origin) != "" {
			return invalid("allowed-origins", "%q is not an origin such as https://app.example.com", origin)
		}
	}
	for _, host := range s.AllowedHosts {
		if strings.ContainsAny(host, "/*@") {
			return invalid("allowed-hosts", "%q is not a name such as search.example.com", host)
		}
	}
	switch {
	case len(s.Tokens) > 0 && s.NoAuth:
		return invalid("no-auth", "cannot go with a token")
	case s.Host == "" || hostName(s.Host) != strings.ToLower(strings.Trim(s.Host, "[]")):
		return invalid("host", "%q is not an address or a name; the port goes in --port", s.Host)
	case len(s.Tokens) == 0 && !s.NoAuth && !isLoopback(s.Host):
		return invalid("host", "%s is beyond loopback, so it needs a token in %s or --token-file, "+
			"or else --no-auth behind a gateway", s.Host, variable("token"))
	}
	return nil
}

// Listen opens the address that the settings name.
func (s *Settings) Listen() (net.Listener, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	l, err := net.Listen("tcp", net.JoinHostPort(hostName(s.Host), strconv.Itoa(s.Port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --host or --port", err)
	}
	return l, nil
}

func (s *Settings) sessionIdle() time.Duration {
	return time.Duration(s.SessionIdleMS) * time.Millisecond
}

// canonicalOrigin spells an origin as a browser does.
func canonicalOrigin(origin string) (string, bool) {
	origin = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(origin)), "/")
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host || strings.Contains(origin, "*") {
		return "", false
	}
	return strings.TrimSuffix(origin, map[string]string{"http": ":80", "https": ":443"}[u.Scheme]), true
}

// hostName drops the port and the brackets of an address.
func hostName(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return strings.Trim(address, "[]")
}

func isLoopback(address string) bool {
	host := hostName(address)
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
