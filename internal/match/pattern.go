package match

import (
	"github.com/sigrep/sigrep/internal/match/expr"
	"github.com/sigrep/sigrep/internal/match/literal"
	"github.com/sigrep/sigrep/internal/match/nfa"
	"github.com/sigrep/sigrep/internal/match/prefilter"
	"github.com/sigrep/sigrep/internal/message"
)

// MaxPatternBytes limits the length of all patterns together.
const MaxPatternBytes = 8 << 10

// Case says whether letter case matters.
type Case int

// The ways to treat case.
const (
	Sensitive Case = iota
	Insensitive
	// Smart ignores case if the patterns spell out some character, and none in
	// upper case. Classes such as \W and \p{Lu} do not count.
	Smart
)

// Options say how to read patterns.
type Options struct {
	Literal   bool // plain text, not a regex
	Case      Case
	Word      bool // no word character may come just before or after a match
	Multiline bool // a match may span lines, and \n also stands for CRLF
}

// SyntaxError reports an invalid regex.
type SyntaxError struct {
	Cause error // a few plain words, with the offending part
}

func (e *SyntaxError) Error() string { return e.Coded().Error() }

// Coded implements [message.Coded].
func (e *SyntaxError) Coded() error { return message.InvalidRegex.Errorf("invalid regex: %w", e.Cause) }

// ErrNeedsMultiline reports a pattern that no single line can match.
var ErrNeedsMultiline = message.PatternNeedsMultiline.Errorf("the pattern can only match across a line break")

// Pattern is one or more compiled patterns. It is safe for concurrent use.
type Pattern struct {
	root        *expr.Node
	prog        *nfa.Program
	filter      *prefilter.Filter // nil if none would help
	backtracker *backtracker      // nil unless prog only approximates root
	ignoresCase bool
	multiline   bool
	wholeText   bool // lines cannot be matched one at a time
}

// Compile prepares to find any of the patterns. The empty pattern matches every line.
func Compile(patterns []string, opts Options) (*Pattern, error) {
	size := 0
	for _, pattern := range patterns {
		size += len(pattern)
	}
	switch {
	case len(patterns) == 0:
		return nil, message.NoPatternGiven.Errorf("no pattern given")
	case size > MaxPatternBytes:
		return nil, message.PatternTooLong.Errorf(
			"pattern is too long: %d bytes, and the limit is %d", size, MaxPatternBytes)
	}
	mode := expr.Mode{Literal: opts.Literal, IgnoreCase: opts.Case == Insensitive, Multiline: opts.Multiline}
	parsed, err := parse(patterns, mode)
	if err == nil && opts.Case == Smart && parsed.HasLiteral && !parsed.HasUpper {
		mode.IgnoreCase = true
		parsed, err = parse(patterns, mode)
	}
	if err != nil {
		return nil, err
	}
	p := &Pattern{root: parsed.Root, ignoresCase: mode.IgnoreCase, multiline: opts.Multiline}
	if opts.Word {
		p.root = &expr.Node{Op: expr.Concat, Subs: []*expr.Node{
			{Op: expr.Assert, Look: expr.NoWordBefore}, p.root, {Op: expr.Assert, Look: expr.NoWordAfter},
		}}
	}
	p.wholeText = opts.Multiline && p.root.Has(seesPastLine)
	if p.prog, err = nfa.Compile(p.root); err != nil {
		return nil, err
	}
	if p.root.Backtracks() {
		if p.backtracker, err = compileBacktracker(p.root); err != nil {
			return nil, err
		}
	}
	p.filter = literal.Filter(p.root)
	return p, nil
}

// parse reads the patterns as the alternatives of one tree.
func parse(patterns []string, mode expr.Mode) (expr.Parsed, error) {
	all := expr.Parsed{Root: &expr.Node{Op: expr.Alternate}}
	for _, pattern := range patterns {
		one, err := expr.Parse(pattern, mode)
		if err != nil {
			return all, &SyntaxError{Cause: err}
		}
		// The parser refuses empty classes, so only a removed LF can leave one.
		if one.Root.Impossible() {
			return all, message.MultilineIsOff.Errorf("%w, and multiline is off", ErrNeedsMultiline)
		}
		mode.GroupsBefore += one.Groups
		all.Root.Subs = append(all.Root.Subs, one.Root)
		all.HasLiteral = all.HasLiteral || one.HasLiteral
		all.HasUpper = all.HasUpper || one.HasUpper
	}
	if len(patterns) == 1 {
		all.Root = all.Root.Subs[0]
	}
	return all, nil
}

// seesPastLine reports whether n could tell a line from the whole text around it.
func seesPastLine(n *expr.Node) bool {
	if n.Op == expr.Assert {
		return n.Look == expr.TextStart || n.Look == expr.TextEnd
	}
	return n.Set.Contains('\n') || n.Set.Contains('\r')
}

// IgnoresCase reports what Options.Case came to. A (?i) in a pattern does not count.
func (p *Pattern) IgnoresCase() bool { return p.ignoresCase }

// Backtracks reports whether the pattern has look-around, atomic groups or
// back-references, and so runs on the slower engine.
func (p *Pattern) Backtracks() bool { return p.backtracker != nil }

// Multiline reports whether Options.Multiline was set.
func (p *Pattern) Multiline() bool { return p.multiline }

// Need is a condition on a text: a Literal, in ASCII lower case, that must occur
// in the ASCII-lower-cased text, All of some conditions, or Any of them. The
// zero Need says nothing.
type Need = literal.Need

// Requires returns a condition that every text with a match meets.
func (p *Pattern) Requires() Need { return literal.Requires(p.root) }

// RipgrepArgs returns the arguments that make ripgrep 15 find the same lines.
// Letter case and Options.Word are spelled into the regex.
//
// Three differences remain. In ripgrep nothing matches a byte that is not valid
// UTF-8; a CR with no LF after it is in no class, and ends a line for ^ and $;
// and an empty match, such as \B, may lie inside a CRLF.
func (p *Pattern) RipgrepArgs() []string {
	args, dialect := []string{"--crlf"}, expr.Rust
	onlyCR := func(n *expr.Node) bool { return n.Set.Len() == 1 && n.Set.Contains('\r') }
	switch {
	case p.Backtracks():
		args, dialect = append(args, "--pcre2"), expr.PCRE
	case !p.multiline && p.root.Has(onlyCR):
		args, dialect = nil, expr.RustLF
	}
	if p.wholeText {
		args = append(args, "--multiline")
	}
	return append(args, "--case-sensitive", "--regexp="+expr.Spell(p.root, dialect))
}
