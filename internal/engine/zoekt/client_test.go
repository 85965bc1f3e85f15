package zoekt

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
)

const token = "s3cret-token"

// mock isFresh one repository, and leaves searches to a handler. It stands in
// where a real server cannot be made to misbehave.
func mock(t *testing.T, search http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/api/list":
			fmt.Fprint(w, `{"List":{"Repos":[{"Repository":{"Name":"r"}}]}}`)
		default:
			search(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func says(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func holding(names ...string) string {
	for i, name := range names {
		names[i] = fmt.Sprintf(`{"Repository":"r","FileName":%q,"Content":%q}`, name,
			base64.StdEncoding.EncodeToString([]byte("needle\n")))
	}
	return `{"Result":{"Files":[` + strings.Join(names, ",") + `]}}`
}

func TestAFailingServerMakesItPartial(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a redirect was followed")
	}))
	defer elsewhere.Close()
	good := mock(t, says(200, holding("a.txt", "../up.txt", "/abs.txt", ".env")))
	for want, handler := range map[string]http.HandlerFunc{
		"crashed or are still loading": says(200, `{"Result":{"Crashes":1,"Files":null}}`),
		"stopped at its time limit":    says(200, `{"Result":{"ShardsSkipped":3}}`),
		"(bad Bearer [token])":         says(500, `{"Error":"bad Bearer `+token+`"}`),
		"check the workspace's token":  says(403, token),
		"-rpc flag":                    says(200, "<html>"),
		"JSON API":                     says(200, `{"Result":{"Files":7}}`),
		"as Zoekt's":                   says(200, `{}`),
		"failed (unexpected EOF)":      says(200, `{"Result":{"Files":[{"Repo`),
		"more than is allowed": says(200,
			`{"Result":{"Files":[{"Content":"`+strings.Repeat("A", slack+4*maxFileSize)),
		"redirects are not followed": http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
	} {
		tree := open(t, Options{URLs: []string{good, mock(t, handler)}, Token: token})
		rows, seen := enginetest.Search(t, tree, enginetest.Query(t, "needle", match.Options{}))
		account := fmt.Sprint(seen)
		if fmt.Sprint(rows) != "[r/a.txt:1:needle]" || seen.Complete() || !strings.Contains(account, want) ||
			strings.Contains(account, token) {
			t.Errorf("want %q, got %q and %s", want, rows, account)
		}
	}
}

func TestASilentServerHoldsUpNoOther(t *testing.T) {
	silent := mock(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	tree := open(t, Options{URLs: []string{silent, mock(t, says(200, holding("a.txt")))}, Token: token})
	if _, err := tree.ReadFile(t.Context(), "r/a.txt"); err != nil {
		t.Error(err)
	}
	q := enginetest.Query(t, "needle", match.Options{})
	// The deadline passes once the other server has answered.
	ctx := testenv.ExpireAfter(math.MaxInt64)
	seen, err := tree.Search(ctx, q, func(*search.Hit) error {
		ctx.Expire()
		return nil
	})
	if err != nil || seen.Matched != 1 || !seen.TimedOut ||
		!strings.Contains(fmt.Sprint(seen.Gaps()), "did not answer in time") {
		t.Errorf("got %+v, %v", seen, err)
	}
	enough := errors.New("enough")
	if _, err := tree.Search(t.Context(), q, func(*search.Hit) error { return enough }); !errors.Is(err, enough) {
		t.Errorf("the callback's error became %v", err)
	}
}

func TestBadOptions(t *testing.T) {
	for _, opts := range []Options{
		{}, {URLs: []string{"ftp://u:" + token + "@127.0.0.1"}}, {URLs: []string{"http://127.0.0.1"}, Token: token + "\nx"},
	} {
		if _, err := New(opts); err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("New(%q) = %v", opts.URLs, err)
		}
	}
}

func TestAnOmissionMayHaveAnyReason(t *testing.T) {
	for content, want := range map[string]string{
		omissionMark + "document size 9000 larger than limit 100": "too large for Zoekt to index",
		omissionMark + "file size smaller than 3":                 "too short for Zoekt to index",
		omissionMark + "number of trigrams exceeds 20000":         "too varied for Zoekt to index",
		omissionMark + "a reason of tomorrow":                     "not indexed by Zoekt",
		omissionMark + "binary\nis how this real file starts":     "",
		"the size of a real file":                                 "",
	} {
		if omitted, ok := parseOmission(&file{}, []byte(content)); omitted.why != want || ok != (want != "") {
			t.Errorf("%q: %q, %v; want %q", content, omitted.why, ok, want)
		}
	}
}
