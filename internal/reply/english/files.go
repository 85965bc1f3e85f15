package english

import "github.com/sigrep/sigrep/internal/message"

var filesWords = table{
	{message.OnlySomePathsStored, "only {0} paths are stored (the total counts all); narrow the scope for the rest"},
	{message.IgnoredFiles, "{0 ignored file}, such as {1}"},
	{message.NotARegex, "looked at {0 path}; pattern is a glob (**/*.go) or part of a name, not a regex"},
	{message.InSubdirectories, "in subdirectories it matches {0 file}"},
	{message.NamedAsPath, "named as the path, that directory has {0 file}"},
	{message.MatchesIgnoredFiles, "it matches {0 ignored file}, such as {1}; name an ignored directory " +
		`in path, or use signal_grep with "ignored":true`},
}
