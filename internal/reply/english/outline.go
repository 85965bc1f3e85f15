package english

import "github.com/sigrep/sigrep/internal/message"

var outlineWords = table{
	{message.OutlineNeedsFile, "the outline of a symbol needs its file, and {0} has {1 definition}: {2}"},
	{message.OutlineFoundNoFile, "the outline of a symbol needs its file, and no definition was found; " +
		"to map the directory, call {0}"},
	{message.NoOutline, "no outline of {0} ({1 line}): no reader knows its language (see " +
		"--language), and Universal Ctags is absent or found nothing"},
	{message.HeadingsIn, "{0 heading} in {1} ({2 line})"},
	{message.SymbolsIn, "{0 symbol} in {1} ({2 line})"},
	{message.SymbolsByCtagsIn, "{0 symbol} in {1} ({2 line}, by ctags)"},
	{message.ReadIt, "to read it"},
	{message.SyntaxErrors, "syntax errors"},
	{message.OnlyOutermost, "only the outermost {0} are listed (give symbol for any other, or for what one holds)"},
	{message.SymbolsNearErrors, "symbols may be missed or misread near line {0}"},
	{message.Fields, "fields"},
	{message.Members, "members"},
	{message.Changed, "changed"},
	{message.MapOf, "map of {0}, {1 file}"},
	{message.Lines, "{0 line}"},
	{message.FileNotParsed, "not parsed"},
	{message.MainDirectories, "directories, largest first"},
	{message.MainFiles, "files and their main symbols, most used first"},
	{message.OtherDirectories, "tests, examples and other directories"},
	{message.TestFiles, "test files"},
	{message.OtherFiles, "other files"},
	{message.EveryFile, "every file"},
	{message.OutlineAny, "outline any directory or file"},
	{message.ReadAFile, `to read a file, call {"mode":"inspect","path":…}`},
	{message.KeysIn, "{0 key} in {1} ({2 line})"},
	{message.SymbolsByLexerIn, "{0 symbol} in {1} ({2 line}, by the built-in reader)"},
	{message.Keys, "keys"},
}
