package guard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/ignore"
)

// Names are compared in either case, because on macOS and Windows .ENV opens .env.

var defaultProtected = []string{
	".env", ".env.*", "!.env*.example", "!.env*.sample", "!.env*.template",
	"*.key", "*.pem", ".netrc", "_netrc", ".pgpass",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
}

// credentialStores are refused in any directory, so in every user's home.
var credentialStores = []string{
	".ssh", ".aws", ".gnupg", ".kube", ".password-store", ".git-credentials", ".vault-token",
	".docker/config.json", ".config/gcloud", ".config/gh", ".config/git/credentials",
	".azure/accessTokens.json", ".azure/msal_token_cache.json", ".cargo/credentials.toml",
	".local/share/keyrings", "Library/Keychains",
}

// otherStores are to Mercurial, Subversion, Bazaar and Jujutsu what .git is to git.
var otherStores = []string{".hg", ".svn", ".bzr", ".jj"}

// systemAreas are refused with everything below them.
var systemAreas = []string{"/etc", "/proc", "/sys", "/dev", "/private/etc", "/run/secrets", "/windows"}

// wideRoots are refused as a root, though a project below them is fine.
var wideRoots = []string{
	"", "/bin", "/boot", "/home", "/lib", "/lib64", "/media", "/mnt", "/opt", "/run", "/sbin", "/usr", "/var",
	"/usr/bin", "/usr/lib", "/usr/lib64", "/usr/sbin",
	"/applications", "/library", "/private", "/private/var", "/system", "/users", "/volumes",
	"/program files", "/program files (x86)", "/programdata",
}

// A policy is the part of a guard that depends on names alone.
type policy struct {
	protected *ignore.Rules
	// linkedStores are where the user's stores really are, when they are symlinks.
	linkedStores []string
}

func newPolicy(disk Disk, opts Options) (p policy, err error) {
	patterns := slices.Concat(defaultProtected, opts.Protect)
	for _, pattern := range opts.Unprotect {
		patterns = append(patterns, "!"+pattern)
	}
	if p.protected, err = ignore.Compile(patterns, true); err != nil {
		return p, fmt.Errorf("protected patterns: %w", err)
	}
	if home, err := disk.UserHomeDir(); err == nil {
		for _, store := range credentialStores {
			target, err := disk.EvalSymlinks(filepath.Join(home, store))
			if target = filepath.ToSlash(target); err == nil && !hasTail(target, store) {
				p.linkedStores = append(p.linkedStores, target)
			}
		}
	}
	return p, nil
}

// IsGitDir reports whether the last name of path is git's own.
func IsGitDir(path string) bool { return hasTail(path, ".git") }

// refusedItself says what abs is, if no setting can make it searchable.
func (p *policy) refusedItself(abs string) (what string) {
	if IsGitDir(abs) {
		return "part of git's internals"
	}
	if slices.ContainsFunc(otherStores, func(name string) bool { return hasTail(abs, name) }) {
		return "part of a version control system's internals"
	}
	if slices.Contains(p.linkedStores, abs) || slices.ContainsFunc(credentialStores, func(s string) bool { return hasTail(abs, s) }) {
		return "in a credential store"
	}
	return ""
}

// refused is refusedItself for abs and every directory above it.
func (p *policy) refused(abs string) (what string) {
	local := withoutVolume(abs)
	for _, area := range systemAreas {
		if _, ok := within(area, local); ok {
			return "in a system area"
		}
	}
	for end := len(abs); end > 0 && what == ""; end = strings.LastIndexByte(abs[:end], '/') {
		what = p.refusedItself(abs[:end])
	}
	return what
}

func (p *policy) refusedAsRoot(abs string) (what string) {
	if slices.Contains(wideRoots, strings.TrimSuffix(withoutVolume(abs), "/")) {
		return "a system-wide directory"
	}
	return p.refused(abs)
}

func withoutVolume(abs string) string {
	return strings.ToLower(abs[len(filepath.VolumeName(abs)):])
}

// hasTail reports whether the last names of path are tail.
func hasTail(path, tail string) bool {
	at := len(path) - len(tail)
	return at > 0 && path[at-1] == '/' && strings.EqualFold(path[at:], tail)
}
