package relate

import (
	"bytes"
	"iter"
	"strings"

	"github.com/sigrep/sigrep/internal/resolve"
	"github.com/sigrep/sigrep/internal/syntax"
)

func occurrences(text []byte, name string) iter.Seq[int] { return resolve.Occurrences(text, name) }

func holds(text []byte, name string) bool {
	for range occurrences(text, name) {
		return true
	}
	return false
}

// mayDefine reports whether a text holds name anywhere but where it is plainly
// being used. It spares parsing the thousands of callers of a common function
// when only its definition is wanted.
func mayDefine(path string, text []byte, name string) bool {
	for at := range occurrences(text, name) {
		window := text[max(at-200, 0):at]
		line := window[bytes.LastIndexByte(window, '\n')+1:]
		before := bytes.TrimRight(line, " \t")
		ends := func(s string) bool { return bytes.HasSuffix(before, []byte(s)) }
		called := bytes.HasPrefix(text[at+len(name):], []byte("("))
		isStatement := bytes.HasPrefix(line, []byte("\t")) && !bytes.ContainsFunc(before, resolve.IsWordRune)
		switch {
		case !syntax.HasGrammar(path): // it is quick to read
			return true
		case called && (ends("=") || ends("\treturn") || ends(" return") || ends(" new")):
		case called && ends(".") && !holds(before, "def") && !holds(before, "fun") && !holds(before, "function"):
		case called && strings.HasSuffix(path, ".c") && isStatement:
		default:
			return true
		}
	}
	return false
}

// words yields the words of a text from an offset on, with their offsets.
func words(text []byte, from int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := from; ; {
			skipped := bytes.IndexFunc(text[at:], resolve.IsWordRune)
			if skipped < 0 {
				return
			}
			at += skipped
			length := len(text[at:]) - len(bytes.TrimLeftFunc(text[at:], resolve.IsWordRune))
			if !yield(at, string(text[at:at+length])) {
				return
			}
			at += length
		}
	}
}
