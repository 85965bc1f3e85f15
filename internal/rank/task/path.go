package task

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/rank/words"
)

// maxPaths bounds the paths of a task. The innermost frames are kept first.
const maxPaths = 300

// A Path is a mention of a file, or a qualified name that may lead to one.
type Path struct {
	// Segments are the directories and the file's name, or the parts of the name.
	Segments []string
	// Qualified says that it is a name such as a.b.C or a::b, with no extension.
	Qualified bool
	// Line is the line that it points to, or 0.
	Line int
	// Frame says that it is from a stack trace. Function is what ran there, if the trace says.
	Frame    bool
	Function string

	// outerFirst says that its trace ends with the innermost frame.
	outerFirst bool
}

var (
	// filePath matches a path, and a line as stack traces, compilers and links write it.
	filePath = lazily(`([\w@+~./\\-]*\w\.[A-Za-z]\w{0,9})\b(?:(", line |:line |, line |:|\(|#L| on line )(\d+))?`)
	// qualifiedName matches a.b.C, a::b and A\B.
	qualifiedName = lazily(`[A-Za-z_]\w*(?:(?:\.|::|\\)[A-Za-z_]\w*)+`)
	// functionAfter matches the function that follows a frame's path: ", in f" or ":in 'A#f'".
	functionAfter = lazily("^[,:]? ?in [`']?(?:[^'(]*[ .#])?(\\w+)|^\\): (?:\\S*(?:->|::))?(\\w+)\\(")
	// functionBefore matches the one that leads up to it: "at a.B.f(", "f (" or a line that ends "a::f".
	functionBefore = lazily(`(\w+)(?:\[[^\]]*\])? ?\([^*]|(\w+) ?\($|::(\w+)$`)
	// directories matches what is not worth reading of a link, or of a path from the root of a machine.
	directories = lazily(`\b[a-z]+://\S+|(?:^|[\s"'(])(?:[A-Za-z]:|~)?(?:[/\\][\w@+~.-]+){2,}[/\\]`)
)

// pathsIn returns the paths of a line. Some traces name a frame's function on the line before.
func pathsIn(text, previous string) []Path {
	if !strings.ContainsAny(text, `.:\`) {
		return nil
	}
	var paths []Path
	rest := text
	for _, m := range filePath().FindAllStringSubmatchIndex(text, maxPaths) {
		file := strings.ReplaceAll(text[m[2]:m[3]], `\`, "/")
		if lang.Of(file) == nil {
			continue
		}
		p := Path{Segments: strings.FieldsFunc(file, func(r rune) bool { return r == '/' })}
		if m[6] >= 0 {
			p.Line, _ = strconv.Atoi(text[m[6]:m[7]])
		}
		p.readFrame(text[:m[0]], text[m[1]:], previous)
		paths = append(paths, p)
		if p.Line > 0 || len(p.Segments) > 1 {
			rest = strings.Replace(rest, text[m[0]:m[1]], " ", 1)
		}
	}
	// A frame with no file is still known by its qualified name.
	isFrame := len(paths) == 0 && strings.HasPrefix(strings.TrimSpace(text), "at ") && strings.Contains(text, "(")
	for _, name := range qualifiedName().FindAllString(directories().ReplaceAllString(rest, " "), maxPaths) {
		segments := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' || r == '\\' })
		p := Path{Segments: segments, Qualified: true, Frame: isFrame}
		if isFrame {
			p.Function = segments[len(segments)-1]
		}
		isFrame = false
		paths = append(paths, p)
	}
	return paths
}

// readFrame decides from the text around a path whether it is a frame, and of which function.
func (p *Path) readFrame(before, after, previous string) {
	m := functionAfter().FindStringSubmatch(after)
	if m != nil && (p.Line > 0 || strings.TrimSpace(before) == "") {
		p.Frame = true
		p.Function = cmp.Or(m[1], m[2])
		p.outerFirst = !strings.HasPrefix(after, ":in ") && after[0] != ')'
		return
	}
	if p.Line == 0 {
		return
	}
	opening := strings.TrimSpace(before)
	switch {
	case strings.HasSuffix(opening, `File "`):
		p.Frame = true
		p.outerFirst = true
	case opening == "" && before != "", opening == "at":
		p.Frame = true
		p.Function = functionIn(previous)
	case strings.HasPrefix(opening, "at "), strings.HasPrefix(opening, "#"), strings.Contains(opening, "panicked at"):
		p.Frame = true
		p.Function = functionIn(before)
	}
}

func functionIn(text string) string {
	m := functionBefore().FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return ""
	}
	return cmp.Or(m[1], m[2], m[3])
}

// innermostFirst orders paths: the frames from the innermost out, then the rest, each once.
func innermostFirst(paths []Path) []Path {
	var frames, reversed, others []Path
	seen := map[string]bool{}
	for _, p := range paths {
		key := strings.Join(p.Segments, "/") + ":" + strconv.Itoa(p.Line)
		switch {
		case p.outerFirst:
			reversed = append(reversed, p)
		case p.Frame:
			frames = append(frames, p)
		case !seen[key]:
			seen[key] = true
			others = append(others, p)
		}
	}
	slices.Reverse(reversed)
	frames = append(reversed, frames...)
	frames = frames[:min(len(frames), maxPaths/2)]
	return append(frames, others[:min(len(others), maxPaths/2)]...)
}

// withoutLinks removes the links of a line that has words besides.
func withoutLinks(text string) string {
	isLink := func(field string) bool { return strings.Contains(field, "://") }
	rest := strings.Join(slices.DeleteFunc(strings.Fields(text), isLink), " ")
	if !isLink(text) || len(words.Parts(rest)) == 0 {
		return text
	}
	return rest
}

// withoutDirectories removes links, and the directories of the author's machine.
func withoutDirectories(text string) string {
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	return directories().ReplaceAllString(text, " ")
}
