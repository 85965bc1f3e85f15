package fuzzy

import (
	"slices"
	"strings"
	"unicode"
)

// How well a term matches one part of a path.
const (
	exact        = 1000
	exactStem    = 900 // the name without its extension
	respelled    = 850 // the same words in another style: user_service, UserService
	leadingWords = 750
	prefix       = 700
	wholeWords   = 650
	wordStart    = 600
	substring    = 450
	typo         = 350
	abbreviation = 340 // less the cost of its jumps
	typoInWords  = 230
)

// usualLength is room for most names, which then need no allocation.
const usualLength = 48

// A name is one part of a path in lower case, without the separators between words.
type name struct {
	letters []rune
	starts  []bool // whether a word starts at each letter
}

// split reads text into the given buffers.
func split(text string, letters []rune, starts []bool) name {
	before := ' '
	for _, r := range text {
		if r != '_' && r != '-' && r != ' ' {
			letter := unicode.IsLetter(r)
			start := letter != unicode.IsLetter(before) || !letter && (!unicode.IsDigit(r) || !unicode.IsDigit(before))
			if unicode.IsUpper(r) {
				start = start || !unicode.IsUpper(before)
			} else if letter && unicode.IsUpper(before) {
				starts[len(starts)-1] = true // the S of HTTPServer
			}
			letters = append(letters, unicode.ToLower(r))
			starts = append(starts, start)
		}
		before = r
	}
	return name{letters, starts}
}

func (n name) cut(length int) name { return name{n.letters[:length], n.starts[:length]} }

func (n name) endsWord(end int) bool { return end == len(n.letters) || n.starts[end] }

// wordBefore returns where the word that holds the letter before i starts.
func (n name) wordBefore(i int) int {
	for i--; i > 0; i-- {
		if n.starts[i] {
			return i
		}
	}
	return 0
}

// allowsTypo is false for a short term, which is one edit from too many names.
func (t *term) allowsTypo() bool { return t.stemLen >= 5 || t.stemLen == 4 && t.extension != "" }

// match rates a file or directory name, or returns 0.
func (t *term) match(part string) int {
	if !t.mayMatch(part) {
		return 0
	}
	partStem := stem(part)
	switch {
	case strings.EqualFold(part, t.text):
		return exact
	case strings.EqualFold(partStem, t.text):
		return exactStem
	}
	whole := split(part, make([]rune, 0, usualLength), make([]bool, 0, usualLength))
	bare := whole
	if len(partStem) < len(part) {
		dot := len(whole.letters) - 1
		for whole.letters[dot] != '.' {
			dot--
		}
		bare = whole.cut(dot)
	}
	if slices.Equal(whole.letters, t.letters) || slices.Equal(bare.letters, t.letters) {
		return respelled
	}

	// With the extension settled, serv.go is a prefix of server.go.
	want, have := t.letters, whole
	if t.stemLen > 0 && t.extension != "" && strings.EqualFold(t.extension, part[len(partStem):]) {
		want, have = want[:t.stemLen], bare
	}
	score := have.contains(want)
	if score > 0 {
		return score
	}
	if !t.allowsTypo() {
		return bare.abbreviates(want)
	}
	if distance(t.letters, bare.letters, 1) <= 1 || distance(t.letters, whole.letters, 1) <= 1 {
		return typo
	}
	return max(bare.abbreviates(want), bare.containsTypo(want))
}

// containsTypo rates want as a typo for some of the words of n.
func (n name) containsTypo(want []rune) int {
	const shortest = 7 // Many names have a word that is one edit from a shorter term.
	if len(want) < shortest {
		return 0
	}
	for i, starts := range n.starts {
		for end := i + len(want) - 1; starts && end <= min(i+len(want)+1, len(n.letters)); end++ {
			if n.endsWord(end) && distance(want, n.letters[i:end], 1) <= 1 {
				return typoInWords
			}
		}
	}
	return 0
}

// contains rates the best place where want occurs in one piece.
func (n name) contains(want []rune) int {
	best := 0
	for i := 0; i+len(want) <= len(n.letters); i++ {
		end := i + len(want)
		if n.letters[i] != want[0] || !slices.Equal(n.letters[i:end], want) {
			continue
		}
		endsWord := n.endsWord(end)
		switch {
		case i == 0 && endsWord:
			return leadingWords
		case i == 0:
			return prefix
		case n.starts[i] && endsWord:
			return wholeWords
		case n.starts[i]:
			best = wordStart
		case len(want) >= 3 || want[0] > unicode.MaxASCII: // Some scripts do not mark words.
			best = max(best, substring)
		}
	}
	return best
}

// abbreviates rates want as a subsequence of n. It must begin at the start of a
// word, and may jump only to the start of one of the next two (usvc, user_svc)
// or a little way to a consonant (cfg, config), so scattered letters do not match.
func (n name) abbreviates(want []rune) int {
	const (
		wordJump, skip, lateStart = 8, 12, 20
		longestSkip               = 3
		impossible                = 1 << 20
	)
	if len(want) < 3 || len(want) > len(n.letters) {
		return 0
	}
	maySkip := len(want)*2 >= len(n.letters)

	// cost[j] is the cheapest way to match the letters so far with the last at j.
	cost := make([]int, 0, usualLength)
	for j, r := range n.letters {
		cost = append(cost, impossible)
		if r == want[0] && n.starts[j] {
			cost[j] = min(j, 1) * lateStart
		}
	}
	for _, r := range want[1:] {
		for j := len(cost) - 1; j > 0; j-- {
			cost[j] = impossible
			if n.letters[j] != r {
				continue
			}
			cost[j] = cost[j-1]
			if n.starts[j] {
				cost[j] = min(cost[j], slices.Min(cost[n.wordBefore(n.wordBefore(j)):j])+wordJump)
			} else if maySkip && !strings.ContainsRune("aeiou", r) {
				for from := j - 2; from >= max(0, j-1-longestSkip) && !n.starts[from+1]; from-- {
					cost[j] = min(cost[j], cost[from]+skip)
				}
			}
		}
		cost[0] = impossible
	}
	if slices.Min(cost) >= impossible {
		return 0
	}
	return abbreviation - min(slices.Min(cost), 100)
}
