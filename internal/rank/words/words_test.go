package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPHeader":     "parse http header",
		"__init__ MAX_SIZE":   "init max size",
		"userIDs URLsOnly":    "user ids urls only",
		"HTTPAsset sha256sum": "http asset sha 256 sum",
		"isIPv6 TLSv1":        "is ipv 6 tlsv 1",
		"0xDEADbeef":          "0xdeadbeef",
		"GrößeÄndern":         "größe ändern",
		"cafe\u0301 ＡＰＩ":      "café api",
		"发送HTTP请求。":           "发 送 http 请 求",
		"サーバー":                "サ ー バ ー",
		"a\xffb":              "a b",
		"-> ()":               "",
	} {
		if got := strings.Join(Split(nil, text), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNext(t *testing.T) {
	var got []string
	for token, rest := Next([]byte("a_1.[Zé]@z9 `")); len(token) > 0; token, rest = Next(rest) {
		got = append(got, string(token))
	}
	if want := []string{"a_1", "Zé", "z9"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFormsShareAStemAndWordsDoNot(t *testing.T) {
	owners := map[string]string{}
	for _, group := range []string{
		"retry retries retried retrying", "validate validates validator validation valid", "map maps mapped mapping",
		"route routes router routing", "serialize serializer serialization serializing", "parse parser parsed parsing",
		"class classes", "status statuses", "process processes processor processing", "cache caches cached caching",
		"connect connection connector connected", "configure configuration configured", "cancel cancelled cancellation",
		"handle handler handlers handling", "key keys", "string strings", "str", "state states", "session sessions", "use uses",
	} {
		forms := strings.Fields(group)
		stem := Stem(forms[0])
		for _, form := range forms {
			if got := Stem(form); got != stem {
				t.Errorf("%s gives %q, but %s gives %q", form, got, forms[0], stem)
			}
		}
		if other := owners[stem]; other != "" {
			t.Errorf("%s and %s share the stem %q", other, forms[0], stem)
		}
		owners[stem] = forms[0]
	}
}

// The plain searches of a ranking rely on this.
func TestStemIsAPrefix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields("a b ll pp s y e ie ing ed er ation ization ment é 中")
	for range 5000 {
		word := ""
		for range 1 + random.IntN(5) {
			word += pieces[random.IntN(len(pieces))]
		}
		if stem := Stem(word); stem == "" || !strings.HasPrefix(word, stem) {
			t.Fatalf("Stem(%q) = %q", word, stem)
		}
	}
}

func TestHyphenatedNames(t *testing.T) {
	text := []byte("-x --ignore-paths=a-b, x-sqrt (X-Forwarded-For) - no-such-rule- ok-")
	var got []string
	EachHyphenated(text, func(start, end int) { got = append(got, string(text[start:end])) })
	if want := []string{"ignore-paths", "Forwarded-For", "no-such-rule"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachKey(t *testing.T) {
	var got, want []Key
	EachKey("openWebSockets", func(key Key) { got = append(got, key) })
	for _, word := range strings.Fields("opening web openweb socket websocket openwebsocket") {
		want = append(want, KeyOf(word))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestSpellingsGoBothWays(t *testing.T) {
	for group := range strings.SplitSeq(spellings, ";") {
		forms := strings.Fields(group)
		for _, from := range forms {
			for _, to := range forms {
				if Stem(from) != Stem(to) && !slices.Contains(Spellings(from), to) {
					t.Errorf("%s does not lead to %s, but to %v", from, to, Spellings(from))
				}
			}
		}
	}
}
