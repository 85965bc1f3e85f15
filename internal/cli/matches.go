package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/redact"
	"github.com/sigrep/sigrep/internal/request"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// printMatches streams every match, each file's together, in the order found. It
// is the one route of a search for a person, whatever the flags.
func (a *app) printMatches(ctx context.Context, f *searchFlags, call request.Args, scope search.Scope, typed []string) error {
	plan, err := f.plan()
	if err != nil {
		return err
	}
	clock := newClock(ctx, a.settings.Timeout, os.Stdout)
	defer clock.stop()
	p := &printer{layout: f.layout, write: clock.write}
	if a.settings.Redact {
		if p.redactor, err = redact.New(a.settings.RedactPatterns); err != nil {
			return fmt.Errorf("redact-pattern: %w", err)
		}
	}
	// Each file is parsed once, so nothing is kept.
	env := query.Env{Parser: syntax.NewParser(0), MaxFilesToParse: mode.DefaultFilesToParse}
	return a.logged(ctx, "search", f.shape+strings.Join(f.patterns, "|"), func(total *query.Outcome) error {
		var printed atomic.Int64
		err := a.eachOperand(clock, call, typed, func(o *operand) error {
			q := search.Query{Scope: scope, Encoding: o.Encoding, FirstLine: f.form == namesOnly}
			q.Targets = o.targets
			found, err := plan.Stream(clock, o.Tree, q, env, func(hit *search.Hit, tags []query.Tag) error {
				printed.Add(1)
				return p.print(o.show(hit.Path), hit, tags)
			})
			if err != nil {
				return err
			}
			total.Seen.Add(&found.Seen)
			total.Syntax.Add(found.Syntax)
			return nil
		})
		total.Seen.Matched = int(printed.Load()) // a role or a changed line may have ruled a file out
		if p.notUTF8.Load() {
			total.Seen.Note(message.NotUTF8.With())
		}
		return err
	})
}

// plan compiles what the flags say to look for.
func (f *searchFlags) plan() (plan *query.Plan, err error) {
	if f.shape != "" {
		if f.patterns != nil || f.roles != nil || f.options != (match.Options{Case: f.options.Case}) || f.options.Case == match.Insensitive {
			return nil, errors.New("--shape takes none of -e, -F, -i, -w, -U and --role")
		}
		return query.Spec{Shape: f.shape}.Compile()
	}
	spec := query.Spec{Pattern: f.patterns[0], Others: f.patterns[1:], Options: f.options}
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
