package fuzzy

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Query ranks paths for a loosely given file name. It is safe for concurrent use.
type Query struct {
	terms  []*term
	joined *term  // several words as one name, so that "user service" is UserService
	tail   string // a query with slashes as the end of a path
}

// New reads a query: words and dir/name fragments, each of which must match
// some part of a path.
func New(query string) *Query {
	query = strings.ReplaceAll(norm.NFC.String(query), `\`, "/")
	q := &Query{}
	words := strings.FieldsFunc(query, func(r rune) bool { return unicode.IsSpace(r) || r == '*' })
	var texts []string
	for _, word := range words {
		for fragment := range strings.SplitAfterSeq(word, "/") {
			text, isDir := strings.CutSuffix(fragment, "/")
			t := newTerm(text, isDir)
			if len(t.letters) > 0 && strings.Trim(text, ".") != "" {
				q.terms = append(q.terms, t)
				texts = append(texts, text)
			}
		}
	}
	switch {
	case len(texts) < 2:
	case strings.Contains(query, "/"):
		q.tail = strings.Join(texts, "/")
	default:
		q.joined = newTerm(strings.Join(texts, " "), false)
	}
	return q
}

// Score rates a slash-separated path; higher is better. Of two paths that match
// equally well, the shorter and shallower scores higher. Break remaining ties by path.
func (q *Query) Score(path string) (score int, ok bool) {
	if !q.mayMatch(path) {
		return 0, false
	}
	path = norm.NFC.String(path)
	slash := strings.LastIndexByte(path, '/')
	dir, base := path[:max(slash, 0)], path[slash+1:]
	quality := q.quality(dir, base)
	if q.joined != nil {
		// A name that holds all the words beats a path that spreads them out.
		quality = max(quality, q.joined.match(base)*len(q.terms)*21/20)
	}
	if quality == 0 {
		return 0, false
	}
	if q.endsPath(path) {
		quality += exact
	}
	const tieBits = 12
	size := len(path) + 2*len(base) + 8*strings.Count(path, "/")
	return quality<<tieBits - min(size, 1<<tieBits-1), true
}

func (q *Query) mayMatch(path string) bool {
	for _, t := range q.terms {
		if !t.mayMatch(path) {
			return q.joined != nil && q.joined.mayMatch(path)
		}
	}
	return true
}

// quality adds up the terms' best matches, of which one should be in the file's
// own name: a path that matches by its directories alone ranks below the rest.
func (q *Query) quality(dir, base string) int {
	total, sacrifice := 0, -1
	for _, t := range q.terms {
		inBase, inDir := t.match(base), 0
		if t.isDir {
			inBase /= 2
		}
		if inBase == 0 || len(q.terms) > 1 {
			inDir = t.matchDirectory(dir)
		}
		best := max(inBase, inDir)
		if best == 0 {
			return 0
		}
		total += best
		if !t.isDir && inBase > 0 && (sacrifice < 0 || best-inBase < sacrifice) {
			sacrifice = best - inBase
		}
	}
	if sacrifice < 0 {
		return total / 5
	}
	return total - sacrifice
}

// endsPath reports whether the query spells the last parts of path, with or without the extension.
func (q *Query) endsPath(path string) bool {
	if q.tail == "" {
		return false
	}
	for _, p := range [...]string{path, stem(path)} {
		start := len(p) - len(q.tail)
		if start >= 0 && (start == 0 || p[start-1] == '/') && strings.EqualFold(p[start:], q.tail) {
			return true
		}
	}
	return false
}

// stem cuts the extension off. A leading dot starts none.
func stem(path string) string {
	dot := strings.LastIndexByte(path, '.')
	if dot > strings.LastIndexByte(path, '/')+1 {
		return path[:dot]
	}
	return path
}

// A term is one word or fragment of a query.
type term struct {
	text      string
	letters   []rune
	stemLen   int    // how many of letters come before the extension
	extension string // with its dot
	isDir     bool   // a slash followed it

	// For mayMatch: where each ASCII character is among the first 64 letters,
	// and how many of those a matching text has in order.
	places [utf8.RuneSelf]uint64
	needed int
}

func newTerm(text string, isDir bool) *term {
	t := &term{text: text, isDir: isDir, extension: text[len(stem(text)):]}
	t.letters = split(text, nil, nil).letters
	t.stemLen = len(split(stem(text), nil, nil).letters)
	for i, r := range t.letters[:min(len(t.letters), 64)] {
		if r < utf8.RuneSelf {
			t.places[r] |= 1 << i
			t.places[unicode.ToUpper(r)] |= 1 << i
			t.needed++
		}
	}
	if t.allowsTypo() {
		t.needed--
	}
	return t
}

// mayMatch rules out most texts in one pass, by computing the length of their
// longest common subsequence with the term a machine word at a time.
func (t *term) mayMatch(text string) bool {
	unmatched := ^uint64(0)
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return true
		}
		hits := unmatched & t.places[text[i]]
		unmatched = (unmatched + hits) | (unmatched - hits)
	}
	return bits.OnesCount64(^unmatched) >= t.needed
}

// matchDirectory rates the best part of dir, preferring those nearest the file.
func (t *term) matchDirectory(dir string) int {
	best := 0
	for distance := 0; dir != ""; distance++ {
		slash := strings.LastIndexByte(dir, '/')
		// Every file below a directory shares its match, so a weak one would
		// list them all. It counts only if a directory was asked for.
		score := t.match(dir[slash+1:])
		if score >= wordStart || score == typo || score > 0 && t.isDir {
			best = max(best, score-min(distance, 10))
		}
		dir = dir[:max(slash, 0)]
	}
	if !t.isDir {
		return best * 4 / 5
	}
	return best
}
