package toolbox

import (
	"context"

	"github.com/sigrep/sigrep/internal/calllog"
)

// An Observer is told what a call did, and its reply, which is nil if it failed.
type Observer func(calllog.Record, *Reply)

type observerKey struct{}

// WithObserver returns a context whose calls each report to an observer as they end.
func WithObserver(ctx context.Context, observer Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

func observe(ctx context.Context, record calllog.Record, answer *Reply) {
	if observer, ok := ctx.Value(observerKey{}).(Observer); ok {
		observer(record, answer)
	}
}
