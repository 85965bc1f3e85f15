// Package impact answers the modes impact, implementations and tests: what a
// change to a definition could break, and which tests might notice.
//
// A use is called linked only with proof, and a test is only ever a candidate.
package impact

import (
	"context"

	"github.com/sigrep/sigrep/internal/message"
	"github.com/sigrep/sigrep/internal/mode"
	"github.com/sigrep/sigrep/internal/mode/subject"
	"github.com/sigrep/sigrep/internal/relate"
)

// Mode is the mode impact.
var Mode = mode.New("impact", run)

func run(ctx context.Context, env *mode.Env, req subject.Request) (*mode.Answer, error) {
	s, err := subject.New(ctx, env, "impact", req)
	switch {
	case err != nil:
		return nil, err
	case s.NamesDefinition():
		return s.WithTarget(func(t *relate.Target) (*mode.Answer, error) { return ofSymbol(s, t), nil })
	case s.Changes != nil:
		return ofChange(ctx, s)
	case req.Path != "":
		return nil, message.ImpactOfFile.Err(s.Named(), env.About("imports", s.At.Path, "", 0))
	}
	return nil, message.ImpactNeedsSubject.Err()
}
