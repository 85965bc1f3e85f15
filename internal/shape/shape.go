// Package shape finds code by its structure. A shape is code with holes:
//
//	errors.Is($ERR, io.EOF)
//	if ($A == $A) { $$$ }
//
// A hole such as $A stands for one node of the syntax tree, and a run such as
// $$$ or $$$REST for any number of them. A name that is used twice must stand
// for the same code both times, unless it starts with "_".
//
// The shape is parsed with the grammar of each file that it meets. Since it is
// seldom a whole file, a language's dialect lists the contexts to parse it in.
// Each way to parse it is a reading, which is a tree of patterns.
//
// The literals of a shape are its words and punctuation. Every match holds them
// all, in order, so a file without them is not parsed, and a block without them
// is folded away before parsing. Folding only saves time: when a match depends
// on what a fold hides, the whole file is parsed.
package shape

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/syntax/embedded"
	"github.com/sigrep/sigrep/internal/syntax/fold"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
)

// MaxBytes is the length of the longest shape.
const MaxBytes = 4 << 10

// Errors from Compile.
var (
	ErrOnlyHoles = message.ShapeOnlyHoles.Errorf("a shape needs some code besides its holes")
	ErrTooLong   = message.ShapeTooLong.Errorf("a shape may be at most %d bytes long", MaxBytes)
)

// Errors from Find, which concern one file and should not end a search.
var (
	ErrNoGrammar = message.ShapeHasNoGrammar.Errorf("there is no grammar to match a shape with")
	ErrTooCostly = message.ShapeTooCostly.Errorf("the shape has too many ways to match")
)

// A Shape is a compiled shape. It is safe for concurrent use.
type Shape struct {
	source *source

	mu        sync.Mutex
	languages map[lang.ID]*compiled
}

// compiled is a shape as one language reads it.
type compiled struct {
	source   *source
	grammar  *grammar.Grammar
	dialect  *dialect
	readings []reading
	// literals are those that all the readings share.
	literals literals
	// looksIntoBlocks says that the shape may have a block with more in it than a run.
	looksIntoBlocks bool
	err             *SyntaxError
}

// Compile finds the holes in a shape. Whether it parses depends on the
// language, so that is for Check and Find to say.
func Compile(text string) (*Shape, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLong
	}
	source := newSource(text, nil)
	if len(source.literals) == 0 {
		return nil, ErrOnlyHoles
	}
	return &Shape{source: source, languages: map[lang.ID]*compiled{}}, nil
}

// Supports reports whether shapes can be found in a language.
func Supports(language lang.ID) bool { return grammar.Has(language) }

// Check returns nil if the shape parses in one of some languages, or with none
// given, in any. Otherwise it returns the *SyntaxError of the one in which it came closest.
func (s *Shape) Check(ctx context.Context, languages ...lang.ID) error {
	if len(languages) == 0 {
		for _, language := range lang.All() {
			languages = append(languages, language.ID)
		}
	}
	var closest *SyntaxError
	for _, language := range languages {
		if !Supports(language) {
			continue
		}
		c, err := s.in(ctx, language)
		if err != nil || c.err == nil {
			return err
		}
		if closest == nil || c.err.damage < closest.damage {
			closest = c.err
		}
	}
	if closest == nil {
		return ErrNoGrammar
	}
	return closest
}

// in returns the shape as a language with a grammar reads it.
func (s *Shape) in(ctx context.Context, language lang.ID) (*compiled, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.languages[language] == nil {
		c, err := compile(ctx, s.source.text, language)
		if err != nil {
			return nil, err
		}
		s.languages[language] = c
	}
	return s.languages[language], nil
}

// A Span is a half-open range of bytes.
type Span = grammar.Span

// A Result is what a shape finds in one text.
type Result struct {
	// Matches are the matching nodes by their start, the outer before the inner.
	Matches []Span
	// Damaged says that some code did not parse where a match could have been.
	Damaged bool
	// Parsed counts the bytes that went to the parser.
	Parsed int
}

// Find returns the matches in a text. It fails with a *SyntaxError if the shape
// does not parse in that language, with ErrNoGrammar or ErrTooCostly, and when ctx ends.
func (s *Shape) Find(ctx context.Context, language lang.ID, text []byte) (Result, error) {
	if !s.MayMatch(text) {
		return Result{}, nil
	}
	c, err := s.ready(ctx, language)
	if err != nil || !c.literals.in(text) {
		return Result{}, err
	}

	folds := c.folds(text)
	parsed := 0
	if len(folds) > 0 {
		result, err := c.findFolded(ctx, text, folds)
		if !errors.Is(err, errNeedsAll) {
			return result, err
		}
		parsed = result.Parsed
	}
	result, err := c.findWhole(ctx, text, folds)
	result.Parsed += parsed
	return result, err
}

// FindIn is Find for code that may lie inside another file. The matches are spans of that file.
func (s *Shape) FindIn(ctx context.Context, code *embedded.Code) (Result, error) {
	if Supports(code.Language) && s.MayMatch(code.Text) {
		if err := code.DropUnsound(ctx); err != nil {
			return Result{}, err
		}
	}
	result, err := s.Find(ctx, code.Language, code.Text)
	for i, m := range result.Matches {
		result.Matches[i] = code.InHost(m)
	}
	result.Damaged = result.Damaged || slices.ContainsFunc(code.Unread(), s.Resembles)
	return result, err
}

// ready is in, with the reasons why a language cannot be searched as errors.
func (s *Shape) ready(ctx context.Context, language lang.ID) (*compiled, error) {
	if !Supports(language) {
		return nil, ErrNoGrammar
	}
	c, err := s.in(ctx, language)
	if err != nil {
		return nil, err
	}
	if c.err != nil {
		return nil, c.err
	}
	return c, nil
}

// findWhole parses all of a text. An error in one of the folds hides no match.
func (c *compiled) findWhole(ctx context.Context, text []byte, folds fold.Folds) (Result, error) {
	tree, err := c.grammar.Parse(ctx, text)
	if err != nil {
		return Result{}, err
	}
	damaged := slices.ContainsFunc(tree.Errors, func(fault Span) bool { return !folds.Cover(fault) })
	matches, err := c.matches(ctx, tree.Tree, nil)
	return Result{Matches: matches, Damaged: damaged || c.isHiddenIn(tree), Parsed: len(text)}, err
}

// isHiddenIn reports whether a match could lie in code that was kept from the grammar.
func (c *compiled) isHiddenIn(tree *grammar.Tree) bool {
	var unread []byte
	for _, overlay := range tree.Overlays {
		if overlay.Is == grammar.Unread || overlay.Is == grammar.Tokens {
			// With the byte after it, so that tokens stay together or apart.
			unread = append(unread, tree.Text[overlay.Start:min(overlay.End+1, len(tree.Text))]...)
		}
	}
	return c.source.resembles(unread)
}
