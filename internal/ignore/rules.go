// Package ignore decides which paths a list of gitignore-style rules names.
//
// A rule is one line: a glob, which ! negates and a trailing slash limits to
// directories. [Rules] are those of one file or setting, and a [Stack] is the
// rules in force in a directory, from its own file outwards.
//
// For rules read from a file, the verdict on a path is the one git would give.
package ignore

import (
	"hash/maphash"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/glob"
)

// A rule is one line of an ignore file.
type rule struct {
	negated  bool // it began with !
	anchored bool // it has a slash, so it matches the path and not just the name
	pattern  string
	dirOnly  bool
	glob     *glob.Glob // nil for a literal
}

// A literal is what a rule with no wildcard matches: one name, or one path.
type literal struct {
	text     string
	anchored bool
}

// lastRules are the indexes of the last rule for one literal that holds for a
// file, and for a directory. Either may be none.
type lastRules struct{ file, dir int32 }

const none = -1

// Rules is an ordered list in which the last rule that matches wins. The nil
// list matches nothing.
type Rules struct {
	rules []rule
	fold  bool
	id    uint64 // a hash of what was parsed
	// Generated ignore files list thousands of names, which are looked up.
	literals map[literal]lastRules
	// Most other rules fix the last byte of a name (*.o), so a path is tried
	// against its own bucket and the open-ended rules only.
	byLastByte [32][]int32
	openEnded  []int32
}

// Parse reads an ignore file as git does: a rule that is not valid never
// matches. With fold, ASCII letters match in either case.
func Parse(file []byte, fold bool) *Rules {
	rs := &Rules{fold: fold, id: maphash.Bytes(seed, file)}
	for line := range strings.Lines(strings.TrimPrefix(string(file), "\uFEFF")) {
		line = trimSpaces(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line != "" && line[0] != '#' {
			rs.addParsed(parseRule(line))
		}
	}
	if len(rs.rules) == 0 {
		return nil
	}
	return rs
}

// Compile reads rules that a person typed, in glob's typed dialect. Here a
// rule that is not valid is an error. Trailing spaces are dropped, as in an
// ignore file.
func Compile(patterns []string, fold bool) (*Rules, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	rs := &Rules{fold: fold}
	for _, p := range patterns {
		p = trimSpaces(p)
		if strings.HasPrefix(p, "./") {
			p = p[1:]
		}
		if err := rs.addGlob(parseRule(p), glob.Compile); err != nil {
			return nil, err
		}
	}
	return rs, nil
}

// trimSpaces drops trailing spaces that no backslash quotes.
func trimSpaces(line string) string {
	end := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case ' ':
			continue
		case '\\':
			i++
		}
		end = min(i+1, len(line))
	}
	return line[:end]
}

func parseRule(line string) (r rule) {
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.dirOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	r.pattern = strings.TrimPrefix(line, "/")
	return r
}

// addParsed adds a rule of an ignore file, unless it is not valid.
func (rs *Rules) addParsed(r rule) {
	if strings.ContainsAny(r.pattern, `*?[\`) {
		_ = rs.addGlob(r, glob.CompileGit)
		return
	}
	if rs.literals == nil {
		rs.literals = map[literal]lastRules{}
	}
	key := literal{rs.folded(r.pattern), r.anchored}
	index := int32(len(rs.rules))
	last := lastRules{file: index, dir: index}
	if r.dirOnly {
		last.file = rs.lastLiteral(key, false)
	}
	rs.literals[key] = last
	rs.rules = append(rs.rules, r)
}

func (rs *Rules) addGlob(r rule, compile func(string) (*glob.Glob, error)) (err error) {
	if r.glob, err = compile(rs.folded(r.pattern)); err != nil {
		return err
	}
	list := &rs.openEnded
	if b, ok := r.glob.LastByte(); ok {
		list = &rs.byLastByte[b%32]
	}
	*list = append(*list, int32(len(rs.rules)))
	rs.rules = append(rs.rules, r)
	return nil
}

// last returns the last rule that matches path itself, or nil. The path is
// relative to the directory that the rules belong to.
func (rs *Rules) last(path string, isDir bool) *rule {
	if rs == nil || path == "" {
		return nil
	}
	path = rs.folded(path)
	name := path[strings.LastIndexByte(path, '/')+1:]
	best := max(rs.lastLiteral(literal{name, false}, isDir), rs.lastLiteral(literal{path, true}, isDir))
	for _, list := range [2][]int32{rs.byLastByte[path[len(path)-1]%32], rs.openEnded} {
		for i := len(list) - 1; i >= 0 && list[i] > best; i-- {
			if rs.rules[list[i]].matches(path, name, isDir) {
				best = list[i]
			}
		}
	}
	if best == none {
		return nil
	}
	return &rs.rules[best]
}

// lastLiteral returns the index of the last rule that is exactly key, or none.
func (rs *Rules) lastLiteral(key literal, isDir bool) int32 {
	last, ok := rs.literals[key]
	switch {
	case !ok:
		return none
	case isDir:
		return last.dir
	}
	return last.file
}

// Match reports whether the rules name path itself.
func (rs *Rules) Match(path string, isDir bool) bool {
	r := rs.last(path, isDir)
	return r != nil && !r.negated
}

// Covers reports whether the rules name path or a directory above it.
func (rs *Rules) Covers(path string, isDir bool) bool {
	for i := range len(path) {
		if path[i] == '/' && rs.Match(path[:i], true) {
			return true
		}
	}
	return rs.Match(path, isDir)
}

// keepsVisibleNames reports whether a ! rule brings back more than the
// dot-files that hold an empty directory in git.
func (rs *Rules) keepsVisibleNames() bool {
	for _, r := range rs.rules {
		if r.negated && !strings.HasPrefix(r.pattern, ".") {
			return true
		}
	}
	return false
}

func (r *rule) matches(path, name string, isDir bool) bool {
	switch {
	case r.dirOnly && !isDir:
		return false
	case r.anchored:
		return r.glob.Match(path)
	}
	return r.glob.Match(name)
}

func (rs *Rules) folded(s string) string {
	if !rs.fold {
		return s
	}
	var lower []byte
	for i := range len(s) {
		c := s[i]
		if ascii.IsUpper(c) {
			if lower == nil {
				lower = []byte(s)
			}
			lower[i] = c + 'a' - 'A'
		}
	}
	if lower == nil {
		return s
	}
	return string(lower)
}
