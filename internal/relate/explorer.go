// Package relate finds how files and symbols bear on each other: imports and
// importers, the uses of a definition, and the tests that may exercise it.
//
// A text search picks the files worth parsing, and package resolve says what the
// names in them mean. Whatever was not read is recorded in Gaps.
package relate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/dirfd"
	"github.com/sigrep/sigrep/internal/guard"
	"github.com/sigrep/sigrep/internal/imports"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// Options bound one question.
type Options struct {
	// Scope is where uses, importers and tests are looked for. Imports are
	// followed anywhere in the tree.
	Scope search.Scope
	// Named is the place that the question is about. It is in scope even if it
	// is ignored or outside the root.
	Named    guard.Target
	Encoding charset.Encoding
	// MaxFiles, unless 0, is how many files it may parse. Otherwise it parses until
	// their texts and facts take what MaxBytes allows in a tree of so many files.
	// If that is nil, they have their share of the default memory.
	MaxFiles int
	MaxBytes func(files int) int64
	// AlwaysFolds has even a small question parse its files in part, for tests.
	AlwaysFolds bool
	// Resolves says that names are sure to be resolved, which spares parsing some files twice.
	Resolves bool
}

// An Explorer answers one question, and sees each file in one state. It
// belongs to one goroutine.
type Explorer struct {
	ctx    context.Context
	tree   search.Tree
	parser *syntax.Parser
	opts   Options

	err         error
	seen        search.Coverage
	files       map[string]*File  // nil for one that failed
	texts       map[string][]byte // some that were read and not parsed
	textBytes   int64
	unparsed    map[string]bool
	broken      map[string]int
	unsupported map[string]bool
	holders     map[string][]string
	names       *names
	spent       int64 // bytes of parsed texts and their facts
	// isLarge says that files are now parsed only for the words that are sought.
	isLarge bool
	// isForOneName says that nothing is asked of them but the uses of one target.
	isForOneName bool
	sought       wordSet
	stopped      bool // the resolver was refused a search

	// held keeps the texts that a search found, since reading one from git's
	// history costs a process.
	held      sync.Map
	large     []string // too large to hold
	heldBytes atomic.Int64
	// sizes has the length of each text that a search found, held or not.
	sizes sync.Map

	paths     []string
	installed bool              // imports lead into installed dependencies
	links     map[string]string // the real path of each symlink
	beyond    []guard.Target    // the named place, if a walk from the root does not reach it
	resolver  func() *imports.Resolver
}

// New returns an Explorer that works until ctx ends.
func New(ctx context.Context, tree search.Tree, parser *syntax.Parser, opts Options) *Explorer {
	if opts.MaxBytes == nil {
		opts.MaxBytes = memory.Divide(0, nil).Call
	}
	e := &Explorer{
		ctx: ctx, tree: tree, parser: parser, opts: opts,
		files: map[string]*File{}, texts: map[string][]byte{}, unparsed: map[string]bool{}, broken: map[string]int{},
		holders: map[string][]string{}, unsupported: map[string]bool{},
	}
	e.forget()
	e.resolver = sync.OnceValue(func() *imports.Resolver {
		var seen search.Coverage
		e.paths, seen = e.list(search.Scope{Ignored: opts.Scope.Ignored})
		named := opts.Named
		isListed := func(path string) bool { return guard.Within(named.Path, path) }
		if named.Path != "" && !slices.ContainsFunc(e.paths, isListed) && !e.isGone(named) {
			e.beyond = []guard.Target{named}
			more, _ := e.list(search.Scope{Targets: e.beyond})
			e.paths = slices.Sorted(slices.Values(append(more, e.paths...)))
		}
		e.links = e.realPaths(seen.Links)
		r := imports.New(e.paths, e.text)
		r.AddLinks(e.links)
		return r
	})
	return e
}

// isGone reports whether a named file is only on the other side of a diff.
func (e *Explorer) isGone(named guard.Target) bool {
	_, err := e.read(e.ctx, named.Path)
	return errors.Is(err, fs.ErrNotExist)
}

// A File is a text and its facts.
type File struct {
	Path string
	Text []byte
	*syntax.Facts

	byNameOffset map[int]*syntax.Symbol
	// opened are the parts of bodies that are needed whatever words they hold.
	opened []syntax.Span
	// unfoldedFor is how many words were sought when it was last known to have none in a fold.
	unfoldedFor int
	// scoped are its facts with scopes, if its own have none.
	scoped *syntax.Facts
}

// A Place is a line of a file.
type Place struct {
	File *File
	Line int
}

// Gaps is what an answer could not take into account.
type Gaps struct {
	search.Coverage
	// Unparsed counts the files that the limit or the deadline left out.
	Unparsed int
	// Broken gives, for each file, the first syntax error that bears on the answer.
	Broken map[string]int
	// Unsupported lists the code that had to be understood and has no grammar.
	Unsupported []string
	// Stopped says that resolving names took more searches than one question may make.
	Stopped bool
}

// Gaps returns what the answers so far left out, or the error that spoiled them.
func (e *Explorer) Gaps() (Gaps, error) {
	return Gaps{e.seen, len(e.unparsed), e.broken, slices.Sorted(maps.Keys(e.unsupported)), e.stopped}, e.err
}

// fail keeps the first error. The deadline is not one: it makes an answer partial.
func (e *Explorer) fail(err error) { e.err = cmp.Or(e.err, e.seen.Absorb(err)) }

// miss records why a file was not read.
func (e *Explorer) miss(path string, err error) {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		e.seen.TimedOut, e.unparsed[path] = true, true
	case errors.Is(err, errNoRoom):
		e.unparsed[path] = true
	case errors.Is(err, context.Canceled):
		e.fail(err)
	case errors.Is(err, syntax.ErrTooComplex), errors.Is(err, syntax.ErrTooLarge):
		e.seen.Miss(search.NotParsed, path, err.Error())
	case errors.Is(err, dirfd.ErrTooLarge):
		e.seen.Miss(search.TooLarge, path, "")
	case !errors.Is(err, fs.ErrNotExist):
		e.seen.Failed(path, err)
	}
}

// noteErrors records a syntax error on any of the lines from first to last.
func (e *Explorer) noteErrors(f *File, first, last int) {
	for _, r := range f.Errors {
		if line, ok := e.broken[f.Path]; r.Start <= last && first <= r.End && (!ok || max(r.Start, first) < line) {
			e.broken[f.Path] = max(r.Start, first)
		}
	}
}

// noteUnread records a syntax error on a line where a word has one of some roles.
func (e *Explorer) noteUnread(f *File, word string, roles syntax.Role) {
	if len(f.Errors) == 0 {
		return
	}
	lines := search.LineCounter{Text: f.Text}
	for at := range occurrences(f.Text, word) {
		role, _ := f.RoleAt(at)
		if role.Has(roles) {
			e.noteErrors(f, lines.Number(at), lines.Number(at))
		}
	}
}

func (e *Explorer) read(ctx context.Context, path string) ([]byte, error) {
	f := e.files[path]
	if f != nil {
		return f.Text, nil
	}
	if text, ok := e.held.Load(path); ok {
		return text.([]byte), nil
	}
	text := e.texts[path]
	if text != nil {
		return text, nil
	}
	raw, err := e.tree.ReadFile(ctx, path)
	if err != nil {
		return nil, err
	}
	return e.opts.Encoding.Decode(raw), nil
}

// text returns the text of a file that need not exist, or nil. The same few
// are asked for again and again, so some are kept.
func (e *Explorer) text(path string) []byte {
	f := e.files[path]
	if f != nil {
		return f.Text
	}
	text, ok := e.texts[path]
	if ok {
		return text
	}
	text, _ = e.read(e.ctx, path)
	e.fail(e.ctx.Err())
	e.fail(memory.Hold(e.ctx, int64(len(text))))
	// Dropping them at random suits a round of more files than fit, as dropping the oldest would not.
	for other, dropped := range e.texts {
		if e.textBytes <= e.maxBytes()/16 {
			break
		}
		e.textBytes -= int64(len(dropped))
		delete(e.texts, other)
	}
	e.texts[path] = text
	e.textBytes += int64(len(text))
	return text
}

// Open reads and parses a file that the caller named, with ctags if need be.
func (e *Explorer) Open(path string) (*File, error) {
	f := e.files[path]
	if f != nil && f.Method != syntax.MethodNone {
		e.unfoldBodies([]Definition{{f, &syntax.Symbol{End: len(f.Text)}}})
		return f, nil
	}
	text, err := e.read(e.ctx, path)
	if err != nil {
		return nil, err
	}
	facts, err := e.parse(e.ctx, path, text)
	if err == nil && !facts.HasSymbols() {
		facts, err = e.parser.Parse(e.ctx, path, text)
	}
	if err != nil {
		return nil, err
	}
	e.files[path] = &File{Path: path, Text: text, Facts: facts}
	delete(e.unparsed, path)
	return e.files[path], nil
}

// list returns the files of a scope, sorted.
func (e *Explorer) list(scope search.Scope) (paths []string, seen search.Coverage) {
	var mu sync.Mutex
	seen, err := e.tree.List(e.ctx, search.Listing{Scope: scope}, func(f search.File) error {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, f.Path)
		return nil
	})
	e.fail(err)
	const bytesAPath = 256 // with the tables that resolve imports
	e.fail(memory.Hold(e.ctx, bytesAPath*int64(len(paths))))
	e.seen.Revisit(&seen)
	slices.Sort(paths)
	return paths, seen
}
