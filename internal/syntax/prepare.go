package syntax

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/syntax/cprep"
)

// overlay is the role of text that the grammar did not see as written.
type overlay struct {
	span
	role Role
}

func prepareC(text []byte) ([]byte, []overlay)   { return rewriteC(text, false) }
func prepareCPP(text []byte) ([]byte, []overlay) { return rewriteC(text, true) }

func rewriteC(text []byte, cpp bool) ([]byte, []overlay) {
	out, hidden := cprep.Rewrite(text, cpp)
	overlays := make([]overlay, len(hidden))
	for i, s := range hidden {
		overlays[i] = overlay{span{s.Start, s.End}, RoleUnknown}
	}
	return out, overlays
}

var itemMacro = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(cfg_\w{2,}|pin_project|thread_local|lazy_static)$`)
})

// prepareRust turns the macros that wrap ordinary items into extern blocks, so
// that the items are parsed.
func prepareRust(text []byte) ([]byte, []overlay) {
	out := text
	var overlays []overlay
	at := 0
	for line := range bytes.Lines(text) {
		head, _, ok := bytes.Cut(line, []byte("! {"))
		if ok && itemMacro().Match(head) && !bytes.HasSuffix(head, []byte("cfg_if")) {
			if overlays == nil {
				out = bytes.Clone(text)
			}
			name := span{at + len(head) - len(bytes.TrimSpace(head)), at + len(head)}
			copy(out[name.start:name.end+1], "extern"+string(bytes.Repeat([]byte(" "), len(head))))
			overlays = append(overlays, overlay{name, RoleCall})
		}
		at += len(line)
	}
	return out, overlays
}

var variantParameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:in )?(?:out )?)[A-Z]\w* ?(?:extends\b|[=,>])`)
})

// prepareTypeScript blanks the variance of a type parameter, as in <in out T>,
// which the grammar does not know.
func prepareTypeScript(text []byte) ([]byte, []overlay) {
	out := text
	for _, word := range []string{"in ", "out "} {
		for at := 0; ; at++ {
			i := bytes.Index(text[at:], []byte(word))
			if i < 0 {
				break
			}
			at += i
			before := bytes.TrimRight(text[:at], " \t")
			if len(before) == 0 || strings.IndexByte("<,\n", before[len(before)-1]) < 0 {
				continue
			}
			if m := variantParameter().FindSubmatchIndex(text[at:min(at+100, len(text))]); m != nil {
				if &out[0] == &text[0] {
					out = bytes.Clone(text)
				}
				copy(out[at:at+m[3]], "       ")
			}
		}
	}
	return out, nil
}

var enumConstant = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s+((?:(?:public|protected|private|final) +)*const +(?:\w+ +)?)\w+ *=`)
})

// preparePHP turns an enum's constants, which the grammar rejects, into cases.
func preparePHP(text []byte) ([]byte, []overlay) {
	out, at, inEnum := text, 0, false
	for line := range bytes.Lines(text) {
		inEnum = bytes.HasPrefix(line, []byte("enum ")) || inEnum && line[0] != '}'
		if inEnum {
			if m := enumConstant().FindSubmatchIndex(line); m != nil {
				if &out[0] == &text[0] {
					out = bytes.Clone(text)
				}
				copy(out[at+m[2]:at+m[3]], "case"+strings.Repeat(" ", m[3]))
			}
		}
		at += len(line)
	}
	return out, nil
}

// sanitizeRuby breaks up what could open a heredoc with a terminator over 255
// bytes long, which aborts the process in the grammar's scanner.
func sanitizeRuby(text []byte) []byte {
	const longest = 255
	var out []byte
	for at := 0; ; at++ {
		i := bytes.Index(text[at:], []byte("<<"))
		if i < 0 {
			break
		}
		at += i
		word := bytes.TrimLeft(text[at+2:min(len(text), at+5+longest)], "~-")
		if len(word) <= longest {
			continue
		}
		ends := bytes.IndexFunc(word[:longest+1], func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }) >= 0
		if word[0] == '"' || word[0] == '\'' || word[0] == '`' {
			ends = bytes.IndexByte(word[1:longest+1], word[0]) >= 0
		}
		if !ends {
			if out == nil {
				out = bytes.Clone(text)
			}
			out[at+1] = ' '
		}
	}
	if out == nil {
		return text
	}
	return out
}
