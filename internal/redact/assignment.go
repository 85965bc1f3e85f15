package redact

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// A binding is a name and the place where its value starts.
type binding struct {
	name   []byte
	rating rating
	start  int
	leads  bool // the name is the first thing on its line
	tight  bool // name=value or --name value, as in a shell or a URL
	// unlikely says that what stands in the value's place is seldom a secret, whatever the name.
	unlikely bool
}

// assignment masks the value given to the word at span, if that names a secret.
func (s *scanner) assignment(word Span) {
	name := s.line[word.Start:word.End]
	if isSpace(s.at(word.End)) {
		s.argument(name, skip(s.line, word.End, isSpace))
	}
	r := rate(name)
	if r == harmless || s.isSelector(word) {
		return
	}
	if b, ok := s.bind(word); ok {
		b.name, b.rating = name, r
		s.value(b)
	}
}

// argument masks a credential at start that the word before it announces.
func (s *scanner) argument(word []byte, start int) {
	switch string(word) {
	case "Bearer", "bearer":
		end := skip(s.line, start, isCredential)
		if generated(s.line[start:end], 12) {
			s.mask(start, end)
		}
	case "-u", "--user":
		// 1000:1000 and $UID:$GID are a user and a group.
		start = skip(s.line, start, isQuote)
		if !ascii.IsDigit(s.at(start)) {
			s.login(Span{Start: start, End: skip(s.line, start, isBare)})
		}
	}
}

func isCredential(c byte) bool { return isName(c) || isBase64(c) || c == '~' }

// bind finds what joins a name to a value, in any of the common syntaxes.
func (s *scanner) bind(name Span) (b binding, ok bool) {
	line := s.line
	before := line[:name.Start]
	b.leads = skipBack(line, name.Start, func(c byte) bool { return isSpace(c) || c == '-' }) == 0

	i := name.End
	closing := prefixLen(line, i, `"`, `'`, `\"`)
	i += closing
	i += prefixLen(line, i, "]", "[]")
	i = skip(line, i, isSpace)
	after := func(n int) (binding, bool) {
		b.start = skip(line, i+n, isSpace)
		return b, true
	}

	if closing > 0 {
		// <add key="Password" value="x"/> and {"name": "PASSWORD", "value": "x"}
		n := prefixLen(line, i, "value=", `, "value":`, `,"value":`)
		if n > 0 {
			return after(n)
		}
		// Setenv("PASSWORD", "x"), but not a longer list
		if s.at(i) == ',' && endsWith(before, `("`, `('`) {
			b, _ = after(1)
			_, end, quoted := s.literal(b.start)
			return b, quoted && s.at(end+1) == ')'
		}
		// "password" in a ? "password" : "text"
		if endsWith(before, `? "`, `? '`) || endsWith(before, `case "`, `case '`) {
			return b, false
		}
	}
	if s.at(i) == '>' && s.at(name.Start-1) != '/' && (closing > 0 || endsWith(before, "<", ":")) {
		// <password>x</password> and <entry key="password">x</entry>
		b.start = i + 1
		b.unlikely = closing > 0 && s.isCaption(name)
		end := skip(line, b.start, func(c byte) bool { return c != '<' && c != '>' })
		return b, prefixLen(line, end, "</") > 0
	}
	typeLen := s.typeAt(i)
	if typeLen > 0 {
		return after(typeLen)
	}
	n := prefixLen(line, i, "===", "!==", "==", "!=", "=>", ":=", "?=")
	if n > 0 {
		b, _ = after(n)
		b.unlikely = endsWith(before, "typeof ")
		_, _, quoted := s.literal(b.start)
		return b, quoted || s.at(i) != '=' && !has(line[name.Start:name.End], ascii.IsLower)
	}
	switch {
	case prefixLen(line, i, "::", ":?", ":+", ":/") > 0, prefixLen(line, name.Start, "PASS:") > 0: // a test's verdict
		return b, false
	case endsWith(before, "${"): // only a default is a value
		b.start, b.tight = i+len(":-"), true
		return b, prefixLen(line, i, ":-") > 0
	case s.at(i) == '=' && i == name.End && (s.format != config || !b.leads):
		b.start, b.tight = i+1, true
		return b, true
	case s.at(i) == '=', s.at(i) == ':' && s.at(name.Start-1) != '/':
		return after(1)
	case s.at(i) == '(' && setter(line[name.Start:name.End]):
		// In a call, a word without quotes is a variable, in whatever kind of file the call is quoted.
		b, _ = after(1)
		_, _, quoted := s.literal(b.start)
		argument := line[b.start:skip(line, b.start, isName)]
		return b, quoted || generated(argument, 6) && rate(argument) == harmless
	case closing == 0 && i > name.End:
		// --password x, #define PASSWORD "x", ENV PASSWORD x, password "x" and WITH PASSWORD 'x'
		flag := prefixLen(line, name.Start, "--") > 0 && s.at(i) != '-' && has(line[i:skip(line, i, isBare)], ascii.IsLower)
		b.start, b.tight = i, s.format != code
		return b, flag || endsWith(before, "#define ", "ENV ") || isQuote(s.at(i)) && (b.leads || endsWith(before, "WITH "))
	}
	return b, false
}

// typeAt returns the length of a type and its equals sign, as in
// `password: str = "x"` and `var password string = "x"`, or 0.
func (s *scanner) typeAt(start int) int {
	i := skip(s.line, start+prefixLen(s.line, start, ":"), isSpace)
	n := prefixLen(s.line, i, "string", "String", "str", "&str", "&'static str", "bytes", "SecretStr", "Optional[str]")
	i = skip(s.line, i+n, isSpace)
	if n == 0 || s.at(i) != '=' {
		return 0
	}
	return i + 1 - start
}

// setter reports whether a function's name is like setPassword or withToken.
func setter(name []byte) bool {
	return prefixLen(name, bytes.LastIndexByte(name, '.')+1, "set", "Set", "with", "With") > 0
}

// reach returns the line, cut where the search for a value that starts at start must stop.
func (s *scanner) reach(start int) []byte {
	const longestNested = 256
	if start < s.valueEnd {
		return s.line[:min(len(s.line), start+longestNested)]
	}
	return s.line
}

// literal returns the content of the string literal at i, if there is one.
// One that is not closed runs to the end of the line.
func (s *scanner) literal(i int) (start, end int, ok bool) {
	line := s.reach(i)
	i += prefixLen(line, i, "[]byte(", "<![CDATA[")
	if oneOf(s.at(i), "brufL@") && isQuote(s.at(i+1)) {
		i++
	}
	n := prefixLen(line, i, `"""`, `'''`, `\"`, `"`, `'`, "`")
	if n == 0 {
		return 0, 0, false
	}
	// In "password=" + p, the quote closes a string.
	mayClose := line[i] == s.quote && s.at(i+1) != s.quote
	endsOperand := i+1 == len(line) || oneOf(line[i+1], " ,;.+)]}")
	if mayClose && endsOperand && !s.nameWasQuoted(i) {
		return 0, 0, false
	}
	start = i + n
	for end = start; end < len(line) && !bytes.HasPrefix(line[end:], line[i:start]); end++ {
		if line[end] == '\\' {
			end++
		}
	}
	return start, min(end, len(line)), true
}

// nameWasQuoted reports whether a quote closes the name that comes before the value at i.
func (s *scanner) nameWasQuoted(i int) bool {
	return s.at(skipBack(s.line, i, func(c byte) bool { return oneOf(c, " \t:=>,]") })-1) == s.quote
}

// value masks the value of a binding, if it is a literal that looks like a secret.
func (s *scanner) value(b binding) {
	start, end, quoted := s.literal(b.start)
	element := s.at(b.start-1) == '>' && s.at(b.start-2) != '='
	if !quoted {
		start, end = b.start, s.bareEnd(b, element)
	}
	if start < s.valueEnd && len(s.spans) > 0 && s.spans[len(s.spans)-1].End >= end {
		return
	}
	s.valueEnd = max(s.valueEnd, end)
	if b.rating == header {
		n := prefixLen(s.line, start, "Bearer ", "bearer ", "Basic ", "basic ", "Token ", "token ", "Bot ", "ApiKey ")
		if n > 0 {
			start += n
			end = skip(s.line, start, func(c byte) bool { return isCredential(c) || c == ':' })
			if end-start >= 4 && (quoted || s.format != code || s.quote != 0 || generated(s.line[start:end], 8)) {
				s.mask(start, end)
			}
			return
		}
		b.rating = likely
	}
	value := s.line[start:end]
	if (b.unlikely || s.isTranslation) && !generated(value, 8) {
		return
	}
	if secret(b.name, b.rating, value) && (quoted || element || s.bareLiteral(b, value)) {
		s.mask(start, end)
	}
}

// bareEnd returns where a value without quotes ends.
func (s *scanner) bareEnd(b binding, element bool) int {
	line := s.reach(b.start)
	switch {
	case element:
		return skip(line, b.start, func(c byte) bool { return c != '<' })
	case b.rating == cookie && !b.tight:
		return skip(line, b.start, func(c byte) bool { return !isQuote(c) && c != '\\' })
	case b.leads && s.format == config:
		value, _, _ := bytes.Cut(line[b.start:], []byte(" #"))
		if byteAt(value, 0) == '#' && isSpace(s.at(b.start-1)) {
			return b.start
		}
		return b.start + len(bytes.TrimRight(value, " \t"))
	case b.leads && s.quote == 0:
		return skip(line, b.start, isBare)
	}
	end := skip(line, b.start, func(c byte) bool { return isBare(c) && !oneOf(c, `&;\`) })
	return max(b.start, skipBack(line, end, func(c byte) bool { return oneOf(c, ",)}]") }))
}

// bareLiteral reports whether a value without quotes is data rather than code or prose.
func (s *scanner) bareLiteral(b binding, value []byte) bool {
	switch {
	case expression(value):
		return false
	case s.format == code:
		return s.quote != 0 && b.tight || (s.quote != 0 || s.comment) && (generated(value, 6) || b.rating == cookie)
	case b.tight, b.leads && s.format == config:
		return true
	case isVariable(b.name, value):
		return false
	}
	// One word alone is a value; the first of a sentence is not.
	rest := skip(s.line, b.start+len(value), isSpace)
	return !ascii.IsLetter(s.at(rest)) || generated(value, 6)
}

// blockValues finds the indented lines under a YAML key such as "password: |".
func blockValues(text []byte) []Span {
	var spans []Span
	at, keyIndent := 0, -1
	for line := range bytes.Lines(text) {
		start := at
		at += len(line)
		line = bytes.TrimRight(line, " \t\r\n")
		indent := skip(line, 0, isSpace)
		if keyIndent >= 0 && (indent > keyIndent || len(line) == 0) {
			// An armoured key has its own rule, which keeps the marks readable.
			if prefixLen(line, indent, "-----") == 0 && !placeholder(line[indent:]) {
				spans = append(spans, Span{Start: start + indent, End: start + len(line)})
			}
			continue
		}
		keyIndent = -1
		line = bytes.TrimRight(line, "+-")
		if endsWith(line, ": |", ": >") {
			name := nameBefore(line, len(line)-len(": |"))
			if rate(line[name.Start:name.End]) >= likely {
				keyIndent = skip(line, 0, func(c byte) bool { return isSpace(c) || c == '-' })
			}
		}
	}
	return spans
}
