package english

import "github.com/sigrep/sigrep/internal/message"

var inspectWords = table{
	{message.NumberNeedsCursor, "matchIndex needs the cursor of the search that numbered the matches; " +
		"without one, give path and line"},
	{message.InspectNeedsPlace, "inspect needs a place: path and line, symbol, targets, or a cursor and matchIndex"},
	{message.NotInThisResult, "{0} has no match in this result; to inspect it, leave out the cursor"},
	{message.IsDirectory, "{0} is a directory; to list its files, call {1}"},
	{message.TooManyDefinitions, "{0} has {1} definitions: {2}. Qualify it (Type.Method), or choose one: {3}"},
	{message.TooManyPlaces, "{0} places is over the limit of {1} in one call"},
	{message.SomePlacesFailed, "some places could not be opened"},
	{message.OnlyFirstDefinitions, "only the first {0} of {1} definitions are shown; add line for another"},
	{message.LinePastEnd, "line {0} is past the end of {1}, which has {2 line}"},
	{message.EmptyFile, "empty file"},
	{message.WholeFile, "whole file"},
	{message.OneLongLine, "one long line"},
	{message.FromColumn, "one long line, from column {0}"},
	{message.Definition, "{0} {1}"},
	{message.ByCtags, "{0} (by ctags)"},
	{message.WindowOutsideDefinitions, "line window (no enclosing definition)"},
	{message.WindowWithoutParser, "line window (no parser for this file)"},
	{message.WindowNotParsed, "line window (this file was not parsed)"},
	{message.BoundsMayBeOff, "{0} has a syntax error in lines {1}-{2}, so the bounds shown may be off"},
	{message.ShownWhole, "{0 place}, shown whole"},
	{message.ShownInPart, "{0 place}, {1} shown in part"},
	{message.ShowingLines, "{0 place}, showing lines {1}-{2} of {3}-{4}"},
	{message.ShowingPartOfLine, "{0 place}, showing part of line {1}"},
	{message.ByLexer, "{0} (by the built-in reader)"},
	{message.RangeOrSymbol, "give either symbol or endLine: one asks for a definition, and the other for exact lines"},
	{message.RangeBackwards, "endLine {0} is before line {1}"},
	{message.AllOfIt, "all of {0}"},
	{message.ExactLines, "lines"},
	{message.WindowInLargeFile, "line window (the file is too large to parse)"},
	{message.LineTooLongToPage, "line {0} is too long to page to its end; search it for what you need"},
	{message.TooLargeToParse, "{0} is over {1}, which is too large to parse; it can be searched, and inspected by line"},
	{message.LinesIn, "in {0} {1} ({2}-{3})"},
}
