package fuzzy

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRanking(t *testing.T) {
	for _, tt := range []struct{ query, bestFirst, never string }{
		{
			"server", "a/b/Server server.go a/server.go server_test.go serverless.go HTTPServer.go observer.go sever.go server/x.go", "user_event_driver.go s/e/r/v/e/r",
		},
		{"server.go", "a/b/server.go server_test.go http_server.go", "server.txt"},
		{"user_service", "user_service.py UserService.java user-service-test.js", "user.py service.py"},
		{"user service", "UserService.java user/service.go user/service/x.go", "user.go"},
		{"http/server", "net/http/server.go http/x/server.go http/server_test.go http_server.go", "rpc/server.go"},
		{"./net/http/", "net/http/a.go net/http/pprof/a.go", "net/a.go"},
		{`net\url.go`, "net/url.go net/url/url.go", "url.go"},
		{"cfg", "cfg.go config.go", "scaffolding.go cache_of_things.go"},
		{"usc", "UserServiceController.java my_user_service_client.go", "tuples_misc.go"},
		{"serach", "search.go search/a.go", "starch.go"},
		{"transprot", "transport.go transport_test.go", "transient.go"},
		{"i915 gem ctx", "i915_gem_context.c", "i915_gem.c"},
		{"readme", "README.md", "read_overflow_field_memmove.c"},
		{"mian.go", "main.go", "man.c"},
		{"main", "main.go", "mail.go"},
		{"*.go", "a.go a/b.go", "go.mod"},
		{"CAF\u00c9", "cafe\u0301.md a/caf\u00e9.md", "cafe.md"},
		{"文档", "文档.md 中文档案.md", "文.md"},
		{" / ", "", "a a/b"},
	} {
		q := New(tt.query)
		previous := 1 << 30
		for path := range strings.FieldsSeq(tt.bestFirst) {
			score, ok := q.Score(path)
			if !ok || score >= previous {
				t.Errorf("%q: %s scores %d, %v after %d", tt.query, path, score, ok, previous)
			}
			previous = score
		}
		for path := range strings.FieldsSeq(tt.never) {
			if _, ok := q.Score(path); ok {
				t.Errorf("%q matches %s", tt.query, path)
			}
		}
	}
}

func TestPrefilterChangesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(longest int) string {
		alphabet := []rune("aaaabbbbccAB1_-./ \u00e9\u0301")
		text := make([]rune, rng.IntN(longest))
		for i := range text {
			text[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(text)
	}
	matches := 0
	for range 2000 {
		query := random(9)
		fast, plain := New(query), New(query)
		for _, term := range append(plain.terms, plain.joined) {
			if term != nil {
				term.needed = 0
			}
		}
		for range 100 {
			path := random(14)
			got, ok := fast.Score(path)
			want, wantOK := plain.Score(path)
			if got != want || ok != wantOK {
				t.Fatalf("%q on %q: got %d, want %d", query, path, got, want)
			}
			if ok {
				matches++
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d matches", matches)
	}
}
