package outline

import "github.com/sigrep/sigrep/internal/rank/words"

// cutName cuts a name such as a.b.c or A::b from the start of text, and returns its last two parts.
func cutName(text []byte) (owner, name, rest []byte) {
	for name, rest = cutWord(text); len(name) > 0; {
		separator := 0
		for separator < min(len(rest), 2) && (rest[separator] == '.' || rest[separator] == ':') {
			separator++
		}
		next, after := cutWord(rest[separator:])
		if len(next) == 0 {
			break
		}
		if string(name) != "prototype" && string(name) != "self" && string(name) != "this" {
			owner = name
		}
		name, rest = next, after
	}
	return owner, name, rest
}

func cutWord(text []byte) (word, rest []byte) {
	end := 0
	for end < len(text) && (words.InToken(text[end]) || text[end] == '$') {
		end++
	}
	return text[:end], text[end:]
}

func lastWord(text []byte) []byte {
	start := len(text)
	for start > 0 && words.InToken(text[start-1]) {
		start--
	}
	return text[start:]
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// skipGroup returns what follows the brackets that open text, or nothing if they stay open.
func skipGroup(text []byte) []byte {
	depth := 0
	for i, b := range text {
		switch b {
		case '(', '[', '<':
			depth++
		case ')', ']', '>':
			depth--
			if depth == 0 {
				return text[i+1:]
			}
		}
	}
	return nil
}
