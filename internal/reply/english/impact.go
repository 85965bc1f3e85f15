package english

import "github.com/sigrep/sigrep/internal/message"

var impactWords = table{
	{message.ImpactOfFile, "impact needs a symbol, a line or changes; for what depends on all of {0}, call {1}"},
	{message.ImpactNeedsSubject, "impact needs a symbol, a path and line, or changes, as in " +
		`{"mode":"impact","symbol":"Store.List"}`},
	{message.HasUses, "{0} has {1}; {2}"},
	{message.NoLinkedUse, "no linked use"},
	{message.LinkedUsesIn, "{0 linked use} in {1 file}"},
	{message.WithOtherMeaning, "{0} with another meaning"},
	{message.InText, "{0} in comments or text"},
	{message.DefinitionFromCtags, "the definition is from ctags, which tells no roles or imports, so " +
		"every use is only possible"},
	{message.UsesOfClass, "a constructor is called by the name of its class, so these are the uses of the class"},
	{message.OtherLanguage, "another language"},
	{message.Overrides, "overriding or overridden methods"},
	{message.OverriddenHeading, "it implements or overrides"},
	{message.ItImplements, "it overrides this"},
	{message.LinkedByLexer, "by the built-in reader: only namespaces, imports and written types " +
		"link a use, so check the rest"},
	{message.UsesOfKey, "this is a key of a config file, so its uses are found by name alone"},
	{message.UsesHeading, "uses"},
	{message.PossibleUses, "possible uses, not resolved"},
	{message.UsesInTests, "uses in tests"},
	{message.NotUses, "the same name in text, or with another meaning"},
	{message.Dispatched, "dispatch"},
	{message.OnlyText, "text"},
	{message.OfOverload, "of #{0}"},
	{message.OverrideCount, "{0 override}"},
	{message.BaseMethodCount, "{0 base method}"},
	{message.PossibleCount, "{0} possible"},
	{message.ImplementationsHeading, "implementations"},
	{message.AllImplementations, "all implementations"},
	{message.TestsOfCallers, "tests that reach it through its callers"},
	{message.ImplementationsNeedsSubject, "implementations needs a symbol, or a path and line, as in " +
		`{"mode":"implementations","symbol":"Handler"}`},
	{message.PossibleImplementations, "possible, if what is outside the tree allows"},
	{message.InTestsHeading, "in tests"},
	{message.NoImplementation, "no implementation"},
	{message.ImplementationCount, "{0 implementation}"},
	{message.ItsUses, "its uses"},
	{message.OthersOf, "what else implements {0}"},
	{message.HasImplementations, "{0} has {1}"},
	{message.DispatchCount, "{0} by dispatch"},
	{message.NotDirectly, "indirect"},
	{message.InOtherLanguages, "{0} possible in other languages"},
}
