package english

import "github.com/sigrep/sigrep/internal/message"

var subjectWords = table{
	{message.SymbolTooLong, "a symbol of {0} bytes is over the limit of {1}"},
	{message.LineNeedsFile, "line needs a file, and {0} is a directory"},
	{message.OutsideRoot, "outside the root, only {0} was searched"},
	{message.NotParsed, "{0} was not parsed: {1}"},
	{message.NoParser, "there is no parser for {0}, so its symbols are unknown; search it as text: {1}"},
	{message.LineInNoDefinition, "line {0} of {1} is in no definition; to see those that it has, call {2}"},
	{message.NoDefinitionInTime, "no definition of {0} was found before the parse limit or the " +
		"deadline; give the path that defines it"},
	{message.NoDefinition, "no definition of {0} was found in the files that could be parsed " +
		"(names are case-sensitive); to search for it as text, call {1}"},
	{message.NoDefinitionIn, "no definition of {0} was found in {1}{2}; to look in every file, call {3}"},
	{message.NoDefinitionAtLine, "{0} defines no {1} at line {2}"},
	{message.DidYouMean, " (did you mean {0}?)"},
	{message.HasSyntaxError, ", which has a syntax error at line {0}"},
	{message.Unseen, "{0}. Not everything was seen: {1}"},
	{message.Ambiguous, "{0} is ambiguous: {1 definition}"},
	{message.NarrowCandidates, "to narrow them, give a path, or qualify the symbol as Type.name or package.name"},
	{message.ChooseOne, "choose one"},
	{message.TheChange, "the change"},
	{message.InContainer, "in {0}"},
	{message.AlsoDeclared, "also declared by {0 signature}"},
	{message.IsComponent, "{0} is a component, which is a whole file; for what uses it, call {1}; for its symbols, call {2}"},
	{message.NoDefinitionButNear, "no definition of {0} was found; for {1}, call {2}; to search for it as text, call {3}"},
	{message.AlsoDefinedInTests, "tests define this name too: {0}"},
	{message.TookImplementation, "took the implementation, not the declaration at {0}"},
}
