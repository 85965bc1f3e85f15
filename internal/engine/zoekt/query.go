package zoekt

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
)

// A clause is a condition in Zoekt's query language. Each is a superset of what
// is wanted. Text gets in only through atom and literal. The empty clause always
// holds.
type clause string

const (
	// maxAtoms bounds the literals, and the paths, of one query.
	maxAtoms = 256
	// maxRepoNames is how many slash-separated names a repository's may have.
	maxRepoNames = 24
)

func atom(field, regex string) clause {
	return clause(field + `:"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(regex) + `"`)
}

// literal returns the regex for a text. JSON cannot carry the invalid bytes of
// a name, and has U+FFFD in their place.
func literal(text string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(string([]rune(text))), "\uFFFD", "(?s:.)")
}

func and(clauses ...clause) clause {
	return group(slices.DeleteFunc(clauses, func(c clause) bool { return c == "" }), " ")
}

func or(clauses ...clause) clause {
	if slices.Contains(clauses, "") {
		return ""
	}
	return group(clauses, " or ")
}

func group(clauses []clause, operator string) clause {
	switch len(clauses) {
	case 0:
		return ""
	case 1:
		return clauses[0]
	}
	parts := make([]string, len(clauses))
	for i, c := range clauses {
		parts[i] = string(c)
	}
	// Zoekt reads a parenthesis as part of a regex unless a space follows.
	return clause("( " + strings.Join(parts, operator) + " )")
}

func inRepo(name string) clause     { return atom("repo", `\A`+literal(name)+`\z`) }
func isNamed(name string) clause    { return atom("file", `\A`+literal(name)+`\z`) }
func beginsWith(name string) clause { return atom("file", `\A`+literal(name)+`(?:/|\z)`) }

// splits returns a clause for each way to read a path as a repository and a name
// in it, since a repository's name may hold slashes too.
func splits(path string, rest func(string) clause) (clauses []clause) {
	for i := range len(path) {
		if path[i] == '/' && len(clauses) < maxRepoNames {
			clauses = append(clauses, and(inRepo(path[:i]), rest(path[i+1:])))
		}
	}
	return clauses
}

func isFile(path string) clause {
	if !strings.Contains(path, "/") {
		return inRepo("")
	}
	return or(splits(path, isNamed)...)
}

func isBelow(dir string) clause {
	if dir == "." {
		return ""
	}
	inside := splits(dir, func(name string) clause { return atom("file", `\A`+literal(name)+`/`) })
	return or(append(inside, atom("repo", `\A`+literal(dir)+`(?:/|\z)`))...)
}

// inScope passes on as much of a scope as is sure to lose no file.
func inScope(scope search.Scope) clause {
	var places, only, endings []clause
	for _, target := range scope.Targets {
		if target.IsDir {
			places = append(places, isBelow(target.Path))
		} else {
			places = append(places, isFile(target.Path))
		}
	}
	for _, path := range scope.Only[:min(len(scope.Only), maxAtoms+1)] {
		only = append(only, isFile(path))
	}
	for _, pattern := range scope.Globs {
		if !strings.HasPrefix(pattern, "!") {
			endings = append(endings, endsAs(pattern))
		}
	}
	few := func(clauses []clause) clause {
		if len(clauses) > maxAtoms {
			return ""
		}
		return or(clauses...)
	}
	return and(few(places), few(only), few(endings))
}

// endsAs returns what a glob such as *.go or src/**/*.{ts,tsx} says of a name's end.
func endsAs(pattern string) clause {
	star := strings.LastIndexByte(pattern, '*')
	if star < 0 || strings.ContainsAny(pattern[:star], `\[{`) {
		return ""
	}
	head, choices, tail := pattern[star+1:], "", ""
	if before, rest, ok := strings.Cut(head, "{"); ok {
		head = before
		choices, tail, _ = strings.Cut(rest, "}")
	}
	var endings []clause
	for choice := range strings.SplitSeq(choices, ",") {
		// Globs match other scripts in either normal form, and may name directories.
		ending := head + choice + tail
		if ending == "" || glob.HasWildcard(ending) || strings.ContainsAny(ending, `\/{}, `) || !ascii.Only(ending) {
			return ""
		}
		endings = append(endings, atom("file", literal(ending)+`\z`))
	}
	return or(endings...)
}

func notASCII(r rune) bool { return r >= utf8.RuneSelf }

// holds returns the condition on a file's bytes, to be read in either case, for
// its text to meet a need.
func holds(need match.Need, encoding charset.Encoding) clause {
	if !encoding.KeepsASCII() {
		return ""
	}
	c, _ := spell(need, encoding.Name() != "", maxAtoms)
	return c
}

// spell writes a need as a clause of at most room atoms. What does not fit is left
// out, which only lets more files through.
func spell(need match.Need, asciiOnly bool, room int) (c clause, used int) {
	var clauses []clause
	for _, sub := range need.Any {
		c, n := spell(sub, asciiOnly, room-used)
		if c == "" {
			return "", 0
		}
		clauses, used = append(clauses, c), used+n
	}
	if need.Any != nil {
		return or(clauses...), used
	}
	for _, sub := range need.All {
		c, n := spell(sub, asciiOnly, room-used)
		clauses, used = append(clauses, c), used+n
	}
	for text := range strings.FieldsFuncSeq(need.Literal, func(r rune) bool { return asciiOnly && notASCII(r) }) {
		if used < room {
			clauses = append(clauses, atom("content", literal(text)))
			used++
		}
	}
	return and(clauses...), used
}

// shortest returns a length, in characters, below which no text meets a need.
func shortest(need match.Need) int {
	n := utf8.RuneCountInString(need.Literal)
	for _, sub := range need.All {
		n = max(n, shortest(sub))
	}
	for i, sub := range need.Any {
		one := shortest(sub)
		if i == 0 || one < n {
			n = one
		}
	}
	return n
}
