package imports

import (
	"bytes"
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax"
)

const standardHeaders = "" +
	" assert.h complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h float.h inttypes.h iso646.h limits.h" +
	" locale.h math.h netdb.h poll.h pthread.h sched.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h" +
	" stdbool.h stddef.h stdint.h stdio.h stdlib.h stdnoreturn.h string.h strings.h termios.h tgmath.h" +
	" threads.h time.h uchar.h unistd.h wchar.h wctype.h sys/mman.h sys/resource.h sys/select.h sys/socket.h" +
	" sys/stat.h sys/time.h sys/types.h sys/uio.h sys/wait.h "

func includeRules() rules {
	return rules{
		resolve: (*Resolver).include,
		clues:   (*Resolver).includeClues,
		scan:    scanIncludes,
		// Macros often defeat the grammar, and never hide an #include from the scanner.
		trustScan:    true,
		lastName:     (*Resolver).includeName,
		loadsAnyFile: true,
	}
}

// include looks where builds usually point the compiler, since only the build
// knows its include path.
func (r *Resolver) include(at request) Resolution {
	if at.Kind == syntax.ImportModule {
		return r.cppModule(at)
	}
	from, spec := at.from, at.Path
	quoted := at.Kind == syntax.ImportInclude
	beside := path.Join(path.Dir(from), spec)
	if quoted && r.has(beside) {
		return file(beside)
	}
	standard := listed(standardHeaders, spec) || !quoted && !strings.ContainsAny(spec, "./")
	places := []string{"include", "include/uapi"}
	if quoted || !standard && strings.Contains(spec, "/") {
		places = append(places, ".", "src")
	}
	for dir := range upFrom(path.Dir(from)) {
		for _, place := range places {
			name := path.Join(dir, place, spec)
			if name != from && r.has(name) {
				return file(name)
			}
		}
	}
	// A path that climbs may start from any directory on the include path.
	end := withoutClimb(spec)
	files := r.endingIn(end)
	switch {
	case standard:
		return Resolution{Status: Standard}
	case len(files) == 1 && end == path.Clean(spec) &&
		(quoted || strings.Contains(spec, "/") || path.Base(path.Dir(files[0])) == "include"):
		return Resolution{Status: Resolved, Files: files, Why: "the only file of that name"}
	case len(files) > 0:
		return candidates(files, "the include path decides")
	case quoted:
		return missing(beside)
	}
	return Resolution{Status: External}
}

func (r *Resolver) includeName(target string) string {
	if name, ok := r.cppModuleName(target); ok {
		return name
	}
	return path.Base(target)
}

func (r *Resolver) includeClues(target string) []Clue {
	included := Clue{Pattern: `["</]` + quote(path.Base(target)) + `[">]`}
	if name, ok := r.cppModuleName(target); ok {
		return []Clue{{Pattern: `import\s*` + quote(name)}, included}
	}
	return []Clue{included}
}

func scanIncludes(text []byte) (found []syntax.Import, ok bool) {
	last := max(lastIndex(text, "include"), lastIndex(text, "import"))
	number, offset, inComment := 0, 0, false
	for line := range bytes.Lines(text) {
		if offset > last {
			break
		}
		number++
		imp, ok := includeOn(line)
		if !ok {
			imp, ok = cppImportOn(line)
		}
		if ok && !inComment {
			imp.Line, imp.Offset = number, offset
			found = append(found, imp)
		}
		inComment = endsInComment(line, inComment)
		offset += len(line)
	}
	return found, true
}

// lastIndex is bytes.LastIndex, which is many times slower than searching forwards for a rare word.
func lastIndex(text []byte, word string) int {
	for last := -1; ; {
		i := bytes.Index(text[last+1:], []byte(word))
		if i < 0 {
			return last
		}
		last += 1 + i
	}
}

func includeOn(line []byte) (imp syntax.Import, ok bool) {
	for _, word := range []string{"#", "include"} {
		line, ok = bytes.CutPrefix(bytes.TrimLeft(line, " \t"), []byte(word))
		if !ok {
			return imp, false
		}
	}
	closer := `"`
	line = bytes.TrimLeft(line, " \t")
	switch {
	case bytes.HasPrefix(line, []byte(`"`)):
		imp.Kind = syntax.ImportInclude
	case bytes.HasPrefix(line, []byte("<")):
		imp.Kind, closer = syntax.ImportSystemInclude, ">"
	default:
		return imp, false
	}
	name, _, ok := bytes.Cut(line[1:], []byte(closer))
	imp.Path = string(name)
	return imp, ok
}

// endsInComment reports whether a block comment is open at the end of a line.
func endsInComment(line []byte, open bool) bool {
	if bytes.IndexByte(line, '/') < 0 {
		return open
	}
	var quoted byte
	for i := 0; i+1 < len(line); i++ {
		c, pair := line[i], string(line[i:i+2])
		switch {
		case open && pair == "*/", !open && quoted == 0 && pair == "/*":
			open = !open
			i++
		case open:
		case quoted != 0 && c == '\\':
			i++
		case quoted == c:
			quoted = 0
		case quoted != 0:
		case c == '"' || c == '\'':
			quoted = c
		case pair == "//":
			return false
		}
	}
	return open
}
