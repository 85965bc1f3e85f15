package imports

import (
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/syntax"
)

const standardHeaders = " assert.h complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h float.h inttypes.h iso646.h limits.h locale.h" +
	" math.h netdb.h poll.h pthread.h sched.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h" +
	" stdlib.h stdnoreturn.h string.h strings.h termios.h tgmath.h threads.h time.h uchar.h unistd.h wchar.h wctype.h" +
	" sys/mman.h sys/resource.h sys/select.h sys/socket.h sys/stat.h sys/time.h sys/types.h sys/uio.h sys/wait.h "

// include looks where builds usually point the compiler, since only the build
// knows its include path.
func (r *Resolver) include(from string, imp syntax.Import) Resolution {
	spec, quoted := imp.Path, imp.Kind == syntax.ImportInclude
	if beside := path.Join(path.Dir(from), spec); quoted && r.has(beside) {
		return file(beside)
	}
	standard := listed(standardHeaders, spec) || !quoted && !strings.ContainsAny(spec, "./")
	places := []string{"include", "include/uapi"}
	if quoted || !standard && strings.Contains(spec, "/") {
		places = append(places, ".", "src")
	}
	for dir := range upFrom(path.Dir(from)) {
		for _, place := range places {
			if name := path.Join(dir, place, spec); name != from && r.has(name) {
				return file(name)
			}
		}
	}
	switch files := r.endingIn(path.Clean(spec)); {
	case standard:
		return Resolution{Status: Standard}
	case len(files) == 1 && (quoted || strings.Contains(spec, "/") || path.Base(path.Dir(files[0])) == "include"):
		return Resolution{Status: Resolved, Files: files, Why: "the only file of that name"}
	case len(files) > 0:
		return Resolution{Status: Candidate, Files: files, Why: "the include path decides"}
	case quoted:
		return missing(path.Join(path.Dir(from), spec))
	}
	return Resolution{Status: External}
}

func includeClues(target string) []Clue {
	return []Clue{{Pattern: `["</]` + quote(path.Base(target)) + `[">]`}}
}
