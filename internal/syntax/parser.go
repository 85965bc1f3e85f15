package syntax

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/semaphore"

	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/worker"
)

// DefaultCacheBytes holds the facts of a few thousand source files.
const DefaultCacheBytes = 64 << 20

// MaxBytes is the longest text that is parsed. A tree takes up to a hundred
// times the memory of its text.
const MaxBytes = 10 << 20

// Errors from Parse that concern one file, and should not end a search.
var (
	ErrTooLarge   = message.OverParseSize.Errorf("too large to parse (over 10 MiB)")
	ErrTooComplex = message.TooComplexToParse.Errorf("too complex to parse")
)

// Parser finds facts and remembers them by content. It is safe for concurrent use.
type Parser struct {
	cache     cache
	parses    atomic.Int64
	ctagsPath func() string
}

// NewParser returns a parser that keeps at most cacheBytes of facts. It does no
// work until the first file arrives.
func NewParser(cacheBytes int64) *Parser {
	return &Parser{cache: cache{limit: cacheBytes}, ctagsPath: sync.OnceValue(findCtags)}
}

// Parse returns the facts of text, which is UTF-8 without a byte order mark,
// and keeps no reference to it. The path only selects the language, and is
// never opened. Syntax errors and unknown languages are not errors: see
// Facts.Errors and Facts.Method. It fails when ctx ends, when ctags fails, and
// with ErrTooLarge or ErrTooComplex.
func (p *Parser) Parse(ctx context.Context, path string, text []byte) (*Facts, error) {
	facts, err := p.ParseInProcess(ctx, path, text)
	if err != nil || facts.HasSymbols() || p.ctagsPath() == "" {
		return facts, err
	}
	name := filepath.Base(path)
	return p.cached(ctx, "ctags "+name, text, func(ctx context.Context) (*Facts, error) {
		return ctagsFacts(ctx, p.ctagsPath(), name, text)
	})
}

// ParseInProcess is Parse without ctags, for callers that cannot afford a
// process for each file.
func (p *Parser) ParseInProcess(ctx context.Context, path string, text []byte) (*Facts, error) {
	id := languageOf(path, text)
	if methodOf(id) == MethodNone {
		return &Facts{Language: id, Method: MethodNone}, nil
	}
	return p.cached(ctx, string(id), text, func(ctx context.Context) (*Facts, error) {
		return read(ctx, id, text)
	})
}

// cached returns what read makes of a text, or made of it before. That includes
// a failure that is sure to come again.
func (p *Parser) cached(ctx context.Context, reader string, text []byte, read readFunc) (*Facts, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLarge
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	key := cacheKey{reader, xxh3.Hash128(text)}
	if known, ok := p.cache.get(key); ok {
		return known.facts, known.err
	}
	p.parses.Add(1)
	var facts *Facts
	err := WithinLimits(ctx, len(text), func(ctx context.Context) (err error) {
		facts, err = read(ctx)
		return err
	})
	if err != nil {
		if isOverLimit(err) || errors.Is(err, errNeedsAll) {
			p.cache.put(key, outcome{err: err})
		}
		return nil, err
	}
	facts.source = source{}
	p.cache.put(key, outcome{facts: facts})
	return facts, nil
}

type readFunc func(context.Context) (*Facts, error)

func isOverLimit(err error) bool {
	return errors.Is(err, cst.ErrTooMuchWork) || errors.Is(err, cst.ErrTooMuchMemory)
}

// WithinLimits runs the parse of a text of some size. It fails with ErrTooLarge,
// and with ErrTooComplex if the parse panics, crashes or reaches a limit.
func WithinLimits(ctx context.Context, size int, parse func(context.Context) error) (err error) {
	// One odd file must not take a server down.
	defer func() {
		cause := recover()
		if cause != nil {
			err = fmt.Errorf("%w: %v", ErrTooComplex, cause)
		}
	}()
	if size > MaxBytes {
		return ErrTooLarge
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if size > largeText {
		release, err := reserve(ctx, size)
		if err != nil {
			return err
		}
		defer release()
	}
	switch err := parse(ctx); {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, worker.ErrCrashed):
		return crash{err}
	case isOverLimit(err):
		return fmt.Errorf("%w: %w", ErrTooComplex, err)
	default:
		return err
	}
}

// The work on a text takes some tens of times its size in the Go heap, so only so
// many bytes of large texts are worked on at once, or else one alone.
const (
	mostAtOnce    = 1 << 20
	workingFactor = 24
)

var atOnce = semaphore.NewWeighted(mostAtOnce)

// reserve waits until there is memory to work on a large text.
func reserve(ctx context.Context, size int) (release func(), err error) {
	if size > mostAtOnce {
		err = memory.Hold(ctx, workingFactor*int64(size))
	}
	weight := min(int64(size), mostAtOnce)
	if err == nil {
		err = atOnce.Acquire(ctx, weight)
	}
	return func() { atOnce.Release(weight) }, err
}

// A crash is handled as ErrTooComplex is, but keeps its own words: the text may be blameless.
type crash struct{ error }

func (c crash) Unwrap() []error { return []error{c.error, ErrTooComplex} }

// Expect says that a parse may come soon, so that a worker process can start meanwhile.
func (p *Parser) Expect() { grammar.ExpectTexts() }

// Parses counts the texts that were not answered from the cache.
func (p *Parser) Parses() int64 { return p.parses.Load() }

// CacheBytes estimates the memory that the cache holds.
func (p *Parser) CacheBytes() int64 { return p.cache.size() }

// Shed forgets about some bytes of the least recently used facts, and returns how many.
func (p *Parser) Shed(bytes int64) int64 { return p.cache.shed(bytes) }
