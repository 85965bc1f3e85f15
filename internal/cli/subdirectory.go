package cli

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/git"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/host"
	"github.com/sigrep/sigrep/internal/request"
)

// textModes search the directory that they are run in, as grep does. Any other
// mode follows names, which may be defined or used anywhere in the repository.
var textModes = []string{"auto", "summary", "matches", "files", "find"}

// aboutHere are the modes that, given no subject, are about the directory that they are run in.
var aboutHere = []string{"outline", "imports", "tests", "impact"}

// widen makes the top of the repository the root, if a call that follows names
// is made in a directory below it and no root was set. It returns the typed
// paths as they are from there, and sets how paths are printed.
func (a *app) widen(ctx context.Context, call *request.Args, typed []string) []string {
	if a.hasOwnRoot || slices.Contains(textModes, call.ModeName()) {
		return typed
	}
	top, here := repositoryAbove(ctx)
	if here == "" {
		return typed
	}
	var fromTop []string
	for _, name := range typed {
		if !filepath.IsAbs(name) {
			name = path.Join(here, filepath.ToSlash(name))
		}
		fromTop = append(fromTop, name)
	}
	hasSubject := len(typed) > 0 || call.Symbol != "" || call.Pattern != "" || call.Changes != nil
	if !hasSubject && slices.Contains(aboutHere, call.Mode) {
		fromTop = []string{here}
	}

	s := &a.settings
	s.Root = top
	// What these named from here is still meant.
	s.Protect = slices.Concat(s.Protect, anchoredAt(here, s.Protect))
	s.ExcludeDirs = slices.Concat(s.ExcludeDirs, anchoredAt(here, s.ExcludeDirs))
	s.Unprotect = slices.Concat(s.Unprotect, anchoredAt(here, s.Unprotect))
	call.Glob = slices.Concat(call.Glob, anchoredAt(here, call.Glob))
	a.relocate = func(shown string) string {
		// A path outside the repository has become a root of its own.
		if s.Root != top {
			return shown
		}
		return relativeTo(here, shown)
	}
	return fromTop
}

// repositoryAbove returns the top of the repository that the current directory
// is a part of, and the path from there to here. That is "" if there is none above.
func repositoryAbove(ctx context.Context) (top, here string) {
	g, err := guard.New(".", guard.Options{})
	if err != nil {
		return "", ""
	}
	repo, err := git.Nearest(ctx, host.Local{Guard: g}, ".")
	if err != nil || repo.Prefix == "" || repo.IsIgnored(ctx) {
		return "", ""
	}
	top = path.Join(g.Root(), strings.Repeat("../", strings.Count(repo.Prefix, "/")))
	// A home directory is a repository for its settings, not for the projects in it.
	home, _ := os.UserHomeDir()
	if _, err := guard.New(top, guard.Options{}); err != nil || host.SameFile(top, home) {
		return "", ""
	}
	return top, strings.TrimSuffix(repo.Prefix, "/")
}

// anchoredAt returns those patterns that hold a slash, and so start at the root,
// as they are if they start at dir.
func anchoredAt(dir string, patterns []string) (anchored []string) {
	for _, pattern := range patterns {
		rest, isNegated := strings.CutPrefix(pattern, "!")
		if !strings.Contains(strings.TrimSuffix(rest, "/"), "/") || strings.HasPrefix(rest, "~/") {
			continue
		}
		moved := escapeGlob(dir) + "/" + strings.TrimPrefix(strings.TrimPrefix(rest, "./"), "/")
		if isNegated {
			moved = "!" + moved
		}
		anchored = append(anchored, moved)
	}
	return anchored
}

func escapeGlob(name string) string {
	var escaped strings.Builder
	for _, c := range name {
		if strings.ContainsRune(`\*?[]{}!,`, c) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}

// relativeTo returns a path from the root as it is from the directory here.
func relativeTo(here, shown string) string {
	relative, err := filepath.Rel(here, shown)
	if err != nil { // It is absolute.
		return shown
	}
	if strings.HasSuffix(shown, "/") {
		relative += "/"
	}
	return filepath.ToSlash(relative)
}
