package words

import (
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// fold gives one spelling to a word in any case and any Unicode form.
func fold(word string) string {
	for _, r := range word {
		if isCommonHan(r) { // a part of its own
			return word
		} else if r >= utf8.RuneSelf {
			return strings.ToLower(norm.NFKC.String(word))
		}
	}
	return strings.ToLower(word)
}

// KeyBits is the size of a Key.
const KeyBits = 48

// A Key stands for a term. Among ten million terms, about one search in thirty
// million meets another with the same key.
type Key uint64

// KeyOf returns the key that a word in lower case shares with its other forms.
func KeyOf(word string) Key { return hash(Stem(word), 0) }

// NameKey returns the key that marks the definition of a name, just as it is written.
func NameKey(name string) Key { return hash(name, 1) }

// TypeKey is NameKey for the definition of a type.
func TypeKey(name string) Key { return hash(name, 2) }

func hash(s string, space uint64) Key { return Key(xxh3.HashStringSeed(s, space) >> (64 - KeyBits)) }

// EachKey yields the terms of a token: its parts, each pair of neighbouring
// parts as one word, and the whole. So WebSocket meets websocket.
func EachKey(token string, yield func(Key)) {
	var buf [8]string
	parts := Split(buf[:0], token)
	for i, part := range parts {
		yield(KeyOf(part))
		if i > 0 {
			yield(KeyOf(parts[i-1] + part))
		}
	}
	if len(parts) > 2 {
		yield(KeyOf(strings.Join(parts, "")))
	}
}

// singular removes the ending of an English plural, and any final e or y, so
// that both numbers of a word give the same result.
func singular(word string) string {
	n := len(word)
	if n > 3 && word[n-1] == 's' && word[n-2] != 's' && !strings.HasSuffix(word, "us") && !strings.HasSuffix(word, "sis") {
		word = word[:n-1]
	}
	for _, ending := range [...]string{"ie", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 {
			return rest
		}
	}
	return word
}

// endings are tried in order, on a singular, and go if they leave enough letters.
var endings = [...]struct {
	text  string
	leave int
}{
	{"ization", 4}, {"isation", 4}, {"ication", 5}, {"ation", 4}, {"ition", 5},
	{"abilit", 4}, {"ibilit", 4}, {"ment", 5}, {"ness", 4}, {"ator", 4}, {"ion", 5},
	{"ing", 3}, {"ied", 3}, {"ier", 4}, {"ed", 3}, {"er", 3}, {"or", 5},
	{"abl", 4}, {"ousl", 5}, {"ous", 5}, {"enc", 5}, {"anc", 5}, {"ent", 5},
	{"iz", 4}, {"is", 6}, {"at", 4}, {"iv", 5},
}

// Stem returns the start of a word that its other forms share: "valid" for
// validates, validator and validation. Since letters are only ever removed, a
// plain search for the stem finds every form.
func Stem(word string) string {
	if word == "" || word[len(word)-1] > 'z' {
		return word
	}
	word = singular(word)
	for range 2 {
		for _, ending := range endings {
			if len(word) < len(ending.text)+ending.leave || word[len(word)-1] != ending.text[len(ending.text)-1] {
				continue
			}
			if rest, ok := strings.CutSuffix(word, ending.text); ok && strings.ContainsAny(rest, "aeiouy") {
				word = undouble(rest)
				break
			}
		}
	}
	n := len(word)
	if n > 3 && (word[n-1] == 'y' || n > 5 && strings.HasSuffix(word, "ll")) {
		return word[:n-1]
	}
	return word
}

// undouble removes the consonant that an ending doubled, as in mapping.
func undouble(stem string) string {
	n := len(stem)
	if n > 3 && stem[n-1] == stem[n-2] && strings.IndexByte("bdgmnprt", stem[n-1]) >= 0 {
		return stem[:n-1]
	}
	return stem
}
