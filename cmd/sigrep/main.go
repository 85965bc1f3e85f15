// Sigrep is code search for coding agents, and for the people beside them.
package main

import (
	"os"

	"github.com/sigrep/sigrep/internal/cli"
)

func main() { os.Exit(cli.Main()) }
