package syntax

import "bytes"

// cToken is a kind of token in C and C++.
type cToken uint8

const (
	cOther cToken = iota // one byte
	cSpace               // one byte, or an escaped line ending
	cWord
	cComment
	cString
)

// nextCToken returns the kind and the end of the token at text[at].
func nextCToken(text []byte, at int) (cToken, int) {
	rest := text[at:]
	switch c := rest[0]; {
	case isSpace(c):
		return cSpace, at + 1
	case isWordByte(c):
		n := 1
		// A quote in a number separates digits.
		for n < len(rest) && (isWordByte(rest[n]) || rest[n] == '\'' && c <= '9') {
			n++
		}
		return cWord, at + n
	case c == '"' || c == '\'':
		for n := 1; n < len(rest); n++ {
			switch rest[n] {
			case c:
				return cString, at + n + 1
			case '\n':
				return cString, at + n
			case '\\':
				n += max(1, escapedNewline(rest[n:])-1)
			}
		}
		return cString, len(text)
	case bytes.HasPrefix(rest, []byte("//")):
		if n := bytes.IndexByte(rest, '\n'); n >= 0 {
			return cComment, at + n
		}
		return cComment, len(text)
	case bytes.HasPrefix(rest, []byte("/*")):
		if n := bytes.Index(rest[2:], []byte("*/")); n >= 0 {
			return cComment, at + n + 4
		}
		return cComment, len(text)
	case escapedNewline(rest) > 0:
		return cSpace, at + escapedNewline(rest)
	}
	return cOther, at + 1
}

// escapedNewline returns the length of the line continuation that text starts with, or 0.
func escapedNewline(text []byte) int {
	switch {
	case bytes.HasPrefix(text, []byte("\\\n")):
		return 2
	case bytes.HasPrefix(text, []byte("\\\r\n")):
		return 3
	}
	return 0
}

// isCKeyword reports whether a word can stand before "(" without being called.
func isCKeyword(word []byte) bool {
	switch string(word) {
	case "if", "for", "while", "switch", "return", "sizeof", "typeof", "__typeof__", "__attribute__", "defined", "asm", "volatile":
		return true
	}
	return false
}
