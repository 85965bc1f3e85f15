// Package query runs what signal_grep asks for over a tree: a pattern or several
// terms, narrowed by syntax if wanted, and other readings of a pattern that
// finds nothing.
package query

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/shape"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A Spec is what to look for: Pattern, Terms or Shape.
type Spec struct {
	Pattern string
	// Others are further patterns, of which a line may match any instead.
	Others []string
	match.Options
	// Invert keeps the lines that do not match Pattern. It goes with no role.
	Invert bool
	// Terms are literal, and at most 64. A line matches if it has any of them.
	Terms []string
	// All keeps only the files, or with InFunction the functions, that have every term.
	All        bool
	InFunction bool
	// Roles, unless 0, keeps only the occurrences that play one of them.
	Roles syntax.Role
	// Shape is code with holes. A line matches if such code starts on it.
	Shape string
}

// A Plan is a compiled Spec. It is safe for concurrent use.
type Plan struct {
	Spec
	pattern *match.Pattern
	terms   []*match.Pattern
	shape   *shape.Shape
}

// Compile checks the spec's pattern or terms.
func (s Spec) Compile() (p *Plan, err error) {
	p = &Plan{Spec: s}
	if s.Shape != "" {
		return p, p.compileShape()
	}
	if s.Terms == nil {
		p.pattern, err = match.Compile(append([]string{s.Pattern}, s.Others...), s.Options)
		return p, err
	}
	opts := s.Options
	opts.Literal = true
	regexes := make([]string, len(s.Terms))
	for i, term := range s.Terms {
		if strings.ContainsAny(term, "\r\n") {
			return nil, message.TermHasLineBreak.Errorf(
				"term %d holds a line break; terms are matched within a line", i+1)
		}
		compiled, err := match.Compile([]string{term}, opts)
		if err != nil {
			return nil, message.InTerm.Errorf("term %d: %w", i+1, err)
		}
		p.terms = append(p.terms, compiled)
		// Smart case is settled term by term, so that each counts as it would alone.
		regexes[i] = withCase(regexp.QuoteMeta(term), compiled)
	}
	p.pattern, err = match.Compile(regexes, match.Options{Word: s.Word})
	return p, err
}

func withCase(regex string, like *match.Pattern) string {
	if like.IgnoresCase() {
		return "(?i)" + regex
	}
	return regex
}

// Lines returns the pattern that every line of the result matches, or for a
// shape, some line of every match.
func (p *Plan) Lines() *match.Pattern { return p.pattern }

// MatchesEmpty reports whether the plan's pattern matches an empty line.
func (p *Plan) MatchesEmpty() bool {
	lines, _ := p.pattern.NewMatcher(context.Background()).AppendLines(nil, []byte("\n"), 1)
	return len(lines) > 0
}

// Parses reports whether the plan needs the syntax of the files it searches.
func (p *Plan) Parses() bool { return p.Roles != 0 || p.InFunction }

// Query returns the engine query for the plan's lines, before any narrowing by
// other terms or by syntax.
func (p *Plan) Query(q search.Query) search.Query {
	q.Pattern = p.pattern
	return q
}

// matchingPaths returns the files with a match, sorted. keep, if not nil, chooses the hits that count.
func matchingPaths(
	ctx context.Context, tree search.Engine, q search.Query, keep func(*search.Hit) bool,
) (paths []string, seen search.Coverage, err error) {
	var mu sync.Mutex
	seen, err = tree.Search(ctx, q, func(hit *search.Hit) error {
		if (keep == nil || keep(hit)) && !hit.SameFile {
			mu.Lock()
			defer mu.Unlock()
			paths = append(paths, hit.Path)
		}
		return nil
	})
	slices.Sort(paths)
	return paths, seen, err
}

// NotUTF8 returns the text files of a scope that are not valid UTF-8, sorted. It
// returns those that it has seen when ctx ends.
func NotUTF8(ctx context.Context, tree search.Engine, scope search.Scope) []string {
	q := search.Query{Scope: scope, Pattern: everyLine(), FirstLine: true}
	paths, _, _ := matchingPaths(ctx, tree, q, func(hit *search.Hit) bool { return !utf8.Valid(hit.Text) })
	return paths
}
