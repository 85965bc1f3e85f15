package english

import "github.com/sigrep/sigrep/internal/message"

var exploreWords = table{
	{message.ExploreNeedsPattern, "explore needs a pattern: a question, a task or a few names, as in " +
		`{"mode":"explore","pattern":"how are retries timed"}`},
	{message.ChangedWhileExploring, "the files that fit best changed while they were being read; try again"},
	{message.ChangedSinceExploring, "{0} has changed since it was explored; explore again"},
	{message.Explored, "a selection, not a full list: {0 definition} from {1 candidate file}"},
	{message.ExploredLater, "a selection, not a full list: definitions {0}-{1} of {2}"},
	{message.Trimmed, "trimmed at …"},
	{message.CalledBy, "called by {0}"},
	{message.MemberOf, "member of {0}"},
	{message.JoinsThem, "joins the names"},
	{message.OtherMeanings, "{0 other definition} of that name"},
	{message.NoDefinitionFoundOf, "found no definition of {0}"},
	{message.NoPathFound, "found nothing that joins {0} to a name before it, by up to {1} calls or a common " +
		"caller; calls that cannot be resolved may still do so"},
	{message.CallsInOrder, "main calls, in order, by line:"},
	{message.SomeTests, "some related tests:"},
	{message.TestUses, "uses {0}"},
	{message.TestHasName, "has the name {0}"},
	{message.NextStep, "{0}. {1}"},
	{message.ReadWhole, "read any definition whole, by its number"},
	{message.UsesOfFirst, "what uses #1"},
	{message.TestsOfFirst, "all tests of #1"},
	{message.RankInstead, "rank more places"},
	{message.TestReaches, "may reach {0} through other calls"},
	{message.ImplementsNamed, "implements {0}"},
	{message.ExploreNeedsSubject, "the question names no subject, and no few files stand out here; " +
		"name what to explore, or begin with an outline: {0}"},
	{message.NoSubject, "the question names no subject, so these are the main definitions of the most used files"},
	{message.MapInstead, "a map of all the files"},
}
