package main

import (
	"math"
	"slices"

	"github.com/sigrep/sigrep/internal/rank/weights"
)

// questionPrior is where the weights of a file start for a short question. The
// first 17 come from a fit to 22 repositories' questions, so fewer labels only nudge them.
var questionPrior = map[weights.Signal]float64{
	weights.Mentions: 7.7, weights.NameFits: 2.8, weights.NameLeads: 3, weights.NameIs: 5.1, weights.NameLength: -2,
	weights.NameInitials: 5, weights.InDirectory: 8, weights.UsesName: 4, weights.DefinesName: 1.4,
	weights.DefinesType: 3, weights.Substance: 3.1, weights.Depth: -1.3, weights.Declarative: -4.6,
	weights.BestLine: 4.2, weights.BestHeading: 1.9, weights.BestDefinition: 4.2, weights.BestChunks: 2.8,
	weights.PathGiven: 6, weights.ModuleGiven: 3, weights.InTrace: 6, weights.Message: 3,
	weights.BestQualified: 3,
}

// setFileWeights are not fitted, since no label asks for a test or a document.
// They outweigh a file's name, and all but a few signals together.
var setFileWeights = map[weights.Signal][styles]float64{
	weights.Aside:  {-12, -7, -7},
	weights.Wanted: {13, 9, 9},
}

// questionPlaceWeights are set, since no short question is labelled with its lines.
var questionPlaceWeights = map[weights.Signal]float64{
	weights.PlaceAsTyped: 8, weights.PlaceLead: 14, weights.PlaceDefinition: 7, weights.PlaceLine: 3.5,
	weights.PlaceHeading: 3.5, weights.PlaceQualified: 4, weights.PlaceQuote: 4, weights.PlaceAtLine: 8,
	weights.PlaceTest: -6, weights.PlaceWindow: -1,
}

// A signal that is evidence may not count against a file or a place, so most
// floors are 0. Those that say what kind of thing it is have none. A higher floor
// keeps a promise that too few labels bear on: a message leads to the code that
// makes it, an identifier to its definition, and a path or a frame to its file and line.
var (
	none       = math.Inf(-1)
	fileFloors = map[weights.Signal]float64{
		weights.NameLength: none, weights.Substance: none, weights.Size: none, weights.Depth: none, weights.Changes: none,
		weights.Declarative: none, weights.NotCode: none, weights.Aside: none,
		weights.Message: 1.5, weights.BestQuote: 1.5, weights.DefinesCode: 1,
		weights.PathGiven: 5, weights.InnermostFrame: 2.75,
	}
	placeFloors = map[weights.Signal]float64{
		weights.PlaceType: none, weights.PlaceValue: none, weights.PlaceWindow: none, weights.PlaceTest: none,
		weights.PlaceCommentSize: none, weights.PlaceNamedCode: 0.5, weights.PlaceAtLine: 1.5,
	}
)

// The stiffness of weights that are set, nudged and free, and of the tie between styles.
const (
	set    = 1e6
	nudged = 2
	free   = 0.15
	tie    = 2
)

// A fit is the three tables of package weights.
type fit struct{ firstPass, file, place weights.Table }

// fitAll fits the tables to some examples, starting from an earlier fit if there is one.
func fitAll(examples []*example, start *fit) *fit {
	if start == nil {
		start = &fit{}
	}
	firstPass := fileProblem(weights.FirstPassSignals)
	files := fileProblem(weights.NumFileSignals)
	places := placeProblem()
	// Short questions are fitted without git too, so that they do not come to need it.
	var bare []*example
	for _, e := range examples {
		if e.Kind == "question" {
			bare = append(bare, e.withoutHistory())
		}
	}
	for _, e := range slices.Concat(examples, bare) {
		var all, reread []Option
		for _, f := range e.Files {
			all = append(all, f.Option)
			if f.Reread {
				reread = append(reread, f.Option)
			}
			if f.Right {
				places.add(e, optionsOf(f.Places), 1/float64(len(e.Answers)))
			}
		}
		firstPass.add(e, all, 1)
		files.add(e, reread, 1)
	}
	return &fit{firstPass.solve(start.firstPass), files.solve(start.file), places.solve(start.place)}
}

func optionsOf(places []place) (options []Option) {
	for _, p := range places {
		options = append(options, p.Option)
	}
	return options
}

// add adds a choice, if it has a right option.
func (p *problem) add(e *example, options []Option, share float64) {
	if slices.ContainsFunc(options, func(o Option) bool { return o.Right }) {
		p.choices = append(p.choices, choice{options, e.Mix, e.weight * share})
	}
}

func fileProblem(signals weights.Signal) *problem {
	p := &problem{tie: tie}
	for signal := range signals {
		prior := [styles]float64{weights.Question: questionPrior[signal]}
		stiffness := [styles]float64{nudged, free, free}
		if fixed, ok := setFileWeights[signal]; ok {
			prior = fixed
			stiffness = [styles]float64{set, set, set}
		}
		p.floors = append(p.floors, fileFloors[signal])
		p.prior = append(p.prior, prior)
		p.stiffness = append(p.stiffness, stiffness)
	}
	return p
}

func placeProblem() *problem {
	p := &problem{tie: tie}
	for signal := range weights.NumPlaceSignals {
		p.prior = append(p.prior, [styles]float64{weights.Question: questionPlaceWeights[signal]})
		p.floors = append(p.floors, placeFloors[signal])
		p.stiffness = append(p.stiffness, [styles]float64{set, free, free})
	}
	return p
}

// balance sets how much each example counts. An issue counts for more than a
// commit, as they are few, but no one repository may drown the others.
func balance(examples []*example) {
	const ample, issueWeight = 40, 2
	counts := map[[2]string]float64{}
	for _, e := range examples {
		counts[[2]string{e.Repo, e.Kind}]++
	}
	for _, e := range examples {
		e.weight = min(1, math.Sqrt(ample/counts[[2]string{e.Repo, e.Kind}]))
		if e.Kind == "issue" {
			e.weight *= issueWeight
		}
	}
}
