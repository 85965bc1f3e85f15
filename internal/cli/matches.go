package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/charset"
	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// A printing is one search whose matches are printed for a person.
type printing struct {
	flags   *searchFlags
	plan    *query.Plan
	env     query.Env
	printer *printer
	files   atomic.Int64 // with a line printed
}

// printMatches streams every match, each file's together, in the order found. It
// is the one route of a search for a person, whatever the flags.
func (a *app) printMatches(ctx context.Context, f *searchFlags, call request.Args, scope search.Scope, typed []string) error {
	plan, err := f.plan()
	if err != nil {
		return err
	}
	encoding, err := charset.Lookup(f.encoding)
	if err != nil {
		return err
	}
	paths := slices.DeleteFunc(slices.Clone(typed), func(path string) bool { return path == "-" })
	stdin := newStdinEngine()
	if len(paths) < len(typed) {
		// Waiting for another program is not searching, so it is not timed.
		if _, err := stdin.read(); err != nil {
			return err
		}
	}
	clock := newClock(ctx, a.settings.Timeout, os.Stdout)
	defer clock.stop()
	p := &printing{flags: f, plan: plan, printer: &printer{layout: f.layout, write: clock.write}}
	// Each file is parsed once, so nothing is kept.
	p.env = query.Env{Parser: syntax.NewParser(0)}
	if a.settings.Redact {
		if p.printer.redactor, err = redact.New(a.settings.RedactPatterns); err != nil {
			return fmt.Errorf("redact-pattern: %w", err)
		}
	}
	q := search.Query{Scope: scope, Encoding: encoding}
	return a.logged(ctx, "search", f.shape+strings.Join(f.patterns, "|"), func(total *query.Outcome) (err error) {
		if len(paths) < len(typed) {
			err = p.search(clock, stdin, q, func(path string) display.Path { return display.Path(path) }, total)
		}
		if err == nil && (len(paths) > 0 || len(typed) == 0) {
			err = a.eachOperand(clock, call, paths, func(o *operand) error {
				q.Targets = o.targets
				return p.searchTree(clock, o, q, total)
			})
		}
		total.Seen.Matched = int(p.files.Load()) // a role or a changed line may have ruled a file out
		if p.printer.notUTF8.Load() {
			total.Seen.Note(message.NotUTF8.With())
		}
		return err
	})
}

// searchTree is search for a typed path. It explains why a word outside ASCII may not have been found.
func (p *printing) searchTree(ctx context.Context, o *operand, q search.Query, total *query.Outcome) error {
	err := p.search(ctx, o.Tree, q, o.show, total)
	if err != nil || p.files.Load() > 0 || p.flags.encoding != "" || display.IsPlain(strings.Join(p.flags.patterns, "")) {
		return err
	}
	legacy := query.NotUTF8(ctx, o.Tree, q.Scope)
	if len(legacy) > 0 {
		total.Seen.Note(message.FilesNotUTF8.With(len(legacy), o.show(legacy[0])))
	}
	return nil
}

// search prints the matches in one tree, and adds its account to the total.
func (p *printing) search(
	ctx context.Context, tree search.Engine, q search.Query, show func(string) display.Path, total *query.Outcome,
) error {
	f := p.flags
	q.FirstLine = f.form == namesOnly || f.form == nothing || f.maxCount == 1 && !f.onlyMatching
	q.Large = search.Large{EveryPiece: f.onlyMatching, Context: max(f.before, f.after)}
	parts := &partPrinter{printer: p.printer, maxCount: f.maxCount}
	found, err := p.plan.Stream(ctx, tree, q, p.env, func(hit *search.Hit, tags []query.Tag) error {
		if f.maxCount >= 0 {
			hit.Lines = hit.Lines[:min(len(hit.Lines), f.maxCount)]
		}
		if len(hit.Lines) == 0 {
			return nil
		}
		if !hit.SameFile {
			p.files.Add(1)
		}
		if hit.Part != nil {
			return parts.print(show(hit.Path), hit)
		}
		return p.printer.print(show(hit.Path), hit, tags)
	})
	if err := cmp.Or(err, parts.endFile()); err != nil {
		return err
	}
	total.Seen.Add(&found.Seen)
	total.Syntax.Add(found.Syntax)
	return nil
}

// plan compiles what the flags say to look for.
func (f *searchFlags) plan() (plan *query.Plan, err error) {
	if f.shape != "" {
		plainOptions := f.options == (match.Options{Case: f.options.Case}) && f.options.Case != match.Insensitive
		if f.patterns != nil || f.roles != nil || f.invert || f.onlyMatching || !plainOptions {
			return nil, errors.New("--shape takes none of -e, -F, -i, -w, -U, -v, -o and --role")
		}
		return query.Spec{Shape: f.shape}.Compile()
	}
	if f.invert && f.roles != nil {
		return nil, errors.New("-v cannot go with --role: a line without a match has no role")
	}
	spec := query.Spec{Pattern: f.patterns[0], Others: f.patterns[1:], Options: f.options, Invert: f.invert}
	if f.roles != nil {
		if spec.Roles, err = syntax.ParseRoles(f.roles...); err != nil {
			return nil, err
		}
	}
	plan, err = spec.Compile()
	if errors.Is(err, match.ErrNeedsMultiline) {
		return nil, fmt.Errorf("%w; add -U", err)
	}
	if _, ok := errors.AsType[*match.SyntaxError](err); ok {
		return nil, fmt.Errorf("%w; -F finds the text as it is", err)
	}
	return plan, err
}
