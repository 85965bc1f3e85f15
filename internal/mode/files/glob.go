package files

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// Glob answers glob_search. It keeps only the files up to the end of the page.
func Glob(ctx context.Context, env *mode.Env, req request.Glob) (*mode.Answer, error) {
	scope, err := env.PlainScope(req.Path)
	if err != nil {
		return nil, err
	}
	pattern, fromRoot, err := env.RootedGlob(req.Pattern)
	if err != nil {
		return nil, err
	}
	scope.Globs, scope.Anchored = []string{pattern}, !fromRoot
	newest := &mode.Leaders[search.File]{
		Need:    req.Offset + mode.MaxRows,
		Compare: newestFirst,
		Rows:    func(search.File) int { return 1 },
	}
	seen, err := search.ListWithLinks(ctx, env.Tree, search.Listing{Scope: scope, Stat: true}, func(f search.File) error {
		newest.Add(f)
		return nil
	})
	if err != nil {
		return nil, err
	}
	seen.Matched = seen.Scanned

	body := &mode.Plain{Offset: req.Offset, Total: seen.Scanned}
	body.At = func(offset int) message.Call {
		return request.Glob{Pattern: req.Pattern, Path: req.Path, Offset: offset, Limit: req.Limit}.Call()
	}
	files := newest.Sorted()
	for _, f := range files[min(req.Offset, len(files)):] {
		body.Files = append(body.Files, mode.PlainFile{Path: f.Path})
	}
	answer := &mode.Answer{Body: body, View: "files", TotalFiles: seen.Scanned, Seen: seen}
	if seen.Scanned == 0 && !seen.TimedOut {
		explainNoFiles(ctx, env, answer, req, scope)
	}
	return answer, nil
}

func newestFirst(a, b search.File) int {
	if a.Modified != b.Modified {
		return cmp.Compare(b.Modified, a.Modified)
	}
	return strings.Compare(a.Path, b.Path)
}

// explainNoFiles looks for the glob deeper down, and then among ignored files.
func explainNoFiles(ctx context.Context, env *mode.Env, answer *mode.Answer, req request.Glob, scope search.Scope) {
	ctx, cancel := env.SpareTime(ctx)
	defer cancel()
	if scope.Anchored && !strings.HasPrefix(req.Pattern, "**") {
		deeper := scope
		deeper.Globs = []string{"**/" + strings.TrimLeft(strings.TrimPrefix(req.Pattern, "./"), "/")}
		if paths := mode.ListPaths(ctx, env.Files.Tree, deeper); len(paths) > 0 {
			recursive := request.Glob{Pattern: deeper.Globs[0], Path: req.Path}
			answer.Suggest(message.InSubdirectories.With(len(paths)), recursive.Call())
			return
		}
	}
	if scope.Anchored && explainDirectory(ctx, env, answer, req.Pattern, scope.Starts()[0].Path) {
		return
	}
	if answer.Seen.Skipped[search.Ignored] == 0 {
		return
	}
	scope.Ignored = true
	if paths := mode.ListPaths(ctx, env.Files.Tree, scope); len(paths) > 0 {
		answer.Advise(message.MatchesIgnoredFiles.With(len(paths), display.Path(paths[0])))
	}
}

// explainDirectory reports whether the directory that a pattern spells out is the
// cause: it may be ignored, mistyped, or all that the pattern is.
func explainDirectory(ctx context.Context, env *mode.Env, answer *mode.Answer, pattern, start string) bool {
	dir, rest := splitGlob(pattern)
	if dir == "" {
		return false
	}
	named := request.Glob{Pattern: rest, Path: path.Join(start, dir)}
	there, err := env.PlainScope(named.Path)
	if missing, ok := errors.AsType[*guard.NotFoundError](err); ok && missing.Nearest != "" && glob.HasWildcard(pattern) {
		answer.Advise(message.Of(err))
		return true
	}
	if err != nil || !there.Starts()[0].IsDir {
		return false
	}
	there.Globs, there.Anchored = []string{rest}, true
	paths := mode.ListPaths(ctx, env.Files.Tree, there)
	if len(paths) > 0 {
		answer.Suggest(message.NamedAsPath.With(len(paths)), named.Call())
	}
	return len(paths) > 0
}

// splitGlob cuts a pattern before its first name with a wildcard.
func splitGlob(pattern string) (dir, rest string) {
	names := strings.Split(strings.Trim(pattern, "/"), "/")
	i := slices.IndexFunc(names, glob.HasWildcard)
	if i < 0 {
		return path.Join(names...), "**"
	}
	return path.Join(names[:i]...), path.Join(names[i:]...)
}
