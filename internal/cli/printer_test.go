package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

func TestATerminalGetsHeadingsAndColour(t *testing.T) {
	var out bytes.Buffer
	p := &printer{layout: layout{numbers: true, after: 1, grouped: true, coloured: true}, write: func(b []byte) error {
		out.Write(b)
		return nil
	}}
	pattern, err := match.Compile([]string{"b+"}, match.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []display.Path{"one", "t\x1bwo"} {
		hit := &search.Hit{Text: []byte("abbc\r\n\x1b[2J\n"), Lines: []match.Span{{Start: 0, End: 4}}, Matcher: pattern.NewMatcher(t.Context())}
		if err := p.print(path, hit, nil); err != nil {
			t.Fatal(err)
		}
	}
	got := strings.NewReplacer(pathColour, "<path>", numberColour, "<n>", matchColour, "<match>", noColour, "</>").Replace(out.String())
	want := `<path>one</>
<n>1</>:a<match>bb</>c
<n>2</>-\x1b[2J

<path>"t\x1bwo"</>
<n>1</>:a<match>bb</>c
<n>2</>-\x1b[2J
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTheClockStopsWhileOutputIsBlocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, pager := io.Pipe()
		c := newClock(t.Context(), time.Minute, pager)
		defer c.stop()
		go func() {
			time.Sleep(time.Hour)
			_, _ = reader.Read(make([]byte, 1))
		}()
		if err := c.write([]byte("x")); err != nil || c.Err() != nil {
			t.Fatalf("after an hour in a pager: %v, %v", err, c.Err())
		}
		if time.Sleep(2 * time.Minute); !errors.Is(c.Err(), context.DeadlineExceeded) {
			t.Errorf("after two minutes of work: %v", c.Err())
		}
	})
}
