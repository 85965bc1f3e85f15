package remote

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/host/ssh"
	"github.com/sigrep/sigrep/internal/message"
)

// placePrefix goes before WORKSPACE:PATH where a client lists remote files among local ones.
const placePrefix = "remote:"

// locate connects, and returns the absolute remote path that a caller's path stands for.
func (w Workspace) locate(ctx context.Context, name string) (string, error) {
	name, info, err := w.bareName(ctx, name)
	if err != nil {
		return "", err
	}
	return w.remotePath(info, name)
}

// bareName connects, and takes off a caller's path the workspace or the @ that it may begin with.
func (w Workspace) bareName(ctx context.Context, name string) (bare string, info ssh.Info, err error) {
	name, err = w.withoutAlias(name)
	if err != nil {
		return "", info, err
	}
	info, err = w.Host.Connect(ctx)
	if err != nil {
		return "", info, err
	}
	return w.withoutMention(ctx, info, name), info, nil
}

// withoutMention takes the @ off a name as people mention it, such as @README.md,
// unless the name really begins so, as @types may.
func (w Workspace) withoutMention(ctx context.Context, info ssh.Info, name string) string {
	rest, mentioned := strings.CutPrefix(name, "@")
	if !mentioned || rest == "" {
		return name
	}
	first, _, _ := strings.Cut(name, "/")
	_, err := w.files().ReadFile(ctx, info.Cwd+"/"+first, -1) // the limit keeps it from being fetched
	if errors.Is(err, fs.ErrNotExist) {
		return rest
	}
	return name
}

// SearchPath returns a path that was given to a search of w as that machine's guard
// takes it. A path as the remote tools print it, or in the local project, means what it does to them.
func (w Workspace) SearchPath(ctx context.Context, name string) (string, error) {
	name, info, err := w.bareName(ctx, name)
	if err != nil {
		return "", err
	}
	if rest, ok := w.inLocalProject(info, name); ok {
		return "." + rest, nil
	}
	return name, nil
}

// withoutAlias takes the workspace off a path as replies print it: web:/srv/a or remote:web:a.
func (w Workspace) withoutAlias(name string) (string, error) {
	for _, place := range []string{strings.TrimPrefix(name, placePrefix), name} {
		alias, rest, ok := strings.Cut(place, ":")
		switch {
		case ok && alias == w.Name:
			return rest, nil
		case ok && slices.Contains(w.aliases, alias) && !filepath.IsAbs(place):
			return "", message.RemotePathElsewhere.Err(strconv.Quote(name), alias, w.Name)
		}
	}
	return name, nil
}

// remotePath returns the absolute remote path that a name stands for. It is a POSIX path on every client.
func (w Workspace) remotePath(info ssh.Info, name string) (string, error) {
	name = string(display.ParsePath(name))
	if strings.Contains(name, "\x00") {
		return "", message.RemotePathHasNUL.Err()
	}
	if rest, ok := w.inLocalProject(info, name); ok {
		return path.Join(info.Cwd, rest), nil
	}
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		if !path.IsAbs(info.Home) {
			return "", message.RemoteNoHome.Err()
		}
		name = info.Home + name[1:]
	case !path.IsAbs(name):
		name = strings.TrimSuffix(info.Cwd, "/") + "/" + name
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
	root := filepath.FromSlash(w.LocalRoot)
	for dir := name; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		resolved, _ := filepath.EvalSymlinks(dir)
		if dir == root || resolved == root {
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
