package glob

import (
	"strings"

	"github.com/sigrep/sigrep/internal/message"
)

// maxAlternatives bounds expansion, which doubles with each pair of braces.
const maxAlternatives = 512

// expandBraces turns a{b,c} into ab and ac.
func expandBraces(pattern string) ([]string, error) {
	var done []string
	for todo := []string{pattern}; len(todo) > 0; {
		p := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		marks, err := firstGroup(p)
		if err != nil {
			return nil, err
		}
		if marks == nil {
			done = append(done, p)
			continue
		}
		if len(done)+len(todo)+len(marks)-1 > maxAlternatives {
			return nil, message.GlobTooManyChoices.Errorf("its braces expand to more than %d patterns", maxAlternatives)
		}
		before, after := p[:marks[0]], p[marks[len(marks)-1]+1:]
		for i := 1; i < len(marks); i++ {
			todo = append(todo, before+p[marks[i-1]+1:marks[i]]+after)
		}
	}
	return done, nil
}

// firstGroup returns the offsets of the first {, of its own commas and of its }.
func firstGroup(p string) (marks []int, err error) {
	depth := 0
	for i := 0; i < len(p); i++ {
		switch p[i] {
		case '\\':
			i++
		case '[':
			_, n, err := parseSet(p[i:], true)
			if err != nil {
				return nil, err
			}
			i += n - 1
		case '{':
			depth++
			if depth == 1 {
				marks = append(marks, i)
			}
		case ',':
			if depth == 1 {
				marks = append(marks, i)
			}
		case '}':
			if depth == 1 {
				return append(marks, i), nil
			}
			depth = max(depth-1, 0)
		}
	}
	if depth > 0 {
		return nil, message.GlobOpenBrace.Errorf(`a { is never closed; write \{ for the character itself`)
	}
	return nil, nil
}

// SplitList splits a comma-separated list of patterns, leaving {a,b} whole.
func SplitList(list string) []string {
	group := "{" + list + "}"
	marks, err := firstGroup(group)
	if err != nil || marks[len(marks)-1] != len(group)-1 {
		return []string{list}
	}
	var patterns []string
	for i := 1; i < len(marks); i++ {
		p := strings.TrimSpace(group[marks[i-1]+1 : marks[i]])
		if p != "" {
			patterns = append(patterns, p)
		}
	}
	return patterns
}
