package httpd

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/testenv"
)

func named(name, secret string) Token {
	token, _ := newToken(name, secret)
	return token
}

func only(secret string) []Token { return []Token{named("", secret)} }

func TestTokenFiles(t *testing.T) {
	dir := t.TempDir()
	read := func(text string) ([]Token, error) {
		testenv.Write(t, dir, "tokens", text)
		return readTokens(filepath.Join(dir, "tokens"))
	}
	for text, want := range map[string][]Token{
		"s3cret\n":  only("s3cret"),
		"#s3cret\n": only("#s3cret"),
		"\ufeff# the team\r\n\r\nada: s3cret1 # laptop\r\n李\ts3cret2\r\n  ada  s3cret3": {
			named("ada", "s3cret1"), named("李", "s3cret2"), named("ada", "s3cret3"),
		},
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"\n":                        "is empty",
		"# ada s3cret\n":            "is empty",
		"a s3cret1\ns3cret2\n":      ":2: want a name and a token",
		"\na b s3cret\n":            ":2: want a name and a token",
		"a s3cret\nb s3cret\n":      ":2: this token is also on line 1",
		"a s3cret1\nb s3cret\u00e9": ":2: a token must be printable ASCII",
	} {
		_, err := read(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestEachCallerIsLoggedAndCanBeRevoked(t *testing.T) {
	dir := testenv.Tree(t, map[string]string{"tokens": "ada s3cret1\nci s3cret2\n"})
	f := start(t, func(s *Settings, _ *timeouts) {
		s.TokenFile = filepath.Join(dir, "tokens")
		s.Tokens, _ = readTokens(s.TokenFile)
	})
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"glob_search","arguments":{"pattern":"a.*"}}}`
	begin := func(token string) string {
		return f.post(initialize, "Authorization", "Bearer "+token).is(t, 200, "sigrep").header.Get(sessionHeader)
	}
	search := func(token, session string) answer {
		return f.post(call, "Authorization", "Bearer "+token, sessionHeader, session)
	}
	adas, cis := begin("s3cret1"), begin("s3cret2")
	search("s3cret1", adas).is(t, 200, "a.txt")
	search("s3cret2", cis).is(t, 200, "a.txt")
	search("s3cret2", adas).is(t, 404, "session not found")
	log, _ := os.ReadFile(f.log)
	first, second, _ := strings.Cut(string(log), "\n")
	if !strings.Contains(first, `"caller":"ada"`) || !strings.Contains(second, `"caller":"ci"`) || strings.Contains(string(log), "s3cret") {
		t.Errorf("the log is:\n%s", log)
	}

	testenv.Write(t, dir, "tokens", "ada s3cret3\nci\n")
	if _, err := f.ReloadTokens(); err == nil {
		t.Error("a half-written file was accepted")
	}
	search("s3cret1", adas).is(t, 200, "a.txt")
	search("s3cret3", adas).is(t, 401, "")

	testenv.Write(t, dir, "tokens", "ada s3cret3\n")
	if n, err := f.ReloadTokens(); n != 1 || err != nil {
		t.Errorf("%d tokens, %v", n, err)
	}
	search("s3cret3", adas).is(t, 200, "a.txt")
	search("s3cret1", adas).is(t, 401, "")
	search("s3cret2", cis).is(t, 401, "")
}
