package cli

import (
	"os"

	"github.com/sigrep/sigrep/internal/config"
	"github.com/sigrep/sigrep/internal/memory"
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

// becomeServer holds the process to its memory, and has the grammars run in workers.
func becomeServer(settings config.Settings) { limitMemory(settings, worker.Self(workerArgument)) }

// limitMemory holds the process to its memory, with the workers that a program starts, if there is one.
func limitMemory(settings config.Settings, program *worker.Program) {
	shares := settings.Shares()
	memory.Enforce(shares.Total)
	parsers := worker.NewPool(worker.Options{Memory: shares.Trees, Program: program, Charge: memory.Outside})
	memory.OnPressure(parsers.Shed)
	grammar.ParseOn(parsers)
}
