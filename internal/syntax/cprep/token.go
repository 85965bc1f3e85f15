package cprep

import (
	"bytes"

	"github.com/sigrep/sigrep/internal/ascii"
)

// Kind is a kind of token.
type Kind uint8

// The kinds of token.
const (
	Other Kind = iota // one byte
	Space             // one byte, or an escaped line ending
	Word
	Comment
	String
)

// Next returns the kind and the end of the token at text[at].
func Next(text []byte, at int) (Kind, int) {
	rest := text[at:]
	c := rest[0]
	switch {
	case ascii.IsSpace(c):
		return Space, at + 1
	case ascii.IsWord(c):
		n := 1
		// A quote in a number separates digits.
		for n < len(rest) && (ascii.IsWord(rest[n]) || rest[n] == '\'' && c <= '9') {
			n++
		}
		return Word, at + n
	case c == '"' || c == '\'':
		for n := 1; n < len(rest); n++ {
			switch rest[n] {
			case c:
				return String, at + n + 1
			case '\n':
				return String, at + n
			case '\\':
				n += max(1, escapedNewline(rest[n:])-1)
			}
		}
		return String, len(text)
	case bytes.HasPrefix(rest, []byte("//")):
		n := bytes.IndexByte(rest, '\n')
		if n >= 0 {
			return Comment, at + n
		}
		return Comment, len(text)
	case bytes.HasPrefix(rest, []byte("/*")):
		n := bytes.Index(rest[2:], []byte("*/"))
		if n >= 0 {
			return Comment, at + n + 4
		}
		return Comment, len(text)
	case escapedNewline(rest) > 0:
		return Space, at + escapedNewline(rest)
	}
	return Other, at + 1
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

// IsControlWord reports whether a word can stand before "(" without being called.
func IsControlWord(word []byte) bool {
	switch string(word) {
	case "if", "for", "while", "switch", "return", "sizeof", "typeof", "__typeof__",
		"__attribute__", "defined", "asm", "volatile":
		return true
	}
	return false
}

// IsCPP reports whether a header uses what only C++ has. Code under
// #ifdef __cplusplus counts too, as the C++ grammar also reads most C.
func IsCPP(text []byte) bool {
	var third, second, last []byte
	for at := 0; at < len(text); {
		kind, end := Next(text, at)
		token := text[at:end]
		at = end
		if kind == Space || kind == Comment {
			continue
		}
		switch string(last) {
		case "class", "namespace":
			if kind == Word && string(second) != "struct" && !isAnnotation(token) {
				return true
			}
		case "template":
			if token[0] == '<' {
				return true
			}
		case "public", "private", "protected":
			if token[0] == ':' && len(second) == 1 && bytes.ContainsAny(second, "{};") {
				return true
			}
		case "&":
			if string(third) == "const" && ascii.IsWord(second[0]) { // const T& name
				return true
			}
		case ":":
			isScope := len(second) > 0 && ascii.IsWord(second[0]) && string(second) != "gnu"
			if token[0] == ':' && isScope && end < len(text) && ascii.IsWord(text[end]) {
				return true
			}
		}
		third, second, last = second, last, token
	}
	return false
}
