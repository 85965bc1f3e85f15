package walk

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/ignore"
)

// readSettings finds how git is told to ignore files, apart from .gitignore.
// Without git, its defaults hold.
func (r *repo) readSettings(ctx context.Context) {
	now := time.Now()
	home, _ := r.machine.UserHomeDir()
	userDir := filepath.Join(cmp.Or(r.machine.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	// git names only the files that hold a setting, and any of these may come to.
	configs := []string{
		cmp.Or(r.machine.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
		cmp.Or(r.machine.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(userDir, "config"),
	}
	ignoreFiles := []string{filepath.Join(userDir, "ignore")}
	if r.isGit {
		r.findDirs(now)
		configs = append(configs, filepath.Join(r.store, "config"), filepath.Join(r.gitDir, "config.worktree"))
		ignoreFiles = append(ignoreFiles, filepath.Join(r.store, "info", "exclude"))
	}
	for _, file := range configs {
		r.dependOn(file, now)
	}

	r.hashSize = sha1Size
	out, _ := r.git(ctx, "config", "-z", "--list", "--show-origin")
	for ; len(out) >= 2; out = out[2:] {
		origin, isFile := strings.CutPrefix(out[0], "file:")
		origin = from(r.top, origin)
		if isFile {
			r.dependOn(origin, now)
		}
		key, value, hasValue := strings.Cut(out[1], "\n")
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			value = filepath.Join(home, rest)
		}
		isTrue := !hasValue || !slices.Contains([]string{"false", "no", "off", "0", ""}, strings.ToLower(value))
		switch {
		case key == "core.ignorecase":
			r.fold = isTrue
		case key == "core.bare":
			r.bare = isTrue
		case key == "core.sparsecheckout":
			r.sparse = isTrue
		case key == "extensions.objectformat" && value == "sha256":
			r.hashSize = sha256Size
		case key == "core.excludesfile":
			ignoreFiles[0] = from(r.top, value)
		case strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path"):
			r.dependOn(from(filepath.Dir(origin), value), now)
		}
		if r.isGit && strings.HasPrefix(key, "includeif.onbranch:") {
			r.dependOn(filepath.Join(r.gitDir, "HEAD"), now)
		}
	}
	for _, file := range ignoreFiles {
		r.rules = r.rules.Push(r.top, ignore.Parse(r.read(file, now), r.fold))
	}
}

// findDirs follows a .git that is a file, as a submodule's or a linked worktree's is.
func (r *repo) findDirs(now time.Time) {
	r.gitDir = filepath.Join(r.top, ".git")
	if link, ok := bytes.CutPrefix(r.read(r.gitDir, now), []byte("gitdir:")); ok {
		r.gitDir = from(r.top, strings.TrimSpace(string(link)))
	}
	common := r.read(filepath.Join(r.gitDir, "commondir"), now)
	r.store = from(r.gitDir, strings.TrimSpace(string(common)))
}

// read returns one of git's own small files. Like git, it treats one that cannot
// be read as empty.
func (r *repo) read(path string, now time.Time) []byte {
	r.dependOn(path, now)
	stat := r.sources[path]
	if stat.Kind != dirfd.Regular || stat.Size > MaxIgnoreFile {
		return nil
	}
	data, _ := r.machine.ReadFile(path)
	return data
}

// from returns the absolute form of a path that may be relative to dir.
func from(dir, path string) string {
	// On a Windows client, a path of another machine has no drive.
	if filepath.IsAbs(path) || strings.HasPrefix(path, "/") {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
