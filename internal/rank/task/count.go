package task

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/rank/words"
)

const (
	// maxToken is the length from which a token is data, such as a hash.
	maxToken = 200
	// maxOwners is the most owners that are kept of a name.
	maxOwners = 16
)

// A counter collects the words, names and triples of a task.
type counter struct {
	task    *Task
	words   map[words.Key]*Word
	names   map[string]*Name
	triples map[words.Key]bool
}

func newCounter(t *Task) *counter {
	return &counter{t, map[words.Key]*Word{}, map[string]*Name{}, map[words.Key]bool{}}
}

// count adds a line. A word that skip accepts is left out, unless it is marked as code.
func (c *counter) count(l line, skip func(word string) bool) {
	previous, previousEnd := "", 0
	for raw, rest := words.Next([]byte(l.text)); len(raw) > 0; raw, rest = words.Next(rest) {
		token := string(raw)
		end := len(l.text) - len(rest)
		start := end - len(token)
		owner := ""
		if slices.Contains([]string{".", "::", "#", "->"}, l.text[previousEnd:start]) {
			owner = previous
		}
		previous, previousEnd = token, end

		parts := words.Parts(token)
		isData := len(token) > maxToken && !strings.ContainsFunc(token, words.IsIdeograph)
		if len(parts) == 0 || l.section != Lead && (isData || isSlight(token)) {
			continue
		}
		marked := isMarkedAsCode(l.text[:start], l.text[end:]) || l.section == Code && unicode.IsUpper(rune(token[0]))
		counted := false
		for _, part := range parts {
			if marked && len(parts) == 1 || !skip(part) {
				c.addWord(part, l.section)
				counted = true
			}
		}
		codeLike := marked || len(parts) > 1
		if codeLike || counted {
			c.addName(Name{Text: token, Parts: parts, CodeLike: codeLike}, owner, l.section)
		}
	}
	words.EachTriple([]byte(l.text), c.addTriple)
	words.EachHyphenated([]byte(l.text), func(start, end int) { c.addHyphenated(l, start, end) })
}

// addHyphenated adds a name such as ignore-paths, as code would spell it.
func (c *counter) addHyphenated(l line, start, end int) {
	if end-start > maxToken {
		return
	}
	text := strings.ReplaceAll(l.text[start:end], "-", "_")
	isOption := strings.HasSuffix(l.text[:start], "--") || strings.HasSuffix(l.text[:start], "`")
	c.addName(Name{Text: text, Parts: words.Parts(text), CodeLike: isOption}, "", l.section)
}

func (c *counter) addWord(text string, section Section) {
	key := words.KeyOf(text)
	if c.words[key] == nil {
		c.words[key] = &Word{Text: text, Key: key}
		c.task.Words = append(c.task.Words, c.words[key])
	}
	c.words[key].Counts[section]++
}

func (c *counter) addName(found Name, owner string, section Section) {
	name := c.names[found.Text]
	if name == nil {
		name = &found
		c.names[name.Text] = name
		c.task.Names = append(c.task.Names, name)
	}
	name.CodeLike = name.CodeLike || found.CodeLike
	name.Counts[section]++
	if owner != "" && len(name.Owners) < maxOwners && !slices.Contains(name.Owners, owner) {
		name.Owners = append(name.Owners, owner)
	}
}

func (c *counter) addTriple(key words.Key) {
	if !c.triples[key] {
		c.triples[key] = true
		c.task.Triples = append(c.task.Triples, key)
	}
}

// isSlight reports whether a token is a single letter, or a number that is no status code.
func isSlight(token string) bool {
	return len(token) == 1 || ascii.IsDigit(token[0]) && len(token) != 3
}

// isMarkedAsCode reports whether the text around a word makes it a name: it is
// alone, qualified, called or in backquotes.
func isMarkedAsCode(before, after string) bool {
	if strings.TrimSpace(before) == "" && strings.TrimSpace(after) == "" || strings.HasPrefix(after, "(") {
		return true
	}
	return before != "" && strings.IndexByte(".:#>`", before[len(before)-1]) >= 0
}
