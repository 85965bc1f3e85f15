package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sigrep/sigrep/internal/display"
	"github.com/sigrep/sigrep/internal/match"
	"github.com/sigrep/sigrep/internal/query"
	"github.com/sigrep/sigrep/internal/reply"
	"github.com/sigrep/sigrep/internal/search"
	"github.com/sigrep/sigrep/internal/syntax"
)

// search answers the modes auto, summary and matches.
func (c *signalCall) search() (*reply.Result, error) {
	spec, err := c.args.spec()
	if err != nil {
		return nil, err
	}
	scope, err := c.scope()
	if err != nil {
		return nil, err
	}
	q := search.Query{Scope: scope, Encoding: c.encoding}
	env := c.queryEnv(c.args.MaxFilesToParse)

	var found *query.Outcome
	plan, invalid := spec.Compile()
	if invalid == nil {
		if found, err = plan.Run(c.deadline, c.tree, q, env); err != nil {
			return nil, err
		}
	}
	head := c.newResult(reply.ViewMatches)
	if invalid != nil || found.Total == 0 && !found.Seen.TimedOut {
		ctx, cancel := c.spareTime()
		defer cancel()
		if invalid != nil {
			ctx = c.deadline // this is the only search that the call makes
		}
		var reading query.Reading
		var other *query.Outcome
		// Where a role filter dropped matches, the pattern itself was right.
		if invalid != nil || len(found.Roles) == 0 {
			reading, other = c.reread(ctx, c.tree, q, spec.Readings(c.args.IgnoreCase != nil), env)
		}
		switch {
		case other != nil:
			head.Repair = &reply.Repair{Pattern: reading.Pattern, Why: reading.Why, Invalid: invalidCause(invalid)}
			plan, found = reading.Plan, other
		case invalid != nil:
			if plan, found = c.explainInvalid(head, spec, q, invalid); found == nil {
				return nil, c.patternError(invalid)
			}
		default:
			c.explainNothing(ctx, head, plan, q, found)
		}
	}

	l := c.newMatchListing(head, plan, found)
	if found.Total == 0 {
		return c.style.Fit(0, func(int) *reply.Result { return l.firstHead(cmp.Or(c.args.Mode, reply.ViewMatches)) }), nil
	}
	if plan.MatchesEmpty() && strings.Contains(plan.Pattern, "||") {
		head.Hint(c.args.with(func(a *SignalArgs) { a.Literal = true }), "|| in a regex matches every line; for the text itself")
	}
	c.keep(l, found.Size())
	return l.first(c)
}

// spec reads the arguments that say what to look for.
func (a SignalArgs) spec() (spec query.Spec, err error) {
	spec = query.Spec{
		Pattern: a.Pattern, Terms: unique(slices.Concat(a.AnyOf, a.AllOf)), All: a.AllOf != nil, InFunction: a.Within == "function",
		Options: match.Options{Literal: a.Literal, Word: a.Word, Multiline: a.Multiline, Case: match.Smart},
	}
	if a.IgnoreCase != nil {
		if spec.Case = match.Sensitive; *a.IgnoreCase {
			spec.Case = match.Insensitive
		}
	}
	others := scopeSelectors + "encoding literal ignoreCase word roles "
	switch {
	case a.AllOf != nil:
		err = a.refuseOthers("allOf", others+"allOf within")
	case a.AnyOf != nil:
		err = a.refuseOthers("anyOf", others+"anyOf")
	case a.Pattern != "":
		err = a.refuseOthers("a search without allOf", others+"pattern multiline")
	default:
		err = fmt.Errorf(`pattern is required (or anyOf, allOf or cursor). To list files instead, call %s`, a.with(func(a *SignalArgs) { a.Mode = "files" }))
	}
	if err == nil && a.Roles != nil {
		spec.Roles, err = syntax.ParseRoles(a.Roles...)
	}
	return spec, err
}

func unique(items []string) (kept []string) {
	for _, item := range items {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func invalidCause(err error) string {
	if syntaxErr, ok := errors.AsType[*match.SyntaxError](err); ok {
		return "invalid regex: " + display.Shorten(syntaxErr.Cause, 100)
	}
	return ""
}

// explainInvalid searches for an invalid regex as plain text, which is known to
// find nothing. It returns a nil outcome unless there is more to say than that.
func (c *signalCall) explainInvalid(r *reply.Result, spec query.Spec, q search.Query, invalid error) (*query.Plan, *query.Outcome) {
	spec.Literal = true
	plan, err := spec.Compile()
	if err != nil || invalidCause(invalid) == "" {
		return nil, nil
	}
	found, err := plan.Run(c.deadline, c.tree, q, c.queryEnv(c.args.MaxFilesToParse))
	if err != nil {
		return nil, nil
	}
	ctx, cancel := c.spareTime()
	defer cancel()
	c.explainNothing(ctx, r, plan, q, found)
	if found.Seen.Complete() && !slices.ContainsFunc(r.Hints, func(h reply.Hint) bool { return h.Call != nil }) {
		return nil, nil
	}
	r.Repair = &reply.Repair{Pattern: spec.Pattern, Why: "as plain text", Invalid: invalidCause(invalid)}
	return plan, found
}

// patternError adds the remedy to a pattern that no reading could save.
func (c *signalCall) patternError(err error) error {
	if c.deadline.Err() != nil {
		return err // the other readings were not all tried
	}
	if errors.Is(err, match.ErrNeedsMultiline) {
		return fmt.Errorf(`%w, and with "multiline":true nothing was found in this scope`, err)
	}
	if invalidCause(err) == "" || c.args.Pattern == "" {
		return err
	}
	return fmt.Errorf("%w. As plain text it matches nothing either; mend the regex", err)
}

func (c *signalCall) newMatchListing(head *reply.Result, plan *query.Plan, found *query.Outcome) *matchListing {
	head.TotalMatches, head.TotalFiles = found.Total, len(found.Files)
	c.disclose(head, &found.Seen)
	c.discloseSyntax(head, found.Syntax)
	if found.Kept < found.Total {
		head.Partial("only %d matches are stored (the totals count all)", found.Kept)
	}
	return &matchListing{Outcome: found, plan: plan, head: head}
}

// discloseSyntax says which files with matches could not be told by their syntax.
func (c *signalCall) discloseSyntax(r *reply.Result, gaps query.SyntaxGaps) {
	if n := len(gaps.OverLimit); n > 0 {
		r.Partial("%s with matches not parsed (maxFilesToParse)", display.Plural(n, "file"))
		r.Note("not parsed: %s; narrow the scope or raise maxFilesToParse", c.pathList(gaps.OverLimit))
	}
	if n := len(gaps.NoGrammar); n > 0 {
		r.Partial("%s with matches in an unsupported language", display.Plural(n, "file"))
		r.Note("no grammar, so roles and functions are unknown in: %s", c.pathList(gaps.NoGrammar))
	}
	if n := len(gaps.Broken); n > 0 {
		r.Partial("%s with matches inside syntax errors", display.Plural(n, "file"))
		r.Note("syntax errors leave the roles of some matches unknown in: %s", c.pathList(gaps.Broken))
	}
	if len(gaps.Flawed) > 0 {
		r.Note("syntax errors (no match is inside one) in: %s", c.pathList(gaps.Flawed))
	}
}

// pathList names the first few of some files.
func (c *call) pathList(paths []string) string {
	names := make([]string, min(len(paths), reply.MaxLines))
	for i := range names {
		names[i] = display.Path(paths[i]).String()
	}
	return c.style.Names(names, len(paths))
}
