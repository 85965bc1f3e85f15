package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The kinds of definition.
const (
	method   = "method"
	function = "function"
	typeKind = "type"
)

// sampleSizes says how many of each kind are labelled.
var sampleSizes = map[string]int{method: 30, function: 15, typeKind: 15}

// A place is a line of a file.
type place struct {
	Path string
	Line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

// An index is what a compiler knows of a project. Definitions refer to each other by ID.
type index struct {
	Definitions []*definition
	References  []reference
}

type definition struct {
	ID, Kind, Name string
	place
	// Supers are the types that it extends or implements, or the methods that it
	// overrides, through any number of steps. They may be outside the project.
	Supers []string
	// Unjudged says that it is never sampled, and counts neither way as an implementation.
	Unjudged bool
	// Abstract marks a Go interface or its method. One that has another's methods
	// does not say that it extends it, so it counts neither way as an implementation.
	Abstract bool
}

// A reference is a name in code. Its Target is empty if the compiler could not bind it.
type reference struct {
	Name, Target string
	place
}

// unjudgedFor returns the Target of a reference that counts neither way for one definition.
func unjudgedFor(d *definition) string { return "perhaps " + d.ID }

// A label is a definition, the lines that are right for it, and those that count neither way.
type label struct {
	*definition
	right, unjudged []string
}

func newLabel(d *definition, right, unjudged []string) label {
	slices.Sort(right)
	slices.Sort(unjudged)
	unjudged = slices.DeleteFunc(unjudged, func(line string) bool {
		return line == d.String() || slices.Contains(right, line)
	})
	right = slices.DeleteFunc(right, func(line string) bool { return line == d.String() })
	return label{d, slices.Compact(right), slices.Compact(unjudged)}
}

// shuffled returns the definitions in an order that only they and the seed decide.
func shuffled(definitions []*definition, seed uint64) []*definition {
	order := slices.Clone(definitions)
	slices.SortFunc(order, func(a, b *definition) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Name, b.Name))
	})
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

// sample labels definitions at random, passing over those with no right line.
func (x *index) sample(seed uint64, labelOf func(*definition) label) (labels []label) {
	counts := map[string]int{}
	for _, d := range shuffled(x.Definitions, seed) {
		if d.Unjudged || counts[d.Kind] >= sampleSizes[d.Kind] {
			continue
		}
		l := labelOf(d)
		if len(l.right) > 0 {
			counts[d.Kind]++
			labels = append(labels, l)
		}
	}
	return labels
}

// useLabels gives the uses of a sample of definitions.
func (x *index) useLabels(seed uint64) []label {
	return x.sample(seed, func(d *definition) label {
		var right, unjudged []string
		related := map[string]bool{}
		if d.Kind != typeKind {
			for _, id := range d.Supers {
				related[id] = true
			}
			for _, other := range x.Definitions {
				if related[other.ID] || slices.Contains(other.Supers, d.ID) {
					related[other.ID] = true
					unjudged = append(unjudged, other.String())
				}
			}
		}
		for _, r := range x.References {
			switch {
			case r.Target == d.ID:
				right = append(right, r.String())
			case related[r.Target], r.Target == unjudgedFor(d), r.Target == "" && r.Name == d.Name:
				unjudged = append(unjudged, r.String())
			}
		}
		return newLabel(d, right, unjudged)
	})
}

// implementationLabels gives the subtypes or overriders of a sample of definitions.
func (x *index) implementationLabels(seed uint64) []label {
	return x.sample(seed, func(d *definition) label {
		var right, unjudged []string
		for _, other := range x.Definitions {
			switch {
			case !slices.Contains(other.Supers, d.ID):
			case other.Unjudged || other.Abstract:
				unjudged = append(unjudged, other.String())
			default:
				right = append(right, other.String())
			}
		}
		// Code that was not checked may declare more.
		for _, r := range x.References {
			if r.Target == "" && (r.Name == d.Name || r.Name == "type" && d.Kind == typeKind) {
				unjudged = append(unjudged, r.String())
			}
		}
		return newLabel(d, right, unjudged)
	})
}
