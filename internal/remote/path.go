package remote

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/workspace/ssh"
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
		return tidy(info.Cwd + "/" + rest), nil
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
	// If the remote cwd reads as a place inside the local project, a path under
	// it is remote already: those in our own replies must work as input.
	if strings.HasPrefix(info.Cwd, w.LocalRoot+"/") && strings.HasPrefix(name+"/", info.Cwd+"/") {
		return "", false
	}
	rest, err := filepath.Rel(w.LocalRoot, name)
	return filepath.ToSlash(rest), err == nil && filepath.IsLocal(rest)
}

// tidy cleans a path where that cannot change its meaning. After a link, .. is
// not the directory that it seems to be, and a final slash demands a directory.
func tidy(name string) string {
	if strings.HasSuffix(name, "/") || slices.Contains(strings.Split(name, "/"), "..") {
		return name
	}
	return path.Clean(name)
}
