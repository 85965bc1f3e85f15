package cli

import (
	"os"

	"github.com/sigrep/sigrep/internal/syntax/grammar"
	"github.com/sigrep/sigrep/internal/syntax/worker"
)

// workerArgument makes the program a server's parser. It is no command for people.
const workerArgument = "--parser-worker"

func isWorker() bool { return len(os.Args) == 2 && os.Args[1] == workerArgument }

func runWorker() int {
	if err := grammar.ServeWorker(); err != nil {
		warn("%v", err)
		return exitTrouble
	}
	return exitFound
}

// containParsers has the grammars run in worker processes, as a server must.
// The result ends those.
func containParsers() (end func()) {
	pool := worker.NewPool(worker.Options{Memory: grammar.DefaultMemory, Program: worker.Self(workerArgument)})
	grammar.ParseOn(pool)
	return pool.EndIdle
}
