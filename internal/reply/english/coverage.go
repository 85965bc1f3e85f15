package english

import "github.com/sigrep/sigrep/internal/message"

var coverageWords = table{
	{message.StoppedAtDeadline, "stopped at the {0} deadline after {1 file}"},
	{message.TooLarge, "{0 file} over the {1} limit not searched"},
	{message.Unreadable, "{0 unreadable path} not searched"},
	{message.TooDeep, "{0 directory} below the depth limit of {1} not searched"},
	{message.TooSlow, "{0 file} on which look-around or back-references took too long not searched"},
	{message.ParseFailed, "{0 file} not parsed"},
	{message.Unavailable, "{0}"},
	{message.Missed, "{0}: {1}"},
	{message.FromIndex, "from an index, which may be behind the source: {0}"},
	{message.MatchesOverParseLimit, "{0 file} with matches not parsed (maxFilesToParse)"},
	{message.RaiseParseLimitFor, "not parsed: {0}; narrow the scope or raise maxFilesToParse"},
	{message.MatchesUnsupported, "{0 file} with matches in an unsupported language"},
	{message.RolesUnknownIn, "no reader, so roles and functions are unknown in: {0}"},
	{message.MatchesInSyntaxErrors, "{0 file} with matches inside syntax errors"},
	{message.RolesUnsureIn, "syntax errors leave the roles of some matches unknown in: {0}"},
	{message.SyntaxErrorsElsewhere, "syntax errors (no match is inside one) in: {0}"},
	{message.OverParseLimit, "{0 file} not parsed (maxFilesToParse)"},
	{message.NearestParsedFirst, "the nearest files were parsed first; narrow with glob or exclude, or " +
		"raise maxFilesToParse"},
	{message.Unsupported, "{0 file} in an unsupported language"},
	{message.LinksUnknownIn, "imports and links are not understood in: {0}"},
	{message.SyntaxErrorsIn, "syntax errors in {0 file}"},
	{message.NearSyntaxErrors, "what is near these errors may be missed or misread: {0}"},
	{message.UnsupportedLanguage, "unsupported language"},
	{message.RipgrepMissing, "ripgrep (rg) is not installed, so the {0} engine was used"},
	{message.TrackedFilesUnknown, "tracked files that match an ignore rule were skipped too, as git " +
		"could not list them: {0}"},
	{message.TooChangedToAlign, "some files changed too much to align, so unchanged lines in them may count as changed"},
	{message.SubmodulesLeftOut, "changes inside submodules and nested repositories are not included ({0} here)"},
	{message.Absent, "{0 file} outside the sparse checkout not searched"},
	{message.RolesByLexer, "roles in {0 file} are by the built-in reader"},
	{message.TooManySearches, "names were resolved only as far as the limit on searches"},
}
