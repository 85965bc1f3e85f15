package english

import "github.com/sigrep/sigrep/internal/message"

var touchedWords = table{
	{message.SymbolsTouched, "{0 symbol} touched in {1 changed file}, with {2}; {3}"},
	{message.ImportsLeftBehind, "{0 import} left behind"},
	{message.TouchedSymbols, "touched symbols"},
	{message.ChangedOutsideSymbols, "changed outside any symbol"},
	{message.TheChangedFiles, "the changed files"},
	{message.NameUses, "{0 use} of the name"},
	{message.NameUsesLeft, "{0 use} of the name left"},
	{message.LinesOfOtherSide, "lines are the other side's"},
	{message.StillImportingDeleted, "still importing {0}, which is deleted"},
	{message.StillImportingMoved, "still importing {0}, which is now {1}"},
	{message.UnresolvedSinceMove, "unresolved since it moved from {0}"},
	{message.BuildMayFind, "the build may still find {0}"},
	{message.SignatureChanged, "signature changed"},
	{message.Removed, "removed"},
	{message.CallersOfNewSignature, "uses of {0}, whose signature changed"},
	{message.UsesOfRemoved, "uses of {0}, which is removed"},
	{message.UsesOfTouched, "uses of {0}"},
	{message.PossibleUsesOfTouched, "possible uses of {0}"},
	{message.DoesNotMatch, "does not match {0}"},
	{message.LacksMember, "lacks {0}"},
	{message.NoLongerSatisfies, "{0} no longer satisfies {1}"},
	{message.NoLongerOverrides, "{0} no longer overrides a method of {1}"},
	{message.LinkedUsesOfTouched, "{0 linked use}"},
	{message.LinesLeftOut, "left out: {0 line} where a touched name is text, or has another meaning"},
	{message.LinesOfOneSymbol, "to see one symbol's"},
	{message.OnlyCommentsChanged, "only comments changed"},
}
