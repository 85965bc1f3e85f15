package guard

import (
	"path"
	"runtime"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/message"
)

// A pathSyntax is how one machine writes paths. A guard has that of the machine
// that holds its root, which need not be this one, so it cannot use package filepath.
//
// Within a guard every path is slash-separated, and a drive letter is upper case.
type pathSyntax uint8

const (
	posix pathSyntax = iota
	windows
)

func localSyntax() pathSyntax {
	if runtime.GOOS == "windows" {
		return windows
	}
	return posix
}

// slashed turns a path as the machine writes it into the guard's form.
func (s pathSyntax) slashed(name string) string {
	if s == posix {
		return name
	}
	name = strings.ReplaceAll(name, `\`, "/")
	// \\?\ only lifts the limit on a path's length.
	if share, ok := strings.CutPrefix(name, "//?/UNC/"); ok {
		return "//" + share
	}
	if rest, ok := strings.CutPrefix(name, "//?/"); ok && hasDrive(rest) {
		name = rest
	}
	if hasDrive(name) {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && ascii.IsLetter(name[0])
}

// volume returns the "C:" or "//server/share" that a slashed path begins with, if any.
func (s pathSyntax) volume(name string) string {
	switch {
	case s == posix:
		return ""
	case hasDrive(name):
		return name[:2]
	case strings.HasPrefix(name, "//"):
		return firstNames(name, 4) // two empty names, the server and the share
	}
	return ""
}

// isAbs reports whether a slashed path means the same from any directory.
func (s pathSyntax) isAbs(name string) bool {
	if s == posix {
		return path.IsAbs(name)
	}
	return strings.HasPrefix(name, "//") || hasDrive(name) && path.IsAbs(name[2:])
}

// join is path.Join for an absolute dir. No ".." leaves its volume.
func (s pathSyntax) join(dir, name string) string {
	volume := s.volume(dir)
	if volume == "" {
		return path.Join(dir, name)
	}
	return volume + path.Join("/", dir[len(volume):], name)
}

// clean is path.Clean for an absolute path.
func (s pathSyntax) clean(abs string) string {
	if s == posix {
		return path.Clean(abs)
	}
	return s.join(s.slashed(abs), "")
}

// parent is path.Dir for an absolute path. The top of a volume is its own parent.
func (s pathSyntax) parent(abs string) string { return s.join(abs, "..") }

// split cuts an absolute path after the slash at the top of its volume.
func (s pathSyntax) split(abs string) (top, rest string) {
	volume := s.volume(abs)
	return volume + "/", strings.TrimPrefix(abs[len(volume):], "/")
}

// absolute returns the clean, absolute form of a path that was typed in dir.
func (s pathSyntax) absolute(dir, typed string) (string, error) {
	name := s.slashed(typed)
	volume := s.volume(name)
	if s == windows {
		isDevice := strings.HasPrefix(name, "//./") || strings.HasPrefix(name, "//?/")
		switch {
		case volume != "" && !s.isAbs(name):
			return "", message.PathDependsOnDrive.Errorf(
				`path %q depends on the drive's current directory; write it as %s\…`, typed, volume)
		case isDevice || strings.Contains(name[len(volume):], ":"):
			return "", message.PathIsDevice.Errorf(
				"path %q names a device or a file's stream, which is never searched", typed)
		}
		name = volume + trimNames(name[len(volume):])
	}
	switch {
	case s.isAbs(name):
		return s.clean(name), nil
	case path.IsAbs(name): // on Windows, from the top of dir's drive
		return s.clean(s.volume(dir) + name), nil
	}
	return s.join(dir, name), nil
}

// trimNames drops the dots and spaces that end each name, as Windows does: there,
// "server.key." opens server.key.
func trimNames(slashed string) string {
	names := strings.Split(slashed, "/")
	for i, name := range names {
		if name != "." && name != ".." {
			names[i] = strings.TrimRight(name, ". ")
		}
	}
	return strings.Join(names, "/")
}

// firstNames cuts a slashed path after its first n names, counting empty ones.
func firstNames(name string, n int) string {
	names := strings.SplitN(name, "/", n+1)
	return strings.Join(names[:min(n, len(names))], "/")
}
