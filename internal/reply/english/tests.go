package english

import "github.com/sigrep/sigrep/internal/message"

var testsWords = table{
	{message.TestsNeedsSubject, `tests needs a path, a symbol or changes, as in {"mode":"tests","path":"src/cart.ts"}`},
	{message.TestsFor, "{0} for {1}"},
	{message.NoCandidateTests, "no candidate tests"},
	{message.CandidateTestFiles, "{0 candidate test file}"},
	{message.CandidateTests, "candidate tests (evidence, not coverage)"},
	{message.MoreCases, "more cases"},
	{message.AllCandidateTests, "all candidate tests"},
	{message.TestsThroughImporters, "tests may reach it through what imports it"},
	{message.OnlyNamesAreEvidence, "the imports of {0} are not understood, so only file names are evidence"},
	{message.CasesOfFile, "a file's cases"},
	{message.TestsByName, "to look for tests by name"},
	{message.Uses, "uses {0}"},
	{message.Mentions, "mentions {0}"},
	{message.PlusMore, "{0} +{1}"},
	{message.SameFile, "same file"},
	{message.SamePackage, "same package"},
	{message.ImportsIt, "imports it"},
	{message.NamedAfterFile, "named after its file"},
	{message.Helper, "helper"},
	{message.ByItsName, "by its name"},
	{message.NameOnly, "name only"},
	{message.ItsCallers, "its callers, possible ones too"},
	{message.CallersLeftUnfollowed, "some distant callers not followed"},
	{message.FurtherTestsNotListed, "more tests may reach it through distant callers"},
	{message.LeadsTo, "{0} -> {1}"},
	{message.Through, "through {0}"},
	{message.AlsoThrough, "also through {0}"},
	{message.Indirect, "indirect"},
}
