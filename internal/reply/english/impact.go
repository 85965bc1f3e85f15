package english

import "github.com/sigrep/sigrep/internal/message"

var impactWords = table{
	{message.ImpactOfFile, "impact needs a symbol, a line or changes; for what depends on all of {0}, call {1}"},
	{message.ImpactNeedsSubject, "impact needs a symbol, a path and line, or changes, as in " +
		`{"mode":"impact","symbol":"Store.List"}`},
	{message.HasUses, "{0} has {1}; {2}"},
	{message.NoLinkedUse, "no linked use"},
	{message.LinkedUses, "{0 linked use}"},
	{message.LinkedUsesIn, "{0 linked use} in {1 file}"},
	{message.OfUncheckedType, "{0} ({1} of unchecked type)"},
	{message.ByNameOnly, "{0} by name only"},
	{message.WithOtherMeaning, "{0} of the name with another meaning"},
	{message.InText, "{0} in comments or text"},
	{message.DefinitionFromCtags, "the definition is from ctags; with no grammar, roles and imports are " +
		"unknown, so only uses in its own file are linked"},
	{message.UsesOfClass, "a constructor is called by the name of its class, so these are the uses of the class"},
	{message.TypesNotChecked, "types are not checked, so a use by name only may still reach this " +
		"through a value or an interface"},
	{message.References, "references"},
	{message.Calls, "calls"},
	{message.CallCandidates, "call candidates"},
	{message.Declarations, "declarations"},
	{message.ImportsAndExports, "imports and exports"},
	{message.UnparsedLines, "unparsed lines"},
	{message.TextUses, "in comments or text"},
	{message.OtherMeaning, "same name, other meaning: {0}"},
	{message.OtherLanguage, "name only, in another language"},
	{message.NameOnlyUses, "name only, no link found: {0}"},
	{message.Overrides, "methods that override it, or that it overrides"},
	{message.Linked, "linked {0}"},
	{message.LinkedInTests, "linked {0} in tests"},
	{message.InOwnFile, "{0} in its own file"},
	{message.InItsPackage, "{0} in its package"},
	{message.LinkedByImport, "{0} linked by import"},
	{message.OnUncheckedType, "{0}, on a value of unchecked type"},
	{message.LinkedByLexer, "by the built-in reader: only namespaces, imports and written types " +
		"link a use, so check the rest"},
	{message.UsesOfKey, "this is a key of a config file, so its uses are found by name alone"},
}
