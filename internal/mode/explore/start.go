package explore

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/find"
	"github.com/sigrep/sigrep/internal/rank/words"
	"github.com/sigrep/sigrep/internal/relate"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
)

// aboutEverything matches the words of a question whose subject is the code as a whole.
var aboutEverything = sync.OnceValue(func() *regexp.Regexp {
	const whole = `(it|this|everything|(this|the) (project|repo|repository|code ?base|code|library|package|directory))`
	return regexp.MustCompile(`^(where ((do|should|can|would) (i|we|you)|to) (start|begin)( reading)?|` +
		`how (do|can) i get started|how does ` + whole + `( all)? work|what does ` + whole + ` do|` +
		`how is ` + whole + ` (organi[sz]ed|structured)|(what is|explain|describe) ` + whole + `|` +
		`(give me )?an overview|overview of ` + whole + `)( here| (in|of|on|with) ` + whole + `)?$`)
})

// hasNoSubject reports whether a pattern is a question such as "where do I start?",
// whose words would only match by chance.
func hasNoSubject(pattern string) bool {
	const longest = 100
	return len(pattern) < longest && aboutEverything().MatchString(strings.Join(words.Parts(pattern), " "))
}

// surveyedFiles is about the most files among which the main ones are looked for.
const surveyedFiles = 250

// introduce answers a question with no subject, by the main definition of each of the main files.
func introduce(ctx context.Context, env *mode.Env, req find.Request) (*mode.Answer, error) {
	scope, err := env.Scope(req.Scope)
	if err != nil {
		return nil, err
	}
	g, err := newGraph(ctx, env, scope)
	if err != nil {
		return nil, err
	}
	start := scope.Starts()[0]
	toMap := env.Fresh(request.Args{Mode: "outline", Path: display.Path(start.Path).Input()})
	dir := start.Path
	if !start.IsDir {
		dir = path.Dir(dir)
	}
	sources := slices.DeleteFunc(g.explorer.Survey(dir, surveyedFiles).Sources, func(s relate.Source) bool {
		return !lang.IsSource(s.Path) || start.IsDir && lang.PurposeOf(search.Below(dir, s.Path)) != 0
	})
	room := roomFor(env, req)
	nodes := g.mainDefinitions(sources, room+maxLater)
	if len(nodes) == 0 {
		return nil, message.ExploreNeedsSubject.Err(toMap)
	}
	answer := &mode.Answer{TotalMatches: len(nodes), TotalFiles: len(sources)}
	answer.Note(message.NoSubject.With())
	room = min(room, len(nodes))
	if err := g.present(answer, nodes[:room], nodes[room:]); err != nil {
		return nil, err
	}
	answer.Suggest(message.MapInstead.With(), toMap)
	return answer, nil
}

// mainDefinitions returns the most used definition of each file, then the second of each, and so on.
func (g *graph) mainDefinitions(sources []relate.Source, most int) (nodes []*node) {
	for round := range most {
		for _, source := range sources {
			if round >= len(source.Symbols) || len(nodes) == most {
				continue
			}
			n := g.nodeOf(relate.Definition{File: source.File, Symbol: source.Symbols[round]})
			n.weight = 1 / float64(1+len(nodes))
			// The lines that matter in a type are its most used members.
			for _, s := range source.Symbols {
				if n.head < s.Line && s.Line <= n.last {
					n.focus = append(n.focus, s.Line)
				}
			}
			nodes = append(nodes, n)
		}
	}
	return nodes
}
