package httpd

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

// load reads words such as --port=1 as flags, and such as PORT=1 as variables.
func load(t *testing.T, words ...string) (Settings, error) {
	s := Default()
	flags := s.Flags()
	for _, word := range words {
		if name, value, _ := strings.Cut(word, "="); !strings.HasPrefix(name, "--") {
			t.Setenv(VariablePrefix+name, value)
		} else if err := flags.Parse([]string{word}); err != nil {
			t.Fatal(err)
		}
	}
	err := s.Load(flags)
	return s, err
}

func TestFlagsWinOverVariables(t *testing.T) {
	file := filepath.Join(testenv.Tree(t, map[string]string{"token": "\uFEFFfrom-file\r\n"}), "token")
	got, err := load(t, "HOST=0.0.0.0", "PORT=1", "--port=2", "TOKEN=t", "--token-file="+file,
		"ALLOWED_ORIGINS=http://a.test,http://b.test", "MAX_SESSIONS=3", "SESSION_IDLE_MS=4")
	want := Default()
	want.Host, want.Port, want.Tokens, want.TokenFile = "0.0.0.0", 2, only("from-file"), file
	want.AllowedOrigins, want.MaxSessions, want.SessionIdleMS = []string{"http://a.test", "http://b.test"}, 3, 4
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnInvalidSettingIsNamed(t *testing.T) {
	for words, want := range map[string]string{
		"":                                  "",
		"HOST=::1":                          "",
		"HOST=[::1]":                        "",
		"HOST=localhost":                    "",
		"HOST=0.0.0.0 TOKEN=t":              "",
		"HOST=0.0.0.0 --no-auth":            "",
		"HOST=0.0.0.0":                      "needs a token",
		"HOST=::":                           "needs a token",
		"--host=search.test":                "needs a token",
		"--host=":                           "SIGNAL_GREP_MCP_HOST",
		"HOST=localhost:3000":               "the port goes in --port",
		"PORT=http":                         `SIGNAL_GREP_MCP_PORT: "http" is not a whole number`,
		"PORT=65536":                        "SIGNAL_GREP_MCP_PORT",
		"MAX_SESSIONS=0":                    "SIGNAL_GREP_MCP_MAX_SESSIONS",
		"SESSION_IDLE_MS=10m":               "SIGNAL_GREP_MCP_SESSION_IDLE_MS",
		"SESSION_IDLE_MS=-1":                "SIGNAL_GREP_MCP_SESSION_IDLE_MS",
		"--max-calls=0":                     "--max-calls",
		"ALLOWED_ORIGINS=*":                 "SIGNAL_GREP_MCP_ALLOWED_ORIGINS",
		"ALLOWED_ORIGINS=app.test":          "SIGNAL_GREP_MCP_ALLOWED_ORIGINS",
		"ALLOWED_ORIGINS=http://app.test/x": "SIGNAL_GREP_MCP_ALLOWED_ORIGINS",
		"ALLOWED_HOSTS=http://search.test":  "SIGNAL_GREP_MCP_ALLOWED_HOSTS",
		"TOKEN=s3cret\n":                    "printable ASCII",
		"TOKEN=s3cret --no-auth":            "cannot go with a token",
		"TOKEN_FILE=missing":                "--token-file",
	} {
		t.Run(words, func(t *testing.T) {
			_, err := load(t, strings.FieldsFunc(words, func(r rune) bool { return r == ' ' })...)
			if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret")) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
