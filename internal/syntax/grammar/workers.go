package grammar

import (
	"sync/atomic"

	"github.com/sigrep/sigrep/internal/lang"
	"github.com/sigrep/sigrep/internal/memory"
	"github.com/sigrep/sigrep/internal/syntax/cst"
	"github.com/sigrep/sigrep/internal/syntax/worker"
)

var (
	inProcess = worker.NewPool(worker.Options{Memory: memory.Divide(0, nil).Trees})
	chosen    atomic.Pointer[worker.Pool]
)

// ParseOn has every grammar in this process parse on a pool from now on.
func ParseOn(pool *worker.Pool) { chosen.Store(pool) }

func parsers() *worker.Pool {
	pool := chosen.Load()
	if pool == nil {
		return inProcess
	}
	return pool
}

// ExpectTexts has that pool get ready for a parse.
func ExpectTexts() { parsers().Expect() }

// EndWorkers ends the workers of that pool, once nothing is being parsed.
func EndWorkers() { parsers().EndIdle() }

// ServeWorker makes this process a worker of its parent's pool.
func ServeWorker() error {
	return worker.Serve(func(name string) *cst.Grammar { return For(lang.ID(name)).parser })
}
