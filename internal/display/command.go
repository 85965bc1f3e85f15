package display

import (
	"runtime"
	"strings"
	"unicode"
)

// ShellWord returns a text as one word of a POSIX shell.
func ShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Command returns a line for the user to run: in a POSIX shell, or on Windows in PowerShell.
func Command(words []string) string { return commandOn(runtime.GOOS, words) }

func commandOn(system string, words []string) string {
	marks, quote := "_-./:=+,@", ShellWord
	if system == "windows" {
		marks, quote = "_-./:=+", powerShellWord
	}
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	}
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = word
		if word == "" || strings.ContainsFunc(word, isSpecial) {
			shown[i] = quote(word)
		}
	}
	return strings.Join(shown, " ")
}

// powerShellWord doubles each quote. PowerShell takes the curly ones for quotes too.
func powerShellWord(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}
