package tools

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/glob"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

const globSearchDescription = "Find files by glob. Prints one path a line, newest first. " +
	"*.md is one directory only, ** recurses, and {a,b}, [a-z] and ? work. " +
	"Sees what git sees, hidden files included. Notes follow the rows in [brackets]."

type globArgs struct {
	Pattern string `json:"pattern" required:"true" doc:"Glob, relative to path, such as **/*.go or src/*.{ts,tsx}." also:"glob,glob_pattern,query,include"`
	Path    string `json:"path,omitempty" doc:"Directory to search. Default /, the root; /src is src under it." also:"dir,directory,target_directory,cwd,root"`
	Offset  int    `json:"offset,omitempty" min:"0" max:"100000" doc:"Rows to skip, for the next page."`
}

func globSearch(c *call, a globArgs) (*reply.Result, error) {
	c.record.Pattern = a.Pattern
	scope, err := c.plainScope(a.Path)
	if err != nil {
		return nil, err
	}
	pattern, fromRoot, err := c.rootedGlob(a.Pattern)
	if err != nil {
		return nil, err
	}
	scope.Globs, scope.Anchored = []string{pattern}, !fromRoot

	newest := &leaders[search.File]{
		need:    a.Offset + reply.MaxLines,
		compare: newestFirst,
		rows:    func(search.File) int { return 1 },
	}
	seen, err := c.site.List(c.deadline, search.Listing{Scope: scope, Stat: true}, func(f search.File) error {
		newest.add(f)
		return nil
	})
	if err != nil {
		return nil, err
	}
	head := reply.New(reply.ViewFiles)
	seen.Matched, head.TotalFiles, head.Rows = seen.Scanned, seen.Scanned, seen.Scanned
	c.disclose(head, &seen)
	if head.Rows == 0 && !seen.TimedOut {
		c.explainNoFiles(head, a, scope, &seen)
	}
	files := newest.sorted()
	return c.plainPage(head, a.Offset, func(r *reply.Result, n int) {
		for _, f := range files[a.Offset:][:n] {
			r.Files = append(r.Files, reply.File{Path: display.Path(f.Path)})
		}
	}, func(offset int) any { return globArgs{a.Pattern, a.Path, offset} })
}

func newestFirst(a, b search.File) int {
	if a.Modified != b.Modified {
		return cmp.Compare(b.Modified, a.Modified)
	}
	return strings.Compare(a.Path, b.Path)
}

// explainNoFiles looks for the glob deeper down, and then among ignored files.
func (c *call) explainNoFiles(r *reply.Result, a globArgs, scope search.Scope, seen *search.Coverage) {
	ctx, cancel := c.spareTime()
	defer cancel()
	if deeper := scope; scope.Anchored && !strings.HasPrefix(a.Pattern, "**") {
		deeper.Globs = []string{"**/" + strings.TrimLeft(strings.TrimPrefix(a.Pattern, "./"), "/")}
		if paths := listPaths(ctx, c.site.Tree, deeper); len(paths) > 0 {
			r.Hint(args.Encode(globArgs{Pattern: deeper.Globs[0], Path: a.Path}), "in subdirectories it matches %s", display.Plural(len(paths), "file"))
			return
		}
	}
	// The directory that the pattern spells out may be ignored, mistyped, or all that it is.
	if dir, rest := splitGlob(a.Pattern); dir != "" && scope.Anchored {
		named := globArgs{Pattern: rest, Path: path.Join(scope.Starts()[0].Path, dir)}
		there, err := c.plainScope(named.Path)
		there.Globs, there.Anchored = []string{rest}, true
		if missing, ok := errors.AsType[*guard.NotFoundError](err); ok && missing.Nearest != "" && glob.HasWildcard(a.Pattern) {
			r.Hint(nil, "%v", err)
			return
		} else if err == nil && there.Starts()[0].IsDir {
			if paths := listPaths(ctx, c.site.Tree, there); len(paths) > 0 {
				r.Hint(args.Encode(named), "named as the path, that directory has %s", display.Plural(len(paths), "file"))
				return
			}
		}
	}
	if scope.Ignored = true; seen.Skipped[search.Ignored] > 0 {
		if paths := listPaths(ctx, c.site.Tree, scope); len(paths) > 0 {
			r.Hint(nil, `it matches %s, such as %s; name an ignored directory in path, or use signal_grep with "ignored":true`,
				display.Plural(len(paths), "ignored file"), display.Path(paths[0]))
		}
	}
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
