package query

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// SyntaxGaps lists, by path, the files with matches whose syntax is not fully known.
type SyntaxGaps struct {
	OverLimit []string // not parsed, and left out
	NoGrammar []string // code in which no role or function can be told
	Broken    []string // a match lies where the file did not parse
	Flawed    []string // some other part of the file did not parse
	// ByLexer counts the files whose roles are from the built-in reader.
	ByLexer int
	Shape   ShapeGaps
}

// searchSyntax finds the files with matches first, so that the ones to parse can
// be chosen by path and are the same on every run.
func (r *run) searchSyntax(tree search.Engine, q search.Query) error {
	first := q
	first.FirstLine = false
	var costs sync.Map
	paths, seen, err := matchingPaths(r.ctx, tree, first, func(hit *search.Hit) bool {
		costs.Store(hit.Path, parseCost(hit))
		if !r.All {
			return true
		}
		_, all, err := r.termsByLine(hit)
		return err != nil || all == r.everyTerm()
	})
	r.outcome.Seen = seen
	if err != nil || len(paths) == 0 {
		return err
	}
	gaps, room := &r.outcome.Syntax, cmp.Or(r.env.MaxFilesToParse, defaultEffort)
	q.Only = []string{}
	for _, p := range paths {
		if r.needsParser(p) {
			cost, _ := costs.Load(p)
			if r.env.MaxFilesToParse > 0 {
				cost = 1
			}
			room -= cost.(int)
			if room < 0 {
				gaps.OverLimit = append(gaps.OverLimit, p)
				continue
			}
		}
		q.Only = append(q.Only, p)
	}
	for _, name := range syntax.RoleNames() {
		r.outcome.Roles = append(r.outcome.Roles, Count{Name: name})
	}
	q.FirstLine = false // the first match may have another role
	again, err := tree.Search(r.ctx, q, r.addSyntax)
	r.outcome.Seen.Revisit(&again)
	if again.TimedOut {
		r.outcome.Seen.Scanned = again.Scanned
	}
	r.outcome.Roles = slices.DeleteFunc(r.outcome.Roles, func(c Count) bool { return c.Count == 0 || r.Roles == 0 })
	slices.Sort(gaps.NoGrammar)
	slices.Sort(gaps.Broken)
	slices.Sort(gaps.Flawed)
	return err
}

// defaultEffort is the most that the files of one search may cost, by parseCost.
const defaultEffort = 96 << 20

// parseCost estimates the work of telling the roles in a hit, as the bytes that a grammar would parse in that time.
func parseCost(hit *search.Hit) int {
	const aProcess, aFile, aMatch = 48 << 10, 1 << 10, 1 << 10
	size := lang.ParseCost(hit.Path, len(hit.Text))
	switch {
	case !syntax.HasRoles(hit.Path):
		return aProcess
	case !syntax.HasGrammar(hit.Path):
		return aFile + size
	}
	// Finding what to leave out takes a little for each byte.
	return aFile + min(size, size/16+aMatch*len(hit.Lines))
}

// needsParser reports whether a file's facts can bear on the plan. It goes by the
// name, and so passes over a script whose first line tells its language.
func (r *run) needsParser(file string) bool { return syntax.HasRoles(file) || r.needsCtags(file) }

// needsCtags reports whether the plan wants what ctags can tell of a file that no other reader knows.
func (r *run) needsCtags(file string) bool {
	return !r.InFunction && r.Roles.Has(syntax.RoleDeclaration) && !lang.IsProse(file)
}

// factsOf returns as much of a hit's facts as can bear on the plan.
func (r *run) factsOf(hit *search.Hit) (*syntax.Facts, error) {
	switch {
	case r.needsCtags(hit.Path) && !syntax.HasRoles(hit.Path):
		return r.env.Parser.Parse(r.ctx, hit.Path, hit.Text)
	case lang.IsProse(hit.Path):
		return &syntax.Facts{Method: syntax.MethodNone}, nil
	}
	return r.env.Parser.ParseAround(r.ctx, hit.Path, hit.Text, hit.Lines)
}

// An occurrence is one match of the pattern, or of one term, within a line.
type occurrence struct {
	line     int // an index into the hit's lines
	term     termSet
	tag      Tag
	function syntax.Function
}

func (r *run) addSyntax(hit *search.Hit) error {
	facts, err := r.factsOf(hit)
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.ctx.Err() == nil {
			r.outcome.Seen.Miss(search.NotParsed, hit.Path, err.Error())
		}
		return r.ctx.Err()
	}
	all, err := r.occurrences(hit, facts)
	if err != nil {
		return err
	}
	r.account(hit.Path, facts, all)

	kept := slices.DeleteFunc(all, func(o occurrence) bool {
		isFunctionsCode := o.function != syntax.Function{} && !o.tag.Role.Has(syntax.Prose)
		return r.Roles != 0 && !o.tag.Role.Has(r.Roles) || r.InFunction && !isFunctionsCode
	})
	if r.All {
		// Without InFunction every function is the zero one, which stands for the file.
		has := map[syntax.Function]termSet{}
		for _, o := range kept {
			has[o.function] |= o.term
		}
		kept = slices.DeleteFunc(kept, func(o occurrence) bool { return has[o.function] != r.everyTerm() })
	}

	var lines []match.Span
	var terms []termSet
	var tags []Tag
	for i, o := range kept {
		if r.Roles != 0 {
			o.tag.Role &= r.Roles
		}
		if i == 0 || o.line != kept[i-1].line {
			lines, terms, tags = append(lines, hit.Lines[o.line]), append(terms, 0), append(tags, o.tag)
		}
		terms[len(terms)-1] |= o.term
		tags[len(tags)-1] = telling(tags[len(tags)-1], o.tag)
	}
	hit.Lines = lines
	if len(lines) == 0 {
		return nil
	}
	return r.add(hit, terms, tags)
}

// occurrences returns those of the hit, by line.
func (r *run) occurrences(hit *search.Hit, facts *syntax.Facts) ([]occurrence, error) {
	matchers := []*match.Matcher{hit.Matcher}
	if r.terms != nil {
		w := r.termWorker()
		defer r.workers.Put(w)
		matchers = w.matchers
	}
	var all []occurrence
	for term, matcher := range matchers {
		byLine, err := matcher.Occurrences(hit.Text, hit.Lines, -1)
		if err != nil {
			return nil, err
		}
		for line, spans := range byLine {
			for _, span := range spans {
				o := occurrence{line: line, term: 1 << term, tag: tagOf(facts, span)}
				if r.InFunction {
					o.function, _ = facts.FunctionAt(span.Start)
				}
				all = append(all, o)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b occurrence) int { return a.line - b.line })
	return all, nil
}

// RoleOfLine returns the most telling role among the occurrences in one line.
func RoleOfLine(facts *syntax.Facts, occurrences []match.Span) (tag Tag) {
	for _, span := range occurrences {
		tag = telling(tag, tagOf(facts, span))
	}
	return tag
}

func tagOf(facts *syntax.Facts, span match.Span) (tag Tag) {
	if facts.HasRoles() {
		tag.Role, tag.Candidate = facts.RoleOf(span.Start, span.End)
		return tag
	}
	tag.Role = syntax.RoleUnknown
	if facts.Method == syntax.MethodCtags && slices.ContainsFunc(facts.Symbols, func(s syntax.Symbol) bool {
		return s.NameOffset < span.End && span.Start < s.NameOffset+len(s.Name)
	}) {
		tag.Role = syntax.RoleDeclaration
	}
	return tag
}

// telling returns the tag whose role says more: a declaration before a call,
// and that before a comment.
func telling(a, b Tag) Tag {
	if a.Role == 0 || b.Role.Primary() < a.Role.Primary() {
		return b
	}
	return a
}

// account counts a file's lines by role, and records what could not be told.
func (r *run) account(file string, facts *syntax.Facts, all []occurrence) {
	var counts [16]int
	var onLine, inFile syntax.Role
	for i, o := range all {
		if i > 0 && o.line != all[i-1].line {
			onLine = 0
		}
		for bit := range counts {
			role := syntax.Role(1 << bit)
			if o.tag.Role.Has(role) && !onLine.Has(role) {
				counts[bit]++
			}
		}
		onLine, inFile = onLine|o.tag.Role, inFile|o.tag.Role
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for bit := range r.outcome.Roles {
		r.outcome.Roles[bit].Count += counts[bit]
		r.outcome.Roles[bit].Files += min(counts[bit], 1)
	}
	gaps := &r.outcome.Syntax
	if facts.Method == syntax.MethodLexer {
		gaps.ByLexer++
	}
	switch {
	case !inFile.Has(syntax.RoleUnknown) || lang.IsProse(file) || r.Roles.Has(syntax.RoleUnknown) && !r.InFunction:
		if len(facts.Errors) > 0 {
			gaps.Flawed = append(gaps.Flawed, file)
		}
	case facts.HasRoles():
		gaps.Broken = append(gaps.Broken, file)
	default:
		gaps.NoGrammar = append(gaps.NoGrammar, file)
	}
}

// Add folds in the gaps of another part of the same search.
func (g *SyntaxGaps) Add(part SyntaxGaps) {
	g.OverLimit = append(g.OverLimit, part.OverLimit...)
	g.NoGrammar = append(g.NoGrammar, part.NoGrammar...)
	g.Broken = append(g.Broken, part.Broken...)
	g.Flawed = append(g.Flawed, part.Flawed...)
	g.ByLexer += part.ByLexer
	g.Shape.add(part.Shape)
}
