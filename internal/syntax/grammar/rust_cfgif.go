package grammar

import "bytes"

// unwrapCfgIf blanks all of a cfg_if! but what its branches hold, so that each
// branch is parsed as if it were the one chosen. One whose branches are
// expressions is left as it is.
func unwrapCfgIf(d *draft, macro Span) {
	open := macro.End + bytes.IndexByte(d.text[macro.End:], '{')
	wrappers := []Span{{Start: macro.Start, End: open + 1}}
	for at := open + 1; ; {
		next := nextBrace(d.text, at)
		if next < 0 {
			return
		}
		wrappers = append(wrappers, Span{Start: at, End: next + 1})
		if d.text[next] == '}' {
			break
		}
		at = closingBrace(d.text, next)
		if at < 0 || !holdsItems(d.text[next+1:at]) {
			return
		}
		wrappers = append(wrappers, Span{Start: at, End: at + 1})
		at++
	}
	for _, wrapper := range wrappers {
		d.blank(wrapper)
	}
	d.overlay(Span{Start: macro.End - len("cfg_if!"), End: macro.End - len("!")}, Call)
}

// holdsItems reports whether code ends as an item or a statement does.
func holdsItems(code []byte) bool {
	code = bytes.TrimSpace(code)
	lastLine := code[bytes.LastIndexByte(code, '\n')+1:]
	return len(code) == 0 || bytes.ContainsAny(code[len(code)-1:], ";}") || bytes.Contains(lastLine, []byte("//"))
}

// closingBrace returns the offset of the brace that closes the one at open, or -1.
func closingBrace(text []byte, open int) int {
	at := open
	for depth := 1; depth > 0 && at >= 0; {
		at = nextBrace(text, at+1)
		if at >= 0 && text[at] == '{' {
			depth++
		} else {
			depth--
		}
	}
	return at
}

// nextBrace returns the offset of the first brace from at that is not in a comment or a literal, or -1.
func nextBrace(text []byte, at int) int {
	for ; at < len(text); at++ {
		rest := text[at:]
		switch {
		case rest[0] == '{' || rest[0] == '}':
			return at
		case bytes.HasPrefix(rest, []byte("//")):
			at += max(bytes.IndexByte(rest, '\n'), 0)
		case bytes.HasPrefix(rest, []byte("/*")):
			at += max(bytes.Index(rest, []byte("*/")), 0)
		case len(rest) > 2 && rest[0] == '\'' && rest[2] == '\'':
			at += 2
		case rest[0] == '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		}
	}
	return -1
}
