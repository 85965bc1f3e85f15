package transfer

import (
	"io/fs"
	"path"
	"strings"

	"github.com/sigrep/sigrep/internal/host/remotefs"
)

// A filter decides which of a tree's entries are copied, and keeps the account.
type filter struct {
	result  *Result
	kept    map[string]fs.FileMode // the type of each entry that passed
	skipped map[string]Reason
	// refuses is the destination's own say. It may be nil.
	refuses func(remotefs.Entry) (Reason, bool)
}

func (s *filter) admit(e remotefs.Entry) bool {
	if reason, ok := s.skipped[path.Dir(e.Path)]; ok && isPlain(e.Path) {
		if e.Mode.IsDir() {
			s.skipped[e.Path] = reason
		}
		return false // its directory is in the account already
	}
	reason, skip := s.judge(e)
	if skip {
		_, twice := s.kept[e.Path]
		if !twice {
			s.skipped[e.Path] = reason
		}
		s.result.Skipped = append(s.result.Skipped, Skip{Path: e.Path, Reason: reason})
		return false
	}
	s.kept[e.Path] = e.Mode.Type()
	if !e.Mode.IsDir() {
		s.result.Files++
		s.result.Bytes += e.Size
	}
	return true
}

func (s *filter) judge(e remotefs.Entry) (_ Reason, skip bool) {
	_, wasKept := s.kept[e.Path]
	_, wasSkipped := s.skipped[e.Path]
	isTop := e.Path == "." && e.Mode.IsDir()
	// A parent must have come as a directory, so no name leads through a link that came.
	inPlace := isPlain(e.Path) && s.kept[path.Dir(e.Path)].IsDir()
	switch {
	case wasKept || wasSkipped || !isTop && !inPlace:
		return UnusableName, true
	case e.Mode&fs.ModeSymlink != 0 && !staysInside(e.Path, e.Link):
		return LinkLeaves, true
	case e.Mode&fs.ModeSymlink == 0 && !e.Mode.IsDir() && e.Body == nil && e.Same == "":
		return Special, true
	}
	if e.Same != "" {
		if reason, ok := s.skipped[e.Same]; ok {
			return reason, true
		}
		kind, ok := s.kept[e.Same]
		if !ok || !kind.IsRegular() {
			return LinkLeaves, true
		}
	}
	if s.refuses == nil || isTop {
		return 0, false
	}
	return s.refuses(e)
}

// isPlain reports whether a path only goes down. Its names need not be UTF-8.
func isPlain(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." || strings.Contains(part, "\x00") {
			return false
		}
	}
	return true
}

// staysInside reports whether a link leads to a place in its own tree. It may go
// up only at first: after a name, which may be a link too, ".." could be anywhere.
func staysInside(name, link string) bool {
	if link == "" || path.IsAbs(link) {
		return false
	}
	depth := strings.Count(name, "/")
	for part := range strings.SplitSeq(link, "/") {
		switch {
		case part == ".." && depth == 0:
			return false
		case part == "..":
			depth--
		case part != "." && part != "":
			depth = 0
		}
	}
	return true
}
