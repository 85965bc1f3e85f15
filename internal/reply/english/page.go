package english

import "github.com/sigrep/sigrep/internal/message"

var pageWords = table{
	{message.Complete, "complete: {0}"},
	{message.Partial, "partial: {0}; {1}"},
	{message.Repaired, "nothing matched as written, so searched {0} {1}: {2}"},
	{message.RepairedInvalid, "nothing matched as written ({3}), so searched {0} {1}: {2}"},
	{message.Files, "{0 file}"},
	{message.MatchesInFiles, "{0 match} in {1 file}"},
	{message.NoMatches, "no matches"},
	{message.NoFiles, "no files"},
	{message.AllShown, "all shown"},
	{message.NoMoreToShow, "no more to show"},
	{message.Showing, "showing {0}-{1} of {2}"},
	{message.AllFilesShown, "all files shown"},
	{message.ShowingFiles, "showing files {0}-{1} of {2}"},
	{message.ShowingRows, "showing rows {0}-{1} of {2}"},
	{message.PartOfListing, "{0}; this listing has {1}, {2}"},
	{message.Summarised, "{0}; summary, {1}"},
	{message.TermsCut, "the budget cut the list of terms"},
	{message.LongLineCut, "… marks a long line that was cut; inspect that line to read all of it"},
	{message.NotUTF8, `\xNN is a byte that is not UTF-8; set "encoding" to decode such files`},
	{message.InspectByNumber, "inspect up to 5 by number"},
	{message.WithText, "every line of the name, with its text"},
	{message.ListChosen, "list the matches in chosen files or directories"},
	{message.MoreOfSummary, `with the cursor, "mode":"matches" lists all matches, and alone it lists more files`},
	{message.FirstMatchesOf, "first {0} of {1}"},
	{message.ChangedSince, "changed since"},
	{message.ChangedSinceSearch, "{0 file} here changed since the search, and the lines are as they " +
		"were then; search again"},
	{message.ChangedSinceResult, "{0} has changed since this result was made, so its positions no " +
		"longer hold; search again: {1}"},
	{message.SymbolsNotNamed, "symbols are not named in {0 file}, to keep the reply quick"},
	{message.FileOverStore, "{0} alone has more matches than can be stored; use a narrower pattern for the rest"},
	{message.SearchItAlone, "for all of a file's matches, search it alone"},
	{message.NotInResult, "{0} has no match in this result; choose among the files that it " +
		"lists, or search there: {1}"},
	{message.MatchOutOfRange, "match {0} is out of range: this result has matches 1 to {1}"},
	{message.MatchNotStored, "match {0} is out of range: this result has matches 1 to {1} stored; " +
		"for the others, search again with a narrower path or glob"},
	{message.PlaceOutOfRange, "#{0} is out of range: this result has places 1 to {1}"},
	{message.NoNumberedPlaces, `this {0} has no numbered places; to read a file, call {"mode":"inspect","path":…}`},
	{message.NoNumberedFiles, "a list of files has no numbered matches; to read a file, call " +
		`{"mode":"inspect","path":…}`},
	{message.NeedsNumber, "inspect needs the number of a match, as in {0}"},
	{message.OffsetPastEnd, "offset {0} is past the end: the result has {1 row} now; start again without offset"},
	{message.PagingEnds, "paging ends at row {0} of {1}; narrow the search for the rest"},
	{message.UnknownCursor, "unknown cursor: it is mistyped, or its result has expired or belongs " +
		"to another session; search again without it"},
	{message.CursorEnded, "this cursor's result was held by sigrep on that machine, and ended " +
		"with the connection; search again without it"},
	{message.CursorOfOtherWorkspace, "this cursor is from workspace {0}, not {1}; send it with " +
		`"workspace":"{0}", or leave it out to search {1}`},
	{message.CursorOfOtherMode, "this cursor is from mode {0}, and cannot continue in mode {1}; for a " +
		"new search, leave it out"},
	{message.OpenedTooOften, "this result has been opened in too many ways; search again: {0}"},
	{message.CursorCannotChange, "a cursor continues the search that made it, and cannot change {0}. For a new search: {1}"},
	{message.InspectPlace, "to read one"},
	{message.EveryDefinition, "there may be more definitions; for all"},
}
