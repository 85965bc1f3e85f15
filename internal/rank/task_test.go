package rank

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/testenv"
)

// shop is a small project. Its reports below share more words with shop/orders.py than with their answers.
var shop = map[string]string{
	"shop/orders.py": `"""Orders: placing an order, and what a customer sees at checkout."""

def place_order(customer, cart):
    """Place the customer's order at checkout."""
    return submit(cart)

def cancel_order(order):
    order.state = "cancelled"
`,
	"shop/core/util.py": `def pad(text):
    return text.ljust(8)

def squeeze(rows):
    first = rows[0]
    return first + 1

def limit(n):
    if n > 9:
        raise ValueError("that is more than we can hold: %d" % n)
`,
	"shop/web/util.py": "def squeeze(rows):\n    return rows\n",
	"shop/ledger.py": `class Ledger:
    def flush(self):
        self.rows = []

class Journal:
    def flush(self):
        self.rows = []
`,
	"tests/test_orders.py": "def test_checkout():\n    # a customer places an order at checkout\n    place_order(1, 2)\n",
	"docs/orders.md":       "# Checkout\nA customer places an order at checkout.\n",
}

func describe(p Place) string {
	why := p.Why
	why.Words = nil
	return fmt.Sprintf("%s %s line %d %+v", p.Path, p.Symbol, p.Excerpt[0].Number, why)
}

func TestWhatLeadsToAPlace(t *testing.T) {
	const title = "Something odd at checkout\n\n"
	tree := open(t, testenv.Tree(t, shop))
	for _, tt := range []struct {
		from, body string
		want       Place
	}{
		{
			"a frame", "Traceback (most recent call last):\n" +
				"  File \"/venv/site-packages/shop/core/util.py\", line 5, in squeeze\nIndexError",
			Place{Path: "shop/core/util.py", Symbol: "squeeze", Excerpt: []Line{{Number: 5}}, Why: Why{Frame: true, Line: 5}},
		},
		{
			"a frame of another version, on Windows", `  File "C:\app\shop\core\util.py", line 2, in squeeze`,
			Place{Path: "shop/core/util.py", Symbol: "squeeze", Excerpt: []Line{{Number: 4}}, Why: Why{Frame: true}},
		},
		{
			"a link", "See https://example.com/o/r/blob/main/shop/core/util.py#L2",
			Place{Path: "shop/core/util.py", Symbol: "pad", Excerpt: []Line{{Number: 2}}, Why: Why{Line: 2}},
		},
		{
			"a message", "```\nValueError: that is more than we can hold: 12\n```",
			Place{Path: "shop/core/util.py", Symbol: "limit", Excerpt: []Line{{Number: 10}}, Why: Why{Quoted: true}},
		},
		{
			"a qualified name", "It happens after `Journal.flush()`.",
			Place{Path: "shop/ledger.py", Symbol: "Journal.flush", Excerpt: []Line{{Number: 6}}, Why: Why{Named: true}},
		},
	} {
		found := find(t, New(0), tree, title+tt.body, 10)
		if got, want := describe(found.Places[0]), describe(tt.want); got != want {
			t.Errorf("%s:\n got %s\nwant %s", tt.from, got, want)
		}
	}
}

func TestANameWithHyphensLeadsToItsString(t *testing.T) {
	tree := open(t, testenv.Tree(t, map[string]string{
		"a.py": "def check(node):\n    report(node, 'import', 'unused')\n",
		"z.py": "def check(node):\n    report(node, 'unused-import')\n",
	}))
	if got := find(t, New(0), tree, "False positive\n\nI get unused-import here.", 10).Files; got[0] != "z.py" {
		t.Errorf("got %v", got)
	}
}

func TestAFileHasSeveralPlaces(t *testing.T) {
	found := find(t, New(0), open(t, testenv.Tree(t, shop)), "Fix `place_order` and `cancel_order` losing the cart", 10)
	if a, b := found.Places[0], found.Places[1]; a.Symbol != "place_order" || b.Symbol != "cancel_order" {
		t.Errorf("got %s and %s", describe(a), describe(b))
	}
	if len(slices.Compact(slices.Sorted(slices.Values(found.Files)))) != len(found.Files) {
		t.Errorf("the files are not distinct: %v", found.Files)
	}
}

func TestADrawingIsNotRanked(t *testing.T) {
	tree := open(t, testenv.Tree(t, map[string]string{
		"ext/netrc.ai": "%PDF-1.5\n%\xe2\xe3\xcf\xd3\n1 0 obj <</Entry /Empty netrc>>\n",
		"logo.eps":     "%!PS-Adobe-3.0 EPSF-3.0\n/entry empty def\n",
		"auth.py":      "# netrc\n",
	}))
	if got := find(t, New(0), tree, "empty netrc entry", 10).Files; !slices.Equal(got, []string{"auth.py"}) {
		t.Errorf("got %v", got)
	}
}

func TestHistoryDecidesBetweenEquals(t *testing.T) {
	const code = "func draw() {\n\tpaint(screen)\n}\n"
	root := testenv.Tree(t, map[string]string{"a.go": code, "z.go": code})
	g, err := guard.New(root, guard.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ranker := New(1 << 20)
	defer ranker.Close()
	first := func(revision string) string {
		req := Request{Text: "Fix the screen flickering", Git: host.Local{Guard: g}, Revision: revision}
		found, err := ranker.Find(t.Context(), open(t, root), req)
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(found.Places[0].Path, " ", found.Places[0].Why.Commits)
	}
	if got := first(""); got != "a.go false" {
		t.Errorf("outside a repository, got %s", got)
	}
	testenv.Git(t, root, "init", "-q")
	if got := first(""); got != "a.go false" {
		t.Errorf("before the first commit, got %s", got)
	}
	for _, commit := range [][2]string{{"", "Begin"}, {"z.go", "Stop the screen flicker"}, {"a.go", "Tidy up"}} {
		if commit[0] != "" {
			testenv.Write(t, root, commit[0], code+"\n")
		}
		testenv.Git(t, root, "add", "-A")
		testenv.Git(t, root, "commit", "-qm", commit[1])
	}
	if now, before := first(""), first("HEAD~2"); now != "z.go true" || before != "a.go false" {
		t.Errorf("got %s now, and %s before the commit", now, before)
	}
}

// longReport returns a task of nearly the greatest size, with thousands of different words and names.
func longReport(title, end string) string {
	var text strings.Builder
	text.WriteString(title + "\n")
	for i := 0; text.Len() < task.MaxBytes-len(end)-100; i++ {
		word := strings.Map(func(digit rune) rune { return digit - '0' + 'k' }, fmt.Sprint(i))
		fmt.Fprintf(&text, "INFO worker%s.run%s() took a while, see pkg/%s.py\n", word, word, word)
	}
	return text.String() + end
}

func TestTheLongestTaskIsReadToItsEnd(t *testing.T) {
	files := randomFiles(4, 120)
	maps.Copy(files, shop)
	tree := open(t, testenv.Tree(t, files))
	small := New(0)
	small.limits.whole.files, small.limits.sample, small.limits.shortlist.files = 50, 50, 12
	for name, end := range map[string]string{
		"squeeze": `  File "/srv/shop/core/util.py", line 5, in squeeze`,
		"limit":   "ValueError: that is more than we can hold: 12",
	} {
		text := longReport("The job stops", end)
		if found := find(t, New(0), tree, text, 10); found.Places[0].Symbol != name {
			t.Errorf("got %s, want %s", describe(found.Places[0]), name)
		}
		if name != "squeeze" {
			continue
		}
		found := find(t, small, tree, text, 10)
		if found.Shortlist == nil || found.Places[0].Symbol != name || !reflect.DeepEqual(found, find(t, small, tree, text, 10)) {
			t.Errorf("in a large scope, got %s by %+v", describe(found.Places[0]), found.Shortlist)
		}
	}
}
