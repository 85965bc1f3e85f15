package query

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/shape"
	"github.com/sigrep/sigrep/internal/syntax"
)

// ShapeGaps lists, by path, the files that hold a shape's literals and could not be searched for it.
type ShapeGaps struct {
	// NoGrammar holds code that has no syntax tree.
	NoGrammar []string
	// Broken holds files with a syntax error where a match could be.
	Broken []string
	// Foreign holds the files in whose language the shape does not parse, and
	// Why the error in the commonest such language.
	Foreign []string
	Why     *shape.SyntaxError
}

func (g *ShapeGaps) add(part ShapeGaps) {
	g.NoGrammar = append(g.NoGrammar, part.NoGrammar...)
	g.Broken = append(g.Broken, part.Broken...)
	g.Foreign = append(g.Foreign, part.Foreign...)
	g.Why = cmp.Or(g.Why, part.Why)
}

// compileShape makes the plan's pattern one of the shape's literals, which every match holds.
func (p *Plan) compileShape() (err error) {
	p.shape, err = shape.Compile(p.Shape)
	if err != nil {
		return err
	}
	p.pattern, err = match.Compile([]string{p.shape.Anchor()}, match.Options{Literal: true})
	return err
}

// A shapeRun is what the search for a shape learns besides its matches.
type shapeRun struct {
	*run
	// languages counts the files with the shape's anchor.
	languages map[lang.ID]int
	unparsed  search.Coverage
}

func (r *run) searchShape(tree search.Engine, q search.Query) (err error) {
	q.FirstLine = false
	for _, word := range r.shape.Words() {
		q.Need.All = append(q.Need.All, match.Need{Literal: strings.ToLower(word)})
	}
	s := &shapeRun{run: r, languages: map[lang.ID]int{}}
	if r.env.MaxFilesToParse > 0 {
		q.Only, err = s.chooseFiles(tree, q)
		if err != nil {
			return err
		}
	}
	seen, err := tree.Search(r.ctx, q, s.add)
	if err != nil {
		return err
	}
	if r.env.MaxFilesToParse > 0 {
		r.outcome.Seen.Revisit(&seen)
	} else {
		r.outcome.Seen = seen
	}
	r.outcome.Seen.Revisit(&s.unparsed)

	gaps := &r.outcome.Syntax.Shape
	slices.Sort(gaps.NoGrammar)
	slices.Sort(gaps.Broken)
	slices.Sort(gaps.Foreign)
	if r.outcome.Seen.TimedOut {
		return nil
	}
	return s.checkLanguages()
}

// chooseFiles returns the first files, by path, that a limit on parsing allows.
func (s *shapeRun) chooseFiles(tree search.Engine, q search.Query) ([]string, error) {
	q.FirstLine = true
	paths, seen, err := matchingPaths(s.ctx, tree, q, func(hit *search.Hit) bool {
		return !lang.IsProse(hit.Path) && (hit.Part != nil || s.shape.MayMatch(hit.Text))
	})
	s.outcome.Seen = seen
	chosen, room := []string{}, s.env.MaxFilesToParse
	for _, path := range paths {
		if syntax.HasGrammar(path) {
			room--
			if room < 0 {
				s.outcome.Syntax.OverLimit = append(s.outcome.Syntax.OverLimit, path)
				continue
			}
		}
		chosen = append(chosen, path)
	}
	return chosen, err
}

// checkLanguages fails if the shape parses in none of the languages that it met.
func (s *shapeRun) checkLanguages() error {
	met := slices.SortedFunc(maps.Keys(s.languages), func(a, b lang.ID) int {
		return cmp.Or(s.languages[b]-s.languages[a], cmp.Compare(a, b))
	})
	if len(met) == 0 {
		return s.shape.Check(s.ctx)
	}
	gaps := &s.outcome.Syntax.Shape
	parses := false
	for _, language := range met {
		err := s.shape.Check(s.ctx, language)
		why, isForeign := errors.AsType[*shape.SyntaxError](err)
		if err != nil && !isForeign {
			return err
		}
		parses = parses || err == nil
		gaps.Why = cmp.Or(gaps.Why, why)
		if parses && (gaps.Why != nil || len(gaps.Foreign) == 0) {
			break
		}
	}
	if parses {
		return nil
	}
	return gaps.Why
}

// add passes on the first line of each match in a file.
func (s *shapeRun) add(hit *search.Hit) error {
	if lang.IsProse(hit.Path) {
		return nil
	}
	if hit.Part != nil {
		s.addLarge(hit)
		return nil
	}
	nodes, err := s.find(hit)
	if err != nil {
		return err
	}
	var lines []match.Span
	var tags []Tag
	for _, node := range nodes {
		first := search.LineAt(hit.Text, node.Start)
		// A tree may have left out the anchor's line, as one of changed lines does.
		i := sort.Search(len(hit.Lines), func(i int) bool { return hit.Lines[i].End >= node.Start })
		if i == len(hit.Lines) || hit.Lines[i].Start >= node.End {
			continue
		}
		if len(lines) == 0 || lines[len(lines)-1] != first {
			lines, tags = append(lines, first), append(tags, Tag{})
		}
		tag := &tags[len(tags)-1]
		code := bytes.TrimRight(hit.Text[node.Start:node.End], " \t\r\n")
		tag.MoreLines = max(tag.MoreLines, int32(bytes.Count(code, []byte("\n"))))
	}
	if len(lines) == 0 {
		return nil
	}
	hit.Lines = lines
	return s.sink(hit, tags)
}

// addLarge records a file that is too large to parse, if a part of it may have a match.
func (s *shapeRun) addLarge(hit *search.Hit) {
	if lang.IDOf(hit.Path) == "" || !s.shape.MayMatch(hit.Text) {
		return
	}
	var seen search.Coverage
	seen.Miss(search.NotParsed, hit.Path, syntax.ErrTooLarge.Error())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unparsed.Revisit(&seen)
}

// find returns the matches in a file, and records why there may be others.
func (s *shapeRun) find(hit *search.Hit) ([]shape.Span, error) {
	code := syntax.CodeOf(hit.Path, hit.Text)
	if code.Language == "" {
		return nil, nil
	}
	var result shape.Result
	err := syntax.WithinLimits(s.ctx, len(code.Text), func(ctx context.Context) (err error) {
		result, err = s.shape.FindIn(ctx, code)
		return err
	})
	if s.ctx.Err() != nil {
		return nil, s.ctx.Err()
	}
	resembles := err != nil && s.shape.Resembles(code.Text)
	_, isForeign := errors.AsType[*shape.SyntaxError](err)

	s.mu.Lock()
	defer s.mu.Unlock()
	gaps := &s.outcome.Syntax.Shape
	if shape.Supports(code.Language) {
		s.languages[code.Language]++
	}
	switch {
	case result.Damaged:
		gaps.Broken = append(gaps.Broken, hit.Path)
	case !resembles:
	case isForeign:
		gaps.Foreign = append(gaps.Foreign, hit.Path)
	case !shape.Supports(code.Language):
		gaps.NoGrammar = append(gaps.NoGrammar, hit.Path)
	default:
		s.unparsed.Miss(search.NotParsed, hit.Path, err.Error())
	}
	return result.Matches, nil
}

// Anchor returns the text by which the files of the plan's shape are found.
func (p *Plan) Anchor() string { return p.shape.Anchor() }
