package rank

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/rank/task"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/testenv"
	"github.com/sigrep/sigrep/internal/walk"
)

func open(t *testing.T, root string) search.Engine {
	t.Helper()
	g, err := guard.New(root, guard.Options{})
	if err != nil {
		t.Fatal(err)
	}
	walker, err := walk.New(g, walk.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return native.New(walker, 1<<20)
}

func find(t *testing.T, r *Ranker, tree search.Engine, text string, want int) *Ranking {
	t.Helper()
	found, err := r.Find(t.Context(), tree, Request{Text: text, Want: want})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return found
}

// In each case the file z should win. By its name it would lose a tie.
func TestWhatRanksFirst(t *testing.T) {
	const retry = "func retry() {\n\tsleep()\n}\n"
	for _, tt := range []struct{ why, question, z, zText, other, otherText string }{
		{"a definition over its uses", "loadConfig", "z.go", "func loadConfig() {\n}\n", "a.go", "func f() {\n\tloadConfig()\n\tloadConfig()\n}\n"},
		{"without a grammar too", "TaskQueue", "z.kt", "class TaskQueue {\n}\n", "a.kt", "val q = TaskQueue(TaskQueue())\n"},
		{"a definition over a prototype", "open socket", "z.c", "int open_socket(void)\n{\n}\n", "a.h", "int open_socket(void);\n"},
		{"code over its tests", "retry", "z.go", retry, "retry_test.go", retry},
		{"over examples", "retry", "lib/z.go", retry, "examples/retry.go", retry},
		{"over vendored code", "retry", "lib/z.go", retry, "vendor/retry.go", retry},
		{"over generated code", "retry", "z.go", retry, "a.go", "// Code generated. DO NOT EDIT.\n" + retry},
		{"over documents", "retry", "z.go", retry, "retry.md", "# Retry\nretry\n"},
		{"tests when asked for", "tests for retry", "z_test.go", retry, "retry.go", retry},
		{"by their subject", "tests for retry", "z_test.go", retry, "tests.go", "func tests() {}\n"},
		{"but not for how they are run", "how it runs tests", "z_run.go", "// runs tests\n", "a_test.go", "// runs tests\n"},
		{"or for a test runner", "test runner", "z.go", "// test runner\n", "a_test.go", "// test runner\n"},
		{"or for a stray word", "Follow the spec so that < can start an attribute name", "z.java", "// an attribute name\n", "attribute_name_test.java", "// the spec: start an attribute name\n"},
		{"or for one in a report", "Retry hangs\nThe docs and the tests for it say so.", "z.go", retry, "docs/retry.md", "# Retry\nA retry never hangs.\n"},
		{"words that are together", "close idle", "z.go", "// close idle\n" + strings.Repeat("x()\n", 99), "a.go", "// close\n" + strings.Repeat("x()\n", 99) + "// idle\n"},
		{"a file's name", "cookie parsing", "z_cookie.c", "// cookie parse\n", "a.c", "// cookie parse\n"},
		{"a directory's name", "billing total", "billing/z.py", "total = 1\n", "accounts/a.py", "total = 1\n"},
		{"initials", "write ahead log", "wal.c", "// log\n", "a.c", "// log\n"},
		{"other forms", "validating tokens", "z.go", "func tokenValidator() {}\n", "a.go", "func token() {}\n"},
		{"abbreviations", "database connection", "z.go", "func dbConn() {}\n", "a.go", "// a connection\n"},
		{"words run together", "back off", "z.go", "func backoff() {}\n", "a.go", "// off\n"},
		{"and apart", "websocket", "z.py", "def web_socket(): pass\n", "a.py", "def socket(): pass\n"},
		{"Chinese", "重试失败的请求", "z.go", "// 请求失败后自动重试\n", "a.go", "// 试用期的重量，发送请求\n"},
		{"Japanese", "サーバーに接続する", "z.go", "// 接続先のサーバを選ぶ\n", "a.go", "// ここにするために続ける\n"},
		{"another Unicode form", "café", "z.txt", "cafe\u0301\n", "a.txt", "cafe\n"},
		{"UTF-16", "retry", "z.cs", "\xff\xfer\x00e\x00t\x00r\x00y\x00", "a.cs", "nothing"},
		{"a path alone", "logo", "z/logo.svg", "<svg/>\n", "a.svg", "<svg/>\n"},
		{"a question of fillers", "with", "z.py", "with x: pass\n", "a.py", "pass\n"},
	} {
		tree := open(t, testenv.Tree(t, map[string]string{tt.z: tt.zText, tt.other: tt.otherText}))
		if got := find(t, New(0), tree, tt.question, 10).Files; len(got) == 0 || got[0] != tt.z {
			t.Errorf("%s: %q gave %v, want %s first", tt.why, tt.question, got, tt.z)
		}
	}
}

func TestPlace(t *testing.T) {
	text := "package p\r\n\r\n// Other mentions a delay.\r\nfunc Other() {}\r\n\r\n// Wait pauses.\r\nfunc (c *Client) Wait() {\r\n\tx := 1\r\n\tdelay *= 2 // each retry\r\n}\r\n"
	found := find(t, New(0), open(t, testenv.Tree(t, map[string]string{"p.go": text})), "the delay of retries on Mars", 10)
	p := found.Places[0]
	var lines []string
	for _, line := range p.Excerpt {
		lines = append(lines, fmt.Sprintf("%d %q %q", line.Number, text[line.Span.Start:line.Span.End], text[line.Focus.Start:line.Focus.End]))
	}
	got := fmt.Sprintln(p.Line, p.EndLine, p.Symbol, p.Why.Words, lines, p.Head.Number, found.Absent)
	if want := `6 10 Client.Wait [delay retries] [9 "\tdelay *= 2 // each retry" "delay"] 7 [mars]` + "\n"; got != want {
		t.Errorf("\n got %swant %s", got, want)
	}
}

func TestBadQuestions(t *testing.T) {
	tree := open(t, testenv.Tree(t, nil))
	for text, want := range map[string]string{"=> 。": "no words", strings.Repeat("a ", task.MaxBytes): "too long"} {
		if _, err := New(0).Find(t.Context(), tree, Request{Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func TestWantingMoreOnlyAdds(t *testing.T) {
	tree := open(t, testenv.Tree(t, randomFiles(1, 80)))
	few, more := find(t, New(0), tree, "open cache", 1), find(t, New(0), tree, "open cache", 60)
	if len(more.Files) < 60 || len(few.Files) >= 60 || !reflect.DeepEqual(few.Places, more.Places[:len(few.Places)]) {
		t.Errorf("%v does not begin %v", few.Files, more.Files)
	}
}

func TestLargeScopeIsShortlistedAndSaysSo(t *testing.T) {
	files := randomFiles(2, 200)
	files["deep/er/z.c"] = "int drain_queue(void)\n{\n}\n"
	for i := range 40 {
		files[fmt.Sprint("use", i, ".c")] = "void f(void)\n{\n\tdrain_queue();\n\tdrain_queue();\n}\n"
	}
	tree, r := open(t, testenv.Tree(t, files)), New(1<<20)
	r.limits.whole.files, r.limits.sample, r.limits.shortlist.files = 100, 100, 12
	found := find(t, r, tree, "drain_queue", 10)
	if want := (&Shortlist{[]string{"drain"}, 12}); !reflect.DeepEqual(found.Shortlist, want) || found.Candidates != 41 || found.Places[0].Path != "deep/er/z.c" {
		t.Errorf("got %+v of %d files: %v", found.Shortlist, found.Candidates, found.Files)
	}
	if warm := find(t, r, tree, "drain_queue", 10); !reflect.DeepEqual(found, warm) {
		t.Errorf("cold %+v, warm %+v", found, warm)
	}
	// A word that is nowhere is the rarest, and must not be the only one sought.
	if found := find(t, r, tree, "xyzzy cache", 10); len(found.Places) < 10 {
		t.Errorf("got %v by %+v", found.Files, found.Shortlist)
	}
}

// stalling is a tree on which the first search finds one file and then runs out of time.
type stalling struct {
	search.Engine
	stalled bool
	expire  func()
}

func (s *stalling) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	if s.stalled {
		return s.Engine.Search(context.WithoutCancel(ctx), q, found)
	}
	s.stalled, q.Only = true, slices.Sorted(slices.Values(q.Only))[:1]
	seen, err := s.Engine.Search(context.WithoutCancel(ctx), q, found)
	s.expire()
	<-ctx.Done()
	seen.TimedOut = true
	return seen, err
}

func TestDeadlineGivesAPartialRanking(t *testing.T) {
	tree := &stalling{Engine: open(t, testenv.Tree(t, map[string]string{"a": "open", "b": "open cache"}))}
	ctx := testenv.ExpireAfter(math.MaxInt64)
	tree.expire = ctx.Expire
	found, err := New(0).Find(ctx, tree, Request{Text: "open cache", Want: 10})
	if err != nil || !found.Seen.TimedOut || found.Absent != nil || !slices.Equal(found.Files, []string{"a"}) {
		t.Errorf("got %+v, %v", found, err)
	}
}
