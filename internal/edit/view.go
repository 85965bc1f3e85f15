package edit

import (
	"bytes"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/message"
)

// A tolerance is what a view hides. Each includes those before it.
type tolerance int

const (
	exactly   tolerance = iota
	anyEnding           // CRLF is LF
	asShown             // unprintable bytes are spelled as replies spell them
	loosely             // no trailing spaces; plain quotes, dashes and spaces
)

// A view is a text with some parts swapped for others.
type view struct {
	text  []byte
	swaps []swap
}

// A swap says that the view's bytes from start up to end stand for the
// original's up to origin.
type swap struct{ start, end, origin int }

func newView(text []byte, by tolerance) *view {
	if by == exactly {
		return &view{text: text}
	}
	v := &view{text: make([]byte, 0, len(text))}
	for at := 0; at < len(text); {
		with, n, swapped := by.fold(text[at:])
		if swapped {
			v.swaps = append(v.swaps, swap{len(v.text), len(v.text) + len(with), at + n})
			v.text = append(v.text, with...)
		} else {
			v.text = append(v.text, text[at:at+n]...)
		}
		at += n
	}
	return v
}

// fold says what stands for the first n bytes of text, if not they themselves.
func (by tolerance) fold(text []byte) (with string, n int, swapped bool) {
	r, n := utf8.DecodeRune(text)
	switch {
	case r == '\r' && len(text) > 1 && text[1] == '\n':
		return "\n", 2, true
	case by == loosely && isBlank(r):
		rest := bytes.TrimLeftFunc(text, isBlank)
		run := text[:len(text)-len(rest)]
		if bytes.HasPrefix(rest, []byte("\n")) || bytes.HasPrefix(rest, []byte("\r\n")) {
			return "", len(run), true
		}
		plain := bytes.Map(func(r rune) rune { return min(r, ' ') }, run)
		return string(plain), len(run), len(plain) != len(run)
	case by < asShown || r == '\n' || ' ' <= r && r <= '~':
		return "", n, false
	}
	if by == loosely {
		switch {
		case '‘' <= r && r <= '‛':
			return "'", n, true
		case '“' <= r && r <= '‟':
			return `"`, n, true
		case '‐' <= r && r <= '―' || r == '−':
			return "-", n, true
		}
	}
	shown := display.Escape(string(text[:n]))
	return shown, n, shown != string(text[:n])
}

func isBlank(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }

// find returns where needle is in the original: with all, every occurrence that
// does not overlap the one before; otherwise the first few, overlapping or not.
func (v *view) find(needle []byte, all bool) (found []splice) {
	for at := 0; at < len(v.text) && (all || len(found) <= maxPlaces); at++ {
		i := bytes.Index(v.text[at:], needle)
		if i < 0 {
			break
		}
		at += i
		start, okStart := v.origin(at, true)
		end, okEnd := v.origin(at+len(needle), false)
		if okStart && okEnd {
			found = append(found, splice{start: start, end: end})
		}
		if okStart && okEnd && all {
			at += len(needle) - 1
		}
	}
	return found
}

// origin maps an offset to the original, unless it is inside a swap. Bytes that
// were dropped just there are left outside the match that it starts or ends.
func (v *view) origin(at int, starts bool) (int, bool) {
	next := sort.Search(len(v.swaps), func(i int) bool {
		s := v.swaps[i]
		return s.start > at || s.start == at && (s.end > at || !starts)
	})
	if next == 0 {
		return at, true
	}
	s := v.swaps[next-1]
	return s.origin + at - s.end, at >= s.end
}

// unescape turns back into bytes those escapes in text that, in old, stood for
// bytes of matched. Text copied from a reply then keeps what it did not change.
func unescape(text string, matched []byte, old string) (string, error) {
	var pairs []string
	seen := map[string]bool{}
	for rest := matched; len(rest) > 0; {
		shown, n, swapped := asShown.fold(rest)
		if swapped && shown != "\n" && !seen[shown] && strings.Contains(old, shown) {
			if bytes.Contains(matched, []byte(shown)) && strings.Contains(text, shown) {
				return "", message.EscapeIsAmbiguous.Errorf(
					"%s stands there both for itself and for an unprintable character; edit around it", shown)
			}
			pairs = append(pairs, shown, string(rest[:n]))
			seen[shown] = true
		}
		rest = rest[n:]
	}
	return strings.NewReplacer(pairs...).Replace(text), nil
}
