package english

import "github.com/sigrep/sigrep/internal/message"

// shellWords replace the wordings that name a tool's argument, for a reader who
// has only the command line.
var shellWords = table{
	{message.NotUTF8, `\xNN is a byte that is not UTF-8; -E names the files' encoding`},
	{message.FilesNotUTF8, "{0 file} here, such as {1}, cannot be read as UTF-8; -E names their encoding (gbk, latin1…)"},
	{message.RaiseParseLimitFor, "not parsed: {0}; give a narrower path or glob"},
	{message.NearestParsedFirst, "the nearest files were parsed first; narrow with -g, or raise --max-files-to-parse"},
	{message.AddSymbol, "add a name to follow it to its definition"},
	{message.ReadAFile, "to read a file: sigrep inspect PATH"},
	{message.ListChosen, "list the matches in one file or directory"},
	{message.ImportsNeedsSubject, "imports needs a path, a symbol or --changes, as in: sigrep imports src/cart.ts"},
	{message.TestsNeedsSubject, "tests needs a path, a symbol or --changes, as in: sigrep tests src/cart.ts"},
	{message.ImpactNeedsSubject, "impact needs a symbol, a path and line, or --changes, as in: sigrep impact Store.List"},
	{message.InspectNeedsPlace, "inspect needs a place, as in: sigrep inspect store.go:42"},
	{message.NothingAcrossLines, "{0}, and with -U nothing was found in this scope"},
}
