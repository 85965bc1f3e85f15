// Package glob matches slash-separated paths against wildcard patterns, in
// two dialects: the one people type, and the one in git's ignore files.
//
// In both, * and ? stop at a slash, [a-z] and [!a-z] are sets, a backslash
// quotes the next character, and ** as a whole segment crosses directories.
//
// A pattern's braces expand to alternatives. Each is a list of segments, one for
// each name in a path, and a segment is a list of tokens: text, a star or a set.
//
// Matching only ever backs up to the last star, so it takes at most
// len(pattern) × len(path) steps.
package glob

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sigrep/sigrep/internal/ascii"
	"github.com/sigrep/sigrep/internal/message"
)

// MaxBytes bounds the length of a typed pattern.
const MaxBytes = 8 << 10

// A Glob is a compiled pattern. It is safe for concurrent use.
type Glob struct {
	alternatives [][]segment
	typed        bool
	endings      Endings
}

// Endings is a set of the bytes that a path may end with. It errs towards
// allowing one, and | joins two sets.
type Endings uint64 // bit b%64 for each ASCII byte b

// AnyEnding allows every byte.
const AnyEnding = ^Endings(0)

// Allow reports whether a path whose last byte is b is worth matching. Only
// ASCII is ever refused, as no normal form changes that at the end.
func (e Endings) Allow(b byte) bool { return b >= utf8.RuneSelf || e>>(b%64)&1 != 0 }

// Compile reads a pattern that a person or an agent typed. It adds {a,b},
// counts in characters, and compares names in one Unicode normal form. A
// segment also matches its own spelling, so app/[id]/* finds the directory [id].
func Compile(pattern string) (*Glob, error) {
	if len(pattern) > MaxBytes {
		return nil, message.GlobTooLong.Errorf("invalid glob: %d bytes is over the limit of %d", len(pattern), MaxBytes)
	}
	expanded, err := expandBraces(norm.NFC.String(pattern))
	g := &Glob{typed: true, alternatives: make([][]segment, len(expanded))}
	for i := 0; i < len(expanded) && err == nil; i++ {
		g.alternatives[i], err = parse(expanded[i], true)
	}
	if err != nil {
		return nil, message.InvalidGlob.Errorf("invalid glob %q: %w", pattern, err)
	}
	return g.withEndings(), nil
}

// CompileGit reads a pattern as git does: in bytes, with no braces.
func CompileGit(pattern string) (*Glob, error) {
	segments, err := parse(pattern, false)
	if err != nil {
		return nil, message.InvalidPattern.Errorf("invalid pattern %q: %w", pattern, err)
	}
	return (&Glob{alternatives: [][]segment{segments}}).withEndings(), nil
}

func (g *Glob) withEndings() *Glob {
	for _, segments := range g.alternatives {
		suffix := segments[len(segments)-1].suffix
		if suffix == "" {
			g.endings = AnyEnding
		} else {
			g.endings |= 1 << (suffix[len(suffix)-1] % 64)
		}
	}
	return g
}

// Endings returns the bytes that a match may end with.
func (g *Glob) Endings() Endings { return g.endings }

// HasWildcard reports whether pattern can match anything but its own text.
func HasWildcard(pattern string) bool {
	return strings.ContainsAny(pattern, `*?[{\`)
}

// Match reports whether the whole of path matches.
func (g *Glob) Match(path string) bool {
	if path != "" && !g.endings.Allow(path[len(path)-1]) {
		return false
	}
	path = g.normal(path)
	for _, segments := range g.alternatives {
		if matchPath(segments, path) {
			return true
		}
	}
	return false
}

// MayMatchUnder reports whether some path below the directory dir could match.
func (g *Glob) MayMatchUnder(dir string) bool {
	dir = g.normal(dir)
	for _, segments := range g.alternatives {
		if mayMatchUnder(segments, dir) {
			return true
		}
	}
	return false
}

// LastByte returns the byte that every matching path ends with, if there is
// one. It lets a long list of patterns be indexed.
func (g *Glob) LastByte() (b byte, ok bool) {
	if len(g.alternatives) != 1 {
		return 0, false
	}
	segments := g.alternatives[0]
	suffix := segments[len(segments)-1].suffix
	if suffix == "" {
		return 0, false
	}
	b = suffix[len(suffix)-1]
	// A letter with an accent ends differently in the two normal forms.
	return b, !g.typed || b < 0x80
}

func (g *Glob) normal(path string) string {
	if g.typed && !ascii.Only(path) {
		return norm.NFC.String(path)
	}
	return path
}

func matchPath(segments []segment, path string) bool {
	// The file name settles most cases, so it goes first.
	last := &segments[len(segments)-1]
	if !last.deep {
		slash := strings.LastIndexByte(path, '/')
		if !last.match(path[slash+1:]) {
			return false
		}
		if len(segments) == 1 {
			return slash < 0
		}
		if len(segments) == 2 && segments[0].deep {
			return true
		}
	}
	i, at := 0, 0
	retryI, retryAt := -1, 0
	for at <= len(path) {
		name, _, _ := strings.Cut(path[at:], "/")
		switch {
		case i < len(segments) && segments[i].deep:
			i++
			if i == len(segments) {
				return true
			}
			retryI, retryAt = i, at+len(name)+1
		case i < len(segments) && segments[i].match(name):
			i, at = i+1, at+len(name)+1
		case retryI >= 0 && retryAt <= len(path):
			name, _, _ = strings.Cut(path[retryAt:], "/")
			i, at, retryAt = retryI, retryAt, retryAt+len(name)+1
		default:
			return false
		}
	}
	return i == len(segments)
}

func mayMatchUnder(segments []segment, dir string) bool {
	i := 0
	for name := range strings.SplitSeq(dir, "/") {
		if segments[i].deep {
			return true
		}
		if i == len(segments)-1 || !segments[i].match(name) {
			return false
		}
		i++
	}
	return true
}
