package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/ignore"
	"github.com/sigrep/sigrep/internal/message"
)

// Names are compared in either case, because on macOS and Windows .ENV opens .env.
// spelling.go has the rest of that story.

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

func (g *Guard) setPolicy(opts Options) (err error) {
	patterns := slices.Concat(defaultProtected, g.Anchor(withSlashes(opts.Protect)))
	for _, pattern := range g.Anchor(opts.Unprotect) {
		patterns = append(patterns, "!"+pattern)
	}
	g.protected, err = ignore.Compile(withFolded(patterns), true)
	if err != nil {
		return fmt.Errorf("protected patterns: %w", err)
	}
	if home, err := g.disk.UserHomeDir(); err == nil {
		g.findLinkedStores(g.syntax.slashed(home))
	}
	return nil
}

func (g *Guard) findLinkedStores(home string) {
	for _, store := range credentialStores {
		target, err := g.disk.EvalSymlinks(g.syntax.join(home, store))
		target = g.syntax.slashed(target)
		if err == nil && !hasTail(target, store) {
			g.linkedStores = append(g.linkedStores, target)
		}
	}
}

// covers reports whether a shown path, or a directory above it, is protected.
func (p *policy) covers(shown string, isDir bool) bool {
	shown = strings.TrimLeft(shown, "/")
	return p.protected.Covers(shown, isDir) || !ascii.Only(shown) && p.protected.Covers(fold(shown), isDir)
}

// IsGitDir reports whether the last name of path is git's own.
func IsGitDir(path string) bool { return hasTail(path, ".git") }

// refusedItself says what abs is, if no setting can make it searchable.
func (p *policy) refusedItself(abs string) (what error) {
	if IsGitDir(abs) {
		return message.PartOfGit.Errorf("part of git's internals")
	}
	endsWith := func(tail string) bool { return hasTail(abs, tail) }
	if slices.ContainsFunc(otherStores, endsWith) {
		return message.PartOfVersionControl.Errorf("part of a version control system's internals")
	}
	isLinked := slices.ContainsFunc(p.linkedStores, func(store string) bool { return foldsAlike(abs, store) })
	if isLinked || slices.ContainsFunc(credentialStores, endsWith) {
		return message.InCredentialStore.Errorf("in a credential store")
	}
	return nil
}

// refused is refusedItself for abs and every directory above it, in any spelling.
func (g *Guard) refused(abs string) (what error) {
	abs = fold(abs)
	local := g.withoutVolume(abs)
	for _, area := range systemAreas {
		if _, ok := relative(area, local); ok {
			return message.InSystemArea.Errorf("in a system area")
		}
	}
	for end := len(abs); end > 0 && what == nil; end = strings.LastIndexByte(abs[:end], '/') {
		what = g.refusedItself(abs[:end])
	}
	return what
}

func (g *Guard) refusedAsRoot(abs string) (what error) {
	if slices.Contains(wideRoots, strings.TrimSuffix(g.withoutVolume(fold(abs)), "/")) {
		return message.SystemWideDirectory.Errorf("a system-wide directory")
	}
	return g.refused(abs)
}

// withoutVolume returns abs as the lists of system directories write it.
func (g *Guard) withoutVolume(abs string) string {
	return strings.ToLower(abs[len(g.syntax.volume(abs)):])
}

// hasTail reports whether the last names of path are tail.
func hasTail(path, tail string) bool {
	at := len(path) - len(tail)
	return at > 0 && path[at-1] == '/' && strings.EqualFold(path[at:], tail)
}
