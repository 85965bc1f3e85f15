package english

import "github.com/sigrep/sigrep/internal/message"

var touchedWords = table{
	{message.SymbolsTouched, "{0 symbol} touched in {1 changed file}, with {2}; {3}"},
	{message.ImportsLeftBehind, "{0 import} left behind"},
	{message.TouchedSymbols, "touched symbols"},
	{message.ChangedOutsideSymbols, "changed outside any symbol"},
	{message.NameOnlyLeftOut, "uses by name only are left out; to see one symbol's"},
	{message.TheChangedFiles, "the changed files"},
	{message.LinkedUsesOf, "linked uses of {0}"},
	{message.UsesOfName, "uses of the name {0}"},
	{message.NameUses, "{0 use} of the name"},
	{message.NameUsesLeft, "{0 use} of the name left"},
	{message.LinesOfOtherSide, "lines are the other side's"},
	{message.StillImportingDeleted, "still importing {0}, which is deleted"},
	{message.StillImportingMoved, "still importing {0}, which is now {1}"},
	{message.UnresolvedSinceMove, "unresolved since it moved from {0}"},
	{message.BuildMayFind, "the build may still find {0}"},
	{message.SignatureChanged, "signature changed"},
	{message.Removed, "removed"},
}
