package tools

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/args"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
)

const grepSearchDescription = "Search file contents with a case-sensitive regex (Go or Rust syntax; (?i) ignores case). " +
	"Rows are sorted by path. Sees what git sees, hidden files included. Notes follow the rows in [brackets]."

type grepArgs struct {
	Pattern    string `json:"pattern" required:"true" doc:"Regex. Use | for alternatives, and escape literal ( [ { with a backslash." also:"query,regex,search,text"`
	Path       string `json:"path,omitempty" doc:"File or directory. Default /, the root; /src is src under it." also:"dir,directory,file,file_path,cwd,root"`
	Include    string `json:"include,omitempty" doc:"Only files that match this glob, such as *.go or *.{ts,tsx}." also:"glob,globs,file_pattern,include_pattern"`
	OutputMode string `json:"output_mode,omitempty" enum:"files_with_matches,content,count" doc:"files_with_matches (default) prints path, content path:line:text, count path:count." also:"mode,output"`
	Offset     int    `json:"offset,omitempty" min:"0" max:"100000" doc:"Rows to skip, for the next page."`
}

// A grepFile is a file with matches, and in the content view its first lines.
type grepFile struct {
	path  string
	count int
	lines []reply.Line
}

func grepSearch(c *call, a grepArgs) (*reply.Result, error) {
	c.record.Pattern = a.Pattern
	plan, err := query.Spec{Pattern: a.Pattern}.Compile()
	if err != nil {
		return nil, grepPatternError(a, err)
	}
	scope, err := c.plainScope(a.Path)
	if err != nil {
		return nil, err
	}
	if scope.Globs, err = c.rootedGlobs([]string{a.Include}); err != nil {
		return nil, err
	}
	q := plan.Query(search.Query{Scope: scope})

	head := reply.New(cmp.Or(a.OutputMode, reply.ViewFilesWithMatches))
	content := head.View == reply.ViewContent
	first := &leaders[grepFile]{
		need:    a.Offset + reply.MaxLines,
		compare: func(a, b grepFile) int { return strings.Compare(a.path, b.path) },
		rows:    func(f grepFile) int { return max(len(f.lines), 1) },
	}
	var matches, files atomic.Int64
	seen, err := c.site.Search(c.deadline, q, func(hit *search.Hit) (err error) {
		f := grepFile{path: hit.Path, count: len(hit.Lines)}
		if content && first.wants(f) {
			if f.lines, err = c.style.Source(hit.Path, hit.Text).Matches(hit.Lines[:min(f.count, first.need)], hit.Matcher); err != nil {
				return err
			}
		}
		first.add(f)
		matches.Add(int64(f.count))
		files.Add(1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	head.TotalMatches, head.TotalFiles = int(matches.Load()), int(files.Load())
	c.disclose(head, &seen)
	if head.TotalMatches == 0 && !seen.TimedOut {
		c.explainNoGrep(head, a, plan, q, &seen)
	}

	next := func(offset int) any { return grepArgs{a.Pattern, a.Path, a.Include, a.OutputMode, offset} }
	if head.Rows = head.TotalFiles; content {
		head.Rows = head.TotalMatches
		return c.plainPage(head, a.Offset, contentRows(first.sorted(), a.Offset), next)
	}
	sorted := first.sorted()
	return c.plainPage(head, a.Offset, func(r *reply.Result, n int) {
		for _, f := range sorted[a.Offset:][:n] {
			r.Files = append(r.Files, reply.File{Path: display.Path(f.path), Count: f.count})
		}
	}, next)
}

// contentRows returns the function that adds lines from offset to a page.
func contentRows(files []grepFile, offset int) func(*reply.Result, int) {
	for len(files) > 0 && offset >= len(files[0].lines) {
		files, offset = files[1:], offset-len(files[0].lines)
	}
	return func(r *reply.Result, n int) {
		for i, skip := 0, offset; len(r.Matches) < n; i, skip = i+1, 0 {
			path, lines := display.Path(files[i].path), files[i].lines[skip:]
			r.Files = append(r.Files, reply.File{Path: path, Count: files[i].count})
			for _, line := range lines[:min(len(lines), n-len(r.Matches))] {
				r.Matches = append(r.Matches, reply.Match{Path: path, Line: line})
			}
		}
	}
}

func grepPatternError(a grepArgs, err error) error {
	if _, invalid := errors.AsType[*match.SyntaxError](err); invalid {
		a.Pattern = regexp.QuoteMeta(a.Pattern)
		return fmt.Errorf("%w. To find this text as it is, call %s", err, args.Encode(a))
	}
	if errors.Is(err, match.ErrNeedsMultiline) {
		return fmt.Errorf(`%w; use signal_grep with "multiline":true`, err)
	}
	return err
}

// explainNoGrep adds the one likeliest explanation of an empty result.
func (c *call) explainNoGrep(r *reply.Result, a grepArgs, plan *query.Plan, q search.Query, seen *search.Coverage) {
	ctx, cancel := c.spareTime()
	defer cancel()
	if reading, found := c.reread(ctx, c.site.Tree, q, plan.Readings(false), c.queryEnv(0)); found != nil {
		a.Pattern = reading.Regex()
		r.Hint(args.Encode(a), "%s %s", countOf(found), reading.Why)
		return
	}
	for lead := range c.leads(ctx, c.site.Tree, plan, q, seen) {
		switch lead.where {
		case noFileSelected:
			r.Hint(nil, "include selects no file here")
		case outsideScope:
			r.Hint(args.Encode(grepArgs{Pattern: a.Pattern, OutputMode: a.OutputMode}), "%s", lead)
		default:
			a.Path, a.Include = display.Path(lead.path).Input(), ""
			if lead.where == inIgnored {
				r.Hint(args.Encode(a), `%s; signal_grep with "ignored":true includes them, and so does naming a path`, lead)
			} else {
				r.Hint(args.Encode(a), "%s", lead)
			}
		}
		return
	}
}
