package imports

import (
	"bytes"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/syntax"
)

// The kinds of load.
const (
	Autoload syntax.ImportKind = "autoload"  // a name that a framework finds a file for
	FullName syntax.ImportKind = "full-name" // a name that is spelled out in full, and needs no import
	Computed syntax.ImportKind = "computed"  // an import whose path is put together at run time
	Mention  syntax.ImportKind = "mention"   // a string that names a file or a module
	Declared syntax.ImportKind = "declared"  // a name that another file of a namespace or module declares
	Embed    syntax.ImportKind = "embed"     // a file that the compiler or bundler takes in whole
)

// IsLoad reports whether a kind of import is a load.
func IsLoad(kind syntax.ImportKind) bool {
	return slices.Contains([]syntax.ImportKind{Autoload, FullName, Computed, Mention, Embed, Declared}, kind)
}

// A Load is a place where a file brings in another, and where that leads. One
// that is Computed and Unresolved could lead anywhere.
type Load struct {
	syntax.Import
	Resolution
}

// Loads returns a file's loads in order, each name once.
//
// Without facts it cannot tell code from comments, and so gives more loads and
// calls none of them resolved. That makes it a quick test of whether a file is
// worth parsing.
func (r *Resolver) Loads(from string, text []byte, facts *syntax.Facts) []Load {
	find := rulesFor(familyByText(from, text)).loads
	if find == nil {
		return nil
	}
	s := &source{path: from, text: text, seen: map[string]bool{}}
	if facts != nil && facts.HasRoles() {
		s.facts = facts
	}
	find(r, s)
	slices.SortStableFunc(s.loads, func(a, b Load) int { return a.Offset - b.Offset })
	var loads []Load
	line, counted := 1, 0
	for _, load := range s.loads {
		line += bytes.Count(text[counted:load.Offset], []byte("\n"))
		counted = load.Offset
		load.Line = line
		load.Resolution = r.throughLinks(load.Resolution)
		if s.facts == nil && load.Status == Resolved {
			load.Status = Candidate
		}
		if !slices.Equal(load.Files, []string{from}) {
			loads = append(loads, load)
		}
	}
	return loads
}

// A source is a file that is being searched for loads.
type source struct {
	path  string
	text  []byte
	facts *syntax.Facts // nil if it was not parsed
	loads []Load
	seen  map[string]bool
	// imported holds the folded names that its imports bind, once they are asked for.
	imported map[string]bool
}

func (s *source) add(kind syntax.ImportKind, name string, offset int, res Resolution) {
	key := string(kind) + " " + name
	if !s.seen[key] {
		s.seen[key] = true
		s.loads = append(s.loads, Load{syntax.Import{Path: name, Kind: kind, Offset: offset}, res})
	}
}

// addPossible adds a load that may mean any of some files, if there are any.
func (s *source) addPossible(kind syntax.ImportKind, name string, offset int, files []string) {
	if len(files) > 0 {
		s.add(kind, name, offset, candidates(files, ""))
	}
}

// addComputed adds an import whose path fits a pattern. With no fixed part, it could lead anywhere.
func (s *source) addComputed(pattern string, offset int, files []string) {
	files = without(files, s.path)
	if len(files) > 0 {
		s.add(Computed, pattern, offset, candidates(files, ""))
	} else {
		s.add(Computed, pattern, offset, unresolved("computed at run time"))
	}
}

// hasRole reports whether the text at an offset is known to have one of some roles.
func (s *source) hasRole(offset int, roles syntax.Role) bool {
	if s.facts == nil {
		return false
	}
	role, _ := s.facts.RoleAt(offset)
	return role.Has(roles)
}

// isCode reports whether the text at an offset may be code.
func (s *source) isCode(offset int) bool {
	return !s.hasRole(offset, syntax.Prose)
}

// occurrences yields each offset at which a literal starts.
func (s *source) occurrences(literal string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for offset := 0; ; offset += len(literal) {
			i := bytes.Index(s.text[offset:], []byte(literal))
			offset += i
			if i < 0 || !yield(offset) {
				return
			}
		}
	}
}

// matches yields the text and offset of each match of a regex, or of its last group if it has any.
func (s *source) matches(pattern *regexp.Regexp) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, m := range pattern.FindAllSubmatchIndex(s.text, -1) {
			start, end := m[len(m)-2], m[len(m)-1]
			if !yield(string(s.text[start:end]), start) {
				return
			}
		}
	}
}

// calls yields the offset of each call of a function in code, and the text after
// its name.
func (s *source) calls(name string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for offset := range s.occurrences(name) {
			rest := s.text[offset+len(name):]
			startsWord := offset == 0 || !isNameByte(s.text[offset-1])
			endsWord := len(rest) > 0 && !isNameByte(rest[0])
			if !startsWord || !endsWord || !s.isCode(offset) || s.hasRole(offset, syntax.RoleDeclaration) {
				continue
			}
			if !yield(offset, bytes.TrimLeft(rest, " \t")) {
				return
			}
		}
	}
}

func isNameByte(c byte) bool { return ascii.IsWord(c) || c == '$' }

// maxQuoted is the length of the longest string that is taken for a path.
const maxQuoted = 300

// quotedWords yields the text and offset of each string that has no space in it,
// as a path or a module's name has none.
func (s *source) quotedWords() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for offset := 0; ; {
			i := bytes.IndexAny(s.text[offset:], "\"'`")
			if i < 0 {
				return
			}
			mark := s.text[offset+i]
			offset += i + 1
			rest := s.text[offset:min(offset+maxQuoted, len(s.text))]
			n := bytes.IndexAny(rest, "\"'` \t\r\n")
			if n <= 0 || rest[n] != mark {
				continue
			}
			if !yield(string(rest[:n]), offset) {
				return
			}
			offset += n + 1
		}
	}
}

// words yields the text and offset of each word of a manifest, such as a path in a command.
func (s *source) words() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		offset := 0
		parts := func(c rune) bool { return strings.ContainsRune("\"' \t\r\n=&;,<>[]()", c) }
		for field := range bytes.FieldsFuncSeq(s.text, parts) {
			offset += bytes.Index(s.text[offset:], field)
			if !yield(string(field), offset) {
				return
			}
			offset += len(field)
		}
	}
}

// mentionedPaths finds the strings that are the path of a file with one of some
// extensions, from the directory of s or one above it.
func (r *Resolver) mentionedPaths(s *source, extensions string) {
	for name, offset := range s.quotedWords() {
		if listed(extensions, path.Ext(name)) && !s.hasRole(offset, syntax.RoleComment|syntax.RoleImport) {
			s.addPossible(Mention, name, offset, r.fromAbove(s.path, name))
		}
	}
}

// fromAbove returns the nearest file that a path names from the directory of
// from or one above it, if there is one.
func (r *Resolver) fromAbove(from, name string) []string {
	for dir := range upFrom(path.Dir(from)) {
		place := path.Join(dir, name)
		if r.isListed(place) {
			return []string{place}
		}
		if strings.HasPrefix(name, "../") {
			break
		}
	}
	return nil
}

// modulesAround names the modules and classes that are written around an offset, outermost first.
func modulesAround(facts *syntax.Facts, offset int) (names []string) {
	if facts == nil {
		return nil
	}
	for s := facts.Enclosing(offset); s != nil; {
		if (s.Kind == syntax.KindModule || s.Kind == syntax.KindClass) && s.NameOffset <= offset {
			names = slices.Insert(names, 0, s.Name)
		}
		if s.Parent < 0 {
			break
		}
		s = &facts.Symbols[s.Parent]
	}
	return names
}
