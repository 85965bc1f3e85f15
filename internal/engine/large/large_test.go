package large

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/engine/enginetest"
	"github.com/sigrep/sigrep/internal/engine/native"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// tiny splits a file of a few kilobytes in every way.
var tiny = sizes{block: 37, margin: 48, own: 100, longest: 300}

// settled has files that were written long ago, and whose version is their size.
type settled struct{ host.Local }

func (s settled) Open(path string) (*os.File, dirfd.Stat, error) {
	file, stat, err := s.Local.Open(path)
	return file, dirfd.Stat{Size: stat.Size, Changed: int64(time.Hour)}, err
}

// inParts returns an engine that holds no file.
func inParts(t *testing.T, root string, memory int64) *Engine {
	g, walker := enginetest.Walker(t, root)
	e := New(native.New(walker, 1), settled{host.Local{Guard: g}}, Options{Held: 1, Memory: memory})
	e.sizes = tiny
	return e
}

// oneFile searches the file "big" without a walk, which would take most of the time.
type oneFile struct {
	search.Engine
	raw []byte
	err error
}

func (f oneFile) Search(ctx context.Context, q search.Query, found func(*search.Hit) error) (search.Coverage, error) {
	var seen search.Coverage
	scanner := search.NewScanner(ctx, &q, &seen, found)
	text, ok := scanner.Admit("big", true, f.raw, f.err)
	if !ok {
		return seen, nil
	}
	err := scanner.Scan("big", text)
	return seen, err
}

func write(t *testing.T, root, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(root, name), data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func randomText(r *rand.Rand, longLines bool) string {
	words := []string{"foo", "bar", "food", "x", "名字", "é", " ", " ", "=", "baz1", "needle"}
	var text strings.Builder
	for range 1 + r.IntN(60) {
		n := r.IntN(8)
		if longLines && r.IntN(12) == 0 {
			n = r.IntN(300)
		}
		for range n {
			text.WriteString(words[r.IntN(len(words)-r.IntN(2))])
		}
		text.WriteString([]string{"\n", "\n", "\r\n"}[r.IntN(3)])
	}
	return text.String() + []string{"xx", "foo\n", "bar"}[r.IntN(3)]
}

// encode saves a text in one of the ways that people do.
func encode(t *testing.T, r *rand.Rand, text string) (raw []byte, encoding charset.Encoding) {
	var err error
	switch r.IntN(6) {
	case 0:
		raw = []byte("\uFEFF" + text)
	case 1:
		raw, err = unicode.UTF16(unicode.Endianness(r.IntN(2) == 0), unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case 2:
		raw, err = simplifiedchinese.GBK.NewEncoder().Bytes([]byte(text))
		encoding = enginetest.Encoding(t, "gbk")
	default:
		raw = []byte(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return raw, encoding
}

// places returns each matching line's number, and the line and column of each match.
func places(t *testing.T, e search.Engine, q search.Query) (lines []int, matches []string, seen search.Coverage) {
	t.Helper()
	q.Large = search.Large{Parts: true, EveryPiece: true}
	seen, err := e.Search(t.Context(), q, func(hit *search.Hit) error {
		counter := hit.Part.Counter(hit.Text)
		found, err := hit.Part.Occurrences(hit.Matcher, hit.Text, hit.Lines, -1)
		for i, line := range hit.Lines {
			number := counter.Number(line.Start)
			if !hit.SameLine {
				lines = append(lines, number)
			}
			for _, m := range found[i] {
				column := utf8.RuneCount(hit.Text[line.Start:m.Start])
				if hit.Part != nil {
					column += hit.Part.CharsBefore
				}
				matches = append(matches, fmt.Sprintf("%d:%d:%s", number, column, hit.Text[m.Start:m.End]))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines, matches, seen
}

func TestPartsAgreeWithTheWholeFile(t *testing.T) {
	// A short pattern must always be exact. Any other may instead say that it is unsure.
	patterns := []struct {
		regex            string
		multiline, short bool
	}{
		{regex: "needle", short: true}, {regex: `\bfoo\b`, short: true}, {regex: "^bar", short: true},
		{regex: "x$", short: true}, {regex: "名字=", short: true}, {regex: "^$", short: true},
		{regex: "foo(?!d)", short: true}, {regex: `baz\d+`, short: true}, {regex: "absent.*foo", short: true},
		{regex: "needle.*é"}, {regex: "^foo.*bar$"}, {regex: ".*needle"}, {regex: `\bfoo.*`},
		{regex: `foo\nbar`, multiline: true}, {regex: `x\s+foo`, multiline: true}, {regex: `\Afoo`, multiline: true},
		{regex: `bar\z`, multiline: true}, {regex: `(?s)needle.*?baz1=`, multiline: true},
	}
	root := t.TempDir()
	sure, all := 0, 0
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		raw, encoding := encode(t, r, randomText(r, seed%2 == 0))
		write(t, root, "big", raw)
		e := inParts(t, root, int64(seed%3)<<20)
		e.Engine = oneFile{err: dirfd.ErrTooLarge}
		for _, p := range patterns {
			q := enginetest.Query(t, p.regex, match.Options{Multiline: p.multiline})
			q.Encoding = encoding
			wantLines, wantMatches, want := places(t, oneFile{raw: raw}, q)
			lines, matches, seen := places(t, e, q)
			all++
			if !seen.Complete() && !p.short {
				continue
			}
			sure++
			if !slices.Equal(lines, wantLines) || !seen.Complete() || seen.Scanned != 1 || seen.Matched != want.Matched {
				t.Fatalf("seed %d, %s: lines %v, want %v; coverage %+v", seed, p.regex, lines, wantLines, seen)
			}
			if p.short && !slices.Equal(matches, wantMatches) {
				t.Fatalf("seed %d, %s: matches %q, want %q", seed, p.regex, matches, wantMatches)
			}
		}
	}
	if sure < all*3/4 {
		t.Errorf("only %d of %d searches were sure", sure, all)
	}
}

func TestEveryPartCanBeFoundAndReadAgain(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		text := []byte(randomText(r, true))
		raw, encoding := encode(t, r, string(text))
		file := bytes.NewReader(raw)
		lines := search.AllLines(text)
		for number := 1; number <= len(lines)+1; number += 1 + r.IntN(3) {
			s, _ := newSplitter(file, encoding, tiny, nil)
			part, got, total, err := s.locate(t.Context(), number, 1)
			if number > len(lines) {
				if part != nil || total != len(lines) {
					t.Fatalf("seed %d: past the end, a part %v and %d lines; want %d", seed, part, total, len(lines))
				}
				break
			}
			if err != nil || part == nil {
				t.Fatalf("seed %d: no line %d: %v", seed, number, err)
			}
			counter := part.Counter(got)
			start := lines[number-1].Start - part.Own.Start
			if counter.Number(part.Own.Start) != number || !bytes.HasPrefix(text[start:], got) {
				t.Fatalf("seed %d: line %d is not where part %+v has it", seed, number, part)
			}
			again, err := Read(file, encoding, part, nil)
			if err != nil || !bytes.Equal(again, got) || !StartsAsBefore(t.Context(), file, encoding, part) {
				t.Fatalf("seed %d: part %+v read again is %q, want %q (%v)", seed, part, again, got, err)
			}
		}
	}
}

func TestAPartKnowsWhenItsLinesHaveMoved(t *testing.T) {
	before := []byte(strings.Repeat("one line\n", 100))
	s, _ := newSplitter(bytes.NewReader(before), charset.Encoding{}, tiny, nil)
	part, _, _, _ := s.locate(t.Context(), 90, 1)
	after := bytes.Replace(before, []byte(" "), []byte("\n"), 1)
	if StartsAsBefore(t.Context(), bytes.NewReader(after), charset.Encoding{}, part) {
		t.Error("a new line break before the part went unseen")
	}
}

func TestFingerprintsFollowTheFile(t *testing.T) {
	root := t.TempDir()
	text := strings.Repeat("an ordinary line\n", 100)
	write(t, root, "big", []byte(text))
	e := inParts(t, root, 1<<20)
	q := enginetest.Query(t, "needle", match.Options{})
	for range 2 {
		places(t, e, q)
	}
	if len(e.memory.files["big"].parts) == 0 {
		t.Fatal("two searches left no fingerprints")
	}
	write(t, root, "big", []byte(text+"a needle\n"))
	for i := range 3 {
		if lines, _, _ := places(t, e, q); !slices.Equal(lines, []int{101}) {
			t.Errorf("search %d after a write found lines %v", i, lines)
		}
	}
}

func TestWhatEachCallerGets(t *testing.T) {
	root := t.TempDir()
	for i := range 120 { // more than a Coverage names
		write(t, root, fmt.Sprint("plain", i), []byte("nothing here\n"))
	}
	write(t, root, "big", []byte("a needle\n"+strings.Repeat("filler\n", 50)+"a thread\n"))
	write(t, root, "binary", []byte("needle\x00"))
	e := inParts(t, root, 0)
	also := func(regex string) []*match.Pattern {
		return []*match.Pattern{enginetest.Query(t, regex, match.Options{}).Pattern}
	}
	for name, c := range map[string]struct {
		large                     search.Large
		rows, tooLarge, notParsed int
	}{
		"whole files":     {notParsed: 1},
		"skip":            {large: search.Large{Skip: true}, tooLarge: 121},
		"parts":           {large: search.Large{Parts: true}, rows: 1},
		"a term far away": {large: search.Large{Parts: true, Also: also("thread")}, rows: 1},
		"a term missing":  {large: search.Large{Also: also("absent")}},
	} {
		q := enginetest.Query(t, "needle", match.Options{})
		q.Large = c.large
		rows, seen := enginetest.Search(t, e, q)
		got := []int{len(rows), seen.Skipped[search.TooLarge], seen.Skipped[search.NotParsed], seen.Skipped[search.Binary]}
		if want := []int{c.rows, c.tooLarge, c.notParsed, 1}; !slices.Equal(got, want) {
			t.Errorf("%s: rows, too large, not parsed and binary are %v, want %v", name, got, want)
		}
	}
}

func TestOnlyANamedFileMayBeOverTheLimit(t *testing.T) {
	root := t.TempDir()
	write(t, root, "huge", []byte(strings.Repeat("a needle\n", 20_000)))
	if err := os.Truncate(filepath.Join(root, "huge"), MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	e := inParts(t, root, 0)
	q := enginetest.Query(t, "needle", match.Options{})
	q.FirstLine, q.Large.Parts = true, true
	rows, seen := enginetest.Search(t, e, q)
	if len(rows) > 0 || seen.Skipped[search.TooLarge] != 1 || seen.SizeLimit != MaxBytes {
		t.Errorf("in a walk: rows %q, coverage %+v", rows, seen)
	}
	q.Targets = []guard.Target{{Path: "huge"}}
	rows, seen = enginetest.Search(t, e, q)
	if len(rows) != 1 || !seen.Complete() {
		t.Errorf("named: rows %q, coverage %+v", rows, seen)
	}
}
