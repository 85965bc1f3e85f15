package remote

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/host/ssh"
)

// remotePath returns the absolute remote path that a caller's path stands for.
func (w Workspace) remotePath(info ssh.Info, name string) (string, error) {
	// Replies quote a path that holds anything unprintable.
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		name = unquoted
	}
	if strings.Contains(name, "\x00") {
		return "", errors.New("a path cannot hold a NUL character")
	}
	if rest, ok := w.inLocalProject(info, name); ok {
		return path.Join(info.Cwd, rest), nil
	}
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		if !path.IsAbs(info.Home) {
			return "", errors.New("~ means nothing there, as HOME is not set; give an absolute path")
		}
		name = info.Home + name[1:]
	case !path.IsAbs(name):
		name = info.Cwd + "/" + name
	}
	return tidy(name), nil
}

// inLocalProject returns the rest of an absolute path under the local root.
func (w Workspace) inLocalProject(info ssh.Info, name string) (string, bool) {
	if w.LocalRoot == "" || !filepath.IsAbs(name) {
		return "", false
	}
	// A path under the remote cwd is remote already, unless the local project
	// lies under that: those in our own replies must work as input.
	if strings.HasPrefix(name+"/", info.Cwd+"/") && !strings.HasPrefix(w.LocalRoot, info.Cwd+"/") {
		return "", false
	}
	// The caller may know the project by a name that holds a link.
	name = filepath.Clean(name)
	for dir := name; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, _ := filepath.EvalSymlinks(dir); dir == w.LocalRoot || resolved == w.LocalRoot {
			return filepath.ToSlash(name[len(dir):]), true
		}
	}
	return "", false
}

// tidy cleans a path where that cannot change its meaning. After a link, .. is
// not the directory that it seems to be, and a final slash demands a directory.
func tidy(name string) string {
	if strings.HasSuffix(name, "/") || slices.Contains(strings.Split(name, "/"), "..") {
		return name
	}
	return path.Clean(name)
}
