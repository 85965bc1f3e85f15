package imports

import (
	"bytes"
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/glob"
)

// hole stands in a pattern for a part of a path that is only known at run time.
const hole = "*"

// maxExpression is how much of an expression is read.
const maxExpression = 400

// patternOf reads the expression at the start of text, and returns the strings
// that it could make: its literals as they are, and a hole for all else.
//
//	`./pages/${name}.js`                 ./pages/*.js
//	"app.plugins." + name                app.plugins.*
//	File.join(__dir__, "tasks", name)    */tasks/*
//
// Every language with computed imports writes these alike, so one reader serves.
// The expression ends at a comma, a bracket or a line end that is not inside it.
func patternOf(text []byte) string {
	text = bytes.TrimLeft(text[:min(len(text), maxExpression)], " \t\r\n")
	var pattern strings.Builder
	depth := 0
	for len(text) > 0 {
		c, size := text[0], 1
		switch {
		case isQuote(c):
			size = literalSize(text)
			pattern.WriteString(literalPattern(text[1:max(size-1, 1)]))
		case isNameByte(c):
			size = nameSize(text)
			// The name of a function, or a prefix such as Python's f, is no part of the path.
			if size == len(text) || !isQuote(text[size]) && !isOpening(text[size]) {
				pattern.WriteString(hole)
			}
		case isOpening(c):
			depth++
		case depth == 0 && strings.IndexByte(",;\n)]}", c) >= 0:
			return tidy(pattern.String())
		case isClosing(c):
			depth--
		case c == ',':
			pattern.WriteString("/") // between the arguments of a join
		}
		text = text[size:]
	}
	return tidy(pattern.String())
}

func isQuote(c byte) bool   { return c == '"' || c == '\'' || c == '`' }
func isOpening(c byte) bool { return c == '(' || c == '[' || c == '{' }
func isClosing(c byte) bool { return c == ')' || c == ']' || c == '}' }

// nameSize returns the length of the name, dotted or not, that text starts with.
func nameSize(text []byte) (size int) {
	for size < len(text) && (isNameByte(text[size]) || text[size] == '.') {
		size++
	}
	return size
}

// literalSize returns the length of the string that text starts with, quotes included.
func literalSize(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

// literalPattern puts a hole for each ${a}, #{a}, {a} and %s in a string.
func literalPattern(text []byte) string {
	var pattern strings.Builder
	for len(text) > 0 {
		size := placeholderSize(text)
		if size > 0 {
			pattern.WriteString(hole)
		} else {
			size = 1
			pattern.WriteByte(text[0])
		}
		text = text[size:]
	}
	return pattern.String()
}

func placeholderSize(text []byte) int {
	switch {
	case text[0] == '{', bytes.HasPrefix(text, []byte("${")), bytes.HasPrefix(text, []byte("#{")):
		return bytes.IndexByte(text, '}') + 1
	case bytes.HasPrefix(text, []byte("%s")):
		return 2
	}
	return 0
}

// tidy merges neighbouring holes and slashes. A glob's **/ becomes a hole too.
func tidy(pattern string) string {
	for _, pair := range [][2]string{{"**/", hole}, {hole + hole, hole}, {"//", "/"}, {"/./", "/"}} {
		for strings.Contains(pattern, pair[0]) {
			pattern = strings.ReplaceAll(pattern, pair[0], pair[1])
		}
	}
	return pattern
}

// fits reports whether a name is one that a pattern could make.
func fits(pattern, name string) bool {
	pieces := strings.Split(pattern, hole)
	if len(pieces) == 1 {
		return name == pattern
	}
	rest, ok := strings.CutPrefix(name, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// fitting returns the files that a pattern from the root could name, as it is or
// with one of some endings.
func (x *index) fitting(pattern string, endings ...string) (files []string) {
	fixed, _, _ := strings.Cut(pattern, hole)
	for _, f := range x.startingWith(fixed) {
		fit := fits(pattern, f)
		for _, ending := range endings {
			fit = fit || strings.HasSuffix(f, ending) && fits(pattern+ending, f)
		}
		if fit {
			files = append(files, f)
		}
	}
	return files
}

// computedFiles returns the files with an extension that a pattern could name. A
// hole at its start is taken for the directory of from, or else for any other.
func (x *index) computedFiles(from, pattern, ext string) []string {
	if !strings.HasSuffix(pattern, ext) {
		pattern += ext
	}
	rest, startsAnywhere := strings.CutPrefix(pattern, hole)
	if startsAnywhere && !strings.Contains(rest, "/") && strings.Trim(rest, hole) == ext {
		return nil
	}
	// File.expand_path("../a", __FILE__) names the place to start from last.
	tries := []string{rest, strings.TrimPrefix(rest, "../")}
	if before, ok := strings.CutSuffix(rest, "/"+hole+ext); ok && isRelative(rest) {
		tries = []string{before + ext, strings.TrimPrefix(before, "../") + ext, rest}
	}
	for _, try := range tries {
		files := x.fitting(path.Join(path.Dir(from), try))
		if len(files) > 0 {
			return files
		}
	}
	rest = strings.TrimLeft(rest, "./")
	if strings.Trim(strings.TrimSuffix(rest, ext), hole+"/") == "" {
		return nil
	}
	return append(x.fitting(rest), x.fitting(hole+"/"+rest)...)
}

// matchingGlob returns the files that a glob from the root matches.
func (x *index) matchingGlob(pattern string) (files []string) {
	compiled, err := glob.Compile(pattern)
	if err != nil {
		return nil
	}
	fixed := pattern
	i := strings.IndexAny(pattern, `*?[{\`)
	if i >= 0 {
		fixed = pattern[:i]
	}
	for _, f := range x.startingWith(fixed) {
		if compiled.Match(f) {
			files = append(files, f)
		}
	}
	return files
}
