package redact

import (
	"bytes"
	"strconv"

	"github.com/sigrep/sigrep/internal/ascii"
)

// An armour is the line at either end of a key, such as -----BEGIN RSA PRIVATE KEY-----.
type armour struct {
	Span
	begins bool
}

// armours finds the marks around PEM, OpenSSH, SSH2 and PGP private keys.
func armours(text []byte) []armour {
	const label, longestKind = "PRIVATE KEY", 40
	isDash := func(c byte) bool { return c == '-' }
	var found []armour
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(label))
		if i < 0 {
			return found
		}
		from := max(at, at+i-longestKind)
		before := text[from : at+i]
		at += i + len(label)
		at += prefixLen(text, at, " BLOCK")
		at += prefixLen(text, at, " ")
		if byteAt(text, at) != '-' {
			continue
		}
		at = skip(text[:min(len(text), at+5)], at, isDash)
		words := skipBack(before, len(before), func(c byte) bool { return ascii.IsUpper(c) || ascii.IsDigit(c) || c == ' ' })
		kind := bytes.TrimSpace(before[words:])
		if prefixLen(kind, 0, "BEGIN", "END") > 0 {
			found = append(found, armour{Span{Start: skipBack(text, from+words, isDash), End: at}, kind[0] == 'B'})
		}
	}
}

// privateKeys finds the bodies of armoured keys. Code that only names the
// marks has no key material after them, and is left alone.
func privateKeys(text []byte) []Span {
	var spans []Span
	marks := armours(text)
	for i, mark := range marks {
		if !mark.begins {
			continue
		}
		end, closed := len(text), false
		if i+1 < len(marks) {
			end = max(mark.End, marks[i+1].Start)
			closed = !marks[i+1].begins
		}
		body := text[mark.End:end]
		material := keyMaterial(body)
		if closed && (material > 0 || !has(body, isQuote)) {
			material = len(body)
		}
		spans = append(spans, Span{Start: skip(text, mark.End, isWhite), End: skipBack(text, mark.End+material, isWhite)})
	}
	return spans
}

// keyMaterial returns how far base64 rows continue from the start of body,
// whatever quotes, escapes, comment marks or log prefixes lie between them.
func keyMaterial(body []byte) int {
	const maxGap = 64 // bytes between rows, other than white space
	end, gap := 0, 0
	for i := 0; i < len(body) && gap <= maxGap; {
		next := skip(body, i, isBase64)
		row := body[i:next]
		switch {
		case len(row) >= 40, has(row, ascii.IsUpper) && generated(row, 16):
			end, gap = next, 0
		case end == 0 && prefixLen(body, i, "Proc-Type:", "DEK-Info:", "Version:", "Comment:") > 0:
			next = skip(body, i, func(c byte) bool { return c != '\n' && c != '\\' })
		case body[i] == '\\':
			next = i + 2
		case isWhite(body[i]):
			next++
		default:
			next = max(next, i+1)
			gap += next - i
		}
		i = next
	}
	if end == 0 {
		return 0
	}
	// The last row may be short.
	i := skip(body, end, isWhite)
	i += prefixLen(body, i, `\r\n`, `\n`)
	last := skip(body, i, isBase64)
	if last > i && !isSpace(byteAt(body, last)) {
		return last
	}
	return end
}

// puttyKeys finds the rows that follow "Private-Lines: N" in a PuTTY key.
func puttyKeys(text []byte) []Span {
	const label = "Private-Lines: "
	var spans []Span
	for at := 0; ; {
		i := bytes.Index(text[at:], []byte(label))
		if i < 0 {
			return spans
		}
		digits := at + i + len(label)
		at = skip(text, digits, ascii.IsDigit)
		rows, _ := strconv.Atoi(string(text[digits:at]))
		for ; rows > 0; rows-- {
			start := skip(text, at, isWhite)
			start += prefixLen(text, start, `\r\n`, `\n`)
			at = skip(text, start, isBase64)
			if at == start {
				break
			}
			spans = append(spans, Span{Start: start, End: at})
		}
	}
}
