package relate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/pool"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Once a question has grown large, its files are parsed without the bodies that
// hold none of the words it seeks, and those that only the resolver asks for without
// any body. Whoever needs a word or a body in a file must first call unfold or
// unfoldBodies, and then ask the resolver anew.

const (
	// manyFiles is the most files that are parsed whole in one go.
	manyFiles = 64
	// muchParsed is the bytes of texts and facts from which a question is large.
	muchParsed = 16 << 20
)

// expect is told which files are about to be parsed.
func (e *Explorer) expect(paths []string) {
	bytes := e.spent
	for _, path := range paths {
		bytes += e.likelyMost(path)
	}
	e.isLarge = e.isLarge || e.opts.AlwaysFolds || len(paths) > manyFiles || bytes > muchParsed
}

// parseSought parses as much of a file as the words that have been sought need.
func (e *Explorer) parseSought(ctx context.Context, path string, text []byte, scopes bool) (*syntax.Facts, error) {
	switch {
	case e.isLarge:
		return e.parseHeads(ctx, path, text, e.sought.placesIn(text), scopes)
	case scopes:
		return e.parser.ParseScopes(ctx, path, text)
	}
	return e.parser.ParseInProcess(ctx, path, text)
}

// parseToResolve parses a file for what it declares.
func (e *Explorer) parseToResolve(ctx context.Context, path string, text []byte) (*syntax.Facts, error) {
	if e.isLarge {
		return e.parseHeads(ctx, path, text, nil, true)
	}
	return e.parser.ParseScopes(ctx, path, text)
}

// errNoRoom says that a file was left out, as the question has too little memory left to parse it.
var errNoRoom = errors.New("no room to parse")

// parseHeads is the parser's, for a file that there is room to work on.
func (e *Explorer) parseHeads(
	ctx context.Context, path string, text []byte, wanted []syntax.Span, scopes bool,
) (*syntax.Facts, error) {
	const alwaysFits = 256 << 10
	room := e.maxBytes()*5/4 - min(e.spent, e.maxBytes())
	isBounded := scopes && e.opts.MaxFiles == 0 && len(text) > alwaysFits && syntax.HasGrammar(path)
	if isBounded && syntax.MemoryForHeads(path, text, wanted) > room {
		return nil, errNoRoom
	}
	return e.parser.ParseHeads(ctx, path, text, wanted, scopes)
}

// parseForeign is parseSought for a file in which no name can mean a target, so
// that only the roles of the words matter, and the definitions around them.
func (e *Explorer) parseForeign(ctx context.Context, path string, text []byte) (*syntax.Facts, error) {
	if e.isLarge {
		return e.parser.ParseAround(ctx, path, text, e.sought.placesIn(text))
	}
	return e.parseSought(ctx, path, text, false)
}

// isToldByNameAlone reports whether the statements of a file that hold a target's
// name are enough to tell its uses there, and no other file needs the rest.
func isToldByNameAlone(t *Target, file string, text []byte) bool {
	return lang.IDOf(file) == t.rules().WithoutOverloads && t.rules().Reach == lang.Included &&
		t.Symbol.Kind.IsFunction() && !t.Member() && !lang.OnlyDeclares(file, text) && !lang.IsTest(file)
}

// seek adds some words to those whose bodies are parsed from now on.
func (e *Explorer) seek(words ...string) {
	for _, word := range words {
		e.sought.add(word)
	}
}

// seekTargets is seek for the words by which some targets are used.
func (e *Explorer) seekTargets(targets []*Target) {
	for _, t := range targets {
		e.seek(t.name(), t.word())
		if t.Constructs() != nil {
			e.seek(t.rules().Delegates...)
		}
	}
}

// unfold parses again those of some files that have a sought word in a fold. It reports whether there were any.
func (e *Explorer) unfold(paths []string) bool {
	var stale []*File
	for _, path := range paths {
		f := e.files[path]
		if f == nil || f.unfoldedFor == e.sought.len() {
			continue
		}
		f.unfoldedFor = e.sought.len()
		if len(f.Folds) > 0 && slices.ContainsFunc(e.sought.placesIn(f.Text), f.Folds.Cover) {
			stale = append(stale, f)
		}
	}
	e.reload(stale)
	return len(stale) > 0
}

// unfoldBodies parses again the files in which the bodies of some definitions are folded.
func (e *Explorer) unfoldBodies(definitions []Definition) {
	var stale []*File
	for _, d := range definitions {
		if d.Symbol == nil || e.files[d.File.Path] != d.File {
			continue
		}
		for _, fold := range d.File.Folds {
			if d.Symbol.Start <= fold.Start && fold.End <= d.Symbol.End {
				d.File.opened = append(d.File.opened, fold.Span)
				stale = append(stale, d.File)
			}
		}
	}
	slices.SortFunc(stale, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	e.reload(slices.Compact(stale))
}

// reload parses some folded files again, for all that is now needed of them.
// Those that the limit leaves as they were count as not parsed.
func (e *Explorer) reload(stale []*File) {
	for len(stale) > 0 && (e.opts.MaxFiles > 0 || e.room(0) > 0) {
		var texts [][]byte
		for _, f := range stale {
			texts = append(texts, f.Text)
		}
		batch := stale[:e.fitting(texts)]
		stale = stale[len(batch):]
		parsed, errs := make([]*syntax.Facts, len(batch)), make([]error, len(batch))
		e.fail(pool.Each(len(batch), func(_, i int) error {
			f := batch[i]
			parsed[i], errs[i] = e.parseHeads(e.ctx, f.Path, f.Text, e.neededIn(f), f.Scopes != nil || f.scoped != nil)
			return nil
		}))
		for i, f := range batch {
			if errs[i] != nil {
				e.miss(f.Path, errs[i])
			} else if parsed[i] != nil {
				before := f.size()
				f.replaceFacts(parsed[i])
				e.spend(f.size() - before)
			}
		}
		e.forget()
	}
	for _, f := range stale {
		e.unparsed[f.Path] = true
	}
}

// neededIn returns, in order, the places of a file whose bodies are needed.
func (e *Explorer) neededIn(f *File) []syntax.Span {
	places := append(e.sought.placesIn(f.Text), f.opened...)
	slices.SortFunc(places, func(a, b syntax.Span) int { return a.Start - b.Start })
	var needed []syntax.Span
	for _, place := range places {
		isInLast := len(needed) > 0 && place.End <= needed[len(needed)-1].End
		if !isInLast {
			needed = append(needed, place)
		}
	}
	return needed
}

// dropScopes frees the scopes, which are half of a file's memory, of all files but
// some, which are sorted. The resolver parses again those that it needs.
func (e *Explorer) dropScopes(spared []string) {
	for path, f := range e.files {
		_, isSpared := slices.BinarySearch(spared, path)
		if f != nil && !isSpared && (f.Scopes != nil || f.scoped != nil) {
			before, light := f.size(), *f.Facts
			light.Scopes = nil
			f.Facts, f.scoped = &light, nil
			e.spent -= before - f.size()
		}
	}
	e.isLarge = true
	e.forget()
}

// replaceFacts gives a folded file fuller facts. It keeps its symbols, since
// definitions point to them, and so has none for what a body defines for itself.
func (f *File) replaceFacts(fuller *syntax.Facts) {
	own := *fuller
	own.Symbols = f.Symbols
	f.Facts, f.scoped = &own, nil
}
