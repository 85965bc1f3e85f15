package redact

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A scanner finds the secrets in one line.
type scanner struct {
	line          []byte
	format        format
	isTranslation bool
	spans         []Span

	quote   byte // the quote that is open at the scan's position
	comment bool // a comment mark has been passed
	// valueEnd is where the last value ends. The value of a name within it is
	// read only so far, which keeps the scan linear.
	valueEnd int
}

func (s *scanner) at(i int) byte { return byteAt(s.line, i) }

func (s *scanner) mask(start, end int) { s.spans = append(s.spans, Span{Start: start, End: end}) }

// scan looks at each name and URL in the line, keeping track of quotes and comments.
func (s *scanner) scan() {
	for i := 0; i < len(s.line); {
		c := s.line[i]
		switch {
		case isName(c):
			end := skip(s.line, i, isName)
			s.assignment(Span{Start: i, End: end})
			i = end
			continue
		case c == '\\' && oneOf(s.at(i+1), `nrt"'\`):
			i++
		case c == s.quote:
			s.quote = 0
		case isQuote(c) && s.quote == 0:
			s.quote = c
		case c == ':' && prefixLen(s.line, i, "://") > 0:
			s.urlPassword(i + len("://"))
		case c == '@' && prefixLen(s.line, i, "@tcp(", "@unix(") > 0:
			s.dsnPassword(i)
		case s.quote == 0 && (c == '#' && isSpace(s.at(i+1)) || c == '/' && oneOf(s.at(i+1), "/*")):
			s.comment = true
		}
		i++
	}
	s.tokens()
}

// tokens masks the well-known tokens that start a word.
func (s *scanner) tokens() {
	formats := tokenFormats()
	for i := 0; i < len(s.line); i++ {
		candidates := formats[s.line[i]]
		// A letter may end an escape, as in \n or %3D.
		if candidates == nil || isAlnum(s.at(i-1)) && s.at(i-2) != '\\' && s.at(i-3) != '%' {
			continue
		}
		n := tokenAt(candidates, s.line[i:])
		if n > 0 {
			s.mask(i, i+n)
			i += n - 1
		}
	}
}

// longestLogin bounds the search for the end of user:password.
const longestLogin = 2048

// urlPassword masks the password of a URL whose authority starts at start.
func (s *scanner) urlPassword(start int) {
	url := s.line[start:min(len(s.line), start+longestLogin)]
	colon := skip(url, 0, func(c byte) bool { return isBare(c) && !oneOf(c, ":/?#[") })
	if byteAt(url, colon) != ':' {
		// A token may stand alone in the user's place.
		if user, _, ok := bytes.Cut(url[:colon], []byte("@")); ok && generated(user, 20) {
			s.mask(start, start+len(user))
		}
		return
	}
	port := skip(url, colon+1, ascii.IsDigit)
	if oneOf(byteAt(url, port), "/?#,") {
		return
	}
	url = url[:skip(url, colon, isBare)]
	at := bytes.IndexByte(url[colon:], '@')
	if at < 0 {
		return
	}
	// People leave @ and / unescaped, so the password ends at the last @ before the path.
	host := skip(url, colon+at, func(c byte) bool { return !oneOf(c, "/?,") })
	at = bytes.LastIndexByte(url[:host], '@')
	password := url[colon+1 : at]
	// In git@host:group/project@v1, the colon begins a path.
	isPath := bytes.IndexByte(url[:colon], '@') >= 0 && bytes.IndexByte(password, '/') >= 0
	if !isPath && !placeholder(password) {
		s.mask(start+colon+1, start+at)
	}
}

// dsnPassword masks the password in user:password@tcp(host).
func (s *scanner) dsnPassword(at int) {
	s.login(Span{Start: skipBack(s.line, at, func(c byte) bool { return isBare(c) && c != '(' }), End: at})
}

// login masks the password in user:password.
func (s *scanner) login(pair Span) {
	if _, password, ok := bytes.Cut(s.line[pair.Start:pair.End], []byte(":")); ok && !placeholder(password) {
		s.mask(pair.End-len(password), pair.End)
	}
}

// continuation masks a value whose name is on the line above.
func (s *scanner) continuation(above []byte) {
	start := skip(s.line, 0, isSpace)
	labelled := prefixLen(s.line, start, "value:", `"value":`, "<value>")
	if labelled == 0 && !isQuote(s.at(start)) {
		return
	}
	const longestTail = 256
	above = above[max(0, len(above)-longestTail):]
	above = bytes.TrimRight(bytes.TrimSuffix(above, []byte("\n")), " \t\r\\(")
	switch {
	case labelled > 0: // name: DB_PASSWORD
		above = bytes.TrimRight(above, ",>")
	case endsWith(above, "=", ":") && !bytes.Contains(s.line, []byte(`":`)):
		above = bytes.TrimRight(above, ":=")
	default:
		return
	}
	name := nameBefore(above, len(above))
	r := rate(above[name.Start:name.End])
	if r != harmless {
		s.quote, s.comment, s.valueEnd = 0, false, 0
		s.value(binding{
			name:   above[name.Start:name.End],
			rating: r,
			start:  skip(s.line, start+labelled, isSpace),
			leads:  true,
		})
	}
}
