package guard

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/dirfd"
)

// The file systems of macOS and Windows fold names: many spellings open one file.
// "id_rſa" opens id_rsa, and "Src" opens src. Two things follow from that.
//
// The policy judges a name's folded form too, on any file system, so that it
// refuses every spelling without a look at the disk. And a typed path is given
// the spelling that its directories list, which is the one that git, the imports
// and the cache know.

// fold returns a form that is the same, but for the case of ASCII letters, for all
// the spellings that a file system may take as one name.
func fold(name string) string {
	if ascii.Only(name) {
		return name
	}
	// HFS+ passes over joiners, direction marks and the like.
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(visible)))
}

// foldsAlike reports whether some file system takes two names, or paths, as one.
func foldsAlike(a, b string) bool { return strings.EqualFold(fold(a), fold(b)) }

// listed returns a clean absolute path with each name as its directory lists it.
// What lies beyond a symlink, or does not exist, stays as it is. So do the paths
// of another machine, where each look would cost a round trip.
func (g *Guard) listed(abs string) string {
	if _, ok := g.disk.(localDisk); !ok {
		return abs
	}
	dir, rest := g.syntax.split(abs)
	if below, ok := relative(g.root, abs); ok && g.root != "" { // the root is listed already
		dir, rest = g.root, below
	}
	for rest != "" && rest != "." {
		name, after, _ := strings.Cut(rest, "/")
		kind, err := g.disk.Type(g.syntax.join(dir, name))
		if err != nil {
			break
		}
		dir, rest = g.syntax.join(dir, g.listedName(dir, name)), after
		if kind&fs.ModeSymlink != 0 {
			break
		}
	}
	return g.syntax.join(dir, rest)
}

// listedName returns the entry of dir that an existing name opens.
func (g *Guard) listedName(dir, name string) string {
	if ascii.Only(name) && !g.opensInOtherCase(dir, name) {
		return name
	}
	opened, err := g.disk.Open(dir)
	if err != nil {
		return name
	}
	defer opened.Close()
	entries, _ := opened.Entries("", new(dirfd.Buffer))
	if slices.ContainsFunc(entries, func(e dirfd.Entry) bool { return e.Path == name }) {
		return name
	}
	// Each file system folds by rules of its own, so it is asked which entry is
	// the same file. Where Stat has no identity, any entry that folds alike passes.
	typed, _ := opened.Stat(name)
	for _, e := range entries {
		if !foldsAlike(e.Path, name) {
			continue
		}
		if stat, err := opened.Stat(e.Path); err == nil && stat.ID == typed.ID {
			return e.Path
		}
	}
	return name
}

// opensInOtherCase saves a listing wherever case matters.
func (g *Guard) opensInOtherCase(dir, name string) bool {
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	return other != name && g.exists(dir, other)
}

// belowRoot returns a clean absolute path relative to the root, if it begins with
// any spelling of the root or of its alias.
func (g *Guard) belowRoot(abs string) (rel string, ok bool) {
	for _, top := range []string{g.root, g.alias} {
		if rel, ok := relative(top, abs); ok {
			return rel, true
		}
	}
	for _, top := range []string{g.root, g.alias} {
		head := firstNames(abs, strings.Count(top, "/")+1)
		if foldsAlike(head, top) && g.leadsToRoot(head) {
			return relative(head, abs)
		}
	}
	return "", false
}

func (g *Guard) leadsToRoot(abs string) bool {
	resolved, err := g.disk.EvalSymlinks(abs)
	if err != nil {
		return false
	}
	top, rest := g.syntax.split(g.listed(g.syntax.slashed(resolved)))
	rootTop, rootRest := g.syntax.split(g.root)
	return rest == rootRest && strings.EqualFold(top, rootTop) // a server and a share have no case
}
